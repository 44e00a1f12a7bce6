case_sources = files(
  run_command('find', '.', '-name', 'fl-*.c', check: true).stdout().split(),
)

case_uses = [base_dep]
case_dep = declare_dependency(
  link_with: static_library('fl-case', case_sources,
    c_args: reader_args,
    dependencies: case_uses,
  ),
  include_directories: '.',
  dependencies: case_uses,
)
