# Where our modules and our copy of OpenVINO go, and how the binaries find them there.
set(private_build_folder ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH ${private_build_folder})
# A sanitizer loads modules on the program's behalf, and only this older kind of path reaches it.
add_link_options(LINKER:--disable-new-dtags)

if(SKBUILD)
  set(private_component python)
  set(private_folder facetally/lib)
  set(CMAKE_INSTALL_RPATH $ORIGIN/lib)
else()
  set(private_component Unspecified)
  set(private_folder ${CMAKE_INSTALL_LIBDIR}/facetally)
  set(CMAKE_INSTALL_RPATH $ORIGIN/facetally $ORIGIN/../${private_folder})
endif()
