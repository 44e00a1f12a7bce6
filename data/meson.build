report_resources = gnome.compile_resources('fl-report-resources', 'report.gresource.xml',
  c_name: 'fl_report',
)
