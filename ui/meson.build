ui_resources = gnome.compile_resources('fl-ui-resources', 'ui.gresource.xml',
  source_dir: ['.', '../data', '../docs/images'],
  c_name: 'fl_ui',
)
