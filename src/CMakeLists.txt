facetally_library(util
  SOURCES addresses.cpp file_lock.cpp fingerprint.cpp installation.cpp json.cpp log.cpp
          output_file.cpp sha256.cpp staged_file.cpp temp_folder.cpp text.cpp time.cpp url.cpp
          user_dirs.cpp yaml_fields.cpp
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json opencv_core Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE CURL::libcurl OpenSSL::Crypto PkgConfig::glib PkgConfig::yaml spdlog::spdlog)

facetally_library(core
  SOURCES embedding.cpp name.cpp picture.cpp tone_map.cpp
  PUBLIC facetally_util
  PRIVATE opencv_imgproc PkgConfig::glib PkgConfig::utf8proc)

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
          input/read_ahead.cpp input/reconnecting_source.cpp input/source.cpp input/source_name.cpp
          input/standby_reader.cpp input/tagged_faces.cpp
          input/stream_errors.cpp input/tiff.cpp input/upright_filter.cpp input/video_reader.cpp
          output/clip_copy.cpp output/container.cpp output/photo_copy.cpp output/side_tracks.cpp
          output/sound_track.cpp output/video_track.cpp output/video_writer.cpp tls/link.cpp tls/relay.cpp
          xmp_regions.cpp
  PUBLIC facetally_core opencv_imgcodecs PkgConfig::ffmpeg
  PRIVATE opencv_imgproc OpenSSL::SSL PkgConfig::exiv2 PkgConfig::glib PkgConfig::heif TIFF::TIFF ZLIB::ZLIB)
facetally_module(capture media input/capture.cpp opencv_videoio)

facetally_library(inference
  SOURCES cache_entry.cpp download.cpp http_get.cpp hub.cpp known_packs.cpp manifest.cpp network.cpp pack.cpp
  EMBED models/buffalo-s.yaml models/classic.yaml models/yunet-sface.yaml
  PUBLIC facetally_core
  PRIVATE CURL::libcurl PkgConfig::glib PkgConfig::yaml TBB::tbb ZLIB::ZLIB)
facetally_module(dnn inference opencv_back_end.cpp opencv_dnn)
target_compile_definitions(facetally_inference PRIVATE
  FACETALLY_FACE_CASCADE="${FACETALLY_FACE_CASCADE}" FACETALLY_VERSION="${PROJECT_VERSION}")
