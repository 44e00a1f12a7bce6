clc_sources = files(
  'dry-run/fl-dry-built-ins.c',
  'dry-run/fl-dry-expression.c',
  'dry-run/fl-dry-operators.c',
  'dry-run/fl-dry-run.c',
  'dry-run/fl-dry-state.c',
  'dry-run/fl-dry-statement.c',
  'dry-run/fl-range.c',
  'fl-clc-kernels.c',
  'fl-clc-process.c',
  'fl-clc-signature.c',
  'fl-clc-target.c',
  'fl-clc.c',
  'fl-cut.c',
  'fl-hints.c',
  'fl-kernel-code.c',
  'fl-launch-hints.c',
  'fl-outline-writer.c',
  'fl-outline.c',
  'fl-pointer-hints.c',
  'fl-printed.c',
  'fl-printf-calls.c',
  'fl-printf-format.c',
  'fl-printf-plan.c',
  'fl-printf-rewrite.c',
  'fl-printf-source.c',
  'fl-source-words.c',
  'fl-tokens.c',
  'fl-tree.c',
)
clc_parser_sources = files(
  'parser/fl-ast-conditions.c',
  'parser/fl-ast-kernels.c',
  'parser/fl-ast-outline.c',
  'parser/fl-ast-preprocess.c',
  'parser/fl-ast-printf.c',
  'parser/fl-ast-tokens.c',
  'parser/fl-ast-tree-cursors.c',
  'parser/fl-ast-tree-nodes.c',
  'parser/fl-ast-tree-types.c',
  'parser/fl-ast-tree.c',
  'parser/fl-ast-types.c',
  'parser/fl-ast.c',
  'parser/main.c',
)

subdir('rewriter')

clc_uses = [protocol_dep]
clc_dep = declare_dependency(
  link_with: static_library('fl-clc', clc_sources, rewriter_sources,
    c_pch: gio_pch,
    dependencies: clc_uses,
  ),
  link_args: '-Wl,--undefined=fl_clc_get_resource',
  include_directories: ['.', 'dry-run', 'rewriter'],
  dependencies: clc_uses,
)

# libclang has no pkg-config file. Debian keeps each version under a prefix of its own, and the
# oldest is its default; others use the compiler's usual folders.
llvm_prefixes = []
foreach version : range(14, 31)
  llvm_prefixes += '/usr/lib/llvm-@0@'.format(version)
endforeach
if get_option('llvm_prefix') != ''
  llvm_prefixes = [get_option('llvm_prefix')]
endif
llvm_prefix = ''
foreach prefix : llvm_prefixes
  if import('fs').exists(prefix / 'include/clang-c/Index.h')
    llvm_prefix = prefix
    break
  endif
endforeach
if llvm_prefix == ''
  libclang_dep = cc.find_library('clang', has_headers: 'clang-c/Index.h')
else
  libclang_dep = declare_dependency(
    compile_args: ['-isystem', llvm_prefix / 'include'],
    dependencies: cc.find_library('clang', dirs: llvm_prefix / 'lib'),
  )
endif

# The types and macros of OpenCL C are built into the parser, so that it needs no headers to run.
clang_folders = ['/usr/lib/clang', '/usr/lib64/clang', '/usr/local/lib/clang']
if llvm_prefix != ''
  clang_folders = [llvm_prefix / 'lib/clang', llvm_prefix / 'lib64/clang']
endif
opencl_base_headers = run_command('sh', '-c',
  'for folder; do ls -v "$folder"/*/include/opencl-c-base.h; done', '-', clang_folders,
  check: false,
).stdout().strip().split('\n')
assert(opencl_base_headers[-1] != '', 'opencl-c-base.h is missing: install the headers of clang.')
clc_parser_sources += gnome.compile_resources('fl-parser-resources', 'parser/parser.gresource.xml',
  source_dir: import('fs').parent(opencl_base_headers[-1]),
  c_name: 'fl_parser',
)
