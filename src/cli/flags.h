#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "redact/paint.h"
#include "util/text.h"

// Parts of the parser, for command_line.cpp alone.
namespace facetally::cli {

// CLI::Range lets "nan" through, and its message has six decimals.
inline CLI::Validator Between(double min, double max) {
  return {[min, max](const std::string& text) {
            double value = 0;
            const char* end = text.data() + text.size();
            const bool good = !text.empty() &&
                              std::from_chars(text.data(), end, value).ptr == end && value >= min &&
                              value <= max;
            return good ? "" : fmt::format("'{}' is not a number from {} to {}", text, min, max);
          },
          ""};
}

// The letters to add, drop or change.
inline std::size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t changed = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// The choice that the word is a slip of the keyboard away from, or the beginning of.
inline std::optional<std::string> Suggestion(const std::string& word,
                                             const std::vector<std::string>& choices) {
  constexpr std::size_t kSlip = 2;
  const std::string typed = Lower(word);
  const auto distance = [&](const std::string& choice) {
    return typed.size() > kSlip + 1 && choice.starts_with(typed) ? 1 : EditDistance(typed, choice);
  };
  const auto best = std::ranges::min_element(choices, {}, distance);
  if (best == choices.end() || *best == word || distance(*best) > kSlip) return std::nullopt;
  return *best;
}

inline void AddIndexFlags(CLI::App& index, ArchiveArgs& args) {
  auto* paths = index.add_option("PATH", args.paths, "A clip, a photo or a folder of them");
  auto* forget =
      index.add_flag("--forget", args.forget, "Erase what the index has of these instead")
          ->needs(paths);
  auto* list = index.add_flag("--list", args.list, "List the indexed files")->excludes(paths);
  index.add_flag("--json", args.json, "As JSON")->needs(list);
  index
      .add_option("--cluster", args.cluster,
                  "Have the workers of this Dask scheduler read the files")
      ->type_name("tcp://HOST:PORT")
      ->excludes(forget, list);
}

inline void AddScope(CLI::App& command, ArchiveArgs& args) {
  command.add_option("--in", args.query.within, "Only in this file or folder, or at this camera")
      ->type_name("PATH");
}

inline void AddFindFlags(CLI::App& find, ArchiveArgs& args) {
  auto* names =
      find.add_option("NAME", args.query.names, "Several are found together; none is everyone");
  auto* group = find.add_option("--group", args.query.group, "Somebody without a name")
                    ->type_name("ID")
                    ->excludes(names);
  find.add_option("--like", args.query.like, "Faces like the one in this photo")
      ->type_name("PHOTO")
      ->excludes(names, group);
  find.add_flag("--any", args.query.any, "Where any of the names is, and not all together")
      ->needs(names);
  AddScope(find, args);
  find.add_option("--since", args.query.since, "From this day on, as 2026-12-31")->type_name("DAY");
  find.add_option("--until", args.query.until, "Up to and with this day")->type_name("DAY");
  find.add_option("--handles", args.query.handles_s, "Add this many seconds before and after each")
      ->type_name("S");
  auto* json = find.add_flag("--json", args.json, "As JSON Lines");
  find.add_option("--format", args.format, "For a spreadsheet, a player, an editor or a photo tool")
      ->check(CLI::IsMember({"csv", "vtt", "srt", "edl", "otio", "xmp"}))
      ->excludes(json);
  find.add_option("--output", args.output, "The file for that, or a folder for one a clip")
      ->type_name("OUT");
  find.add_option("--cut", args.cut, "Cut the stretches into one video")->type_name("OUT.mp4");
}

inline void AddReportFlags(CLI::App& report, ArchiveArgs& args) {
  report.add_option("--by", args.by, "What a part of the report covers")
      ->capture_default_str()
      ->check(CLI::IsMember({"file", "day"}));
  AddScope(report, args);
  auto* json = report.add_flag("--json", args.json, "As JSON");
  report.add_flag("--csv", args.csv, "For a spreadsheet")->excludes(json);
}

inline CLI::Option* AddStyle(CLI::App& command, CommonArgs& args) {
  return command
      .add_option_function<std::string>(
          "--style", [&args](const std::string& name) { args.style = StyleNamed(name); },
          "What covers look like (default: blur)")
      ->check(CLI::IsMember(std::vector<std::string>(kStyleNames.begin(), kStyleNames.end())));
}

inline void AddRedactFlags(CLI::App& redact, ArchiveArgs& args) {
  redact.add_option("IN", args.input, "A clip or a photo")->required();
  redact.add_option("--output", args.output, "The copy to write")->type_name("OUT");
  redact
      .add_option("--plan", args.redact.plan,
                  "Write what is covered to this JSON file, or follow it if it exists")
      ->type_name("PLAN");
  auto* keep =
      redact.add_option("--keep", args.redact.keep, "Leave these people clear")->type_name("NAME");
  redact.add_option("--hide", args.redact.hide, "Cover only these, and faces that might be theirs")
      ->type_name("NAME")
      ->excludes(keep);
}

inline void AddTrainFlags(CLI::App& train, TrainOptions& args) {
  train.add_option("--method", args.method, "What proposes a name (default: as before)")
      ->check(CLI::IsMember({"delm", "gelml21"}));
  train.add_flag("--tune", args.tune, "Choose settings by cross-validation on the gallery");
  auto* strangers = train.add_option("--strangers", args.strangers,
                                     "Set the threshold from people who are not enrolled");
  strangers->type_name("DIR");
  train.add_option("--false-accept", args.false_accept, "The share of strangers that may be named")
      ->default_str("0.001")
      ->check(Between(1e-9, 0.5))
      ->needs(strangers);
  train.add_flag("--reset", args.reset, "Forget tuned settings and a calibrated threshold");
}

inline void AddEvalFlags(CLI::App& eval, EvalArgs& args) {
  auto* folder = eval.add_option(
      "DIR", args.folder, "DIR/<class>/..., or folders that each have enroll, probe and strangers");
  auto* train =
      eval.add_option("--train", args.train, "CSV rows of a label and numbers, to train on");
  auto* test = eval.add_option("--test", args.test, "The same, to test on");
  train->needs(test)->excludes(folder);
  test->needs(train);
  auto* enroll =
      eval.add_option("--enroll", args.enroll, "Open-set test: DIR/<person>/ to enroll from");
  auto* probe = eval.add_option("--probe", args.probe, "DIR/<person>/ to identify")->needs(enroll);
  auto* strangers =
      eval.add_option("--strangers", args.strangers, "People who must stay unknown")->needs(enroll);
  enroll->needs(probe, strangers)->excludes(folder, train);
  eval.add_option("--report", args.report, "An HTML page on the open-set test")->needs(enroll);
  eval.add_flag("--json", args.json, "One JSON object a result");

  EvalOptions& o = args.options;
  const char* group = "With DIR or --train";
  const auto option = [&](const char* name, auto& value, const char* help,
                          const CLI::Validator& check) {
    return eval.add_option(name, value, help)->check(check)->group(group)->excludes(enroll);
  };
  const auto flag = [&](const char* name, bool& value, const char* help) {
    return eval.add_flag(name, value, help)->group(group)->excludes(enroll);
  };
  option("--method", o.methods, "One, or several with commas (default: delm,gelml21)",
         CLI::IsMember({"delm", "elm", "relm", "gelm", "gelml21"}))
      ->delimiter(',')
      ->allow_extra_args(false);
  option("--subspace", o.subspace, "A projection in front",
         CLI::IsMember({"none", "pca", "lda", "kpca", "kda"}));
  option("--dims", o.dims, "Keep this many of a CSV's numbers, and of the subspace's",
         Between(1, 1e6));
  option("--repeats", o.repeats, "Default: 10 for a folder, 1 for CSV", Between(1, 1000));
  option("--seed", o.seed, "For the splits and the random weights", Between(0, 1e18));
  option("--nodes", o.nodes, "Hidden nodes of an ELM (default 4000)", Between(1, 20000));
  option("--graph", o.graph, "Fix GELM's graph weight", Between(0, 1e6));
  option("--ridge", o.ridge, "Fix an ELM's ridge", Between(1e-6, 1e6));
  option("--depth", o.depth, "DELM's hidden layers (default 2)", Between(1, 10));
  option("--width", o.width, "Fix DELM's width", Between(1, 1000));
  option("--c", o.c, "Fix DELM's C", Between(1e-6, 1e20));
  flag("--paper", o.paper, "DELM with its paper's exact settings");
  flag("--no-tune", o.no_tune, "Default settings, without cross-validation");

  group = "With DIR";
  for (CLI::Option* only_folders :
       {option("--features", o.features, "Default: the pack's embedding",
               CLI::IsMember({"pixels", "equalised", "lbp", "embedding"})),
        option("--train-per-class", o.train_per_class, "Images or sets (default: half)",
               Between(1, 1e6)),
        option("--size", o.size_px, "Scale images to this square", Between(8, 256)),
        option("--set-size", o.set_size, "Keep this many images of each set", Between(1, 1e6)),
        option("--noise", o.noise, "Mix other classes' images into sets",
               CLI::IsMember({"none", "gallery", "probe", "both"})),
        flag("--detect", o.detect, "Find and align the face first, for hand-made features"),
        flag("--mirror", o.mirror, "Train on mirrored copies too")}) {
    only_folders->excludes(train);
  }
}

}  // namespace facetally::cli
