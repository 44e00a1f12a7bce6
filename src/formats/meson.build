formats_sources = files(
  'fl-beside.c',
  'fl-case-arguments.c',
  'fl-case-keys.c',
  'fl-case-reader.c',
  'fl-case-writer.c',
  'fl-charset.c',
  'fl-data-file.c',
  'fl-guess.c',
  'fl-image-reader.c',
  'fl-includes.c',
  'fl-lines.c',
  'fl-load.c',
  'fl-npy.c',
  'fl-piglit-arguments.c',
  'fl-piglit-reader.c',
  'fl-piglit-writer.c',
  'fl-plain-values.c',
  'fl-recipe.c',
  'fl-settings.c',
  'fl-sim-reader.c',
  'fl-sim-writer.c',
  'fl-text-file.c',
)

formats_uses = [core_dep, png_dep]
formats_decoders = [uchardet_dep]
formats_dep = declare_dependency(
  link_with: static_library('fl-formats', formats_sources,
    c_args: reader_args,
    dependencies: formats_uses + formats_decoders,
  ),
  include_directories: '.',
  dependencies: formats_uses,
)
