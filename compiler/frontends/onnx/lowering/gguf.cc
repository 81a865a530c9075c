// DequantizePacked: weights in GGUF's block formats. A block holds small codes and the scales that
// runs of them share. The formats that index large codebooks (iq1, iq2 and iq3) are not here.

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::onnx {
namespace {

Expr Real32(Expr x) { return Cast(x, x.builder().getF32Type()); }

// Reads parts of all blocks at once. Each result has one row per block.
class Blocks {
 public:
  explicit Blocks(Expr bytes) : b_(bytes.builder()), bytes_(bytes) {}

  Expr Bytes(int64_t at, int64_t size) const { return Cast(Raw(at, size), b_.getI32Type()); }
  Expr SignedBytes(int64_t at, int64_t size) const {
    return Bitcast(Raw(at, size), b_.getI8Type());
  }
  Expr Half(int64_t at) const { return Real32(Number(at, b_.getF16Type())); }
  Expr Float(int64_t at) const { return Number(at, b_.getF32Type()); }

  // Fields of `bits` bits. Each run of bytes gives its lowest fields, then the next, and so on.
  Expr Fields(int64_t at, int64_t size, int bits, int64_t run) const {
    const int64_t rows = bytes_.size(0);
    const Expr runs = Reshape(Bytes(at, size), {rows, size / run, 1, run});
    const Expr shifts = Indices(Full(b_, {1, 1, 8 / bits, 1}, b_.getI32Type(), 0), 2) * bits;
    return Reshape((runs >> shifts) & ((1 << bits) - 1), {rows, size * 8 / bits});
  }

  // Each byte is a fraction of 256, of which these are the first `count` digits in base 3.
  Expr Trits(int64_t at, int64_t size, int count) const {
    llvm::SmallVector<Expr> digits;
    for (Expr rest = Bytes(at, size); std::ssize(digits) < count; rest = (rest * 3) & 255) {
      digits.push_back((rest * 3) >> 8);
    }
    return hlo::Concatenate(digits, 1);
  }

 private:
  Expr Raw(int64_t at, int64_t size) const { return Slice(bytes_, 1, at, at + size); }
  Expr Number(int64_t at, mlir::Type type) const {
    return Reshape(Bitcast(Raw(at, hlo::BitWidth(type) / 8), type), {bytes_.size(0), 1});
  }

  hlo::HloBuilder& b_;
  Expr bytes_;
};

// scale * code + offset, where a row's scales and offsets each cover an equal run of its codes.
Expr Scaled(Expr scales, Expr codes, Expr offsets = -0.0) {
  const int64_t rows = codes.size(0);
  const int64_t runs = scales.size(1);
  if (!offsets.is_number()) offsets = Reshape(offsets, {rows, runs, 1});
  return Reshape(scales, {rows, runs, 1}) *
             Reshape(Real32(codes), {rows, runs, codes.size(1) / runs}) +
         offsets;
}

Expr LookUp(Expr codes, Ints levels) {
  hlo::HloBuilder& b = codes.builder();
  return {b, hlo::Take(b, b.IntVector(b.getF32Type(), levels), codes.value(), 0)};
}

Expr NonLinear(Expr codes) {
  return LookUp(codes, {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113});
}

// Twice the value of a 4-bit float.
Expr DoubledFp4(Expr codes) {
  return LookUp(codes, {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12});
}

Expr FiveBits(const Blocks& x, int64_t at) {
  return x.Fields(at, 4, 1, 1) << 4 | x.Fields(at + 4, 16, 4, 16);
}

// q4_k and q5_k have eight scales and eight minima, of six bits each, in twelve bytes.
Expr WithSixBitScales(const Blocks& x, Expr codes) {
  const auto eight = [&](int64_t at, Expr low_bits) {
    const Expr first = x.Bytes(at, 4);
    return Real32(hlo::Concatenate({first & 63, (first >> 6) << 4 | low_bits}, 1));
  };
  return Scaled(x.Half(0) * eight(4, x.Bytes(12, 4) & 15), codes,
                -x.Half(2) * eight(8, x.Bytes(12, 4) >> 4));
}

Expr Q2K(const Blocks& x) {
  return Scaled(x.Half(80) * Real32(x.Bytes(0, 16) & 15), x.Fields(16, 64, 2, 32),
                -x.Half(82) * Real32(x.Bytes(0, 16) >> 4));
}

Expr Q3K(const Blocks& x) {
  const Expr scales = (x.Fields(104, 4, 2, 4) << 4 | x.Fields(96, 8, 4, 8)) - 32;
  const Expr codes = (x.Fields(0, 32, 1, 32) << 2 | x.Fields(32, 64, 2, 32)) - 4;
  return Scaled(x.Half(108) * Real32(scales), codes);
}

Expr Q5K(const Blocks& x) {
  return WithSixBitScales(x, x.Fields(16, 32, 1, 32) << 4 | x.Fields(48, 128, 4, 32));
}

Expr Q6K(const Blocks& x) {
  const Expr codes = (x.Fields(128, 64, 2, 32) << 4 | x.Fields(0, 128, 4, 64)) - 32;
  return Scaled(x.Half(208) * Real32(x.SignedBytes(192, 16)), codes);
}

Expr Iq4Xs(const Blocks& x) {
  const Expr scales = (x.Fields(2, 2, 2, 1) << 4 | x.Fields(4, 4, 4, 1)) - 32;
  return Scaled(x.Half(0) * Real32(scales), NonLinear(x.Fields(8, 128, 4, 16)));
}

Expr Tq1(const Blocks& x) {
  return Scaled(
      x.Half(52),
      hlo::Concatenate({x.Trits(0, 32, 5), x.Trits(32, 16, 5), x.Trits(48, 4, 4)}, 1) - 1);
}

// The scale is 2^(e - 128), which is subnormal for the two smallest e.
Expr Mxfp4(const Blocks& x) {
  const Expr e = x.Bytes(0, 1);
  const Expr scale = Bitcast(Where(e < 2, (e + 1) << 21, (e - 1) << 23), e.builder().getF32Type());
  return Scaled(scale, DoubledFp4(x.Fields(1, 16, 4, 16)));
}

// The scales are halves of unsigned floats with four bits of exponent and three of fraction.
Expr Nvfp4(const Blocks& x) {
  const Expr code = x.Bytes(0, 4);
  const Expr exponent = (code >> 3) & 15;
  const Expr units = Where(exponent == 0, (code & 7) << 1, ((code & 7) + 8) << exponent);
  return Scaled(Real32(Where(code == 127, 0, units)) / 2048, DoubledFp4(x.Fields(4, 32, 4, 8)));
}

struct Format {
  llvm::StringLiteral name;
  int64_t elements;
  int64_t bytes;
  Expr (*decode)(const Blocks&);
};

constexpr Format kFormats[] = {
    {"gguf:q1_0", 128, 18,
     [](auto& x) { return Scaled(x.Half(0), x.Fields(2, 16, 1, 1) * 2 - 1); }},
    {"gguf:q2_0", 64, 18, [](auto& x) { return Scaled(x.Half(0), x.Fields(2, 16, 2, 1) - 1); }},
    {"gguf:q4_0", 32, 18, [](auto& x) { return Scaled(x.Half(0), x.Fields(2, 16, 4, 16) - 8); }},
    {"gguf:q4_1", 32, 20,
     [](auto& x) { return Scaled(x.Half(0), x.Fields(4, 16, 4, 16), x.Half(2)); }},
    {"gguf:q5_0", 32, 22, [](auto& x) { return Scaled(x.Half(0), FiveBits(x, 2) - 16); }},
    {"gguf:q5_1", 32, 24, [](auto& x) { return Scaled(x.Half(0), FiveBits(x, 4), x.Half(2)); }},
    {"gguf:q8_0", 32, 34, [](auto& x) { return Scaled(x.Half(0), x.SignedBytes(2, 32)); }},
    {"gguf:q8_1", 32, 36, [](auto& x) { return Scaled(x.Half(0), x.SignedBytes(4, 32)); }},
    {"gguf:q2_k", 256, 84, Q2K},
    {"gguf:q3_k", 256, 110, Q3K},
    {"gguf:q4_k", 256, 144, [](auto& x) { return WithSixBitScales(x, x.Fields(16, 128, 4, 32)); }},
    {"gguf:q5_k", 256, 176, Q5K},
    {"gguf:q6_k", 256, 210, Q6K},
    {"gguf:q8_k", 256, 292, [](auto& x) { return Scaled(x.Float(0), x.SignedBytes(4, 256)); }},
    {"gguf:iq4_nl", 32, 18,
     [](auto& x) { return Scaled(x.Half(0), NonLinear(x.Fields(2, 16, 4, 16))); }},
    {"gguf:iq4_xs", 256, 136, Iq4Xs},
    {"gguf:tq1_0", 256, 54, Tq1},
    {"gguf:tq2_0", 256, 66, [](auto& x) { return Scaled(x.Half(64), x.Fields(0, 64, 2, 32) - 1); }},
    {"gguf:mxfp4", 32, 17, Mxfp4},
    {"gguf:nvfp4", 64, 36, Nvfp4},
};

Lowered LowerDequantizePacked(const Site& site) {
  const auto names = llvm::map_to_vector(
      kFormats, [](const Format& format) -> llvm::StringRef { return format.name; });
  const FailureOr<size_t> choice = site.Choice("format", names);
  const FailureOr<mlir::Type> element = site.ElementType("output_dtype");
  const Dims shape = site.Ints("shape");
  if (failed(choice) || failed(element) || failed(site.CheckShape(shape))) return mlir::failure();
  const Format& format = kFormats[*choice];
  if (!hlo::IsFloat(*element)) return site.Error() << "cannot dequantize to " << *element;
  if (shape.empty() || shape.back() % format.elements != 0) {
    return site.Error() << "has the shape " << FormatInts(shape)
                        << ", which does not end in a multiple of " << format.elements;
  }
  const int64_t count = hlo::Product(shape) / format.elements;
  if (failed(site.CheckInputShape(0, count * format.bytes))) return mlir::failure();
  const Blocks blocks(Reshape(InputExpr(site, 0), {count, format.bytes}));
  return Cast(Reshape(format.decode(blocks), shape), *element).value();
}

constexpr Lowering kRows[] = {{"DequantizePacked", LowerDequantizePacked}};

}  // namespace

llvm::ArrayRef<Lowering> GgufLowerings() { return kRows; }

}  // namespace graphcc::onnx
