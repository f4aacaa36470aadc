#include "workspace/outputs.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "config/saved_settings.h"
#include "media/input/source_name.h"
#include "util/error.h"
#include "util/staged_file.h"
#include "util/text.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlaceholder = "{source}";

std::string ShortName(const std::string& source) {
  if (source == "-") return "stdin";
  if (KindOf(source) != SourceKind::kStream) return fs::path(source).stem();
  std::string name = PublicName(source).substr(source.find("://") + 3);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return name;
}

bool SameFile(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || fs::weakly_canonical(fs::absolute(a), ignored) ==
                                              fs::weakly_canonical(fs::absolute(b), ignored);
}

void RequireWritable(const std::string& output) {
  const bool exists = access(output.c_str(), F_OK) == 0;
  const fs::path place = exists ? fs::path(output) : fs::absolute(output).parent_path() / ".";
  if (access(place.c_str(), W_OK) != 0) throw CannotWrite(output);
  if (exists && fs::is_directory(output)) {
    throw MakeError(ErrorKind::kCannotWrite, "cannot write {}: it is a folder; give a file name",
                    output);
  }
}

}  // namespace

std::vector<std::string> RecordingPaths(const std::string& pattern,
                                        const std::vector<std::string>& sources) {
  if (sources.size() > 1 && !pattern.empty() && pattern.find(kPlaceholder) == std::string::npos) {
    throw InvalidArgument(
        "with several sources, put {0} in the recording's name, as in '{0}-named.mp4'",
        kPlaceholder);
  }
  std::vector<std::string> paths;
  std::set<std::string> used;
  for (const std::string& source : sources) {
    std::string name = ShortName(source);
    for (int n = 2; !used.insert(name).second; ++n)
      name = fmt::format("{}-{}", ShortName(source), n);
    paths.push_back(Replaced(pattern, kPlaceholder, name));
  }
  return paths;
}

std::string LateRecordingPath(const std::string& pattern, const std::vector<std::string>& sources) {
  if (pattern.empty() || sources.size() == 1 || pattern.find(kPlaceholder) != std::string::npos)
    return RecordingPaths(pattern, sources).back();
  if (pattern == "-") return "";
  const std::string extension = fs::path(pattern).extension();
  const std::string stem = pattern.substr(0, pattern.size() - extension.size());
  return RecordingPaths(fmt::format("{}-{}{}", stem, kPlaceholder, extension), sources).back();
}

bool IsPartOfGallery(const Config& config, const std::string& file) {
  return std::ranges::any_of(FilesOfGallery(config.gallery),
                             [&](const fs::path& part) { return SameFile(part, file); });
}

void CheckOutputs(const Config& config, const std::vector<std::string>& outputs,
                  std::vector<std::string> inputs) {
  inputs.insert(inputs.end(), {config.file, SavedSettingsFile(config)});
  std::ranges::copy(FilesOfGallery(config.gallery), std::back_inserter(inputs));
  std::vector<std::string> earlier;
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-") continue;
    RequireWritable(output);
    if (fs::exists(output) && !fs::is_regular_file(output)) continue;  // Such as /dev/null.
    for (const std::string& input : inputs) {
      if (!input.empty() && SameFile(output, input == "-" ? "/dev/stdin" : input)) {
        throw MakeError(ErrorKind::kCannotWrite,
                        "{} would overwrite the input {}; choose another name", output,
                        PublicName(input));
      }
    }
    if (std::ranges::any_of(earlier, [&](const auto& other) { return SameFile(output, other); })) {
      throw InvalidArgument("two outputs would both write {}; give each its own file", output);
    }
    earlier.push_back(output);
  }
}

void CheckOutputs(const Workspace& workspace, const std::vector<std::string>& outputs,
                  std::vector<std::string> inputs) {
  CheckOutputs(workspace.config(), outputs, std::move(inputs));
  for (const std::string& output : outputs) {
    if (output.empty() || !WouldReplaceData(output)) continue;
    bool indexed = false;
    const auto is_indexed = [&](const Gallery& gallery) {
      return gallery.files().At(IndexedPath(output)) || gallery.files().At(fs::canonical(output));
    };
    // A camera must start even if its database is away, or its sightings are damaged.
    if (!workspace.fallback().away())
      FailureOf([&] { indexed = workspace.gallery().Read(is_indexed); });
    if (!indexed && !IsDatabaseFile(output)) continue;
    throw MakeError(ErrorKind::kCannotWrite, "{} is {}; choose another name, or delete it first",
                    output, indexed ? "in the index" : "a gallery or another database");
  }
}

}  // namespace facetally
