#pragma once

namespace graphcc::codegen {

// The optional floating-point instructions of a target. LLVM turns an operation that the target
// lacks into a library call, so element-wise code is told which ones it has to spell out instead.
struct ArithmeticFeatures {
  bool fma = false;              // Fused multiply-add on f32 and f64.
  bool rounding = false;         // Floor, ceiling, truncation and round-to-even on f32 and f64.
  bool f16_conversion = false;   // Conversion between f16 and f32.
  bool bf16_conversion = false;  // Rounding of f32 to bf16.
  bool extrema = true;  // The larger and the smaller of two floats, or LLVM's own expansion.
  bool f32_square_root = true;
  bool f64_square_root = true;
};

}  // namespace graphcc::codegen
