# shellcheck shell=bash
# The set-up that ./facetally and tools/test share. Source it; it installs what is missing, sets
# $root, $build and $python, and defines build_target. All it prints goes to standard error.
#
# FACETALLY_TOOLCHAIN=conda|apt overrides the choice of toolchain; asan and tsan are apt with
# sanitizers, and none installs nothing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf 'facetally set-up: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
listed_packages() { grep -v '^#' "$root/third_party/$1.txt" | tr -d '\r'; }

[[ $(uname -s) == Linux ]] ||
  die "facetally runs on Linux, and this is $(uname -s); use a Linux virtual machine or container"

# Older releases have too old a CMake, libcurl and FFmpeg. This is asked before anything is installed.
require_recent_release() {
  local ID='' VERSION_ID='' UBUNTU_CODENAME='' PRETTY_NAME=''
  # shellcheck source=/dev/null
  source <(grep -E '^(ID|VERSION_ID|UBUNTU_CODENAME|PRETTY_NAME)=' "${OS_RELEASE:-/etc/os-release}")
  case $ID:$VERSION_ID:$UBUNTU_CODENAME in
    debian:9:* | *bian:1[01]:* | ubuntu:1* | ubuntu:2[0-2]* | *:bionic | *:focal | *:jammy)
      die "the packages of $PRETTY_NAME are too old; install micromamba, which brings newer ones" \
        "(docs/install.md), or use Debian 12 or Ubuntu 24.04"
      ;;
  esac
}

# Runs a noisy step, and shows its output only if it fails.
quietly() {
  local log=build/setup-$toolchain.log
  "$@" >"$root/$log" 2>&1 </dev/null && return
  tail -n 30 "$root/$log" >&2
  die "'$1' failed; the whole log is in $log"
}

sudo=()
((EUID == 0)) || sudo=(sudo)

apt_install() {
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  quietly "${sudo[@]}" apt-get update
  quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# conda_install DIR PACKAGE...: makes the environment unless it was made from the same list.
conda_install() {
  local prefix=$1
  shift
  [[ -f $prefix/.packages && $(<"$prefix/.packages") == "$*" ]] && return
  [[ -n $conda ]] || die "found none of micromamba, mamba and conda; install one of them"
  say "installing from conda-forge into ${prefix#"$root"/} (a minute or two, once)"
  rm -rf "$prefix"
  quietly "$conda" create -y -p "$prefix" --override-channels -c conda-forge "$@"
  echo "$*" >"$prefix/.packages"
}

# pip_install DIR PACKAGE...: the same for a folder of packages from PyPI.
pip_install() {
  local folder=$1
  shift
  [[ -f $folder/.packages && $(<"$folder/.packages") == "$*" ]] && return
  rm -rf "$folder"
  quietly "$python" -m pip install --target "$folder" "$@"
  echo "$*" >"$folder/.packages"
}

# Configures and builds when a source is newer than a target; silent otherwise.
build_target() {
  if [[ ! -f $build/build.ninja ]]; then
    say "configuring ${build#"$root"/}"
    quietly cmake -S "$root" --preset "$toolchain"
    sed -n '/^CMake Warning at cmake/,/^Call Stack/p' "$root/build/setup-$toolchain.log" >&2
  fi
  [[ $(ninja -C "$build" -n "$@") == *"no work to do"* ]] && return
  say "building (some minutes the first time)"
  cmake --build "$build" --target "$@" --parallel "$(nproc)" >&2 </dev/null
}

# All that the tests need. A sanitized library cannot be loaded by a plain program.
build_tests() {
  local libraries=(facetally_python fake_v4l2)
  [[ $toolchain == *san ]] && libraries=()
  build_target facetally facetally_shared unit_tests "${libraries[@]}"
}

# Debian's packages of the programs that the tests call. It has no mediamtx, so those are skipped.
export test_programs=(imagemagick libimage-exiftool-perl mosquitto postgresql iproute2)

# clang-tidy 22 skips system headers, which makes it several times faster than Debian's.
install_linters() {
  apt_install clang-format shellcheck
  conda_install "$root/build/lint-env" 'clang-tools=22.*' clang-22 'ruff=0.16.*' 'mypy=1.*' numpy \
    'biome=2.4.*' 'typescript=5.*'
}

conda=$(type -P micromamba mamba conda | head -n 1 || true)
toolchain=${FACETALLY_TOOLCHAIN:-${conda:+conda}}
toolchain=${toolchain:-apt}
build=$root/build/$toolchain
mkdir -p "$root/build"

case $toolchain in
  conda)
    mapfile -t packages < <(listed_packages conda)
    conda_install "$root/build/env" "${packages[@]}"
    export PATH=$root/build/env/bin:$PATH
    python=$root/build/env/bin/python3
    ;;
  apt | asan | tsan)
    command -v apt-get >/dev/null ||
      die "found neither conda nor apt; install micromamba, or build by hand (docs/install.md)"
    require_recent_release
    mapfile -t packages < <(listed_packages apt)
    apt_install "${packages[@]}"
    python=/usr/bin/python3
    ;;
  none) python=python3 ;;
  *) die "FACETALLY_TOOLCHAIN is '$toolchain'; it must be conda, apt, asan or tsan" ;;
esac
export python
export OPENBLAS_NUM_THREADS=1 # OpenCV brings it along, and its idle threads spin at every start.
