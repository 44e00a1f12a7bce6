kernel_resources = gnome.compile_resources('fl-kernel-resources', 'kernels.gresource.xml',
  c_name: 'fl_kernels',
)
