#include "eval/splits.h"

#include <algorithm>
#include <numeric>

#include "util/error.h"
#include "util/text.h"

namespace facetally {
namespace {

std::vector<elm::Index> Shuffled(elm::Index count, elm::Random& random) {
  std::vector<elm::Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random() % i]);
  return order;
}

std::vector<std::vector<const Item*>> ItemsByClass(const Dataset& data) {
  std::vector<std::vector<const Item*>> items(data.classes.size());
  for (const Item& item : data.items) items[item.label].push_back(&item);
  return items;
}

}  // namespace

int TrainPerClass(const Dataset& data, const EvalOptions& options) {
  const auto items = ItemsByClass(data);
  const auto smallest =
      std::ranges::min_element(items, {}, [](const auto& own) { return own.size(); });
  const auto size = static_cast<int>(smallest->size());
  const int wanted = options.train_per_class.value_or(std::max(1, size / 2));
  if (size <= wanted) {
    throw BadInput(
        "the class '{}' has {}, and needs {} to train on and one to test; add some, or lower "
        "--train-per-class",
        data.classes[smallest - items.begin()],
        Count(size, "usable image or set", "usable images or sets"), wanted);
  }
  return wanted;
}

std::pair<Dataset, Dataset> SplitAtRandom(const Dataset& data, int train_per_class,
                                          elm::Random& random) {
  std::pair<Dataset, Dataset> parts{{data.classes, {}}, {data.classes, {}}};
  for (const std::vector<const Item*>& own : ItemsByClass(data)) {
    int taken = 0;
    for (const elm::Index i : Shuffled(std::ssize(own), random)) {
      (taken++ < train_per_class ? parts.first : parts.second).items.push_back(*own[i]);
    }
  }
  return parts;
}

void ShrinkSets(Dataset& data, int size, elm::Random& random) {
  for (Item& item : data.items) {
    std::vector<elm::Index> kept = Shuffled(item.rows.rows(), random);
    kept.resize(std::min<std::size_t>(size, kept.size()));
    item.rows = elm::RowsOf(item.rows, kept);
    if (item.mirrored.size() > 0) item.mirrored = elm::RowsOf(item.mirrored, kept);
  }
}

void AddForeignImages(Dataset& data, elm::Random& random) {
  const Dataset clean = data;
  const auto by_class = ItemsByClass(clean);
  for (Item& item : data.items) {
    for (const std::vector<const Item*>& others : by_class) {
      if (others.empty() || others.front()->label == item.label) continue;
      const elm::MatrixF& source = others[random() % others.size()]->rows;
      item.rows.conservativeResize(item.rows.rows() + 1, Eigen::NoChange);
      item.rows.bottomRows(1) = source.row(static_cast<elm::Index>(random() % source.rows()));
    }
  }
}

}  // namespace facetally
