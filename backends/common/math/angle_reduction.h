#pragma once

#include "backends/common/math/double_word.h"
#include "backends/common/math/lanes.h"

namespace graphcc::codegen {

// An angle as quadrant * pi/2 + rest, modulo 2 pi.
struct ReducedAngle {
  Lanes quadrant;   // An i64. Only its low two bits count.
  DoubleWord rest;  // In f64. About pi/4 at most in magnitude; NaN if the angle is not finite.
};

// Reduces a non-negative f32 or f64. The rest keeps its relative precision however large the angle
// and however close to a multiple of pi/2. For an f32, its high word is enough.
ReducedAngle ReduceAngle(Lanes angle);

}  // namespace graphcc::codegen
