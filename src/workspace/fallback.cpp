#include "workspace/fallback.h"

#include <utility>

#include "util/error.h"

namespace facetally {

Fallback::Fallback(const SharedGallery& gallery, const std::string& address,
                   LocalCopy::Deliver deliver, WarningHandler warn)
    : gallery_(gallery), warn_(std::move(warn)) {
  if (gallery.in_database()) local_copy_.emplace(address, deliver);
}

void Fallback::Follow(Gallery& gallery) const {
  if (!local_copy_ || !local_copy_->exists()) return;
  if (const std::optional<Error> failure = FailureOf([&] { local_copy_->CatchUp(gallery); })) {
    warn_(Caution("this machine's copy of the gallery is out of date: {}", failure->what()));
  }
}

bool Fallback::StartAfter(const Error& failure) {
  if (failure.kind() != ErrorKind::kDatabaseAway || !local_copy_ || !local_copy_->exists())
    return false;
  away_ = started_away_ = true;
  warn_(
      Caution("{}; naming goes on from this machine's last copy until it is back", failure.what()));
  return true;
}

std::optional<Gallery> Fallback::StandIn() const {
  if (!started_away_ || !away_ || !local_copy_) return std::nullopt;
  return local_copy_->Open();
}

}  // namespace facetally
