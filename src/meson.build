# The built-in workloads, in the order that users see, each with its folder. A scenario is
# scenarios/fl-ID.c here and ID.cl in kernels/.
workloads = [
  ['explosion', 'scenarios'],
  ['heat', 'scenarios'],
  ['memory', 'scenarios'],
  ['vram', 'card'],
  ['burn', 'card'],
  ['branches', 'scenarios'],
  ['matmul', 'scenarios'],
  ['precision', 'scenarios'],
]

# Each folder is a library that sees only the headers of those it depends on.
subdir('base')
subdir('case')
subdir('protocol')
subdir('compare')
subdir('formats')
subdir('trace')
subdir('clc')
subdir('device')
subdir('exec')
subdir('frame')
subdir('render')
subdir('scenarios')
subdir('card')
subdir('run')
subdir('diagnose')
subdir('explain')
subdir('report')
subdir('worker')
subdir('preload')
subdir('cli')

# Drivers throw C++ exceptions, which ASan passes on only if libstdc++ was loaded at the start.
worker_link_args = []
if get_option('b_sanitize').contains('address')
  worker_link_args = ['-Wl,--no-as-needed', '-l:libstdc++.so.6']
endif

# The programs are built side by side, since they look for their helpers beside themselves.
worker = executable('faultline-worker', worker_sources,
  c_pch: gio_pch,
  dependencies: [protocol_dep, opencl_dep],
  link_args: worker_link_args,
  install: true,
)
clc = executable('faultline-clc', clc_parser_sources,
  dependencies: [clc_dep, libclang_dep],
  install: true,
)
cli = executable('faultline-cli', cli_sources, c_pch: gio_pch, dependencies: report_dep, install: true)
programs = [worker, clc, cli]

if cc.sizeof('void *') == 8
  # It is loaded into other people's programs, so it shows them no symbol but its entry points, and
  # stays when a loader lets go of it.
  shared_library('faultline-capture', preload_sources, describe_sources,
    include_directories: 'worker',
    dependencies: [
      trace_dep,
      opencl_dep.partial_dependency(compile_args: true, includes: true),
    ],
    gnu_symbol_visibility: 'hidden',
    link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete'],
    install: true,
    install_dir: capture_library_dir,
  )
endif

if get_option('window')
  subdir('app')
  app_uses = [report_dep, adwaita_dep, sourceview_dep]
  app_dep = declare_dependency(
    link_whole: static_library('fl-app', app_sources, ui_resources,
      c_pch: adwaita_pch,
      include_directories: app_folders,
      dependencies: app_uses,
    ),
    include_directories: app_folders,
    dependencies: app_uses,
  )
  programs += executable('faultline', 'app/main.c', dependencies: app_dep, install: true)
endif
