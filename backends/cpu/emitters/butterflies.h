// Complex arithmetic on vectors, and Fourier transforms that are short enough to unroll.

#pragma once

#include <vector>

#include "backends/common/math/lanes.h"

namespace graphcc::cpu {

struct ComplexLanes {
  codegen::Lanes re;
  codegen::Lanes im;
};

inline ComplexLanes operator+(ComplexLanes x, ComplexLanes y) { return {x.re + y.re, x.im + y.im}; }
inline ComplexLanes operator-(ComplexLanes x, ComplexLanes y) { return {x.re - y.re, x.im - y.im}; }
inline ComplexLanes operator*(ComplexLanes x, ComplexLanes y) {
  return {MulAdd(x.re, y.re, -(x.im * y.im)), MulAdd(x.re, y.im, x.im * y.re)};
}
inline ComplexLanes Conjugate(ComplexLanes x) { return {x.re, -x.im}; }

// The forward transform of `x`, in each lane.
std::vector<ComplexLanes> Butterfly(const std::vector<ComplexLanes>& x);

}  // namespace graphcc::cpu
