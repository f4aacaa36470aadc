find_package(doctest REQUIRED)

add_executable(unit_tests EXCLUDE_FROM_ALL
  main.cpp
  config/config_test.cpp
  core/core_test.cpp
  elm/classifier_test.cpp
  elm/delm_test.cpp
  elm/linear_algebra_test.cpp
  face/download_test.cpp
  face/face_test.cpp
  face/search_test.cpp
  gallery/gallery_property_test.cpp
  gallery/gallery_test.cpp
  gallery/sightings_test.cpp
  identify/identify_test.cpp
  identify/rejection_test.cpp
  identify/vote_property_test.cpp
  media/media_test.cpp
  media/read_ahead_test.cpp
  pipeline/cast_test.cpp
  pipeline/pipeline_test.cpp
  pipeline/roster_test.cpp
  pipeline/sampler_test.cpp
  pipeline/veil_test.cpp
  server/server_test.cpp
  sinks/sinks_test.cpp
  tools/eval_test.cpp
  tools/train_test.cpp
  track/tracker_property_test.cpp
  track/tracker_test.cpp)
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(config/config_test.cpp PROPERTIES
  COMPILE_DEFINITIONS EXAMPLE_CONFIG="${PROJECT_SOURCE_DIR}/config/example.yaml")
set_source_files_properties(server/server_test.cpp PROPERTIES
  COMPILE_DEFINITIONS OPENAPI_FILE="${PROJECT_SOURCE_DIR}/docs/openapi.yaml")
# The code under test is optimised; optimising the tests themselves would triple their build.
target_compile_options(unit_tests PRIVATE -O0)
target_precompile_headers(unit_tests PRIVATE <filesystem> <functional> <map> <random> <thread>
  <Eigen/Core> <fmt/format.h> <opencv2/core.hpp> <opencv2/imgproc.hpp>)
target_link_libraries(unit_tests PRIVATE doctest::doctest facetally_cli opencv_imgproc
                      PkgConfig::yaml)
