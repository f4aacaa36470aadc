#pragma once

#include <span>
#include <string>
#include <vector>

#include "facetally/archive.h"
#include "workspace/workspace.h"

// Stretches for other programs.
namespace facetally {

// As one text in that format: json, csv, edl or otio; or vtt, srt or xmp, which throw unless the
// stretches are of one file. All but the first two leave out cameras.
std::string FormatStretches(Workspace& workspace, std::span<const Stretch> stretches,
                            const std::string& format);

// Writes that text to `output`. For vtt, srt and xmp that may be a folder, which gets a file for
// each clip or photo; with no `output`, those lie beside their originals. There it overwrites no
// subtitles. XMP is always added to what is there. Beside the originals, it also takes the names
// that are no longer right out of the sidecars of all files `within`. Returns the files written.
std::vector<std::string> ExportStretches(Workspace& workspace, std::span<const Stretch> stretches,
                                         const std::string& format, const std::string& output,
                                         const std::string& within);

// The same beside the originals, for a server's client: only in the folders of the archive.
std::vector<std::string> ExportInArchive(Workspace& workspace, std::vector<Stretch> stretches,
                                         const std::string& format, const std::string& within);

}  // namespace facetally
