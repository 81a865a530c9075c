#include "backends/common/elementwise/narrow_float.h"

#include <cmath>
#include <cstdint>

#include "backends/common/math/float_format.h"
#include "llvm/ADT/APFloat.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc::codegen {
namespace {

using llvm::APFloat;

// The fields of an f32.
constexpr int kFractionBits = 23;
constexpr int kBias = 127;
constexpr int64_t kSignField = 0x80000000;
constexpr int64_t kExponentField = 0x7f800000;
constexpr int64_t kQuietBit = 0x00400000;

// A code is a narrow value's bits, held in an i32. Codes without their sign are in numeric order.
struct Format {
  explicit Format(const llvm::fltSemantics& semantics)
      : width(static_cast<int>(APFloat::semanticsSizeInBits(semantics))),
        fraction_bits(static_cast<int>(APFloat::semanticsPrecision(semantics)) - 1),
        min_exponent(APFloat::semanticsMinExponent(semantics)),
        largest_code(APFloat::getLargest(semantics).bitcastToAPInt().getSExtValue()),
        has_infinity(APFloat::semanticsHasInf(semantics)) {}

  int64_t sign_bit() const { return int64_t{1} << (width - 1); }
  int64_t fraction_field() const { return (int64_t{1} << fraction_bits) - 1; }
  int missing_bits() const { return kFractionBits - fraction_bits; }
  double smallest_subnormal() const { return std::ldexp(1, min_exponent - fraction_bits); }
  // What turns the format's exponent field into f32's, once it is shifted into place.
  int64_t rebias() const { return int64_t{kBias - 1 + min_exponent} << kFractionBits; }
  // In the FNUZ formats the code of negative zero is the only NaN.
  bool nan_is_negative_zero() const { return largest_code + 1 == sign_bit(); }

  int width;
  int fraction_bits;
  int min_exponent;
  int64_t largest_code;
  bool has_infinity;
};

Format FormatOf(mlir::Type element) {
  return Format(mlir::cast<mlir::FloatType>(element).getFloatSemantics());
}

Lanes EncodeMagnitude(Lanes magnitude, const Format& format) {
  const int missing = format.missing_bits();
  Lanes normal = RoundOffBits(Bits(magnitude) - format.rebias(), missing) >> missing;
  // Added to a float whose last bit is worth one subnormal step, the value is counted in steps.
  Lanes shift = ConstantLike(magnitude, std::ldexp(format.smallest_subnormal(), kFractionBits));
  Lanes subnormal = Bits(magnitude + shift) - Bits(shift);
  Lanes code = Select(magnitude < std::ldexp(1, format.min_exponent), subnormal, normal);

  // The code after the largest is infinity, or NaN if there is none.
  code = AtMost(code, format.largest_code + 1);
  if (!format.has_infinity) return code;
  Lanes payload = (Bits(magnitude) >> missing) & format.fraction_field();
  return Select(IsNan(magnitude), code | Select(payload == 0, kQuietBit >> missing, payload), code);
}

Lanes Encode(Lanes x, const Format& format) {
  Lanes code = EncodeMagnitude(Abs(x), format);
  Lanes signed_code = code | ((Bits(x) >> (32 - format.width)) & format.sign_bit());
  return format.nan_is_negative_zero() ? Select(code == 0, code, signed_code) : signed_code;
}

Lanes Decode(Lanes code, const Format& format) {
  Lanes magnitude = code & (format.sign_bit() - 1);
  Lanes aligned = magnitude << format.missing_bits();
  Lanes subnormal = Cast(magnitude, code.builder().getF32Type()) * format.smallest_subnormal();
  Lanes bits =
      Select(magnitude <= format.fraction_field(), Bits(subnormal), aligned + format.rebias());
  if (format.nan_is_negative_zero()) {
    bits = Select(code == format.sign_bit(), kExponentField | kQuietBit, bits);
  } else {
    bits = Select(magnitude > format.largest_code, aligned | kExponentField, bits);
  }
  return FromBits(bits | ((code << (32 - format.width)) & kSignField));
}

// f8E8M0FNU is an f32's exponent field alone: it has no sign and no zero. Code 0 is 2^-127, which
// is subnormal in f32, and code 255 is NaN. Ties round up.
Lanes EncodeExponentOnly(Lanes x) {
  Lanes nearest = Select(x < 0x1.8p-127, 0, (Bits(x) + kQuietBit) >> kFractionBits);
  return Select(x > 0, nearest, 255);
}

Lanes DecodeExponentOnly(Lanes code) {
  return Select(code == 255, kNan, Select(code == 0, 0x1p-127, FromBits(code << kFractionBits)));
}

Lanes EncodeInSoftware(Lanes x, mlir::Type element) {
  return mlir::isa<mlir::Float8E8M0FNUType>(element) ? EncodeExponentOnly(x)
                                                     : Encode(x, FormatOf(element));
}

Lanes DecodeInSoftware(Lanes code, mlir::Type element) {
  return mlir::isa<mlir::Float8E8M0FNUType>(element) ? DecodeExponentOnly(code)
                                                     : Decode(code, FormatOf(element));
}

bool ConvertsInHardware(Lanes x, mlir::Type element) {
  return element.isF16() && x.features().f16_conversion;
}

// The instructions make a signalling NaN quiet, so NaNs go round them.
Lanes EncodeF16(Lanes x) {
  Lanes nan = ((Bits(x) >> 16) & 0x8000) | ((Bits(x) >> 13) & 0x7fff);
  return Select(IsNan(x), ResizeUnsigned(nan, 16), Bits(Cast(x, x.builder().getF16Type())));
}

Lanes DecodeF16(Lanes stored) {
  Lanes x = Cast(FromBits(stored), stored.builder().getF32Type());
  return Select(IsNan(x), FromBits((ResizeSigned(stored, 32) << 13) | kExponentField), x);
}

}  // namespace

bool IsNarrowFloat(mlir::Type element) {
  return mlir::isa<mlir::FloatType>(element) && element.getIntOrFloatBitWidth() <= 16;
}

Lanes RoundOffBits(Lanes bits, int dropped) {
  return bits + ((bits >> dropped) & 1) + ((int64_t{1} << (dropped - 1)) - 1);
}

Lanes RoundToNarrow(Lanes x, mlir::Type element) {
  if (element.isBF16() && x.features().bf16_conversion) {
    return DecodeNarrow(Bits(Cast(x, element)), element);
  }
  if (element.isBF16()) {
    return FromBits(Select(IsNan(x), Bits(x) | kQuietBit, RoundOffBits(Bits(x), 16)) & ~0xffff);
  }
  if (ConvertsInHardware(x, element)) return Cast(Cast(x, element), x.element());
  return DecodeInSoftware(EncodeInSoftware(x, element), element);
}

Lanes EncodeNarrow(Lanes x, mlir::Type element) {
  if (element.isBF16()) return ResizeUnsigned(Bits(x) >> 16, 16);
  if (ConvertsInHardware(x, element)) return EncodeF16(x);
  return ResizeUnsigned(EncodeInSoftware(x, element), element.isF16() ? 16 : 8);
}

Lanes DecodeNarrow(Lanes stored, mlir::Type element) {
  if (element.isBF16()) return FromBits(ResizeUnsigned(stored, 32) << 16);
  if (ConvertsInHardware(stored, element)) return DecodeF16(stored);
  return DecodeInSoftware(ResizeUnsigned(stored, 32), element);
}

}  // namespace graphcc::codegen
