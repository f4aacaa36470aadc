#include "server/routes/advice.h"

#include <utility>

#include "util/text.h"

namespace facetally::api {
namespace {

// The status, and what to do.
std::pair<int, const char*> AnswerTo(ErrorKind kind) {
  using enum ErrorKind;
  switch (kind) {
    case kInvalidArgument:
    case kBadName:
      return {400, ""};
    case kSeveralFiles:
      return {400, "choose one file, with in=PATH"};
    case kEmptyIndex:
    case kNoSuchPerson:
    case kNotFound:
      return {404, ""};
    case kNameTaken:
      return {409, "if they are one person, merge them"};
    case kConflict:
      return {409, ""};
    case kNeedsConsent:
      return {428, ""};
    case kSeveralFaces:
      return {422, "choose with a face number, or give a picture with only that person"};
    case kOtherPack:
      return {422, "restart the server"};
    case kNeedsTraining:
      return {500, "run `facetally train` on the server"};
    case kNotAGallery:
    case kDamagedGallery:
      return {500, "restore it from a backup on the server"};
    case kStorage:
    case kCannotWrite:
      return {500, ""};
    case kBusy:
    case kDatabaseAway:
    case kInterrupted:
      return {503, ""};
    default:
      return {422, ""};
  }
}

const char* AdviceFor(WarningKind kind) {
  if (kind == WarningKind::kKnownFace) return "if they are one person, merge {0} into {1}";
  return kind == WarningKind::kUnlikeEarlier
             ? "if they are someone else, delete those samples of {0}"
             : "";
}

}  // namespace

http::Refusal RefusalFor(const Error& error) {
  const auto [status, advice] = AnswerTo(error.kind());
  http::Refusal refusal(status, "{}", WithAdvice(error.what(), advice, error.subjects()));
  if (error.kind() == ErrorKind::kBadName || error.kind() == ErrorKind::kNameTaken)
    return refusal.With("Facetally-Field", "name");
  const bool of_field =
      (status == 400 || status == 409) && FitsPattern(R"(^[\w.-]+\z)", error.subjects()[0]);
  return of_field ? refusal.With("Facetally-Field", error.subjects()[0]) : refusal;
}

std::string Explained(const Warning& warning) {
  return WithAdvice(warning.cause, AdviceFor(warning.kind), warning.subjects);
}

}  // namespace facetally::api
