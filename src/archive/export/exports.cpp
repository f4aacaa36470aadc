#include "archive/export/exports.h"

#include "archive/export/sidecars.h"
#include "archive/export/subtitles.h"
#include "archive/export/tables.h"
#include "archive/export/timelines.h"
#include "archive/folders.h"
#include "media/input/tagged_faces.h"
#include "util/output_file.h"
#include "workspace/outputs.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

bool IsPerFile(const std::string& format) {
  return format == "vtt" || format == "srt" || format == "xmp";
}

// Those that the format can hold.
std::vector<Stretch> Suited(std::span<const Stretch> stretches, const std::string& format) {
  std::vector<Stretch> suited;
  std::ranges::copy_if(stretches, std::back_inserter(suited), [&](const Stretch& stretch) {
    if (format == "xmp" && stretch.names.empty()) return false;
    return !stretch.file->is_camera() && (!stretch.file->is_photo() || format == "xmp");
  });
  return suited;
}

std::vector<std::string> PathsOf(std::span<const Stretch> stretches) {
  std::vector<std::string> paths;
  for (const Stretch& stretch : stretches) {
    if (paths.empty() || paths.back() != stretch.file->path) paths.push_back(stretch.file->path);
  }
  return paths;
}

fs::path CommonFolder(const std::vector<std::string>& sorted) {
  const auto differs = std::ranges::mismatch(sorted.front(), sorted.back()).in1;
  return fs::path(std::string(sorted.front().begin(), differs)).parent_path();
}

void RequireOneFile(std::span<const Stretch> stretches, const std::string& format) {
  if (const std::size_t files = PathsOf(stretches).size(); files > 1)
    throw MakeError(ErrorKind::kSeveralFiles, "{} is for one file, and {} were found", format,
                    files);
}

// Beside their originals, or as they lie there in `folder`.
std::vector<std::string> ExportEachFile(Workspace& workspace, const std::vector<Stretch>& suited,
                                        const std::string& format, const std::string& folder) {
  const std::vector<std::string> paths = PathsOf(suited);
  std::optional<Sidecars> sidecars;
  if (format == "xmp") sidecars.emplace(workspace, suited);
  std::vector<std::string> written;
  for (auto first = suited.begin(), last = first; first != suited.end(); first = last) {
    const IndexedFile& file = *first->file;
    last = std::find_if(first, suited.end(),
                        [&](const Stretch& other) { return other.file->path != file.path; });
    fs::path place = file.path;
    if (!folder.empty()) {
      place = folder / place.lexically_relative(CommonFolder(paths));
      std::error_code reported_by_write;
      fs::create_directories(place.parent_path(), reported_by_write);
    }
    const std::string subtitles = fmt::format("{}.{}", place.string(), format);
    if (sidecars) {
      std::ranges::move(sidecars->WriteBeside(file, place), std::back_inserter(written));
    } else if (fs::exists(fs::symlink_status(subtitles))) {
      workspace.Warn(
          {WarningKind::kSkippedInput, subtitles + " is there already, and was left as it is"});
    } else {
      WriteFile(subtitles, FormatStretches(workspace, {first, last}, format));
      written.push_back(subtitles);
    }
  }
  return written;
}

}  // namespace

std::string FormatStretches(Workspace& workspace, std::span<const Stretch> stretches,
                            const std::string& format) {
  if (format == "json") return StretchLines(stretches);
  if (format == "csv") return StretchesCsv(stretches);
  const std::vector<Stretch> suited = Suited(stretches, format);
  if (format == "otio") return Otio(suited);
  if (format == "edl") {
    for (const std::string& caveat : EdlCaveats(suited))
      workspace.Warn({WarningKind::kOther, caveat});
    return Edl(suited);
  }
  if (!IsPerFile(format))
    throw InvalidArgument("the formats are json, csv, vtt, srt, edl, otio and xmp, not '{}'",
                          format);
  RequireOneFile(suited, format);
  if (format == "xmp")
    return suited.empty() ? "" : Sidecars(workspace, suited).TextOf(*suited.front().file);
  return format == "vtt" ? WebVtt(suited) : Srt(suited);
}

std::vector<std::string> ExportStretches(Workspace& workspace, std::span<const Stretch> stretches,
                                         const std::string& format, const std::string& output,
                                         const std::string& within) {
  if (format == "xmp" && output.empty()) {
    std::vector<std::string> written =
        ExportEachFile(workspace, Suited(stretches, format), format, "");
    std::ranges::move(Sidecars::WithdrawNames(workspace, within), std::back_inserter(written));
    return written;
  }
  const bool one_file = !output.empty() && !output.ends_with('/') && !fs::is_directory(output);
  if (!one_file && IsPerFile(format))
    return ExportEachFile(workspace, Suited(stretches, format), format, output);
  CheckOutputs(workspace, {output}, PathsOf(stretches));
  if (format == "xmp") {
    const std::vector<Stretch> suited = Suited(stretches, format);
    RequireOneFile(suited, format);
    if (suited.empty() || !Sidecars(workspace, suited).WriteTo(*suited.front().file, output))
      return {};
    return {output};
  }
  const std::string text = FormatStretches(workspace, stretches, format);
  if (output.empty()) throw InvalidArgument("{} needs a file to write", format);
  WriteFile(output, text);
  return {output};
}

std::vector<std::string> ExportInArchive(Workspace& workspace, std::vector<Stretch> stretches,
                                         const std::string& format, const std::string& within) {
  if (!IsPerFile(format)) throw InvalidArgument("only xmp, vtt and srt lie beside the files");
  std::erase_if(stretches, [&](const Stretch& stretch) {
    return !IsInArchiveWithSidecars(workspace.config(), stretch.file->path);
  });
  const std::vector<Stretch> suited = Suited(stretches, format);
  std::vector<std::string> written = ExportEachFile(workspace, suited, format, "");
  if (format == "xmp") {
    std::ranges::move(Sidecars::WithdrawNames(workspace, within, /*in_archive=*/true),
                      std::back_inserter(written));
  }
  if (suited.empty() && written.empty()) {
    throw MakeError(ErrorKind::kNotFound, "nothing in the folders that are served has {} to write",
                    format == "xmp" ? "names" : "subtitles");
  }
  return written;
}

}  // namespace facetally
