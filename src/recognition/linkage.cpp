#include "recognition/linkage.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <span>

namespace facetally {
namespace {

constexpr std::size_t kMostExact = 3000;
constexpr std::size_t kBlockSize = 500;
constexpr int kRounds = 16;
// An item's true neighbours may lie in another block, so the first rounds merge only the near.
constexpr int kStrictRounds = 6;
constexpr double kStrictestShare = 0.8;
// It is other people who give a stranger chances, and not further faces of the same ones.
constexpr double kUsualPeople = 1000;

class Linkage {
 public:
  explicit Linkage(LinkageInput input)
      : means_(std::move(input.embeddings)), items_(input.clear.size()), roots_(items_.size()) {
    std::iota(roots_.begin(), roots_.end(), 0);
    for (std::size_t i = 0; i < items_.size(); ++i)
      items_[i] = {input.clear[i] || input.pinned[i] != 0 ? 1 : 0, input.pinned[i]};
    for (const auto& [one, other] : input.apart) {
      items_[one].rivals.push_back(other);
      items_[other].rivals.push_back(one);
    }
    std::map<std::int64_t, int> pinned;
    for (int i = 0; i < std::ssize(items_); ++i) {
      if (items_[i].pinned == 0) continue;
      const auto [first, is_new] = pinned.try_emplace(items_[i].pinned, i);
      if (!is_new) first->second = Merge(first->second, i);
    }
  }

  std::vector<int> Run(double within, double means_within) {
    for (int round = 0;; ++round) {
      std::vector<int> clusters = Clusters();
      if (clusters.size() <= kMostExact) {
        MergeWithin(clusters, Similarities(clusters), within);
        clusters = Clusters();
        for (const int cluster : clusters) means_.col(cluster).normalize();
        MergeWithin(clusters, Similarities(clusters), means_within);
        break;
      }
      if (round == kRounds) break;
      const double strictness = std::max(0.0, 1 - 1.0 * round / kStrictRounds);
      MergeInBlocks(clusters, round, within * (1 - strictness * (1 - kStrictestShare)));
    }
    std::vector<int> labels(items_.size());
    for (int i = 0; i < std::ssize(labels); ++i)
      labels[i] = items_[Root(i)].clear > 0 ? Root(i) : -1;
    return labels;
  }

 private:
  // Of a cluster, at its root.
  struct Item {
    int clear = 0;  // Members that count in its mean.
    std::int64_t pinned = 0;
    std::vector<int> rivals{};
  };

  int Root(int item) {
    while (roots_[item] != item) item = roots_[item] = roots_[roots_[item]];
    return item;
  }

  std::vector<int> Clusters() const {
    std::vector<int> clusters;
    for (int i = 0; i < std::ssize(roots_); ++i) {
      if (roots_[i] == i) clusters.push_back(i);
    }
    return clusters;
  }

  bool MayMerge(int one, int other) {
    if (items_[one].rivals.size() > items_[other].rivals.size()) std::swap(one, other);
    const Item& a = items_[one];
    const Item& b = items_[other];
    return a.clear + b.clear > 0 && (a.pinned == 0 || b.pinned == 0) &&
           std::ranges::none_of(a.rivals, [&](int rival) { return Root(rival) == other; });
  }

  // Returns the root that remains.
  int Merge(int one, int other) {
    if (items_[one].rivals.size() < items_[other].rivals.size()) std::swap(one, other);
    Item& kept = items_[one];
    const Item gone = std::exchange(items_[other], {});
    kept.clear += gone.clear;
    const float share = static_cast<float>(gone.clear) / static_cast<float>(kept.clear);
    means_.col(one) += share * (means_.col(other) - means_.col(one));
    kept.pinned = std::max(kept.pinned, gone.pinned);
    kept.rivals.insert(kept.rivals.end(), gone.rivals.begin(), gone.rivals.end());
    return roots_[other] = one;
  }

  // The product of two clusters' means is the mean cosine between their members.
  elm::MatrixF Similarities(std::span<const int> block) const {
    elm::MatrixF means(means_.rows(), std::ssize(block));
    for (int i = 0; i < means.cols(); ++i) means.col(i) = means_.col(block[i]);
    return means.transpose() * means;
  }

