add_executable(unit_tests EXCLUDE_FROM_ALL
  main.cpp
  archive/timelines_test.cpp
  calibration/fit_distances_test.cpp
  cli/narrator_test.cpp
  config/config_test.cpp
  core/core_test.cpp
  elm/classifier_test.cpp
  elm/delm_test.cpp
  elm/linear_algebra_test.cpp
  engine/library_test.cpp
  eval/eval_test.cpp
  face/face_test.cpp
  face/search_test.cpp
  gallery/learning_test.cpp
  gallery/people_edits_test.cpp
  gallery/person_clusters_test.cpp
  gallery/train_test.cpp
  history/recent_tracks_test.cpp
  history/sighting_edits_test.cpp
  history/sighting_log_test.cpp
  home/mqtt_test.cpp
  home/visit_tracker_test.cpp
  inference/download_test.cpp
  inference/network_test.cpp
  media/media_test.cpp
  media/read_ahead_test.cpp
  pipeline/batch_test.cpp
  pipeline/frame_processor_test.cpp
  pipeline/pipeline_test.cpp
  pipeline/sampler_test.cpp
  pipeline/search_planner_test.cpp
  pipeline/track_identifier_test.cpp
  recognition/comparison_test.cpp
  recognition/file_decisions_test.cpp
  recognition/linkage_test.cpp
  recognition/liveness_vote_test.cpp
  recognition/recogniser_test.cpp
  recognition/vote_property_test.cpp
  redact/covers_test.cpp
  redact/plan_test.cpp
  render/render_test.cpp
  server/server_test.cpp
  store/gallery_file_test.cpp
  store/gallery_property_test.cpp
  store/gallery_test.cpp
  track/box_tracker_property_test.cpp
  track/box_tracker_test.cpp
  track/printed_clock_test.cpp
  util/staged_file_test.cpp
  util/util_test.cpp)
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
