// Both types are reduced in f64. Ordinary angles subtract a multiple of pi/2 piece by piece (Cody
// and Waite). Huge ones multiply by just those bits of 2/pi that affect the result (Payne and
// Hanek), in integer arithmetic and one lane at a time.

#include "backends/common/math/angle_reduction.h"

#include <cstdint>
#include <iterator>
#include <numbers>

#include "backends/common/math/coefficients.h"
#include "backends/common/math/float_format.h"
#include "backends/common/math/lane_control.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc::codegen {
namespace {

// Below this, the quadrant count times a 33-bit piece of pi/2 is exact.
constexpr double kHugeAngle = 0x1p20;

// Of all f64, the nearest to a multiple of pi/2 leaves 2^-61; of all f32, about 2^-30.
ReducedAngle ReduceOrdinary(Lanes angle, bool f32_precision) {
  const auto& pieces = kHalfPiShortPieces;
  Lanes shifted = MulAdd(angle, 2 * std::numbers::inv_pi, RoundingShift(angle));
  Lanes n = shifted - RoundingShift(angle);
  Lanes first = MulAdd(n, -pieces[0], angle);
  if (f32_precision) {
    return {Bits(shifted), {MulAdd(n, -(pieces[1] + pieces[2]), first), ConstantLike(angle, 0)}};
  }
  DoubleWord second = TwoSum(first, n * -pieces[1]);
  DoubleWord third = TwoSum(second.high, n * -pieces[2]);
  return {Bits(shifted), {third.high, MulAdd(n, -pieces[3], second.low + third.low)}};
}

// The upper half of a 128-bit product, from 32-bit pieces because not every target has it.
Lanes MultiplyHigh(Lanes a, Lanes b) {
  constexpr int64_t kLowHalf = 0xffffffff;
  Lanes first = (a >> 32) * (b & kLowHalf) + (((a & kLowHalf) * (b & kLowHalf)) >> 32);
  Lanes second = (a & kLowHalf) * (b >> 32) + (first & kLowHalf);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

// Three 64-bit words of 2/pi, from bit `position` of kTwoOverPiDigits on.
LanesTuple TwoOverPiWindow(Lanes position) {
  auto type = mlir::VectorType::get(std::size(kTwoOverPiDigits), position.element());
  Lanes table = position.Create<mlir::arith::ConstantOp>(
      mlir::DenseElementsAttr::get(type, llvm::ArrayRef(kTwoOverPiDigits)));
  LanesTuple digits;
  for (int i = 0; i < 4; ++i) {
    Lanes index = table.Create<mlir::arith::IndexCastOp>(table.builder().getIndexType(),
                                                         ((position >> 6) + i).value());
    digits.push_back(
        table.Create<mlir::vector::ExtractOp>(table.value(), mlir::OpFoldResult(index.value())));
  }
  Lanes shift = position & 63;
  auto word = [&](int i) { return (digits[i] << shift) | (digits[i + 1] >> 1 >> (63 - shift)); };
  return {word(0), word(1), word(2)};
}

// (high + low / 2^64) / 2^64 for a signed `high` and an unsigned `low`.
DoubleWord FixedPointToFloat(Lanes high, Lanes low) {
  auto piece = [](Lanes bits, double unit) {
    return Cast(bits, bits.builder().getF64Type()) * unit;
  };
  DoubleWord sum =
      TwoSum(piece(high & ~0x7ff, 0x1p-64), piece(((high & 0x7ff) << 42) | (low >> 22), 0x1p-106));
  return OrderedTwoSum(sum.high, sum.low + piece(low & 0x3fffff, 0x1p-128));
}

// With angle = m * 2^e for an integer m, the bits of 2/pi worth more than 2^(1-e) add only whole
// turns. m times the next 192, modulo 2^192, is the count of quadrants with two integer bits.
LanesTuple ReduceHuge(Lanes angle) {
  Lanes m = (Bits(angle) & FractionMask(angle)) | (FractionMask(angle) + 1);
  Lanes e = (Bits(angle) >> FractionBits(angle)) - (ExponentBias(angle) + FractionBits(angle));
  LanesTuple window = TwoOverPiWindow(e + 62);

  Lanes middle = m * window[1];
  Lanes low = middle + MultiplyHigh(m, window[2]);
  Lanes carry = ResizeUnsigned(UnsignedLess(low, middle), 64);
  Lanes high = m * window[0] + MultiplyHigh(m, window[1]) + carry;

  // Reading the fraction as signed amounts to rounding the count to nearest.
  Lanes quadrant = (high + (int64_t{1} << 61)) >> 62;
  DoubleWord half_pi = {ConstantLike(angle, kHalfPi[0]), ConstantLike(angle, kHalfPi[1])};
  DoubleWord rest = FixedPointToFloat((high << 2) | (low >> 62), low << 2) * half_pi;
  return {quadrant, rest.high, rest.low};
}

}  // namespace

ReducedAngle ReduceAngle(Lanes angle) {
  Lanes wide = Cast(angle, angle.builder().getF64Type());
  ReducedAngle ordinary = ReduceOrdinary(wide, IsF32(angle));
  LanesTuple parts = PatchRareLanes({ordinary.quadrant, ordinary.rest.high, ordinary.rest.low},
                                    (angle >= kHugeAngle) & (angle < kInfinity), wide, ReduceHuge);
  return {parts[0],
          IsF32(angle) ? DoubleWord{parts[1], parts[2]} : OrderedTwoSum(parts[1], parts[2])};
}

}  // namespace graphcc::codegen
