#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "facetally/export.h"

// Errors and warnings give a kind and a cause. They name no command, flag or method, so that each
// program can add advice in its own terms. Later releases may add kinds.
namespace facetally {

// The names or places that advice may need. Each kind says which it has.
using Subjects = std::array<std::string, 2>;

enum class ErrorKind : std::uint8_t {
  kInvalidArgument,  // The call itself is wrong, whatever the files hold.
  kBadName,          // A person's name is empty, too long or not text.
  // A clip, a photo, a config file or a model file cannot be used. Subject: a setting's key, or the
  // certificate of a stream that could not be verified, as `stream.trust` takes it.
  kBadInput,
  kMissingFile,
  kCannotWrite,  // An output.
  kNoCamera,     // It is absent or busy.
  kNoDisplay,
  kOutage,       // A stream is not there just now, and may come back.
  kLiveSource,   // A camera or a stream was given where a file is needed,
  kPhotoSource,  // or a photo where video is.
  kNoFace,
  kSeveralFaces,  // And none of them dominates.
  kNoSuchPerson,
  kNotEnrolledFrom,  // None of a person's samples came from that source. Subject: the person.
  kNotFound,         // A sample, a rejected face, a track or a sighting.
  kNameTaken,
  kConflict,  // The change does not fit the present state of the gallery or the track.
  kEmptyGallery,
  kNotAGallery,
  kDamagedGallery,
  kStorage,  // The gallery or the sightings cannot be read or written. Subject: the database's
             // words.
  kBusy,     // Another process has been writing to them for long.
  kUnknownPack,
  kOtherPack,          // The gallery was made with another pack. Subject: the one that was given.
  kImportOfOtherPack,  // Subjects: the file, and the gallery's pack.
  kHubUnreachable,
  kNeedsTraining,  // The trained models do not fit the gallery's embeddings.
  kTooManyPeople,  // For GELML21.
  kCannotListen,
  kInterrupted,
  kClosed,
  kInternal,      // Something that facetally did not expect; the cause is another library's words.
  kFolderSource,  // A folder was given where video is needed.
  kNeedsConsent,  // The change would do harm, and the caller wanted to be asked first.
  kEmptyIndex,
  kSeveralFiles,  // A format that describes one file was asked for several.
  kDatabaseAway,  // The gallery's server cannot be reached, or does not let us in.
  kUnfitWorker,   // A cluster's worker has another version or pack,
  kUnseenFile,    // or does not see a file as it was sent.
  kClusterAway,   // Its scheduler cannot be reached, or none of its workers will do.
};

class FACETALLY_API Error : public std::runtime_error {
 public:
  // `cause` is one line, and is what `what()` returns.
  Error(ErrorKind kind, const std::string& cause, Subjects subjects = {})
      : std::runtime_error(cause),
        kind_(kind),
        subjects_(std::make_shared<const Subjects>(std::move(subjects))) {}

  ErrorKind kind() const { return kind_; }
  const Subjects& subjects() const { return *subjects_; }

 private:
  ErrorKind kind_;
  std::shared_ptr<const Subjects> subjects_;  // Copying an exception must not throw.
};

enum class WarningKind : std::uint8_t {
  kOther,
  kClassicPack,        // The gallery uses the weak pack that needs no download.
  kDamagedInput,       // A clip or a photo was read only in part.
  kSkippedInput,       // One of several sources gave nothing.
  kUnlikeEarlier,      // New samples do not look like the person's others. Subject: the person.
  kKnownFace,          // They look like somebody else's. Subjects: the person, and that other.
  kCalibrationLost,    // Training changed what the calibrated threshold was measured for.
  kRejectionsLeftOut,  // Of an export.
  kNeedsRotation,  // A video's faces do not stand upright. Subject: the clockwise turn to give it.
};

// Something that did not stop the work, but that its user should hear of.
struct Warning {
  WarningKind kind = WarningKind::kOther;
  std::string cause;
  Subjects subjects{};
};

}  // namespace facetally
