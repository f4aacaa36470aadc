#include "cli/advice.h"

#include "util/error.h"

namespace facetally::cli {
namespace {

const char* AdviceFor(ErrorKind kind) {
  using enum ErrorKind;
  switch (kind) {
    case kNoCamera:
      return "`facetally cameras` lists those that are connected";
    case kNoDisplay:
      return "run --show on a desktop, or record with --output OUT.mp4";
    case kLiveSource:
      return "use `facetally run`";
    case kPhotoSource:
      return "use `facetally identify` for those";
    case kFolderSource:
      return "`facetally identify` takes whole folders, and photos";
    case kSeveralFaces:
      return "choose with --face N, or give a part or a picture with only that person";
    case kNoSuchPerson:
      return "`facetally people list` shows who is";
    case kNotEnrolledFrom:
      return "`facetally people show \"{0}\"` lists the sources";
    case kNameTaken:
      return "if they are one person, use `facetally people merge`";
    case kEmptyGallery:
      return "enroll someone first with `facetally enroll NAME CLIP`";
    case kEmptyIndex:
      return "start with `facetally index FOLDER`";
    case kSeveralFiles:
      return "choose one with --in FILE, or get a file for each with --output FOLDER/";
    case kNotAGallery:
      return "give --gallery another file";
    case kDamagedGallery:
      return "move it away and `facetally gallery import` a backup";
    case kUnknownPack:
      return "give --models one of those";
    case kOtherPack:
      return "use those, by leaving out --models and FACETALLY_MODELS, or convert it with "
             "`facetally train --models {0}`";
    case kImportOfOtherPack:
      return "convert it first with `facetally train --gallery {0} --models {1}`";
    case kHubUnreachable:
      return "try again later, or give --models a folder that holds the pack's files";
    case kNeedsTraining:
      return "run `facetally train`";
    case kTooManyPeople:
      return "change with `facetally train --method delm`";
    case kCannotListen:
      return "give --listen another address or port";
    default:
      return "";
  }
}

const char* AdviceFor(WarningKind kind) {
  using enum WarningKind;
  switch (kind) {
    case kClassicPack:
      return "move up with `facetally train --models yunet-sface`";
    case kUnlikeEarlier:
      return "if they are someone else, take them back with `facetally people remove \"{0}\" "
             "--source FILE`, or `--group ID`";
    case kKnownFace:
      return R"(if they are one person, run `facetally people merge "{0}" "{1}"`)";
    case kRejectionsLeftOut:
      return "add --rejections to keep them";
    case kNeedsRotation:
      return "try --rotate {0}";
    case kCalibrationLost:
      return "use --strangers again";
    default:
      return "";
  }
}

}  // namespace

std::string Explained(const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr ? WithAdvice(error.what(), AdviceFor(ours->kind()), ours->subjects())
                         : error.what();
}

std::string Explained(const Warning& warning) {
  return WithAdvice(warning.cause, AdviceFor(warning.kind), warning.subjects);
}

}  // namespace facetally::cli
