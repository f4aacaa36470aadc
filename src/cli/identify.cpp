#include <tbb/parallel_for.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/workspace.h"
#include "core/text.h"
#include "media/media_folder.h"
#include "media/photo.h"
#include "media/source_name.h"
#include "pipeline/identify_file.h"
#include "sinks/json_lines.h"

namespace facetally::cli {
namespace {

constexpr std::size_t kPhotosAtOnce = 16;

struct Answer {
  std::optional<std::string> json;  // None if the file could not be read.
  std::optional<std::string> complaint;
};

class Identifier {
 public:
  explicit Identifier(Workspace& workspace)
      : config_(workspace.config()),
        models_(workspace.Models()),
        recogniser_(workspace.LoadRecogniser()) {}

  Answer Identify(const std::string& file, const Progress& progress) const {
    const std::string name = PublicName(file);
    try {
      const Identities found = IdentifyFile(file, models_, recogniser_, config_.source,
                                            config_.pipeline, Stop().get_token(), progress);
      return {IdentitiesJson(name, found),
              found.damage ? std::optional("warning: " + *found.damage) : std::nullopt};
    } catch (const Error& error) {
      const std::string why = error.what();
      return {std::nullopt,
              why.find(name) != std::string::npos || file == "-" ? why : name + ": " + why};
    }
  }

 private:
  const Config& config_;
  const FaceModels& models_;
  RecogniserSlot recogniser_;
};

}  // namespace

int Identify(const CommonArgs& common, const std::vector<std::string>& arguments) {
  Workspace workspace(common, Load::kBatch);
  workspace.RequirePeople();
  const MediaList list = ListMedia(arguments);
  for (const std::string& problem : list.problems) Complain(problem);
  const std::vector<std::string>& files = list.media;
  const Identifier identifier(workspace);

  const Stopwatch watch;
  ProgressBar bar("Identifying");
  const Progress progress = bar.Interruptible();
  const auto total = static_cast<double>(files.size());
  std::int64_t problems = 0;
  for (std::size_t first = 0; first < files.size();) {
    // Photos share the threads; a clip's pipeline uses them all.
    std::size_t photos = 0;
    while (photos < kPhotosAtOnce && first + photos < files.size() &&
           IsPhoto(files[first + photos])) {
      ++photos;
    }
    std::vector<Answer> answers(std::max<std::size_t>(photos, 1));
    tbb::parallel_for(std::size_t{0}, answers.size(), [&](std::size_t i) {
      answers[i] = identifier.Identify(files[first + i], [&](double done_s, double length_s) {
        progress(static_cast<double>(first) + (length_s > 0 ? done_s / length_s : 0), total);
      });
    });
    first += answers.size();
    progress(static_cast<double>(first), total);
    for (const Answer& answer : answers) {
      if (answer.json) PrintJson(*answer.json);
      if (answer.complaint) Complain(*answer.complaint);
      problems += answer.json ? 0 : 1;
    }
  }
  if (files.size() > 1) {
    Tell(fmt::format("Identified {} of {} files in {:.1f} s.", std::ssize(files) - problems,
                     files.size(), watch.seconds()));
  }
  return problems == 0 && list.problems.empty() ? 0 : 1;
}

}  // namespace facetally::cli
