cmake_minimum_required(VERSION 3.25)
project(facetally VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Names the people in live or recorded video, on an ordinary CPU")

option(FACETALLY_TESTS "Offer the unit_tests target" ON)
set(FACETALLY_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
add_link_options(LINKER:--as-needed)
if(FACETALLY_SANITIZE)
  # GCC's warnings are not reliable under a sanitizer; the other builds have them.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -w -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${FACETALLY_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${FACETALLY_SANITIZE})
endif()

include(cmake/dependencies.cmake)
include(cmake/helpers.cmake)

add_subdirectory(src)
add_subdirectory(tools)
if(FACETALLY_TESTS)
  add_subdirectory(tests)
endif()

include(cmake/packaging.cmake)
