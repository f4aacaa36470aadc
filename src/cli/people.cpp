#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cli/console.h"
#include "cli/workspace.h"
#include "core/error.h"
#include "core/sha256.h"
#include "core/text.h"
#include "gallery/name.h"
#include "identify/people_edits.h"
#include "identify/training.h"
#include "media/source_name.h"
#include "sinks/json_lines.h"

namespace facetally::cli {
namespace {

namespace fs = std::filesystem;

std::string SpanText(const Origin& origin) {
  if (origin.start_s == 0 && std::isinf(origin.end_s)) return "";
  return fmt::format(" ({} to {})", Timecode(origin.start_s),
                     std::isinf(origin.end_s) ? "the end" : Timecode(origin.end_s));
}

// The origins that `source` means: a file by its path or its bytes, a folder, a label as
// `people show` prints it, or the bare name of a file that is no longer there.
std::vector<Origin> OriginsFrom(std::vector<Origin> origins, const std::string& source) {
  const fs::path path = fs::absolute(source).lexically_normal();
  const std::string sha256 = fs::is_regular_file(path) ? Sha256OfFile(path) : "none";
  const bool gone = !fs::exists(path);
  std::erase_if(origins, [&](const Origin& origin) {
    return !(origin.label == source || origin.label == path || origin.sha256 == sha256 ||
             origin.label.starts_with((path / "").string()) ||
             (gone && fs::path(origin.label).filename() == source));
  });
  return origins;
}

// Returns the number of samples that came from `source`, and removes them unless they are all.
std::int64_t RemoveSource(Gallery& gallery, const Person& person, const std::string& source) {
  const std::vector<Origin> origins = OriginsFrom(gallery.Origins(person.id), source);
  if (origins.empty()) {
    throw Error("nothing of {0} came from {1}; `facetally people show \"{0}\"` lists the sources",
                person.name, PublicName(source));
  }
  std::int64_t samples = 0;
  for (const Origin& origin : origins) samples += origin.samples;
  if (samples == person.samples) return samples;
  for (const Origin& origin : origins) gallery.RemoveOrigin(origin.id);
  return samples;
}

// Runs `change` on the named person in one transaction, and prints what it returns. Each such
// change drops a name or samples, so the file is scrubbed.
template <typename Change>
int ChangePerson(const CommonArgs& common, const std::string& name, const Change& change) {
  Workspace workspace(common);
  Gallery& gallery = workspace.gallery();
  gallery.Require(name);  // Before Write, which would create a missing gallery.
  std::string report;
  gallery.Write([&] { report = change(gallery, gallery.Require(name), workspace.config()); });
  gallery.Scrub();
  Print(report);
  return 0;
}

}  // namespace

int ListPeople(const CommonArgs& common, const PeopleArgs& args) {
  Workspace workspace(common);
  const std::vector<Person> people = workspace.gallery().People();
  if (args.json) {
    PrintJson(PeopleJson(people));
  } else if (people.empty()) {
    Tell("The gallery is empty. Enroll someone with `facetally enroll NAME CLIP`.");
  } else {
    Print("   ID  SAMPLES  NAME");
    for (const Person& person : people) {
      Print(fmt::format("{:5}  {:7}  {}", person.id, person.samples, person.name));
    }
  }
  return 0;
}

int ShowPerson(const CommonArgs& common, const PeopleArgs& args) {
  Workspace workspace(common);
  const Gallery& gallery = workspace.gallery();
  const Person person = gallery.Require(args.name);
  Print(fmt::format("{} (id {}): {}", person.name, person.id, Count(person.samples, "sample")));
  for (const Origin& origin : gallery.Origins(person.id)) {
    Print(fmt::format("  {:3} from {}{}, enrolled {}", origin.samples, origin.label,
                      SpanText(origin),
                      origin.enrolled_at.substr(0, origin.enrolled_at.find('T'))));
  }
  return 0;
}

int RenamePerson(const CommonArgs& common, const PeopleArgs& args) {
  return ChangePerson(
      common, args.name, [&](Gallery& gallery, const Person& person, const Config&) {
        gallery.Rename(person.id, args.other_name);
        return fmt::format("Renamed {} to {}", person.name, TidyName(args.other_name));
      });
}

int MergePeople(const CommonArgs& common, const PeopleArgs& args) {
  return ChangePerson(common, args.name,
                      [&](Gallery& gallery, const Person& from, const Config& config) {
                        const Person into = gallery.Require(args.other_name);
                        MergePerson(gallery, from.id, into.id, config.training);
                        return fmt::format("Merged {} into {}, who now has {}", from.name,
                                           into.name, Count(from.samples + into.samples, "sample"));
                      });
}

int RemovePerson(const CommonArgs& common, const PeopleArgs& args) {
  if (args.source && args.source->empty()) throw UsageError("--source needs a file or a folder");
  return ChangePerson(
      common, args.name, [&](Gallery& gallery, const Person& person, const Config& config) {
        const std::int64_t removed =
            args.source ? RemoveSource(gallery, person, *args.source) : person.samples;
        ProgressBar bar("Refitting");
        if (removed == person.samples) {
          ErasePerson(gallery, person.id, config.training, bar.Interruptible());
          return fmt::format("Removed {} and their {}", person.name, Count(removed, "sample"));
        }
        FitEveryone(gallery, config.training, bar.Interruptible());
        return fmt::format("Removed {} of {}, who keeps {}", Count(removed, "sample"), person.name,
                           person.samples - removed);
      });
}

}  // namespace facetally::cli
