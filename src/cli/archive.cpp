#include <unistd.h>

#include <sstream>

#include "archive/export/exports.h"
#include "archive/export/reel.h"
#include "archive/export/tables.h"
#include "archive/find.h"
#include "archive/groups.h"
#include "archive/indexing.h"
#include "archive/report.h"
#include "cli/advice.h"
#include "cli/cluster.h"
#include "cli/context.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally::cli {
namespace {

// A text that ends with a line break, if it is not empty. Its paths must not steer a terminal.
void PrintDocument(const std::string& text) {
  if (isatty(STDOUT_FILENO) == 0) {
    if (!text.empty()) PrintJson(text.substr(0, text.size() - 1));
    return;
  }
  std::istringstream lines(Replaced(text, "\r\n", "\n"));
  for (std::string line; std::getline(lines, line);) Print(line);
}

std::string When(const IndexedFile& file, double time_s) {
  return file.is_photo() ? "photo" : Timecode(time_s);
}

void PrintStretches(const std::vector<Stretch>& stretches) {
  const IndexedFile* last = nullptr;
  for (const Stretch& stretch : stretches) {
    const IndexedFile& file = *stretch.file;
    if (std::exchange(last, &file) != &file) Print("{}  ({})", file.path, LocalDay(file.at_s));
    Print("  {:>9}  {:>9}  {}", When(file, stretch.start_s),
          file.is_photo() ? "" : Timecode(stretch.end_s), Caption(stretch));
  }
}

void PrintPeriod(const Period& period) {
  Print(period.file.empty() ? period.day : fmt::format("{}  ({})", period.file, period.day));
  const auto where = [&](const Period::Moment& moment) {
    const std::string file = std::filesystem::path(moment.file->path).filename();
    return When(*moment.file, moment.time_s) + (period.file.empty() ? " in " + file : "");
  };
  for (const Period::Presence& person : period.people)
    Print("  {:>7}  {}, from {} to {}", Duration(person.seconds), person.name, where(person.first),
          where(person.last));
  if (!period.absent.empty()) Print("   absent  {}", fmt::join(period.absent, ", "));
}

}  // namespace

int IndexArchive(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common, Workload::kBatch);
  if (args.list) {
    const std::vector<IndexedFile> files = ListFiles(context.workspace);
    if (args.json) PrintJson(FilesJson(files));
    for (const IndexedFile& file : files) {
      if (!args.json)
        Print("{}  {:>9}  {}", LocalDay(file.at_s), When(file, file.length_s), file.path);
    }
    return 0;
  }
  if (args.forget) {
    Print("Forgot {}.", Count(ForgetFiles(context.workspace, args.paths), "file"));
    return 0;
  }
  const Stopwatch watch;
  const IndexReport report = IndexFiles(
      context.workspace, args.paths, context.monitor,
      [](const Error& error) { Complain(Explained(error)); },
      args.cluster ? OnCluster(*args.cluster) : nullptr);
  Print("Indexed {} with {} in {}; {} known already{}.", Count(report.indexed, "file"),
        Count(report.tracks, "track"), Duration(watch.seconds()), report.known,
        report.failed > 0 ? fmt::format(", and {} not read", report.failed) : "");
  if (report.tracks > 0)
    Tell(
        "`facetally groups` lists the people without a name, and `facetally serve` shows their "
        "faces.");
  return report.failed == 0 ? 0 : 1;
}

int ShowGroups(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common);
  const std::vector<Group> groups = ListGroups(context.workspace);
  if (args.json) {
    PrintJson(GroupsJson(groups));
  } else if (groups.empty()) {
    Tell("There are no groups. `facetally index FOLDER` finds the people in clips and photos.");
  } else {
    Print("  group     seen    files   tracks");
    for (const Group& group : groups)
      Print("{:7}  {:>7}  {:7}  {:7}", group.id, Duration(group.seconds), group.files,
            group.tracks);
    Tell(
        "`facetally find --group ID` says where one is, and `facetally enroll NAME --group ID` "
        "names it.");
  }
  return 0;
}

int MergeGroups(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common);
  MergeGroups(context.workspace, {args.group}, args.into);
  Print("Merged group {} into group {}.", args.group, args.into);
  return 0;
}

int SplitGroup(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common);
  Print("Those tracks are now group {}.",
        SplitGroup(context.workspace, args.group, args.tracks).group);
  return 0;
}

int Find(const CommonArgs& common, const ArchiveArgs& args) {
  const std::string format = args.json ? "json" : args.format;
  if (format.empty() && !args.output.empty())
    throw InvalidArgument("--output needs --format or --json; for a video, use --cut");
  Context context(common);
  Workspace& workspace = context.workspace;
  const std::vector<Stretch> stretches = FindStretches(workspace, args.query, context.monitor);
  if (format.empty()) {
    PrintStretches(stretches);
  } else if (args.output == "-" || (args.output.empty() && format != "xmp")) {
    PrintDocument(FormatStretches(workspace, stretches, format));
  } else {
    for (const std::string& file :
         ExportStretches(workspace, stretches, format, args.output, args.query.within))
      Tell("Wrote " + file);
  }
  if (stretches.empty()) Tell("Nothing was found.");
  if (!args.cut.empty()) {
    CutStretches(workspace, stretches, args.cut, context.monitor);
    Tell("Wrote " + args.cut);
  }
  return 0;
}

int Report(const CommonArgs& common, const ArchiveArgs& args) {
  Context context(common);
  const std::vector<Period> periods =
      ReportAttendance(context.workspace, args.by == "day", args.query.within);
  if (args.json) {
    PrintJson(PeriodsJson(periods));
  } else if (args.csv) {
    PrintDocument(PeriodsCsv(periods));
  } else {
    std::ranges::for_each(periods, PrintPeriod);
  }
  return 0;
}

}  // namespace facetally::cli
