#pragma once

#include <utility>

#include "eval/dataset.h"
#include "eval/eval_options.h"

// Random choices that are the same for a seed with every standard library.
namespace facetally {

// The training items a class: as asked, or half of the smallest class. Throws with the name of a
// class that would have none left to test.
int TrainPerClass(const Dataset& data, const EvalOptions& options);

// The training part, and the rest.
std::pair<Dataset, Dataset> SplitAtRandom(const Dataset& data, int train_per_class,
                                          elm::Random& random);

// The DELM paper's robustness tests. The first keeps `size` images of each set; the second adds to
// each set one image of every other class.
void ShrinkSets(Dataset& data, int size, elm::Random& random);
void AddForeignImages(Dataset& data, elm::Random& random);

}  // namespace facetally
