# shellcheck shell=bash disable=SC2154
# Sourced by test: builds GLib and the project with ThreadSanitizer, and prints what it reports.

# Takes an empty folder, and unpacks the source of the system's GLib into its "source". Apt gets
# lists of its own there, since few systems have those of source packages.
fetch_glib() (
  local options=(-qq -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1")

  cd "$1" || exit
  mkdir -p lists/partial
  apt-cache madison libglib2.0-dev | awk '{ sub("/", " ", $6); print "deb-src", $5, $6 }' |
    sort -u >sources.list
  apt-get "${options[@]}" update
  apt-get "${options[@]}" source --download-only glib2.0
  dpkg-source -x ./*.dsc source
)

# Takes a folder. The system's GLib locks with futexes, which the sanitizer cannot see, so it would
# call everything that a GMutex, a queue or a GTask hands over a race.
build_glib() {
  if [[ ! -f $1/build/build.ninja ]]; then
    install_packages dpkg-dev
    rm -rf "$1"
    mkdir -p "$1"
    fetch_glib "$1"
    # Assembly is not instrumented. With pthread's mutexes, the order of locks is checked too.
    sed -i '/define USE_ASM_GOTO/d' "$1/source/glib/gbitlock.c"
    sed -i '/define USE_NATIVE_MUTEX/d' "$1/source/glib/gthread-posix.c"
    CC=clang CC_LD=lld meson setup "$1/build" "$1/source" --prefix=/usr --buildtype=plain \
      -Db_sanitize=thread -Db_lundef=false -Dc_args='-O1 -gline-tables-only -w' -Dtests=false
  fi
  meson compile -C "$1/build" gio-2.0
}

# Changes to that build. Each process that finds a race writes a file, so none is lost in a worker.
build_with_thread_sanitizer() {
  local glib=$root/build-threads/glib/build

  build=$root/build-threads/project
  build_glib "$root/build-threads/glib" >&2
  # The loader would call the function that chooses among clones before the sanitizer has started.
  [[ -f $build/build.ninja ]] ||
    CC=clang CC_LD=lld meson setup "$build" "$root" -Doptimization=1 -Ddebug=false \
      -Db_sanitize=thread -Db_lundef=false -Dc_args="-gline-tables-only '-Dtarget_clones(...)='" \
      -Dc_link_args="-Wl,--disable-new-dtags,-rpath,$glib/glib:$glib/gobject:$glib/gio" >&2
  meson compile -C "$build" >&2

  rm -rf "$build/races"
  mkdir "$build/races"
  export G_SLICE=always-malloc
  export TSAN_OPTIONS=log_path=$build/races/race:suppressions=$root/tests/support/races.supp
}

# Fails if there are any.
print_races() {
  ! grep -rh '' "$build/races"
}
