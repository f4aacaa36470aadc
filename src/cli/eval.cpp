#include <fmt/format.h>

#include "cli/context.h"
#include "eval/closed_set.h"
#include "eval/load_dataset.h"
#include "eval/open_set_run.h"
#include "eval/report.h"
#include "util/json.h"
#include "util/output_file.h"
#include "util/text.h"
#include "workspace/outputs.h"

namespace facetally::cli {
namespace {

Json RoundedOrNull(std::optional<double> value, double steps = 100) {
  return value ? Json(Rounded(*value, steps)) : Json();
}

void PrintClosedSet(const ClosedSetResult& r, bool json) {
  if (json) {
    PrintJson(Json{{"method", r.method},
                   {"accuracy", RoundedOrNull(r.accuracy)},
                   {"sd", RoundedOrNull(r.sd)},
                   {"train_seconds", RoundedOrNull(r.train_seconds, 1e4)},
                   {"test_seconds", RoundedOrNull(r.test_seconds, 1e4)},
                   {"tune_seconds", RoundedOrNull(r.tune_seconds, 1e4)},
                   {"repeats", r.repeats},
                   {"nodes", RoundedOrNull(r.nodes, 1)},
                   {"settings", r.settings}}
                  .dump());
    return;
  }
  Print("{:8} {:7.2f}% {:5.2f} {:8.3f} {:7.3f}  {}{}", r.method, r.accuracy, r.sd, r.train_seconds,
        r.test_seconds, r.settings, r.nodes ? fmt::format(", {:.0f} nodes", *r.nodes) : "");
}

void RunClosedSet(const Dataset& data, const Dataset* test, const EvalArgs& args,
                  const Monitor& monitor) {
  bool headed = args.json;
  for (const std::string& method : args.options.methods) {
    const ClosedSetResult result =
        EvaluateClosedSet(method, data, test, args.options, monitor.Stage("Testing " + method));
    if (!std::exchange(headed, true))
      Print("method   accuracy    sd  train s  test s  settings chosen most often");
    PrintClosedSet(result, args.json);
  }
}

void EvalFolder(Context& context, const EvalArgs& args) {
  if (args.options.dims && args.options.subspace == "none") {
    throw InvalidArgument("with a folder, --dims is the size of the --subspace; give one");
  }
  const auto reader = [&] {
    return context.workspace.Reader(context.workspace.packs().ModelsForAnyGallery(context.monitor),
                                    context.monitor);
  };
  const FolderDataset loaded =
      LoadFolder(args.folder, args.options, reader, context.monitor.Stage("Reading faces"));
  for (const std::string& file : loaded.left_out) Complain("warning: no usable face in " + file);
  RunClosedSet(loaded.data, nullptr, args, context.monitor);
}

void PrintOpenSet(const OpenSetResult& r, bool json) {
  const std::optional<double> at_1 = r.NamedAtFalseAccept(0.01);
  const std::optional<double> at_01 = r.NamedAtFalseAccept(0.001);
  if (json) {
    PrintJson(Json{{"method", r.method},
                   {"rank1", RoundedOrNull(r.Rank1())},
                   {"named_at_1_percent", RoundedOrNull(at_1)},
                   {"named_at_0_1_percent", RoundedOrNull(at_01)},
                   {"threshold", RoundedOrNull(r.threshold, 1e4)},
                   {"named_right", RoundedOrNull(r.NamedRight())},
                   {"named_wrong", RoundedOrNull(r.NamedWrong())},
                   {"strangers_named", RoundedOrNull(r.StrangersNamed())},
                   {"probes", r.CountOf(false)},
                   {"strangers", r.CountOf(true)}}
                  .dump());
    return;
  }
  const auto cell = [](std::optional<double> percent) {
    return percent ? fmt::format("{:.2f}%", *percent) : "too few";
  };
  Print("{:8} {:>8} {:>8} {:>8} {:10.4f} {:>8} {:>8} {:>10}", r.method, cell(r.Rank1()), cell(at_1),
        cell(at_01), r.threshold, cell(r.NamedRight()), cell(r.NamedWrong()),
        cell(r.StrangersNamed()));
}

void EvalOpenSet(Context& context, const EvalArgs& args) {
  const OpenSetFolders folders{args.enroll, args.probe, args.strangers};
  CheckOutputs(context.workspace, {args.report}, folders.Files());
  const OpenSetRun test(context.workspace, folders, context.monitor);
  const Gallery& gallery = test.gallery();
  const std::vector<OpenSetResult>& results = test.results();

  Tell("{} enrolled, {}, {}", Count(gallery.CountPeople(), "person", "people"),
       Count(results.front().CountOf(false), "probe"),
       Count(results.front().CountOf(true), "stranger"));
  if (!args.report.empty()) WriteFile(args.report, OpenSetReport(results, gallery) + '\n');
  if (args.report == "-") return;
  if (!args.json) {
    Print("                  right at strangers  at the current threshold: named");
    Print("method     rank-1       1%     0.1%  threshold    right    wrong  strangers");
  }
  for (const OpenSetResult& result : results) PrintOpenSet(result, args.json);
}

}  // namespace

int Eval(const CommonArgs& common, const EvalArgs& args) {
  Context context(common, Workload::kBatch);
  if (!args.folder.empty()) {
    EvalFolder(context, args);
  } else if (!args.train.empty()) {
    const auto [train, test] = LoadCsvPair(args.train, args.test, args.options.dims);
    RunClosedSet(train, &test, args, context.monitor);
  } else if (!args.enroll.empty()) {
    EvalOpenSet(context, args);
  } else {
    throw InvalidArgument(
        "give a folder, or --train and --test, or --enroll, --probe and --strangers");
  }
  return 0;
}

}  // namespace facetally::cli
