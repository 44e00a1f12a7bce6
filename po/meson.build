i18n.gettext('faultline', preset: 'glib')
