#include <cmath>

#include "cli/context.h"
#include "gallery/people_edits.h"
#include "render/json_lines.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally::cli {
namespace {

std::string SpanText(const Origin& origin) {
  if (origin.start_s == 0 && std::isinf(origin.end_s)) return "";
  return fmt::format(" ({} to {})", Timecode(origin.start_s),
                     std::isinf(origin.end_s) ? "the end" : Timecode(origin.end_s));
}

}  // namespace

int ListPeople(const CommonArgs& common, const PeopleArgs& args) {
  const Context context(common);
  const std::vector<Person> people = facetally::ListPeople(context.workspace);
  if (args.json) {
    PrintJson(PeopleJson(people));
  } else if (people.empty()) {
    Tell("T" + context.workspace.NobodyIsEnrolled().substr(1) +
         ". Enroll someone with `facetally enroll NAME CLIP`.");
  } else {
    Print("   ID  SAMPLES  NAME");
    for (const Person& person : people) {
      Print("{:5}  {:7}  {}", person.id, person.samples, person.name);
    }
  }
  return 0;
}

int ShowPerson(const CommonArgs& common, const PeopleArgs& args) {
  const auto [person, origins] = ListSources(Context(common).workspace, args.name);
  Print("{} (id {}): {}", person.name, person.id, Count(person.samples, "sample"));
  std::int64_t learnt = 0;
  for (const Origin& origin : origins) {
    if (origin.learnt()) {
      learnt += origin.samples;
      continue;
    }
    Print("  {:3} from {}{}, enrolled {}", origin.samples, origin.label, SpanText(origin),
          origin.enrolled_at.substr(0, origin.enrolled_at.find('T')));
  }
  if (learnt > 0) Print("  {:3} {} while running", learnt, kLearntLabel);
  return 0;
}

int RenamePerson(const CommonArgs& common, const PeopleArgs& args) {
  Context context(common);
  const PersonChange change =
      facetally::RenamePerson(context.workspace, args.name, args.other_name);
  Print("Renamed {} to {}", change.before.name, change.after.name);
  return 0;
}

int MergePeople(const CommonArgs& common, const PeopleArgs& args) {
  Context context(common);
  const PersonChange change = facetally::MergePeople(context.workspace, args.name, args.other_name);
  Print("Merged {} into {}, who now has {}", change.before.name, change.after.name,
        Count(change.after.samples, "sample"));
  return 0;
}

int Unlearn(const CommonArgs& common, const PeopleArgs& args) {
  Context context(common);
  const std::int64_t dropped = facetally::Unlearn(
      context.workspace, args.name.empty() ? std::nullopt : std::optional<PersonRef>(args.name),
      context.monitor);
  Print("Took back " + Count(dropped, "learnt sample"));
  return 0;
}

int RemovePerson(const CommonArgs& common, const PeopleArgs& args) {
  Context context(common);
  Workspace& workspace = context.workspace;
  if (args.source) {
    Print(RemovalText(RemoveSource(workspace, args.name, *args.source, context.monitor)));
  } else if (args.group) {
    Print(RemovalText(RemoveGroup(workspace, args.name, *args.group, context.monitor)));
  } else {
    Print(RemovalText(facetally::RemovePerson(workspace, args.name, context.monitor)));
  }
  return 0;
}

}  // namespace facetally::cli
