# pytest runs these too, one case at a time; see test_unit.py.
unit_tests = [
  'basis',
  'case-file',
  'checkup',
  'clc',
  'components',
  'core',
  'cut',
  'device-name',
  'diff',
  'executor-images',
  'executor-programs',
  'explosion',
  'guesses',
  'heat',
  'hints',
  'pattern',
  'recording',
  'references',
  'resources',
  'run-loop',
  'run',
  'sensors',
  'verdict',
  'view',
]
foreach name : unit_tests
  test(name, executable('test-' + name, 'unit' / 'test-' + name + '.c', dependencies: report_dep),
    env: {'FAULTLINE_WORKER': worker.full_path()},
    depends: worker,
    protocol: 'tap',
    timeout: 600,
  )
endforeach

shared_module('sabotage', 'support/sabotage.c',
  dependencies: [
    opencl_dep.partial_dependency(compile_args: true, includes: true),
    cc.find_library('dl', required: false),
  ],
  override_options: ['b_sanitize=none'],
)

# Without libFuzzer they are only compiled, so that the linters and warnings reach them.
fuzzers = [
  'archive',
  'case',
  'checkup',
  'data-file',
  'image',
  'npy',
  'oclgrind-log',
  'piglit',
  'report',
  'sim',
  'source',
  'trace',
]
fuzzing = static_library('fuzzing', 'fuzz/fuzzing.c', dependencies: report_dep)
foreach name : fuzzers
  source = 'fuzz' / 'fuzz-' + name + '.c'
  if get_option('fuzz')
    executable('fuzz-' + name, source,
      objects: fuzzing.extract_all_objects(recursive: false),
      dependencies: report_dep,
      link_args: '-fsanitize=fuzzer',
    )
  else
    static_library('fuzz-' + name, source, dependencies: report_dep)
  endif
endforeach

executable('compare-rewritten', 'support/compare-rewritten.c', dependencies: report_dep)

# These make mistakes on purpose, so they are not sanitized. ThreadSanitizer is the exception: it
# can watch the capture library only in a program that was built with it.
watches_threads = get_option('b_sanitize') == 'thread'
visible_lock = static_library('visible-lock', 'support/visible-lock.c')
foreach name : ['host-mistakes', 'host-program', 'host-unusual']
  executable(name, 'support' / name + '.c',
    dependencies: [opencl_dep, dependency('threads')],
    link_whole: watches_threads ? [visible_lock] : [],
    export_dynamic: watches_threads,
    override_options: watches_threads ? [] : ['b_sanitize=none'],
  )
endforeach

foreach name : ['damage-layer', 'pose-layer', 'small-card-layer', 'source-layer']
  shared_module(name, 'support' / name + '.c', 'support/layer.c',
    dependencies: [gio_dep, opencl_dep.partial_dependency(compile_args: true, includes: true)],
    override_options: ['b_sanitize=none'],
  )
endforeach

if get_option('window')
  executable('stress-window', 'stress/stress-window.c', dependencies: app_dep)
  executable('model', 'stress/model.c', dependencies: app_dep)
  executable('long-run', 'stress/long-run.c', dependencies: app_dep)
  executable('close-dialogs', 'stress/close-dialogs.c',
    dependencies: app_dep,
    link_args: '-Wl,--wrap=g_task_run_in_thread',
  )
endif

# The tests give it the real library's name, in a folder of their own.
shared_module('mock-nvml', 'support/mock-nvml.c',
  c_args: '-Wno-missing-prototypes',
  override_options: ['b_sanitize=none'],
)
