project('faultline', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'optimization=3', 'debug=true'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

# Programs find the capture library relative to themselves, so that an installation can be moved.
capture_library_dir = get_option('libdir') / 'faultline'
bin_to_prefix = []
foreach _part : get_option('bindir').split('/')
  bin_to_prefix += '..'
endforeach

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="faultline"',
  '-DFL_CAPTURE_LIBRARY_FOLDER="@0@"'.format('/'.join(bin_to_prefix) / capture_library_dir),
  '-DFL_VERSION="@0@"'.format(meson.project_version()),
  '-DGETTEXT_PACKAGE="faultline"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-DCL_TARGET_OPENCL_VERSION=120',
  # A fused multiply-add in a reference would accuse every healthy device.
  '-ffp-contract=off',
  # Nothing reads errno or the exception flags after arithmetic; saying so lets loops vectorise.
  '-fno-math-errno', '-fno-trapping-math',
  '-fopenmp-simd',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wformat=2', '-Wvla',
  '-Wno-format-nonliteral',
  language: 'c',
)
if host_machine.cpu_family() == 'x86'
  # The x87 unit keeps excess precision.
  add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
json_dep = dependency('json-glib-1.0', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
png_dep = dependency('libpng', include_type: 'system')
jpeg_dep = dependency('libjpeg', include_type: 'system')
pixbuf_dep = dependency('gdk-pixbuf-2.0', include_type: 'system')
archive_dep = dependency('libarchive', include_type: 'system')
uchardet_dep = dependency('uchardet', include_type: 'system')
opencl_dep = dependency('OpenCL', include_type: 'system')
zstd_dep = dependency('libzstd', include_type: 'system')
xxhash_dep = dependency('libxxhash', version: '>= 0.8', include_type: 'system')
iberty_dep = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
math_dep = cc.find_library('m')

# Only the folders that read outside input guide the fuzzers; the rest would merely be slow.
reader_args = get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : []

# Most of a small file's compile time goes into these headers. A target of five files or more gains
# from naming one as its c_pch.
gio_pch = meson.project_source_root() / 'build-aux/pch/precompiled-gio.h'
adwaita_pch = meson.project_source_root() / 'build-aux/pch/precompiled-adwaita.h'

subdir('data')
if get_option('window')
  adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')
  sourceview_dep = dependency('gtksourceview-5', include_type: 'system')
  subdir('ui')
endif
subdir('src')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
