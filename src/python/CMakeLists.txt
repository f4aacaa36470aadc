# The build folder's python/ is an importable copy of the package, which the tests use.
set(package ${PROJECT_BINARY_DIR}/python/facetally)
file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py facetally/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${package}/../${module} SYMBOLIC)
endforeach()

Python_add_library(facetally_python MODULE WITH_SOABI archive_bindings.cpp bindings.cpp
                   cluster_bindings.cpp)
set_target_properties(facetally_python PROPERTIES OUTPUT_NAME _native EXCLUDE_FROM_ALL ON
                      LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(facetally_python PRIVATE facetally_engine_library pybind11::headers)
target_compile_definitions(facetally_python PRIVATE FACETALLY_VERSION="${PROJECT_VERSION}")
target_compile_options(facetally_python PRIVATE -O1)  # It only passes calls on.

if(SKBUILD)
  install(TARGETS facetally facetally_python DESTINATION facetally COMPONENT python)
  install(FILES _facetally_launch.py DESTINATION . COMPONENT python)
endif()
