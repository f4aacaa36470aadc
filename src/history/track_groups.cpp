#include "history/track_groups.h"

#include <map>
#include <set>

#include "recognition/embedding_rows.h"
#include "recognition/linkage.h"

namespace facetally {
namespace {

using Tracks = std::vector<NamelessTrack>;

Embedding AsEmbedding(const StoredCentre& centre) {
  return {centre.numbers.begin(), centre.numbers.end()};
}

auto AsVector(const Embedding& embedding) {
  return Eigen::Map<const Eigen::VectorXf>(embedding.data(), std::ssize(embedding));
}

// `tracks` is by rising id. A centre of another length than the newest, from an earlier pack, is
// near to nothing.
LinkageInput ReadTracks(const Gallery& gallery, const Tracks& tracks,
                        const Comparison& comparison) {
  const auto position = [&](SightingId track) {
    const auto found = std::ranges::lower_bound(tracks, track, {}, &NamelessTrack::track);
    return found != tracks.end() && found->track == track ? static_cast<int>(found - tracks.begin())
                                                          : -1;
  };
  const std::vector<SightingFace> newest = gallery.sightings().Embeddings(tracks.back().track);
  const auto length = newest.empty() ? 0 : std::ssize(newest.front().embedding);
  LinkageInput input{
      elm::MatrixF::Zero(length, std::ssize(tracks)), std::vector<bool>(tracks.size()), {}, {}};
  for (const NamelessTrack& track : tracks) input.pinned.push_back(track.pinned ? track.group : 0);
  gallery.index().ForEachCentre([&](const StoredCentre& centre) {
    const int i = position(centre.track);
    if (i < 0 || std::ssize(centre.numbers) != length) return;
    input.embeddings.col(i) = AsVector(comparison.Centred(AsEmbedding(centre)));
    input.clear[i] = centre.clear;
  });
  gallery.index().ForEachPairTogether([&](SightingId one, SightingId other) {
    const std::pair pair(position(one), position(other));
    if (pair.first < 0 || pair.second < 0) return;
    // Unless it is a mirror or a collage.
    if (1 - input.embeddings.col(pair.first).dot(input.embeddings.col(pair.second)) >
        comparison.ClearWithin(Certainty::kBeyondDoubt))
      input.apart.push_back(pair);
  });
  return input;
}

// The id that each cluster inherits, or 0. An id must go on meaning the same person, so it goes
// only to a cluster that has both most of its clear tracks and the first of them. Otherwise it
// ends.
std::vector<GroupId> InheritedIds(const Tracks& tracks, const std::vector<bool>& clear,
                                  const std::vector<int>& clusters) {
  struct Heir {
    int cluster = -1;  // That of the group's first clear track.
    int inside = 0;
    int outside = 0;
  };
  std::vector<GroupId> ids(tracks.size());
  std::map<GroupId, Heir> heirs;
  std::set<GroupId> pinned;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    if (tracks[i].group == 0 || clusters[i] < 0) continue;
    if (tracks[i].pinned) pinned.insert(ids[clusters[i]] = tracks[i].group);
    if (!clear[i]) continue;
    Heir& heir = heirs.try_emplace(tracks[i].group, Heir{clusters[i]}).first->second;
    ++(clusters[i] == heir.cluster ? heir.inside : heir.outside);
  }
  for (const auto& [group, heir] : heirs) {  // The oldest first.
    if (heir.inside > heir.outside && ids[heir.cluster] == 0 && !pinned.contains(group))
      ids[heir.cluster] = group;
  }
  return ids;
}

// New groups get their ids by size, the largest first.
void GroupTracks(const Gallery& gallery, const Tracks& tracks, const Comparison& comparison) {
  if (tracks.empty()) return;
  std::vector<bool> clear;
  const std::vector<int> clusters = ClusterByPerson(comparison, [&] {
    LinkageInput input = ReadTracks(gallery, tracks, comparison);
    clear = input.clear;
    return input;
  });
  std::vector<GroupId> ids = InheritedIds(tracks, clear, clusters);
  std::vector<int> sizes(tracks.size());
  std::vector<int> unnumbered;
  for (const int cluster : clusters) {
    if (cluster >= 0 && sizes[cluster]++ == 0 && ids[cluster] == 0) unnumbered.push_back(cluster);
  }
  std::ranges::stable_sort(unnumbered, std::greater(), [&](int cluster) { return sizes[cluster]; });
  GroupId next = gallery.sightings().NewGroups(std::ssize(unnumbered));
  for (const int cluster : unnumbered) ids[cluster] = next++;
  std::vector<std::pair<SightingId, GroupId>> groups;
  groups.reserve(tracks.size());
  for (std::size_t i = 0; i < tracks.size(); ++i)
    groups.emplace_back(tracks[i].track, clusters[i] < 0 ? 0 : ids[clusters[i]]);
  gallery.index().SetGroups(groups);
}

}  // namespace

std::vector<SightingId> TracksNear(const Index& index, const std::string& pack,
                                   std::span<const Embedding> faces, const Comparison& comparison) {
  std::vector<SightingId> near;
  if (faces.empty() || faces.front().empty()) return near;
  const elm::MatrixF wanted = [&] {
    std::vector<Embedding> centred;
    for (const Embedding& face : faces) centred.push_back(comparison.Centred(face));
    return EmbeddingRows(centred);
  }();
  const double within = comparison.AnyWithin(Certainty::kConceivable);
  constexpr int kBatch = 256;
  elm::MatrixF batch = elm::MatrixF::Zero(wanted.cols(), kBatch);
  std::vector<SightingId> ids;
  const auto compare = [&] {
    const elm::MatrixF products = wanted * batch;
    for (int i = 0; i < std::ssize(ids); ++i) {
      if (products.col(i).maxCoeff() >= 1 - within) near.push_back(ids[i]);
    }
    ids.clear();
  };
  const std::vector<SightingId> others = index.OfOtherPacks(pack);
  index.ForEachCentre([&](const StoredCentre& centre) {
    if (std::ssize(centre.numbers) != batch.rows() ||
        std::ranges::binary_search(others, centre.track))
      return;
    batch.col(std::ssize(ids)) = AsVector(comparison.Centred(AsEmbedding(centre)));
    ids.push_back(centre.track);
    if (ids.size() == kBatch) compare();
  });
  compare();
  return near;
}

void GroupAllTracks(const Gallery& gallery, const std::string& pack, const Comparison& comparison) {
  Tracks tracks = gallery.index().Nameless();
  const std::vector<SightingId> others = gallery.index().OfOtherPacks(pack);
  std::erase_if(tracks, [&](const NamelessTrack& track) {
    return std::ranges::binary_search(others, track.track);
  });
  GroupTracks(gallery, tracks, comparison);
}

void GroupWaitingTracks(const Gallery& gallery, const std::string& pack,
                        const Comparison& comparison) {
  std::vector<SightingId> waiting = gallery.index().Waiting(TrackStage::kNameless);
  if (waiting.empty()) return;
  std::ranges::sort(waiting);
  const std::vector<SightingId> others = gallery.index().OfOtherPacks(pack);
  std::array<Tracks, 2> by_pack;
  for (const SightingId track : waiting)
    by_pack[std::ranges::binary_search(others, track) ? 1 : 0].push_back({track});
  for (const Tracks& tracks : by_pack) GroupTracks(gallery, tracks, comparison);
}

}  // namespace facetally
