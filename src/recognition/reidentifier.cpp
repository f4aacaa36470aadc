#include "recognition/reidentifier.h"

#include <algorithm>

#include "recognition/nearest.h"

namespace facetally {
namespace {

constexpr double kRememberDepartedS = 30;
constexpr std::size_t kMaxDeparted = 16;

}  // namespace

void Reidentifier::Remember(const ImageSet& set, double time_s) {
  if (set.decision().person() == 0) return;
  departed_.push_back({set, time_s});
  if (departed_.size() > kMaxDeparted) departed_.pop_front();
}

void Reidentifier::Recount(const Recogniser& recogniser) {
  for (Departed& departed : departed_) departed.set.Recount(recogniser);
}

void Reidentifier::Forget(double time_s) {
  std::erase_if(departed_, [&](const Departed& departed) {
    return time_s - departed.left_s > kRememberDepartedS || departed.set.decision().person() == 0;
  });
}

void Reidentifier::Resume(TrackIdentity& identity, std::span<const ImageSet* const> out_of_view,
                          const Recogniser& recogniser) const {
  if (identity.resumed()) return;
  std::vector<const ImageSet*> earlier;
  earlier.reserve(departed_.size() + out_of_view.size());
  for (const Departed& departed : departed_) earlier.push_back(&departed.set);
  earlier.insert(earlier.end(), out_of_view.begin(), out_of_view.end());
  const auto* nearest = NearestWithin(earlier, kMaxDistance, [&](const ImageSet* set) {
    return Resemblance(identity.set(), *set, recogniser);
  });
  if (nearest != nullptr) identity.Resume(**nearest, recogniser);
}

double Reidentifier::Resemblance(const ImageSet& set, const ImageSet& earlier,
                                 const Recogniser& recogniser) const {
  const PersonId own = set.decision().person();
  const Decision& theirs = earlier.decision();
  if (theirs.person() == 0 || (own != 0 && own != theirs.person())) return kRuledOut;
  const auto contradicts = [&](const Ballot& ballot) {
    return ballot.good_look && ballot.choice != theirs.person();
  };
  if (std::ranges::any_of(set.ballots(), contradicts)) return kRuledOut;
  const double least = pack_.LeastDistance(set.ballots(), earlier.ballots());
  const double within = pack_.Under(std::min(recogniser.threshold(), pack_.threshold()))
                            .Within(own != 0 ? Certainty::kName : Certainty::kVerySure);
  return least <= within ? least : kRuledOut;
}

}  // namespace facetally
