# shellcheck shell=bash disable=SC2154 # tools/package has sourced the set-up.
# The libraries that are built again for the wheel, from the source of the system's own packages.

# FFmpeg keeps every decoder, but only the encoders and filters that facetally uses. The libraries of
# the others would add 50 MB.
ffmpeg_options=(
  --prefix=/usr --enable-gpl --enable-shared
  --disable-{static,programs,doc,debug,autodetect,avdevice,postproc,encoders,filters}
  --enable-{zlib,bzlib,lzma,iconv,gnutls,libdav1d,libsrt,libx264,libx265,libxml2}
  '--enable-encoder=aac,libx264,libx265,movtext,srt,subrip'
  '--enable-filter=bwdif,copy,crop,format,hflip,null,pad,scale,transpose,vflip'
)

# get_source NAME: unpacks the release's newest version into ./source. The system's own list of sources
# stays as it is.
get_source() {
  local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list"
    -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists")
  mkdir -p lists/partial
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --format '$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Identifier: Packages' | sed -nE 's/^(Debian|Ubuntu) //p' | sort -u >sources.list
  quietly "${apt[@]}" update
  quietly "${apt[@]}" source --download-only --only-source "$1"
  quietly dpkg-source -x ./*.dsc source
}

build_ffmpeg() {
  apt_install make nasm libbz2-dev liblzma-dev libgnutls28-dev libdav1d-dev libsrt-gnutls-dev \
    libx264-dev libx265-dev libxml2-dev
  cd source || return
  quietly ./configure "${ffmpeg_options[@]}"
  quietly make -j "$(nproc)" install-libs DESTDIR="$1"
}

# Debian 12's Expat is the one library that needs glibc 2.36, for arc4random. Without that, the wheel
# also suits Ubuntu 22.04.
build_expat() {
  # Debian's security patches expect these two macros to be 1, as its own build has them.
  sed -i 's/^#cmakedefine XML_DTD$/& 1\n#define XML_GE 1/' source/expat/expat_config.h.cmake
  quietly cmake -S source/expat -B objects -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_{PREFIX=/usr,LIBDIR=lib} -DHAVE_ARC4RANDOM{,_BUF}=OFF \
    -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
  DESTDIR=$1 quietly ninja -C objects install
}

# rebuild NAME PACKAGE: leaves the libraries in build/NAME/usr/lib, again whenever PACKAGE is updated.
rebuild() (
  local folder=$root/build/$1 recipe
  recipe="$(dpkg-query -W "$2") ${ffmpeg_options[*]}"
  [[ -f $folder/.recipe && $(<"$folder/.recipe") == "$recipe" ]] && return
  say "building $1 for the wheel (once)"
  apt_install dpkg-dev
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" || return
  get_source "$1"
  "build_$1" "$folder"
  echo "$recipe" >"$folder/.recipe"
)
