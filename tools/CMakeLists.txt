facetally_library(bench
  SOURCES baselines.cpp speed.cpp synthetic_people.cpp
  PUBLIC facetally_config
  PRIVATE opencv_objdetect opencv_videoio)

facetally_library(demo
  SOURCES samples.cpp scene.cpp
  EMBED tools/demo/fetch_samples.py
  PUBLIC facetally_media
  PRIVATE PkgConfig::glib)

facetally_library(train
  SOURCES redescribe.cpp
  PUBLIC facetally_pipeline)
