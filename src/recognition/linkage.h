#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "elm/matrix.h"
#include "recognition/comparison.h"

namespace facetally {

struct LinkageInput {
  elm::MatrixF embeddings;  // A column an item, of unit length.
  // An item that is not clear may join a cluster, but forms none and draws no other to it.
  std::vector<bool> clear;
  // Items with the same number other than 0 stay together, and apart from those with another.
  std::vector<std::int64_t> pinned;
  std::vector<std::pair<int, int>> apart;  // Pairs that no cluster may hold.
};

// Average linkage, cut at that cosine distance. Gives each item the index of an item that stands
// for its cluster, or -1 for none. Clusters whose mean directions lie `means_within` are then
// joined too: a mean has shed its members' noise, so it shows one person in two kinds of light as
// one.
//
// Up to a few thousand items it is exact. More are first split into small blocks of near ones,
// which are clustered each on its own, over a bounded number of rounds. That takes time in
// n log n, and may leave somebody who is seldom seen in several clusters.
std::vector<int> AverageLinkage(LinkageInput input, double within, double means_within = 0);

// That linkage of centred faces, cut where they are likely one person. Among very many people some
// are alike by chance, so it is then done again with a stricter cut. `read` gives the faces for
// each pass, since a second copy of them would double the memory.
std::vector<int> ClusterByPerson(const Comparison& comparison,
                                 const std::function<LinkageInput()>& read);

}  // namespace facetally
