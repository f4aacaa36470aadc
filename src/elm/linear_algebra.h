#pragma once

#include "elm/matrix.h"

namespace facetally::elm {

// Independent draws from [-1, 1), the same with every standard library.
Matrix RandomUniform(Index rows, Index cols, Random& random);

// Random, with orthonormal columns; with orthonormal rows if there are fewer of those.
Matrix RandomOrthonormal(Index rows, Index cols, Random& random);

// A B, A' B and X' X, in parallel when they are large.
Matrix Product(const Matrix& a, const Matrix& b);
MatrixF Product(const MatrixF& a, const MatrixF& b);
Matrix TransposedProduct(const Matrix& a, const Matrix& b);
Matrix Gram(const Matrix& x);

// Solves A X = B for a symmetric positive definite A, by factorisation.
Matrix SolvePositive(const Matrix& a, const Matrix& b);

// The B that minimises |H B - T|^2 + lambda |B|^2. It solves (H' H + lambda I) B = H' T when H is
// tall, and the smaller dual system, B = H' (H H' + lambda I)^-1 T, when H is wide.
Matrix Ridge(const Matrix& h, const Matrix& t, double lambda);

// The orthogonal B that minimises |H B - T|^2: U V', from the SVD of H' T.
// H and T have the same shape.
Matrix Procrustes(const Matrix& h, const Matrix& t);

// The eigenvalues of a symmetric matrix, largest first, and their eigenvectors as columns.
struct Spectrum {
  Vector values;
  Matrix vectors;
};
Spectrum SymmetricSpectrum(const Matrix& a);

// A tall W of rank `rank` made full: each missing direction becomes a random unit vector that is
// orthogonal to all the others.
Matrix FillMissingDirections(const Matrix& w, Index rank, Random& random);

}  // namespace facetally::elm
