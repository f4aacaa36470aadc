#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/enroll.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "core/error.h"
#include "core/text.h"
#include "eval/closed_set.h"
#include "eval/load_dataset.h"
#include "eval/report.h"
#include "media/media_folder.h"
#include "sinks/line_writer.h"

namespace facetally::cli {
namespace {

using Json = nlohmann::ordered_json;

Json Rounded(std::optional<double> value, double steps = 100) {
  return value ? Json(std::round(*value * steps) / steps) : Json();
}

void PrintClosedSet(const ClosedSetResult& r, bool json) {
  if (json) {
    PrintJson(Json{{"method", r.method},
                   {"accuracy", Rounded(r.accuracy)},
                   {"sd", Rounded(r.sd)},
                   {"train_seconds", Rounded(r.train_seconds, 1e4)},
                   {"test_seconds", Rounded(r.test_seconds, 1e4)},
                   {"tune_seconds", Rounded(r.tune_seconds, 1e4)},
                   {"repeats", r.repeats},
                   {"nodes", Rounded(r.nodes, 1)},
                   {"settings", r.settings}}
                  .dump());
    return;
  }
  Print(fmt::format("{:8} {:7.2f}% {:5.2f} {:8.3f} {:7.3f}  {}{}", r.method, r.accuracy, r.sd,
                    r.train_seconds, r.test_seconds, r.settings,
                    r.nodes ? fmt::format(", {:.0f} nodes", *r.nodes) : ""));
}

void RunClosedSet(const Dataset& data, const Dataset* test, const EvalArgs& args) {
  bool headed = args.json;
  for (const std::string& method : args.options.methods) {
    const ClosedSetResult result = EvaluateClosedSet(
        method, data, test, args.options, ProgressBar("Testing " + method).Interruptible());
    if (!std::exchange(headed, true))
      Print("method   accuracy    sd  train s  test s  settings chosen most often");
    PrintClosedSet(result, args.json);
  }
}

void EvalFolder(Workspace& workspace, const EvalArgs& args) {
  if (args.options.dims && args.options.subspace == "none") {
    throw UsageError("with a folder, --dims is the size of the --subspace; give one");
  }
  const auto reader = [&] {
    return FaceReader{workspace.Models(/*changing_pack=*/true), workspace.config(),
                      Stop().get_token()};
  };
  const FolderDataset loaded =
      LoadFolder(args.folder, args.options, reader, ProgressBar("Reading faces").Interruptible());
  for (const std::string& file : loaded.left_out) Complain("warning: no usable face in " + file);
  RunClosedSet(loaded.data, nullptr, args);
}

void PrintOpenSet(const OpenSetResult& r, bool json) {
  const std::optional<double> at_1 = r.NamedAtFalseAccept(0.01);
  const std::optional<double> at_01 = r.NamedAtFalseAccept(0.001);
  if (json) {
    PrintJson(Json{{"method", r.method},
                   {"rank1", Rounded(r.Rank1())},
                   {"named_at_1_percent", Rounded(at_1)},
                   {"named_at_0_1_percent", Rounded(at_01)},
                   {"threshold", Rounded(r.threshold, 1e4)},
                   {"named_right", Rounded(r.NamedRight())},
                   {"named_wrong", Rounded(r.NamedWrong())},
                   {"strangers_named", Rounded(r.StrangersNamed())},
                   {"probes", r.CountOf(false)},
                   {"strangers", r.CountOf(true)}}
                  .dump());
    return;
  }
  const auto cell = [](std::optional<double> percent) {
    return percent ? fmt::format("{:.2f}%", *percent) : "too few";
  };
  Print(fmt::format("{:8} {:>8} {:>8} {:>8} {:10.4f} {:>8} {:>8} {:>10}", r.method, cell(r.Rank1()),
                    cell(at_1), cell(at_01), r.threshold, cell(r.NamedRight()),
                    cell(r.NamedWrong()), cell(r.StrangersNamed())));
}

std::vector<Probe> ReadProbes(const FaceReader& reader, const Gallery& gallery,
                              const EvalArgs& args) {
  std::vector<std::string> files;
  std::vector<Probe> probes;
  const auto add = [&](const std::string& folder, const std::optional<Person>& truth) {
    for (const std::string& file : ExpandFolders({folder}).media) {
      files.push_back(file);
      probes.push_back({{}, truth});
    }
  };
  for (const std::filesystem::path& folder : ListSubfolders(args.probe)) {
    const std::string name = folder.filename();
    const std::optional<Person> person = gallery.Find(name);
    if (!person)
      Complain(fmt::format("warning: {} is not enrolled, so their probes count as missed", name));
    add(folder, person.value_or(Person{0, name}));
  }
  if (probes.empty())
    throw Error("{} has no folders; --probe wants DIR/<person>/<clips and photos>", args.probe);
  add(args.strangers, std::nullopt);
  std::vector<Subject> subjects =
      reader.Read(files, ProgressBar("Reading probes and strangers").Interruptible());
  for (std::size_t i = 0; i < probes.size(); ++i) probes[i].subject = std::move(subjects[i]);
  return probes;
}

void EvalOpenSet(Workspace& workspace, const EvalArgs& args, const CommonArgs& common) {
  std::vector<std::string> inputs = ExpandFolders({args.enroll, args.probe, args.strangers}).media;
  inputs.insert(inputs.end(), {workspace.config().gallery, common.config});
  CheckOutputs({args.report}, inputs);

  const FaceModels& models = workspace.Models(/*changing_pack=*/true);
  Gallery gallery;
  EnrollFolderQuietly(gallery, models, workspace, args.enroll);
  const std::vector<Probe> probes =
      ReadProbes({models, workspace.config(), Stop().get_token()}, gallery, args);
  const std::vector<OpenSetResult> results =
      EvaluateOpenSet(gallery, probes, models, workspace.config());

  Tell(fmt::format("{} enrolled, {}, {}", Count(gallery.CountPeople(), "person", "people"),
                   Count(results.front().CountOf(false), "probe"),
                   Count(results.front().CountOf(true), "stranger")));
  if (!args.report.empty()) LineWriter(args.report).Write(OpenSetReport(results, gallery));
  if (args.report == "-") return;
  if (!args.json) {
    Print("                  right at strangers  at the current threshold: named");
    Print("method     rank-1       1%     0.1%  threshold    right    wrong  strangers");
  }
  for (const OpenSetResult& result : results) PrintOpenSet(result, args.json);
}

}  // namespace

int Eval(const CommonArgs& common, const EvalArgs& args) {
  Workspace workspace(common, Load::kBatch);
  if (!args.folder.empty()) {
    EvalFolder(workspace, args);
  } else if (!args.train.empty()) {
    const auto [train, test] = LoadCsvPair(args.train, args.test, args.options.dims);
    RunClosedSet(train, &test, args);
  } else if (!args.enroll.empty()) {
    EvalOpenSet(workspace, args, common);
  } else {
    throw UsageError("give a folder, or --train and --test, or --enroll, --probe and --strangers");
  }
  return 0;
}

}  // namespace facetally::cli
