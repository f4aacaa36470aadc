#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gallery/enroll/enroll.h"
#include "media/input/media_folder.h"
#include "workspace/workspace.h"

// The folders that a server's clients may search: those that it was started with, those of the
// config's `server.archive`, and that of the uploads.
namespace facetally {

// Each as the index holds it, and that of the uploads only if it has any. `watched` leaves out the
// config's, which are indexed only on request.
std::vector<std::string> ArchiveFolders(const Config& config, bool watched = false);
// Throws unless those that it was started with can be read.
void RequireFolders(const Config& config);

// Whether the file really is in the folder, wherever links lead.
bool LiesIn(const std::filesystem::path& file, const std::filesystem::path& folder);
bool IsInArchive(const Config& config, const std::string& file);
bool IsInArchiveWithSidecars(const Config& config, const std::string& file);
// A server that was started with folders reads nothing outside the archive.
bool MayRead(const Config& config, const std::string& file);
// ListMedia, without the files that may not be read.
MediaList ListReadable(const Config& config, const std::vector<std::string>& paths);

// Enrolls whoever is tagged in the archive's photos.
EnrollReport EnrollTaggedInArchive(Workspace& workspace, const Monitor& monitor);

// A private one beside the gallery.
std::filesystem::path UploadsFolder(const Config& config);

// Keeps a copy of a photo, a clip or a sidecar there, under the relative path `name`, or beside
// another photo or clip that has that name. A sidecar replaces the one before. It gets the time
// `modified_s` unless that is 0. Returns its path.
std::string KeepUpload(const Config& config, const std::string& file, const std::string& name,
                       double modified_s);
// Deletes them all, with what the index has of them.
void RemoveUploads(Workspace& workspace);

}  // namespace facetally
