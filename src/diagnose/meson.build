diagnose_sources = files(
  'fl-defect-words.c',
  'fl-defect.c',
  'fl-diagnosis-words.c',
  'fl-diagnosis.c',
  'fl-lab-compiler.c',
  'fl-lab-ending.c',
  'fl-lab-expectation.c',
  'fl-lab-health.c',
  'fl-lab-kernel.c',
  'fl-lab-repeat.c',
  'fl-lab-rounding.c',
  'fl-lab-truth.c',
  'fl-lab.c',
  'fl-part.c',
  'fl-simulator.c',
  'fl-variants.c',
  'fl-verdict.c',
)

diagnose_dep = declare_dependency(
  link_with: static_library('fl-diagnose', diagnose_sources,
    c_args: reader_args,
    dependencies: run_dep,
  ),
  include_directories: '.',
  dependencies: run_dep,
)
