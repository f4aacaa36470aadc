facetally_library(core
  SOURCES addresses.cpp feature.cpp fingerprint.cpp log.cpp name.cpp output_file.cpp picture.cpp
          sha256.cpp staged_file.cpp temp_folder.cpp text.cpp tone_map.cpp url.cpp user_dirs.cpp
          yaml_fields.cpp
  PUBLIC fmt::fmt opencv_core Threads::Threads
  PRIVATE opencv_imgproc OpenSSL::Crypto PkgConfig::glib PkgConfig::utf8proc PkgConfig::yaml
          spdlog::spdlog)

facetally_library(elm
  SOURCES delm.cpp delm_classifier.cpp elm_classifier.cpp labelled.cpp linear_algebra.cpp
          matrix_store.cpp output_weights.cpp procrustes.cpp products.cpp subspace.cpp tuning.cpp
  PUBLIC Eigen3::Eigen TBB::tbb)
# Eigen's SVD takes as long to compile as the rest of the folder, so another core does it.
# It is all Eigen's code, in which looking for undefined behaviour would double that.
set_source_files_properties(elm/procrustes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -fno-sanitize=undefined)
if(FACETALLY_SANITIZE)
  target_compile_options(facetally_elm PRIVATE -O1)  # Eigen is too slow unless it is inlined.
endif()

facetally_library(media
  SOURCES ffmpeg_log.cpp filter_chain.cpp input/camera.cpp input/camera_devices.cpp
          input/clip_metadata.cpp input/clocked_packets.cpp input/companions.cpp input/demuxer.cpp
          input/file_length.cpp input/heif.cpp input/jpeg_stream.cpp input/live_source.cpp
          input/main_stream.cpp input/media_folder.cpp input/photo.cpp input/photo_metadata.cpp
          input/probe.cpp input/read_ahead.cpp input/reconnecting_source.cpp input/source.cpp
          input/source_name.cpp input/stream_errors.cpp input/tiff.cpp input/upright_filter.cpp
          input/video_reader.cpp output/sound_track.cpp output/video_writer.cpp tls/link.cpp
          tls/relay.cpp
  PUBLIC facetally_core opencv_imgcodecs PkgConfig::ffmpeg
  PRIVATE opencv_imgproc opencv_videoio OpenSSL::SSL PkgConfig::exiv2 PkgConfig::heif TIFF::TIFF)

facetally_library(inference
  SOURCES download.cpp http_get.cpp hub.cpp known_packs.cpp manifest.cpp network.cpp
          opencv_back_end.cpp pack.cpp
  EMBED models/classic.yaml models/yunet-sface.yaml
  PUBLIC facetally_core
  PRIVATE opencv_dnn CURL::libcurl PkgConfig::glib TBB::tbb)
target_compile_definitions(facetally_inference PRIVATE
  FACETALLY_FACE_CASCADE="${FACETALLY_FACE_CASCADE}" FACETALLY_VERSION="${PROJECT_VERSION}")
if(FACETALLY_OPENVINO)
  target_sources(facetally_inference PRIVATE inference/compiled_cache.cpp
                 inference/openvino_back_end.cpp)
  target_link_libraries(facetally_inference PRIVATE ${FACETALLY_OPENVINO} ZLIB::ZLIB)
  target_compile_definitions(facetally_inference PRIVATE FACETALLY_OPENVINO)
endif()

facetally_library(face
  SOURCES align.cpp detector.cpp face_models.cpp hiding_search.cpp image_features.cpp photo_search.cpp
          quality.cpp relight.cpp search.cpp tilt.cpp viola_jones.cpp yunet.cpp
  PUBLIC facetally_inference
  PRIVATE opencv_dnn opencv_imgproc ${opencv_cascades})

facetally_library(track
  SOURCES appearance.cpp box_tracker.cpp cut_detector.cpp motion.cpp palette.cpp
  PUBLIC facetally_core
  PRIVATE opencv_imgproc)

facetally_library(store
  SOURCES copy.cpp expiry.cpp file_connection.cpp gallery.cpp index.cpp indexed_files.cpp
          location.cpp models.cpp postgres.cpp postgres_connection.cpp postgres_link.cpp
          postgres_schema.cpp rejections.cpp schema.cpp sightings.cpp sightings_schema.cpp sql.cpp
          sqlite.cpp
  PUBLIC facetally_core
  PRIVATE PkgConfig::glib PkgConfig::pq PkgConfig::sqlite ZLIB::ZLIB)

facetally_library(identify
  SOURCES distance.cpp file_verdicts.cpp grouping.cpp image_set.cpp linkage.cpp recogniser.cpp
          sighting_names.cpp track_groups.cpp vote.cpp
  PUBLIC facetally_elm facetally_store)

facetally_library(train
  SOURCES audit.cpp calibrate.cpp fit.cpp gallery_pack.cpp proposer.cpp reembed.cpp settings.cpp
          tune.cpp
  PUBLIC facetally_face facetally_identify facetally_media)

