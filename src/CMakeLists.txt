facetally_library(core
  SOURCES feature.cpp picture.cpp sha256.cpp text.cpp tone_map.cpp user_dirs.cpp yaml_fields.cpp
  PUBLIC fmt::fmt opencv_core Threads::Threads
  PRIVATE opencv_imgproc OpenSSL::Crypto PkgConfig::glib PkgConfig::yaml)

facetally_library(elm
  SOURCES delm.cpp delm_classifier.cpp elm_classifier.cpp labelled.cpp linear_algebra.cpp
          matrix_store.cpp output_weights.cpp procrustes.cpp products.cpp subspace.cpp tuning.cpp
  PUBLIC Eigen3::Eigen TBB::tbb)
# Eigen's SVD takes as long to compile as the rest of the folder, so another core does it.
set_source_files_properties(elm/procrustes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

facetally_library(media
  SOURCES camera.cpp demuxer.cpp ffmpeg.cpp filter_chain.cpp live_source.cpp media_folder.cpp
          photo.cpp read_ahead.cpp reconnecting_source.cpp sound_track.cpp source.cpp
          source_name.cpp upright_filter.cpp video_reader.cpp video_writer.cpp
  PUBLIC facetally_core PkgConfig::ffmpeg
  PRIVATE opencv_imgcodecs opencv_imgproc opencv_videoio PkgConfig::heif)

facetally_library(face
  SOURCES align.cpp detector.cpp download.cpp face_models.cpp image_features.cpp manifest.cpp
          network.cpp no_pinning.cpp pack.cpp quality.cpp search.cpp viola_jones.cpp yunet.cpp
  EMBED models/classic.yaml models/yunet-sface.yaml
  PUBLIC facetally_core
  PRIVATE opencv_dnn opencv_imgproc ${opencv_cascades} CURL::libcurl PkgConfig::glib)
target_link_options(facetally_face INTERFACE
  LINKER:--undefined=sched_setaffinity,--export-dynamic-symbol=sched_setaffinity)
set_source_files_properties(face/pack.cpp PROPERTIES
  COMPILE_DEFINITIONS FACETALLY_FACE_CASCADE="${FACETALLY_FACE_CASCADE}")

facetally_library(track
  SOURCES appearance.cpp scene_watch.cpp tracker.cpp
  PUBLIC facetally_core
  PRIVATE opencv_imgproc)

facetally_library(gallery
  SOURCES gallery.cpp name.cpp rejections.cpp schema.cpp sightings.cpp sqlite.cpp
  PUBLIC facetally_core
  PRIVATE PkgConfig::glib PkgConfig::sqlite PkgConfig::utf8proc ZLIB::ZLIB)

facetally_library(identify
  SOURCES audit.cpp gallery_import.cpp image_set.cpp people_edits.cpp proposer.cpp recipe.cpp
          recogniser.cpp training.cpp vote.cpp
  PUBLIC facetally_elm facetally_gallery)

facetally_library(pipeline
  SOURCES cast.cpp enrolment_plan.cpp enrolment_store.cpp follower.cpp footage.cpp
          gallery_pack.cpp gallery_watch.cpp identify_file.cpp photo_faces.cpp pipeline.cpp
          roster.cpp sampler.cpp sink_thread.cpp veil.cpp
  PUBLIC facetally_face facetally_identify facetally_media facetally_track)

facetally_library(sinks
  SOURCES attendance.cpp json_lines.cpp line_writer.cpp narrator.cpp overlay.cpp picture_sink.cpp
          text_mask.cpp window.cpp
  PUBLIC facetally_pipeline
  PRIVATE nlohmann_json::nlohmann_json opencv_highgui opencv_imgproc PkgConfig::pango
          PkgConfig::xcb)

facetally_library(server
  SOURCES access.cpp body_reader.cpp corrections.cpp http_server.cpp json.cpp live_routes.cpp
          page.cpp people_routes.cpp picture_feed.cpp sighting_log.cpp sighting_routes.cpp
          source_feed.cpp status_routes.cpp upload_routes.cpp visit_book.cpp web_server.cpp
  EMBED docs/openapi.yaml src/server/page/app.js src/server/page/enroll.js src/server/page/icon.svg
        src/server/page/index.html src/server/page/live.js src/server/page/people.js
        src/server/page/sightings.js src/server/page/style.css src/server/page/ui.js
  PUBLIC facetally_sinks
  PRIVATE facetally_httplib nlohmann_json::nlohmann_json PkgConfig::glib)

facetally_library(config
  SOURCES config.cpp
  PUBLIC facetally_pipeline
  PRIVATE PkgConfig::glib)

facetally_library(cli
  SOURCES bench.cpp cameras.cpp command_line.cpp console.cpp demo.cpp enroll.cpp eval.cpp
          gallery.cpp identify.cpp interrupt.cpp models.cpp outputs.cpp people.cpp run.cpp
          serve.cpp train.cpp workspace.cpp
  PUBLIC facetally_bench facetally_demo facetally_eval facetally_server
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# The parser runs once, and optimising it would take longer than compiling any other file.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS FACETALLY_VERSION="${PROJECT_VERSION}")

add_executable(facetally cli/main.cpp)
target_link_libraries(facetally PRIVATE facetally_cli)
