report_resources = gnome.compile_resources('fl-report-resources', 'report.gresource.xml',
  c_name: 'fl_report',
)

datadir = get_option('datadir')

# The manual is laid out as in the source, so that its links and commands work there too.
docdir = datadir / 'doc' / 'faultline'
install_data('../README.md', '../LICENSE', install_dir: docdir)
install_subdir('../docs', install_dir: docdir)
install_subdir('examples', install_dir: docdir / 'data')

install_man('faultline-clc.1', 'faultline-cli.1', 'faultline-worker.1')
install_data('faultline-cli.bash',
  rename: 'faultline-cli',
  install_dir: datadir / 'bash-completion' / 'completions',
)

if get_option('window')
  app_id = 'org.faultline.Faultline'

  install_man('faultline.1')
  install_symlink('faultline',
    pointing_to: 'faultline-cli',
    install_dir: datadir / 'bash-completion' / 'completions',
  )
  install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')
  install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
  install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
  # For the program in the build tree.
  gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

  foreach file : [['desktop', 'desktop', 'applications'], ['metainfo.xml', 'xml', 'metainfo']]
    i18n.merge_file(
      input: '@0@.@1@.in'.format(app_id, file[0]),
      output: '@0@.@1@'.format(app_id, file[0]),
      type: file[1],
      po_dir: '../po',
      install: true,
      install_dir: datadir / file[2],
    )
  endforeach
  gnome.post_install(glib_compile_schemas: true, update_mime_database: true)
endif
