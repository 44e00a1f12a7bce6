rewriter_sources = files(
  'fl-built-ins.c',
  'fl-kernel-facts.c',
  'fl-operation-count.c',
  'fl-pointees.c',
  'fl-reach.c',
  'fl-rewrite-access.c',
  'fl-rewrite-arithmetic.c',
  'fl-rewrite-control.c',
  'fl-rewrite-images.c',
  'fl-rewrite-kernel.c',
  'fl-rewrite-nodes.c',
  'fl-rewrite-places.c',
  'fl-rewrite-transfers.c',
  'fl-rewrite-variables.c',
  'fl-rewriter.c',
  'fl-rewritten-kernel.c',
)

rewriter_sources += gnome.compile_resources('fl-clc-resources', '../../../kernels/clc.gresource.xml',
  source_dir: '../../../kernels',
  c_name: 'fl_clc',
)
