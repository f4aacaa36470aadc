#include "identify/track_groups.h"

#include <cmath>
#include <set>

#include "identify/feature_rows.h"
#include "identify/linkage.h"

namespace facetally {
namespace {

using TrackGroups = std::vector<std::pair<SightingId, GroupId>>;

// The mean distance between two groups' tracks is more than that to a person's model would be.
constexpr double kRadiusOverThreshold = 1.08;
// Among many tracks, strangers come near by chance.
constexpr double kTracksAtFullRadius = 1000;
constexpr double kStricterPerTenfold = 0.06;

auto AsVector(const StoredCentre& centre) {
  return Eigen::Map<const Eigen::Matrix<std::int8_t, Eigen::Dynamic, 1>>(centre.numbers.data(),
                                                                         std::ssize(centre.numbers))
      .cast<float>();
}

// `tracks` is by rising id. A centre of another length than the newest, from an earlier pack, is
// near to nothing.
LinkageInput ReadTracks(const Gallery& gallery, const TrackGroups& tracks) {
  const auto position = [&](SightingId track) {
    const auto found = std::ranges::lower_bound(tracks, track, {}, &TrackGroups::value_type::first);
    return found != tracks.end() && found->first == track ? static_cast<int>(found - tracks.begin())
                                                          : -1;
  };
  const std::vector<SightingFace> newest = gallery.sightings().Features(tracks.back().first);
  const auto length = newest.empty() ? 0 : std::ssize(newest.front().feature);
  LinkageInput input{
      elm::MatrixF::Zero(length, std::ssize(tracks)), std::vector<bool>(tracks.size()), {}, {}};
  for (const auto& [track, pinned] : tracks) input.pinned.push_back(pinned);
  gallery.index().ForEachCentre([&](const StoredCentre& centre) {
    const int i = position(centre.track);
    if (i < 0 || std::ssize(centre.numbers) != length) return;
    input.features.col(i) = AsVector(centre).normalized();
    input.clear[i] = centre.clear;
  });
  gallery.index().ForEachPairTogether([&](SightingId one, SightingId other) {
    const std::pair pair(position(one), position(other));
    if (pair.first >= 0 && pair.second >= 0) input.apart.push_back(pair);
  });
  return input;
}

// New groups get the ids after `last` that are not `taken`, the largest group first.
void GroupTracks(const Gallery& gallery, TrackGroups tracks, double threshold, GroupId last,
                 const std::set<GroupId>& taken) {
  if (tracks.empty()) return;
  const double crowding = std::max(1.0, static_cast<double>(tracks.size()) / kTracksAtFullRadius);
  const std::vector<int> clusters = AverageLinkage(
      ReadTracks(gallery, tracks),
      threshold * (kRadiusOverThreshold - kStricterPerTenfold * std::log10(crowding)));
  std::vector<int> sizes(tracks.size());
  std::vector<GroupId> ids(tracks.size());
  std::vector<int> order;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    if (clusters[i] < 0) continue;
    if (sizes[clusters[i]]++ == 0) order.push_back(clusters[i]);
    ids[clusters[i]] = std::max(ids[clusters[i]], tracks[i].second);
  }
  std::ranges::stable_sort(order, std::greater(), [&](int cluster) { return sizes[cluster]; });
  for (const int cluster : order) {
    while (ids[cluster] == 0) ids[cluster] = taken.contains(++last) ? 0 : last;
  }
  for (std::size_t i = 0; i < tracks.size(); ++i)
    tracks[i].second = clusters[i] < 0 ? 0 : ids[clusters[i]];
  gallery.index().SetGroups(tracks);
}

}  // namespace

std::vector<SightingId> TracksNear(const Index& index, std::span<const Feature> faces,
                                   double within) {
  std::vector<SightingId> near;
  if (faces.empty() || faces.front().empty()) return near;
  const elm::MatrixF wanted = FeatureRows(faces);
  constexpr int kBatch = 256;
  elm::MatrixF batch = elm::MatrixF::Zero(wanted.cols(), kBatch);
  std::vector<SightingId> ids;
  const auto compare = [&] {
    const elm::MatrixF products = wanted * batch;
    for (int i = 0; i < std::ssize(ids); ++i) {
      if (products.col(i).maxCoeff() >= (1 - within) * batch.col(i).norm()) near.push_back(ids[i]);
    }
    ids.clear();
  };
  index.ForEachCentre([&](const StoredCentre& centre) {
    if (std::ssize(centre.numbers) != batch.rows()) return;
    batch.col(std::ssize(ids)) = AsVector(centre);
    ids.push_back(centre.track);
    if (ids.size() == kBatch) compare();
  });
  compare();
  return near;
}

void GroupAllTracks(const Gallery& gallery, double threshold) {
  TrackGroups tracks = gallery.index().Nameless();
  std::set<GroupId> taken;
  for (const auto& [track, pinned] : tracks) taken.insert(pinned);
  for (const Sighting& sighting : gallery.sightings().List({.person = 0}))
    taken.insert(sighting.group);
  GroupTracks(gallery, std::move(tracks), threshold, 0, taken);
}

void GroupWaitingTracks(const Gallery& gallery, double threshold) {
  TrackGroups tracks;
  for (const SightingId track : gallery.index().Waiting(TrackStage::kNameless))
    tracks.emplace_back(track, 0);
  std::ranges::sort(tracks);
  GroupTracks(gallery, std::move(tracks), threshold, gallery.sightings().LastGroup(), {});
}

}  // namespace facetally
