# Each folder is a library that sees only the headers of those it depends on.
subdir('core')
subdir('compare')
subdir('render')
subdir('formats')
subdir('scenarios')
subdir('device')
subdir('run')
subdir('diagnose')
subdir('report')
subdir('worker')
subdir('cli')

# The programs are built side by side, since they look for the worker beside themselves.
worker = executable('faultline-worker', worker_sources,
  dependencies: [core_dep, opencl_dep],
  install: true,
)
cli = executable('faultline-cli', cli_sources, dependencies: report_dep, install: true)
programs = [worker, cli]

if get_option('window')
  subdir('app')
  programs += executable('faultline', app_sources, ui_resources,
    dependencies: [report_dep, adwaita_dep, sourceview_dep],
    install: true,
  )
endif
