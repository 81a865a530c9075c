// Complex arithmetic on vectors, and Fourier transforms that are short enough to unroll.

#pragma once

#include <utility>
#include <vector>

#include "backends/common/math/lanes.h"

namespace graphcc::codegen {

struct ComplexLanes {
  Lanes re;
  Lanes im;
};

inline ComplexLanes operator+(ComplexLanes x, ComplexLanes y) { return {x.re + y.re, x.im + y.im}; }
inline ComplexLanes operator-(ComplexLanes x, ComplexLanes y) { return {x.re - y.re, x.im - y.im}; }
inline ComplexLanes operator*(ComplexLanes x, ComplexLanes y) {
  return {MulAdd(x.re, y.re, -(x.im * y.im)), MulAdd(x.re, y.im, x.im * y.re)};
}
inline ComplexLanes Conjugate(ComplexLanes x) { return {x.re, -x.im}; }

// The forward transform of `x`, in each lane.
std::vector<ComplexLanes> Butterfly(const std::vector<ComplexLanes>& x);

// A real signal of length 2n is transformed as a complex one of length n. These turn points k and
// n - k of that one's spectrum into the real one's, where `root` is exp(-pi i k / n). The inverse
// also exchanges the parts, which makes the forward transform run backwards.
using PointPair = std::pair<ComplexLanes, ComplexLanes>;
PointPair MixPair(ComplexLanes x, ComplexLanes y, ComplexLanes root, bool is_inverse);
// For k = 0, from the parts of the first point. The inverse takes the real parts of both points.
PointPair MixEnds(Lanes x, Lanes y, bool is_inverse);

}  // namespace graphcc::codegen
