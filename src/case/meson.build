case_sources = files(
  'fl-buffer.c',
  'fl-case.c',
  'fl-code.c',
  'fl-component.c',
  'fl-element.c',
  'fl-image.c',
  'fl-launch.c',
  'fl-program.c',
  'fl-remark.c',
  'fl-sampler.c',
  'fl-signature.c',
  'fl-step.c',
  'fl-struct.c',
  'fl-test.c',
  'fl-type.c',
)

case_uses = [base_dep]
case_dep = declare_dependency(
  link_with: static_library('fl-case', case_sources,
    c_pch: gio_pch,
    c_args: reader_args,
    dependencies: case_uses,
  ),
  include_directories: '.',
  dependencies: case_uses,
)
