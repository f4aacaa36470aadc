#include "elm/linear_algebra.h"

#include <doctest/doctest.h>

namespace facetally::elm {

TEST_CASE("ridge satisfies the normal equations, by the primal and by the dual") {
  Random random(1);
  for (const Index rows : {3, 10, 40}) {
    const Matrix h = RandomUniform(rows, 10, random);
    const Matrix t = RandomUniform(rows, 4, random);
    const Matrix b = Ridge(h, t, 0.1);
    CHECK((h.transpose() * (h * b - t) + 0.1 * b).norm() < 1e-10);
  }
}

TEST_CASE("Procrustes recovers a rotation") {
  Random random(2);
  const Matrix rotation = RandomOrthonormal(8, 8, random);
  const Matrix h = RandomUniform(30, 8, random);
  CHECK((Procrustes(h, h * rotation) - rotation).norm() < 1e-10);
}

TEST_CASE("Procrustes is orthogonal even from one sample") {
  Random random(3);
  CHECK(
      Gram(Procrustes(RandomUniform(1, 6, random), RandomUniform(1, 6, random))).isIdentity(1e-10));
}

TEST_CASE("random matrices are orthonormal along their shorter side") {
  Random random(4);
  CHECK(Gram(RandomOrthonormal(20, 5, random)).isIdentity(1e-12));
  CHECK(Gram(RandomOrthonormal(5, 20, random).transpose()).isIdentity(1e-12));
}

TEST_CASE("missing directions are filled without disturbing the others") {
  Random random(5);
  const Matrix w = RandomUniform(30, 2, random) * RandomUniform(2, 6, random);
  const Matrix added = FillMissingDirections(w, 2, random) - w;
  CHECK((w.transpose() * added).norm() < 1e-8);
  CHECK(SymmetricSpectrum(Gram(added)).values.head(4).isOnes(1e-8));
}

}  // namespace facetally::elm
