// Unnormalised Fourier transforms along the middle one of three dimensions.

#pragma once

#include <cstdint>

#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::hlo::fft {

Expr Forward(Expr x);
Expr Inverse(Expr x);

// The first length / 2 + 1 coefficients of a real signal.
Expr RealToSpectrum(Expr x);

// The inverse. It ignores the imaginary parts that would be zero for a real signal.
Expr SpectrumToReal(Expr spectrum, int64_t length);

}  // namespace graphcc::hlo::fft
