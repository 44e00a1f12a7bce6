formats_sources = files(
  'fl-beside.c',
  'fl-bmp-reader.c',
  'fl-case-arguments.c',
  'fl-case-keys.c',
  'fl-case-programs.c',
  'fl-case-reader.c',
  'fl-case-structs.c',
  'fl-case-writer.c',
  'fl-charset.c',
  'fl-data-file.c',
  'fl-draft.c',
  'fl-file-format.c',
  'fl-guess.c',
  'fl-includes.c',
  'fl-jpeg-reader.c',
  'fl-lines.c',
  'fl-load.c',
  'fl-npy.c',
  'fl-npz-reader.c',
  'fl-numbers.c',
  'fl-picture.c',
  'fl-piglit-arguments.c',
  'fl-piglit-reader.c',
  'fl-piglit-writer.c',
  'fl-plain-values.c',
  'fl-png-reader.c',
  'fl-realise.c',
  'fl-recipe.c',
  'fl-settings.c',
  'fl-sim-reader.c',
  'fl-sim-writer.c',
  'fl-text-file.c',
  'fl-values.c',
)

formats_args = get_option('b_sanitize').contains('address') ? ['-DFL_HAS_LEAK_SANITIZER'] : []
formats_uses = [case_dep]
# The capture library links none of these; see preload/fl-no-decoders.c.
formats_decoders = [archive_dep, jpeg_dep, pixbuf_dep, png_dep, uchardet_dep]
formats_dep = declare_dependency(
  link_with: static_library('fl-formats', formats_sources,
    c_args: reader_args + formats_args,
    dependencies: formats_uses + formats_decoders,
  ),
  include_directories: '.',
  dependencies: formats_uses,
)