if(TARGET openvino)
  target_sources(facetally_inference PRIVATE inference/openvino_back_end.cpp)
  target_link_libraries(facetally_inference PRIVATE openvino)
  target_compile_definitions(facetally_inference PRIVATE FACETALLY_OPENVINO)
  # Its assertions would put the builder's home folder into a package.
  target_compile_options(facetally_inference PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()

facetally_library(face
  SOURCES align.cpp detector.cpp face_models.cpp image_features.cpp liveness_network.cpp
          photo_search.cpp quality.cpp relight.cpp search.cpp tilt.cpp viola_jones.cpp yunet.cpp
  PUBLIC facetally_inference
  PRIVATE opencv_imgproc ${opencv_cascades})

facetally_library(track
  SOURCES appearance.cpp box_tracker.cpp cut_detector.cpp motion.cpp palette.cpp printed_clock.cpp
  PUBLIC facetally_core
  PRIVATE opencv_imgproc)

facetally_library(store
  SOURCES copy.cpp expiry.cpp gallery.cpp index.cpp indexed_files.cpp location.cpp models.cpp
          rejections.cpp sightings.cpp sql.cpp postgres/connection.cpp postgres/link.cpp
          postgres/postgres.cpp postgres/schema.cpp sqlite/file_connection.cpp sqlite/schema.cpp
          sqlite/sightings_schema.cpp sqlite/sqlite.cpp
  PUBLIC facetally_core
  PRIVATE PkgConfig::glib PkgConfig::pq PkgConfig::sqlite ZLIB::ZLIB)

facetally_library(recognition
  SOURCES comparison.cpp face_switch.cpp file_decisions.cpp gallery_pack.cpp image_set.cpp
          linkage.cpp liveness_vote.cpp one_name.cpp person_models.cpp recogniser.cpp reidentifier.cpp scale_fit.cpp
          shortlist.cpp track_identity.cpp training_settings.cpp vote.cpp
  PUBLIC facetally_elm facetally_face facetally_store facetally_track)

facetally_library(pipeline
  SOURCES face_locator.cpp frame_processor.cpp pipeline.cpp sampler.cpp search_planner.cpp
          sink_thread.cpp track_identifier.cpp files/batch.cpp files/identify_file.cpp
          files/photo_faces.cpp files/same_tracks.cpp files/whole_tracks.cpp
  PUBLIC facetally_media facetally_recognition)

facetally_library(config
  SOURCES config.cpp home_config.cpp saved_settings.cpp setting_secrets.cpp
  PUBLIC facetally_pipeline
  PRIVATE PkgConfig::glib)

facetally_library(workspace
  SOURCES fallback.cpp gallery_poller.cpp gallery_writer.cpp liveness_loader.cpp local_copy.cpp outputs.cpp
          pack_loader.cpp packs.cpp recogniser_cache.cpp workspace.cpp
  PUBLIC facetally_config)

facetally_library(redact
  SOURCES clip_tracks.cpp corrected_faces.cpp cover_tracker.cpp face_follower.cpp follow_box.cpp
          hiding_search.cpp live_covers.cpp look.cpp paint.cpp plan.cpp plan_file.cpp
          plan_tracks.cpp redact.cpp
  PUBLIC facetally_workspace
  PRIVATE opencv_imgproc)

facetally_library(render
  SOURCES json_lines.cpp label_layout.cpp overlay.cpp picture_feed.cpp picture_sink.cpp
          text_mask.cpp window.cpp x_windows.cpp
  PUBLIC facetally_redact
  PRIVATE opencv_imgproc PkgConfig::glib PkgConfig::pango PkgConfig::xcb)

facetally_library(home
  SOURCES arrival.cpp still_faces.cpp visit.cpp visit_tracker.cpp visits.cpp webhook.cpp mqtt/client.cpp
          mqtt/discovery.cpp mqtt/publisher.cpp mqtt/sweep.cpp
  PUBLIC facetally_redact
  PRIVATE CURL::libcurl opencv_imgproc PkgConfig::glib PkgConfig::mosquitto)

facetally_library(history
  SOURCES grouping.cpp naming.cpp recent_tracks.cpp reembed_sightings.cpp refresh.cpp relabel.cpp
          sighting_edits.cpp sighting_log.cpp sightings.cpp spool.cpp stale_labels.cpp
          track_groups.cpp track_report.cpp
  PUBLIC facetally_home
  PRIVATE PkgConfig::glib)

facetally_library(gallery
  SOURCES corrections.cpp identify.cpp learning.cpp learning_sink.cpp people.cpp people_edits.cpp
          review.cpp undo.cpp backup/export.cpp backup/import.cpp enroll/enroll.cpp enroll/face_tracks.cpp
          enroll/person_clusters.cpp enroll/pick_varied.cpp enroll/plan.cpp enroll/registration.cpp
          enroll/save.cpp enroll/subjects.cpp enroll/tagged.cpp removal/erasure.cpp removal/scene_covers.cpp
          train/audit.cpp train/fit.cpp train/proposer.cpp train/reembed.cpp train/strangers.cpp
          train/train.cpp train/tune.cpp
  PUBLIC facetally_history
  PRIVATE PkgConfig::glib)

facetally_library(archive
  SOURCES file_parts.cpp file_tracks.cpp find.cpp folder_indexer.cpp folders.cpp groups.cpp
          index_plan.cpp index_tasks.cpp indexing.cpp read_tracks.cpp report.cpp export/exports.cpp export/reel.cpp
          export/sidecars.cpp export/smpte.cpp export/subtitles.cpp export/tables.cpp
          export/timelines.cpp export/xmp.cpp
  PUBLIC facetally_gallery
  PRIVATE opencv_imgproc PkgConfig::exiv2 PkgConfig::glib)
target_compile_definitions(facetally_archive PRIVATE FACETALLY_VERSION="${PROJECT_VERSION}")

facetally_library(engine
  SOURCES live_view.cpp settings_follower.cpp substream.cpp try_setting.cpp watch.cpp
  PUBLIC facetally_archive facetally_render)

facetally_library(engine/library
  SOURCES archive.cpp cluster.cpp convert.cpp draw.cpp engine.cpp frame_stream.cpp tracker.cpp
  PUBLIC facetally_engine)

facetally_library(demo
  SOURCES samples.cpp scene.cpp
  EMBED src/demo/fetch_samples.py
  PUBLIC facetally_media
  PRIVATE PkgConfig::glib)

facetally_library(eval
  SOURCES charts.cpp closed_set.cpp csv.cpp labelled_sets.cpp learner.cpp load_dataset.cpp
          open_set.cpp open_set_run.cpp report.cpp splits.cpp
  EMBED src/eval/report.css
  PUBLIC facetally_gallery
  PRIVATE opencv_imgproc PkgConfig::glib)

facetally_library(calibration
  SOURCES calibrate_pack.cpp degrade.cpp fit_distances.cpp labelled_faces.cpp
  PUBLIC facetally_eval
  PRIVATE opencv_imgproc)

facetally_library(bench
  SOURCES agreement.cpp cameras.cpp database.cpp delm_scale.cpp live.cpp
          rtsp_cameras.cpp run.cpp scale.cpp speed.cpp suite.cpp synthetic_people.cpp
  PUBLIC facetally_demo facetally_engine
  PRIVATE PkgConfig::glib Poco::Net)
facetally_module(stock_loop bench stock_loop.cpp opencv_objdetect opencv_videoio)

facetally_library(server
  SOURCES tasks.cpp web_server.cpp http/access.cpp http/body_reader.cpp http/connections.cpp
          http/exchange.cpp http/message.cpp http/server.cpp page/files.cpp routes/advice.cpp
          routes/corrections.cpp routes/deepstack.cpp routes/files.cpp routes/folders.cpp
          routes/groups.cpp routes/json.cpp routes/live.cpp routes/media_work.cpp routes/people.cpp
          routes/redaction.cpp routes/review.cpp routes/settings.cpp routes/sightings.cpp
          routes/status.cpp routes/stretches.cpp routes/tasks.cpp routes/uploads.cpp routes/visits.cpp
  EMBED docs/openapi.yaml
  PUBLIC facetally_engine
  PRIVATE PkgConfig::glib Poco::Net)
facetally_embed_page(${CMAKE_CURRENT_SOURCE_DIR}/server/page)
# So that a change to the page compiles nothing else.
set_source_files_properties(server/page/files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

facetally_library(cli
  SOURCES advice.cpp archive.cpp bench.cpp cameras.cpp cluster.cpp command_line.cpp console.cpp
          context.cpp demo.cpp enroll.cpp eval.cpp gallery.cpp identify.cpp interrupt.cpp models.cpp
          narrator.cpp people.cpp redact.cpp run.cpp source_report.cpp train.cpp
  PUBLIC facetally_bench facetally_calibration facetally_demo facetally_server
  PRIVATE CLI11::CLI11 PkgConfig::glib)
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
