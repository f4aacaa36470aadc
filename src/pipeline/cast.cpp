#include "pipeline/cast.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

namespace facetally {
namespace {

constexpr double kLeadRatio = 1.5;
constexpr double kTogetherS = 0.5;  // Faces that first show within this time appear "together".

bool SeenTogether(const CastMember& a, const CastMember& b) {
  return std::ranges::any_of(a.takes, [&](const TakeRef& x) {
    return std::ranges::any_of(b.takes, [&](const TakeRef& y) {
      return x.footage == y.footage && x.take->first_s <= y.take->last_s &&
             y.take->first_s <= x.take->last_s;
    });
  });
}

void Absorb(CastMember& member, const CastMember& other) {
  const auto own_share = static_cast<float>(member.takes.size());
  const auto other_share = static_cast<float>(other.takes.size());
  for (std::size_t i = 0; i < member.centre.size(); ++i) {
    member.centre[i] = own_share * member.centre[i] + other_share * other.centre[i];
  }
  member.centre = Normalised(std::move(member.centre));
  member.takes.insert(member.takes.end(), other.takes.begin(), other.takes.end());
  member.prominence += other.prominence;
}

// Each member in turn joins the nearest earlier one that it can.
std::vector<CastMember> JoinOnce(std::vector<CastMember> cast, std::span<const Footage> footage,
                                 const DistanceScale& distances) {
  std::ranges::stable_sort(cast, std::greater(), &CastMember::prominence);
  std::vector<CastMember> joined;
  for (CastMember& member : cast) {
    CastMember* nearest = nullptr;
    double least = distances.same_person;
    const std::size_t source = member.takes.front().footage;
    for (CastMember& other : joined) {
      if (member.centre.empty() || other.centre.empty()) continue;
      const double distance = CosineDistance(member.centre, other.centre);
      // Within one clip, camera and light are the same, so one person's takes lie closer.
      const bool same_clip = other.takes.front().footage == source && !footage[source].photo;
      if (distance > least || (same_clip && distance > distances.threshold) ||
          SeenTogether(member, other)) {
        continue;
      }
      least = distance;
      nearest = &other;
    }
    if (nearest != nullptr) {
      Absorb(*nearest, member);
    } else {
      joined.push_back(std::move(member));
    }
  }
  return joined;
}

}  // namespace

std::vector<CastMember> GroupTakes(std::span<const Footage> footage,
                                   const DistanceScale& distances) {
  std::vector<CastMember> cast;
  for (std::size_t i = 0; i < footage.size(); ++i) {
    for (const Take& take : footage[i].takes) {
      cast.push_back({{{i, &take}}, take.centre, take.prominence});
    }
  }
  for (std::size_t before = 0; before != cast.size();) {
    before = cast.size();
    cast = JoinOnce(std::move(cast), footage, distances);
  }

  const auto entrance = [&](const TakeRef& ref) {
    const double since_s = ref.take->first_s - footage[ref.footage].takes.front().first_s;
    return std::tuple(ref.footage, std::floor(since_s / kTogetherS), ref.take->place.x);
  };
  for (CastMember& member : cast) std::ranges::sort(member.takes, {}, entrance);
  std::ranges::sort(cast, {}, [&](const CastMember& member) { return entrance(member.takes[0]); });
  return cast;
}

std::optional<std::size_t> FindLead(std::span<const CastMember> cast) {
  const auto lead = std::ranges::max_element(cast, {}, &CastMember::prominence);
  const auto rivals = std::ranges::count_if(cast, [&](const CastMember& member) {
    return &member != &*lead && member.prominence * kLeadRatio > lead->prominence;
  });
  if (cast.empty() || rivals > 0) return std::nullopt;
  return lead - cast.begin();
}

std::vector<std::size_t> PickVaried(std::span<const Sample> candidates,
                                    std::span<const Feature> known, int limit, double duplicate) {
  std::vector<float> gaps(candidates.size(), 1);  // To the nearest face that is known or picked.
  const auto narrow = [&](const Feature& feature) {
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      gaps[i] = std::min(gaps[i], CosineDistance(candidates[i].feature, feature));
    }
  };
  std::ranges::for_each(known, narrow);

  std::vector<std::size_t> picked;
  while (std::ssize(picked) < limit) {
    std::optional<std::size_t> best;
    float most = -1;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const float use = candidates[i].quality * std::sqrt(std::max(gaps[i], 0.0F));
      if (gaps[i] <= duplicate || use <= most) continue;
      best = i;
      most = use;
    }
    if (!best) break;
    picked.push_back(*best);
    narrow(candidates[*best].feature);
    gaps[*best] = 0;
  }
  return picked;
}

}  // namespace facetally
