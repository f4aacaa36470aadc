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

using FolderResults = std::map<std::string, OpenSetResult>;

Json RatesJson(const OpenSetResult& r) {
  const auto of = [&](bool strangers, double percent) {
    return r.CountOf(strangers) > 0 ? RoundedOrNull(percent) : Json();
  };
  return {{"named_right", of(false, r.NamedRight())},
          {"named_wrong", of(false, r.NamedWrong())},
          {"strangers_named", of(true, r.StrangersNamed())},
          {"probes", r.CountOf(false)},
          {"strangers", r.CountOf(true)}};
}

void PrintOpenSetJson(const OpenSetResult& r, const FolderResults& folders) {
  Json json{{"method", r.method},
            {"rank1", RoundedOrNull(r.Rank1())},
            {"named_at_1_percent", RoundedOrNull(r.NamedAtFalseAccept(0.01))},
            {"named_at_0_1_percent", RoundedOrNull(r.NamedAtFalseAccept(0.001))},
            {"threshold", RoundedOrNull(r.threshold, 1e4)}};
  json.update(RatesJson(r));
  for (const auto& [name, part] : folders) {
    Json folder{{"folder", name}};
    folder.update(RatesJson(part));
    json["folders"].push_back(folder);
  }
  PrintJson(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string PercentCell(std::optional<double> percent, const char* otherwise) {
  return percent ? fmt::format("{:.2f}%", *percent) : otherwise;
}

void PrintFolders(const FolderResults& folders) {
  Print("");
  Print("Under delm, by folder:");
  Print("  probes    right    wrong  strangers    named");
  for (const auto& [name, r] : folders) {
    const auto of = [&r](bool strangers, double percent) {
      return PercentCell(r.CountOf(strangers) > 0 ? std::optional(percent) : std::nullopt, "-");
    };
    Print("{:8} {:>8} {:>8} {:10} {:>8}  {}", r.CountOf(false), of(false, r.NamedRight()),
          of(false, r.NamedWrong()), r.CountOf(true), of(true, r.StrangersNamed()), name);
  }
}

void EvalOpenSet(Context& context, const std::vector<LabelledSet>& sets, const EvalArgs& args) {
  CheckOutputs(context.workspace, {args.report}, sets.front().Files());
  const OpenSetRun test(context.workspace, sets, context.monitor);
  const std::vector<OpenSetResult>& results = test.results();

  Tell("{} enrolled, {}, {}", Count(test.people(), "person", "people"),
       Count(results.front().CountOf(false), "probe"),
       Count(results.front().CountOf(true), "stranger"));
  if (!args.report.empty()) WriteFile(args.report, OpenSetReport(results, test.gallery()) + '\n');
  if (args.report == "-") return;
  if (args.json) {
    for (const OpenSetResult& result : results) PrintOpenSetJson(result, result.ByFolder());
    return;
  }
  Print("                  right at strangers  at the current threshold: named");
  Print("method     rank-1       1%     0.1%  threshold    right    wrong  strangers");
  for (const OpenSetResult& r : results) {
    Print("{:8} {:7.2f}% {:>8} {:>8} {:10.4f} {:7.2f}% {:7.2f}% {:9.2f}%", r.method, r.Rank1(),
          PercentCell(r.NamedAtFalseAccept(0.01), "too few"),
          PercentCell(r.NamedAtFalseAccept(0.001), "too few"), r.threshold, r.NamedRight(),
          r.NamedWrong(), r.StrangersNamed());
  }
  PrintFolders(results.front().ByFolder());
}

}  // namespace

int Eval(const CommonArgs& common, const EvalArgs& args) {
  Context context(common, Workload::kBatch);
  if (!args.folder.empty()) {
    const std::vector<LabelledSet> sets = LabelledSetsIn(args.folder);
    if (!sets.empty() && args.options != EvalOptions())
      throw InvalidArgument(
          "{} has strangers, so naming is tested, to which a classifier's flags do not apply",
          args.folder);
    sets.empty() ? EvalFolder(context, args) : EvalOpenSet(context, sets, args);
  } else if (!args.train.empty()) {
    const auto [train, test] = LoadCsvPair(args.train, args.test, args.options.dims);
    RunClosedSet(train, &test, args, context.monitor);
  } else if (!args.enroll.empty()) {
    EvalOpenSet(context, {{"", args.enroll, args.probe, args.strangers}}, args);
  } else {
    throw InvalidArgument(
        "give a folder, or --train and --test, or --enroll, --probe and --strangers");
  }
  return 0;
}

}  // namespace facetally::cli
