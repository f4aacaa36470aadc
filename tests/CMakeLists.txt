add_executable(unit_tests EXCLUDE_FROM_ALL
  main.cpp
  core/core_test.cpp
  core/staged_file_test.cpp
  elm/classifier_test.cpp
  elm/delm_test.cpp
  elm/linear_algebra_test.cpp
  engine/config_test.cpp
  engine/library_test.cpp
  engine/people_edits_test.cpp
  engine/sighting_edits_test.cpp
  engine/sighting_log_test.cpp
  enroll/learning_test.cpp
  enroll/person_clusters_test.cpp
  face/face_test.cpp
  face/search_test.cpp
  identify/file_verdicts_test.cpp
  identify/identify_test.cpp
  identify/linkage_test.cpp
  identify/vote_property_test.cpp
  inference/download_test.cpp
  inference/network_test.cpp
  media/media_test.cpp
  media/read_ahead_test.cpp
  pipeline/batch_test.cpp
  pipeline/cover_plan_test.cpp
  pipeline/frame_processor_test.cpp
  pipeline/pipeline_test.cpp
  pipeline/redactor_test.cpp
  pipeline/sampler_test.cpp
  pipeline/search_planner_test.cpp
  pipeline/track_identifier_test.cpp
  server/server_test.cpp
  sinks/hidden_faces_test.cpp
  sinks/mqtt_test.cpp
  sinks/sinks_test.cpp
  sinks/timelines_test.cpp
  store/gallery_file_test.cpp
  store/gallery_property_test.cpp
  store/gallery_test.cpp
  tools/eval_test.cpp
  track/box_tracker_property_test.cpp
  track/box_tracker_test.cpp
  train/train_test.cpp)
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  EXAMPLE_CONFIG="${PROJECT_SOURCE_DIR}/config/example.yaml"
  OPENAPI_FILE="${PROJECT_SOURCE_DIR}/docs/openapi.yaml"
  TEST_SAMPLES="${PROJECT_SOURCE_DIR}/build/test-samples")
# The code under test is optimised; optimising the tests themselves would triple their build.
target_compile_options(unit_tests PRIVATE -O0)
target_precompile_headers(unit_tests PRIVATE <filesystem> <functional> <map> <random> <thread>
  <Eigen/Core> <fmt/format.h> <opencv2/core.hpp> <opencv2/imgproc.hpp>)
target_link_libraries(unit_tests PRIVATE doctest::doctest facetally_cli facetally_engine_library
                      opencv_imgproc PkgConfig::yaml)

add_library(fake_v4l2 MODULE EXCLUDE_FROM_ALL support/fake_v4l2.cpp)
set_target_properties(fake_v4l2 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(fake_v4l2 PRIVATE -U_FORTIFY_SOURCE)  # That would define `open` too.
target_link_libraries(fake_v4l2 PRIVATE ${CMAKE_DL_LIBS})
