# What must be settled before a compiler is chosen: whose libraries to build on, and how to install
# them where they are missing.

# pip builds on the libraries of the Python that runs it: a conda environment's, if that has them,
# and otherwise the system's. Python cannot load another environment's beside its own.
if(SKBUILD)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(sys.base_prefix, end='')"
                  OUTPUT_VARIABLE python_prefix)
  if(IS_DIRECTORY ${python_prefix}/conda-meta)
    set(conda_prefix ${python_prefix})
  endif()
  if(conda_prefix AND EXISTS ${conda_prefix}/lib/libopencv_core.so)
    list(PREPEND CMAKE_PREFIX_PATH ${conda_prefix})
    find_program(CMAKE_CXX_COMPILER c++ PATHS ${conda_prefix}/bin NO_DEFAULT_PATH)
  endif()
endif()

# The packages of third_party/LIST.txt that a build needs, which come before those for the tests.
function(facetally_packages list result)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../third_party/${list}.txt text)
  string(REGEX REPLACE "# For the tests.*" "" text "${text}")
  string(REGEX REPLACE "#[^\n]*" "" text "${text}")
  string(REGEX REPLACE "([^\r\n]*=[^\r\n]*)" "'\\1'" text "${text}")
  string(REGEX REPLACE "[\r\n]+" " " text "${text}")
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(facetally_stop_for missing)
  facetally_packages(apt apt)
  facetally_packages(conda conda)
  set(hint "")
  if(SKBUILD AND EXISTS ${CMAKE_SOURCE_DIR}/build/env/bin/python)
    set(hint "\nThis checkout has that environment already, so its Python will do:\n\
  ${CMAKE_SOURCE_DIR}/build/env/bin/python -m pip install ${CMAKE_SOURCE_DIR}")
  endif()
  message(FATAL_ERROR "facetally cannot be built without ${missing}.\n\
On Debian or Ubuntu, install everything with:\n\
  sudo apt-get install ${apt}\n\
On any Linux, make a conda-forge environment, and build inside it:\n\
  conda create -n facetally -c conda-forge ${conda}${hint}")
endfunction()

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT CMAKE_TOOLCHAIN_FILE)
  find_program(FACETALLY_ANY_COMPILER NAMES c++ g++ clang++)
  if(NOT FACETALLY_ANY_COMPILER)
    facetally_stop_for("a C++ compiler")
  endif()
endif()
