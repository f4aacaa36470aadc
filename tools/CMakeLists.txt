facetally_library(bench
  SOURCES agreement.cpp baselines.cpp database.cpp delm_scale.cpp live.cpp run.cpp scale.cpp
          speed.cpp suite.cpp synthetic_people.cpp
  PUBLIC facetally_demo facetally_engine
  PRIVATE opencv_objdetect opencv_videoio)

facetally_library(demo
  SOURCES samples.cpp scene.cpp
  EMBED tools/demo/fetch_samples.py
  PUBLIC facetally_media
  PRIVATE PkgConfig::glib)

facetally_library(eval
  SOURCES charts.cpp closed_set.cpp csv.cpp learner.cpp load_dataset.cpp open_set.cpp
          open_set_run.cpp report.cpp splits.cpp
  EMBED tools/eval/report.css
  PUBLIC facetally_engine
  PRIVATE opencv_imgproc PkgConfig::glib)