  // Merges the nearest two again and again. A merged cluster is never nearer to a third than both
  // of its parts were, so a remembered best is an upper bound, and is checked when its turn comes.
  void MergeWithin(std::span<int> block, elm::MatrixF similar, double within) {
    if (block.empty()) return;
    constexpr float kNever = -2;
    similar.diagonal().setConstant(kNever);
    Eigen::VectorXf best = similar.colwise().maxCoeff();
    for (int i = 0, j = 0; best.maxCoeff(&i) >= 1 - within;) {
      const float now = similar.col(i).maxCoeff(&j);
      if (now < std::exchange(best(i), now)) continue;
      if (!MayMerge(block[i], block[j])) {
        similar(i, j) = similar(j, i) = kNever;
        continue;
      }
      const auto weight_i = static_cast<float>(items_[block[i]].clear);
      const auto weight_j = static_cast<float>(items_[block[j]].clear);
      block[i] = Merge(block[i], block[j]);
      similar.col(i) =
          (weight_i * similar.col(i) + weight_j * similar.col(j)) / (weight_i + weight_j);
      similar(i, i) = kNever;
      similar.row(i) = similar.col(i).transpose().eval();
      similar.col(j).setConstant(kNever);
      similar.row(j).setConstant(kNever);
      best(j) = kNever;
    }
  }

  // Halves them across the line between two of them, until the parts are small.
  void Split(std::span<int> clusters, std::uint32_t seed) const {
    if (clusters.size() <= kBlockSize) return;
    std::mt19937 random(seed);
    const int from = clusters[random() % clusters.size()];
    const Eigen::VectorXf line =
        means_.col(clusters[random() % clusters.size()]) - means_.col(from);
    std::vector<std::pair<float, int>> along;
    along.reserve(clusters.size());
    for (const int cluster : clusters) along.emplace_back(line.dot(means_.col(cluster)), cluster);
    const std::size_t half = clusters.size() / 2;
    std::ranges::nth_element(along, along.begin() + static_cast<std::ptrdiff_t>(half));
    std::ranges::transform(along, clusters.begin(), &std::pair<float, int>::second);
    const auto next = static_cast<std::uint32_t>(random());
    tbb::parallel_invoke([&] { Split(clusters.first(half), next); },
                         [&] { Split(clusters.subspan(half), next + 1); });
  }

  void MergeInBlocks(std::span<int> clusters, int round, double within) {
    Split(clusters, round);
    std::vector<std::span<int>> blocks;
    for (std::vector<std::span<int>> parts{clusters}; !parts.empty();) {
      const std::span<int> part = parts.back();
      parts.pop_back();
      if (part.size() <= kBlockSize) {
        blocks.push_back(part);
      } else {
        parts.insert(parts.end(), {part.first(part.size() / 2), part.subspan(part.size() / 2)});
      }
    }
    // The products run side by side; the merges do not, since rivals reach across blocks.
    std::vector<elm::MatrixF> similar(32);
    for (std::size_t first = 0; first < blocks.size(); first += similar.size()) {
      const std::size_t count = std::min(similar.size(), blocks.size() - first);
      tbb::parallel_for(std::size_t{0}, count,
                        [&](std::size_t i) { similar[i] = Similarities(blocks[first + i]); });
      for (std::size_t i = 0; i < count; ++i)
        MergeWithin(blocks[first + i], std::move(similar[i]), within);
    }
  }

  elm::MatrixF means_;
  std::vector<Item> items_;
  std::vector<int> roots_;
};

}  // namespace

std::vector<int> AverageLinkage(LinkageInput input, double within, double means_within) {
  return Linkage(std::move(input)).Run(within, means_within);
}

std::vector<int> ClusterByPerson(const Comparison& comparison,
                                 const std::function<LinkageInput()>& read) {
  const auto cut_by = [&](const Comparison& cut) {
    return AverageLinkage(read(), cut.ClearWithin(Certainty::kLikely),
                          cut.ClearWithin(Certainty::kSure));
  };
  std::vector<int> clusters = cut_by(comparison);
  double people = 0;
  for (int i = 0; i < std::ssize(clusters); ++i) people += clusters[i] == i ? 1 : 0;
  if (people > kUsualPeople) clusters = cut_by(comparison.Among(people / kUsualPeople));
  return clusters;
}

}  // namespace facetally