facetally_library(pipeline
  SOURCES batch.cpp cover_plan.cpp face_locator.cpp file_parts.cpp frame_processor.cpp
          identify_file.cpp photo_faces.cpp
          pipeline.cpp redactor.cpp sampler.cpp search_planner.cpp sink_thread.cpp
          track_identifier.cpp track_identity.cpp whole_tracks.cpp
  PUBLIC facetally_face facetally_identify facetally_media facetally_track)

facetally_library(enroll
  SOURCES face_tracks.cpp learning.cpp person_clusters.cpp pick_varied.cpp plan.cpp save.cpp
          subjects.cpp
  PUBLIC facetally_pipeline facetally_train)

facetally_library(sinks
  SOURCES archive_text.cpp attendance.cpp discovery.cpp json.cpp json_lines.cpp label_layout.cpp
          mqtt_client.cpp mqtt_publisher.cpp mqtt_sweep.cpp narrator.cpp overlay.cpp
          picture_feed.cpp picture_sink.cpp recent_tracks.cpp smpte.cpp still_faces.cpp
          subtitles.cpp text_mask.cpp timelines.cpp visit_tracker.cpp webhook.cpp window.cpp xmp.cpp
  PUBLIC facetally_pipeline
  PRIVATE CURL::libcurl nlohmann_json::nlohmann_json opencv_highgui opencv_imgproc PkgConfig::exiv2
          PkgConfig::glib PkgConfig::mosquitto PkgConfig::pango PkgConfig::xcb)
# On its own, so that the libraries, which open no window, do not load a GUI toolkit.
set_source_files_properties(sinks/window.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

facetally_library(engine
  SOURCES config.cpp corrections.cpp enroll.cpp erasure.cpp gallery_export.cpp gallery_import.cpp
          gallery_watch.cpp identify.cpp learner.cpp live_view.cpp local_copy.cpp outputs.cpp
          packs.cpp people.cpp people_edits.cpp registration.cpp scene_covers.cpp sighting_edits.cpp
          sighting_log.cpp sightings.cpp track_report.cpp train.cpp undo.cpp watch.cpp workspace.cpp
          archive/exports.cpp archive/file_tracks.cpp archive/find.cpp archive/groups.cpp
          archive/index_plan.cpp archive/index_tasks.cpp archive/indexing.cpp archive/names.cpp
          archive/redact.cpp archive/reel.cpp archive/report.cpp archive/sidecars.cpp
          home/broker.cpp home/home_config.cpp home/visits.cpp
  PUBLIC facetally_enroll facetally_sinks
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::glib)
target_compile_definitions(facetally_engine PRIVATE FACETALLY_VERSION="${PROJECT_VERSION}")

facetally_library(engine/library
  SOURCES archive.cpp cluster.cpp convert.cpp engine.cpp frame_stream.cpp tracker.cpp
  PUBLIC facetally_engine)

facetally_library(server
  SOURCES http/access.cpp http/body_reader.cpp http/connections.cpp http/exchange.cpp
          http/message.cpp http/server.cpp
          page/files.cpp routes/advice.cpp routes/archive.cpp routes/corrections.cpp
          routes/deepstack.cpp routes/files.cpp routes/json.cpp routes/live.cpp
          routes/media_work.cpp routes/people.cpp routes/sightings.cpp routes/status.cpp
          routes/uploads.cpp routes/visits.cpp web_server.cpp
  EMBED docs/openapi.yaml src/server/page/app.js src/server/page/enroll.js src/server/page/groups.js
        src/server/page/icon.svg src/server/page/index.html src/server/page/live.js
        src/server/page/moments.js src/server/page/people.js src/server/page/presence.js
        src/server/page/sightings.js src/server/page/style.css src/server/page/ui.js
        src/server/page/zones.js
  PUBLIC facetally_engine
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::glib Poco::Net)

facetally_library(cli
  SOURCES advice.cpp archive.cpp bench.cpp cameras.cpp cluster.cpp command_line.cpp console.cpp
          context.cpp demo.cpp enroll.cpp eval.cpp gallery.cpp identify.cpp interrupt.cpp models.cpp people.cpp
          run.cpp serve.cpp source_report.cpp suggestion.cpp train.cpp
  PUBLIC facetally_bench facetally_demo facetally_eval facetally_server
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::glib)
# The parser runs once, and optimising it would take longer than compiling any other file.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS FACETALLY_VERSION="${PROJECT_VERSION}")

add_executable(facetally cli/main.cpp)
target_link_libraries(facetally PRIVATE facetally_cli)

# libfacetally.so, which offers include/facetally and nothing else.
add_library(facetally_shared SHARED ${PROJECT_BINARY_DIR}/generated/empty.cpp)
set_target_properties(facetally_shared PROPERTIES OUTPUT_NAME facetally EXPORT_NAME facetally
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(facetally_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,facetally_engine_library>
                      PUBLIC opencv_core)
target_include_directories(facetally_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(facetally_shared INTERFACE cxx_std_20)
