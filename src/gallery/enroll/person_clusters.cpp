#include "gallery/enroll/person_clusters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <tuple>

#include "recognition/nearest.h"

namespace facetally {
namespace {

constexpr double kDominanceRatio = 1.5;
constexpr double kTogetherS = 0.5;  // Faces that first show within this time appear "together".

bool SeenTogether(const PersonCluster& a, const PersonCluster& b) {
  return std::ranges::any_of(a.tracks, [&](const FaceTrackRef& x) {
    return std::ranges::any_of(b.tracks, [&](const FaceTrackRef& y) {
      return x.source == y.source && x.track->first_s <= y.track->last_s &&
             y.track->first_s <= x.track->last_s;
    });
  });
}

void Absorb(PersonCluster& cluster, const PersonCluster& other) {
  const std::array shares{static_cast<float>(cluster.tracks.size()),
                          static_cast<float>(other.tracks.size())};
  cluster.centre = {
      MeanEmbedding(std::array{cluster.centre.embedding, other.centre.embedding}, shares),
      std::max(cluster.centre.quality, other.centre.quality)};
  cluster.tracks.insert(cluster.tracks.end(), other.tracks.begin(), other.tracks.end());
  cluster.prominence += other.prominence;
}

// Each cluster in turn joins the nearest earlier one that it can.
std::vector<PersonCluster> JoinOnce(std::vector<PersonCluster> clusters,
                                    std::span<const SourceFaces> found,
                                    const Comparison& comparison) {
  std::ranges::stable_sort(clusters, std::greater(), &PersonCluster::prominence);
  std::vector<PersonCluster> joined;
  for (PersonCluster& cluster : clusters) {
    const std::size_t source = cluster.tracks.front().source;
    PersonCluster* nearest = NearestWithin(joined, kMaxDistance, [&](const PersonCluster& other) {
      if (cluster.centre.embedding.empty() || other.centre.embedding.empty()) return kRuledOut;
      const double distance = comparison.Distance(cluster.centre, other.centre);
      // Within one clip, camera and light are the same, so one person's tracks lie closer.
      const bool same_clip = other.tracks.front().source == source && !found[source].photo;
      const bool too_far =
          distance > comparison.Within(same_clip ? Certainty::kName : Certainty::kConceivable);
      return too_far || SeenTogether(cluster, other) ? kRuledOut : distance;
    });
    if (nearest != nullptr) {
      Absorb(*nearest, cluster);
    } else {
      joined.push_back(std::move(cluster));
    }
  }
  return joined;
}

}  // namespace

std::vector<PersonCluster> ClusterTracks(std::span<const SourceFaces> found,
                                         const Comparison& comparison) {
  std::vector<PersonCluster> clusters;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const FaceTrack& track : found[i].tracks) {
      clusters.push_back({{{i, &track}}, track.centre, track.prominence});
    }
  }
  for (std::size_t before = 0; before != clusters.size();) {
    before = clusters.size();
    clusters = JoinOnce(std::move(clusters), found, comparison);
  }

  const auto entrance = [&](const FaceTrackRef& ref) {
    const double since_s = ref.track->first_s - found[ref.source].tracks.front().first_s;
    return std::tuple(ref.source, std::floor(since_s / kTogetherS), ref.track->place.x);
  };
  for (PersonCluster& cluster : clusters) std::ranges::sort(cluster.tracks, {}, entrance);
  std::ranges::sort(clusters, {},
                    [&](const PersonCluster& cluster) { return entrance(cluster.tracks[0]); });
  return clusters;
}

std::optional<std::size_t> FindDominant(std::span<const PersonCluster> clusters) {
  const auto dominant = std::ranges::max_element(clusters, {}, &PersonCluster::prominence);
  const auto rivals = std::ranges::count_if(clusters, [&](const PersonCluster& cluster) {
    return &cluster != &*dominant && cluster.prominence * kDominanceRatio > dominant->prominence;
  });
  if (clusters.empty() || rivals > 0) return std::nullopt;
  return dominant - clusters.begin();
}

}  // namespace facetally
