#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/bench_options.h"
#include "eval/eval_options.h"
#include "facetally/archive.h"
#include "facetally/engine.h"
#include "facetally/redaction.h"
#include "facetally/types.h"

// Each command's arguments and its entry, which returns the exit status. Only command_line.cpp
// knows the parser, whose header is slow to compile.
namespace facetally::cli {

struct CommonArgs {
  EngineOptions engine;
  bool verbose = false;
  // Only some commands take these, and the engine's threshold.
  bool exhaustive = false;
  bool learn = false;
  int rotation = 0;
  std::string blur;
  std::optional<CoverStyle> style;
  std::optional<double> poll_s;
  std::optional<double> start_s;
  std::optional<double> end_s;
  std::vector<std::string> folders;
};

struct DemoArgs {
  std::string output = "facetally-demo.mp4";
  bool show = false;
};
int Demo(const CommonArgs& common, const DemoArgs& args);

struct EnrollArgs {
  std::optional<std::string> name;
  std::vector<std::string> sources;
  std::string from;
  std::string tagged;
  std::optional<int> face;
  std::optional<GroupId> group;
};
int Enroll(const CommonArgs& common, const EnrollArgs& args);

struct RunArgs {
  std::vector<std::string> sources;
  bool show = false;
  bool paced = false;
  bool plain = false;
  int rotation = 0;
  std::string output;
  std::string events;
  std::string frames;
  std::string visits;
  std::optional<std::string> listen;
};
int Run(const CommonArgs& common, const RunArgs& args);

int Serve(const CommonArgs& common, const std::optional<std::string>& listen);

int Identify(const CommonArgs& common, const std::vector<std::string>& arguments);

struct ArchiveArgs {
  std::vector<std::string> paths;
  std::optional<std::string> cluster;
  bool forget = false;
  bool list = false;
  bool json = false;
  bool csv = false;
  Query query;
  std::string format;
  std::string output;
  std::string cut;
  std::string by = "file";
  GroupId group = 0;
  GroupId into = 0;
  std::vector<std::int64_t> tracks;
  std::string input;
  RedactOptions redact;
};
int IndexArchive(const CommonArgs& common, const ArchiveArgs& args);
int ShowGroups(const CommonArgs& common, const ArchiveArgs& args);
int MergeGroups(const CommonArgs& common, const ArchiveArgs& args);
int SplitGroup(const CommonArgs& common, const ArchiveArgs& args);
int Find(const CommonArgs& common, const ArchiveArgs& args);
int Report(const CommonArgs& common, const ArchiveArgs& args);
int Redact(const CommonArgs& common, const ArchiveArgs& args);

struct PeopleArgs {
  std::string name;
  std::string other_name;
  std::optional<std::string> source;
  std::optional<GroupId> group;
  bool json = false;
};
int ListPeople(const CommonArgs& common, const PeopleArgs& args);
int ShowPerson(const CommonArgs& common, const PeopleArgs& args);
int RenamePerson(const CommonArgs& common, const PeopleArgs& args);
int MergePeople(const CommonArgs& common, const PeopleArgs& args);
int Unlearn(const CommonArgs& common, const PeopleArgs& args);
int RemovePerson(const CommonArgs& common, const PeopleArgs& args);

struct GalleryArgs {
  std::string file;
  bool rejections = false;
  bool sightings = false;
};
int ExportGallery(const CommonArgs& common, const GalleryArgs& args);
int ImportGallery(const CommonArgs& common, const GalleryArgs& args);

int Train(const CommonArgs& common, const TrainOptions& args);

struct EvalArgs {
  std::string folder;
  std::string train;
  std::string test;
  std::string enroll;
  std::string probe;
  std::string strangers;
  std::string report;
  bool json = false;
  EvalOptions options;
};
int Eval(const CommonArgs& common, const EvalArgs& args);

struct BenchArgs {
  BenchOptions options;
  bool json = false;
};
int Benchmark(const CommonArgs& common, const BenchArgs& args);

int Cameras(const CommonArgs& common);

int ShowModels(const CommonArgs& common);
int FetchModels(const CommonArgs& common);

struct CalibrateArgs {
  std::string pack;
  std::vector<std::string> data;
};
int CalibrateModels(const CommonArgs& common, const CalibrateArgs& args);

// Parses the command line and runs the command. Wrong usage throws an invalid argument.
int Dispatch(int argc, char** argv);

}  // namespace facetally::cli
