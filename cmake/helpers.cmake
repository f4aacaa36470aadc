# facetally_library(FOLDER SOURCES a.cpp ... [PUBLIC libs ...] [PRIVATE libs ...] [EMBED files ...])
#
# The static library facetally_FOLDER, from sources in that folder. Each EMBED file, given from the
# project's root, becomes a string: models/a-b.yaml is embedded::kABYaml in "embedded/a_b_yaml.h".
function(facetally_library folder)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE;EMBED" ${ARGN})
  string(REPLACE / _ target facetally_${folder})
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  add_library(${target} STATIC ${arg_SOURCES})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(NOT folder STREQUAL "elm")
    facetally_precompile(${target})
  endif()
  foreach(file IN LISTS arg_EMBED)
    _facetally_embed(${PROJECT_SOURCE_DIR}/${file})
  endforeach()
endfunction()

# facetally_module(NAME FOLDER SOURCE libs ...)
#
# The module libfacetally_NAME.so, which that folder's library loads; see src/util/module.h.
function(facetally_module name folder source)
  set(target facetally_${name})
  add_library(${target} MODULE ${folder}/${source})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${private_build_folder})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  facetally_precompile(${target})
  add_dependencies(facetally_${folder} ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${private_folder} COMPONENT ${private_component})
endfunction()

# Parsing these headers would be half of a first build's time, so it is done once.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
add_library(facetally_headers STATIC ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(facetally_headers PUBLIC fmt::fmt opencv_core TBB::tbb Threads::Threads)
target_compile_options(facetally_headers PUBLIC -pthread)  # Some users have it, so all must.
target_precompile_headers(facetally_headers PRIVATE
  <algorithm> <chrono> <condition_variable> <filesystem> <functional> <map> <memory> <optional>
  <span> <thread> <fmt/format.h> <fmt/ranges.h> <opencv2/core.hpp> <opencv2/imgproc.hpp>
  <tbb/parallel_for.h>)

function(facetally_precompile target)
  target_link_libraries(${target} PRIVATE facetally_headers)
  target_precompile_headers(${target} REUSE_FROM facetally_headers)
endfunction()

# The page's files, as embedded::kPage in "embedded/page.h": the path of each in that folder, and its
# text.
function(facetally_embed_page folder)
  # CONFIGURE_DEPENDS would leave Ninja something to do at every start, so it follows the folders.
  file(GLOB_RECURSE names RELATIVE ${folder}
       ${folder}/*.html ${folder}/*.css ${folder}/*.js ${folder}/*.svg)
  list(LENGTH names count)
  foreach(name IN LISTS names)
    get_filename_component(parent ${folder}/${name} DIRECTORY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name} ${parent})
    file(READ ${folder}/${name} text)
    string(APPEND files "{\"/${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/page.h @ONLY CONTENT
[[#pragma once
#include <array>
namespace facetally::embedded {
inline constexpr std::array<std::array<const char*, 2>, @count@> kPage{{@files@}};
}
]])
endfunction()

function(_facetally_embed file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  string(REPLACE "_" ";" words ${name})
  set(constant k)
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${first} first)
    string(APPEND constant ${first}${rest})
  endforeach()
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.h @ONLY CONTENT
[[#pragma once
namespace facetally::embedded {
inline constexpr const char* @constant@ = R"embedded(@text@)embedded";
}
]])
endfunction()
