find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavfilter libavformat libavutil
                  libswresample)
pkg_check_modules(heif REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(pango REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

# Debian builds cpp-httplib as a library. Elsewhere it is a header, used here without TLS.
add_library(facetally_httplib INTERFACE)
find_path(FACETALLY_HTTPLIB_DIR httplib.h REQUIRED)
file(STRINGS ${FACETALLY_HTTPLIB_DIR}/httplib.h httplib_bodies REGEX "^inline Server::Server")
if(httplib_bodies)
  target_include_directories(facetally_httplib SYSTEM INTERFACE ${FACETALLY_HTTPLIB_DIR})
else()
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  target_link_libraries(facetally_httplib INTERFACE PkgConfig::httplib)
endif()

# OpenCV 5 moved the cascade classifier to another module.
if(OpenCV_VERSION_MAJOR GREATER_EQUAL 5)
  set(opencv_cascades opencv_xobjdetect)
else()
  set(opencv_cascades opencv_objdetect)
endif()
find_file(FACETALLY_FACE_CASCADE haarcascade_frontalface_alt2.xml REQUIRED
          HINTS ${OpenCV_INSTALL_PATH}
          PATH_SUFFIXES share/opencv${OpenCV_VERSION_MAJOR}/haarcascades)
