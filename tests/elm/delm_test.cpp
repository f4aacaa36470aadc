#include "elm/delm.h"

#include <doctest/doctest.h>

#include "elm/linear_algebra.h"

namespace facetally::elm {
namespace {

Matrix Around(const Matrix& centre, Index rows, double spread, Random& random) {
  const Matrix noise = RandomUniform(rows, centre.cols(), random) * spread;
  return Matrix(noise.rowwise() + centre.row(0)).rowwise().normalized();
}

}  // namespace

TEST_CASE("a class's model rebuilds its own faces and not others', whatever their number") {
  for (const Index count : {1, 2, 19, 20, 21, 500}) {
    for (const double spread : {0.5, 1e-5}) {  // The second is like the frames of a still video.
      CAPTURE(count);
      Random random(count);
      const Matrix own = RandomUniform(1, 128, random);
      const Matrix samples = Around(own, count, spread, random);
      const Delm model(samples, GlobalDelm(samples, {}), {});
      CHECK(model.Distances(Around(own, 20, 0.5, random).cast<float>()).maxCoeff() < 0.35);
      CHECK(model.Distances(RandomUniform(50, 128, random).cast<float>()).mean() > 0.85);
    }
  }
}

TEST_CASE("a reconstruction follows the sample, and is not just the class's mean") {
  Random random(1);
  Matrix samples(100, 64);
  samples << Around(RandomUniform(1, 64, random), 50, 0.1, random),
      Around(RandomUniform(1, 64, random), 50, 0.1, random);
  const Delm model(samples, GlobalDelm(samples, {}), {});
  const double to_mean = 1 - (samples * samples.colwise().mean().normalized().transpose()).mean();
  CHECK(to_mean > 0.2);
  CHECK(model.Distances(samples.cast<float>()).mean() < to_mean / 4);
}

TEST_CASE("saved models predict the same") {
  Random random(2);
  const Matrix samples = Around(RandomUniform(1, 40, random), 9, 0.5, random);
  const DelmOptions options{.depth = 3, .width = 12};
  const GlobalDelm global(samples, options);
  const Delm model(samples, global, options);
  const MatrixF probes = RandomUniform(5, 40, random).cast<float>();
  CHECK(Delm(model.Save()).Reconstruct(probes) == model.Reconstruct(probes));
  CHECK(Delm(samples, GlobalDelm(global.Save()), options).Save() == model.Save());
  CHECK_THROWS(Delm(model.Save().substr(0, 100)));
  CHECK_THROWS(Delm(global.Save()));
}

}  // namespace facetally::elm
