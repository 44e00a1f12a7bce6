# shellcheck shell=bash
# Sourced by the scripts beside it: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${FAULTLINE_BUILD:-$root/build}

# Debian's and Ubuntu's names. PoCL is there so that Faultline works with no GPU.
cli_packages=(
  gcc libc6-dev meson ninja-build pkg-config gettext
  libglib2.0-dev libjson-glib-dev libpango1.0-dev libarchive-dev libpng-dev
  libjpeg-dev libgdk-pixbuf-2.0-dev libuchardet-dev libclang-dev
  libzstd-dev libxxhash-dev libiberty-dev
  ocl-icd-opencl-dev pocl-opencl-icd oclgrind pci.ids shared-mime-info
)

window_packages=(
  libgtk-4-dev libadwaita-1-dev libgtksourceview-5-dev
  adwaita-icon-theme librsvg2-common fonts-cantarell
)

# shellcheck disable=SC2034
run_packages=("${cli_packages[@]}" "${window_packages[@]}")

# shellcheck disable=SC2034
sanitizer_packages=(clang libclang-rt-dev lld llvm)

# shellcheck disable=SC2034
lint_packages=(clang-format clang-tidy clang shellcheck flake8 mypy)

# Compilers and drivers spend much of their time in malloc and in page faults. With these settings,
# glibc keeps more of the memory that is freed, and asks for huge pages.
use_faster_malloc() {
  export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=4000
  GLIBC_TUNABLES+=:glibc.malloc.top_pad=0x800000:glibc.malloc.mmap_threshold=0x2000000
}

install_packages() {
  local package missing=() as_root=()

  if ! command -v apt-get >/dev/null; then
    echo "Faultline needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists at hand." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Arguments are options for meson.
build_project() {
  if [[ -f $build/build.ninja ]]; then
    meson configure "$build" "$@" >&2
  else
    meson setup "$build" "$root" "$@" >&2
  fi
  meson compile -C "$build" >&2
}

# Changes to a build with ASan, UBSan and the fuzzers, and sets their options.
build_sanitized() {
  build=$root/build-sanitized
  [[ -f $build/build.ninja ]] ||
    CC=clang CC_LD=lld meson setup "$build" "$root" -Dfuzz=true -Doptimization=1 -Db_lundef=false \
      -Ddebug=false -Db_sanitize=address,undefined \
      -Dc_args='-gline-tables-only -fno-sanitize-recover=all' >&2
  meson compile -C "$build" >&2
  export G_SLICE=always-malloc ASAN_OPTIONS=exitcode=70 UBSAN_OPTIONS=exitcode=70
  export LSAN_OPTIONS=suppressions=$root/tests/support/leaks.supp:print_suppressions=0
}
