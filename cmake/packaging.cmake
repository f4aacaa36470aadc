include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/facetally)
configure_file(cmake/facetallyConfig.cmake.in facetallyConfig.cmake @ONLY)
write_basic_package_version_file(facetallyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS facetally)
install(TARGETS facetally_shared EXPORT facetallyTargets)
install(DIRECTORY include/facetally TYPE INCLUDE)
install(EXPORT facetallyTargets NAMESPACE facetally:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/facetallyConfig.cmake
              ${PROJECT_BINARY_DIR}/facetallyConfigVersion.cmake DESTINATION ${package_folder})
install(FILES README.md LICENSE config/example.yaml third_party/NOTICES.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The facetally authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The classic pack's cascade, fonts for names, and pip for the demo's sample clips.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "opencv-data, fonts-noto-core, ca-certificates, python3-pip")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-noto-cjk")
include(CPack)
