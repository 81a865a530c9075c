// Small codes packed into words. Groups of codes are the digits of a number, the numbers' bits
// are strung together, and the string is cut into words, always with the least significant first.

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/broadcast.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::onnx {
namespace {

// A way to write a number.
struct Digits {
  int64_t radix;
  int64_t count;
};

struct Packing {
  Digits group;
  Digits group_bits;
  Dims order;  // Puts the axis last.
};

FailureOr<Packing> ReadPacking(const Site& site) {
  const int64_t rank = RankOf(site.inputs[0]);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis", -1), rank);
  if (failed(axis)) return mlir::failure();
  const bool has_bits = site.Has("bits");
  if (has_bits == site.Has("radix") || has_bits == site.Has("group_size")) {
    return site.Error() << "needs either bits, or radix and group_size";
  }
  const int64_t bits = site.Int("bits", 1);
  if (bits < 1 || bits > 8) return site.Error() << "has bits = " << bits << ", outside 1 to 8";
  const Digits group = {site.Int("radix", 1 << bits), site.Int("group_size", 1)};
  bool is_valid = group.radix >= 2 && group.radix <= 256 && group.count >= 1;
  int64_t limit = 1;
  for (int64_t i = 0; is_valid && i < group.count; ++i) {
    is_valid = llvm::MulOverflow(limit, group.radix, limit) == 0;
  }
  if (!is_valid) {
    return site.Error() << "cannot pack groups of " << group.count << " in radix " << group.radix;
  }
  return Packing{group,
                 {2, llvm::Log2_64_Ceil(limit)},
                 hlo::Join(hlo::DimensionsExcept(rank, *axis), Dims{*axis})};
}

Expr PlaceValues(Expr like, Digits digits) {
  hlo::HloBuilder& b = like.builder();
  Dims places = {1};
  while (std::ssize(places) < digits.count) places.push_back(places.back() * digits.radix);
  return {b, hlo::BroadcastTo(b, b.IntVector(b.getI64Type(), places),
                              hlo::Join(like.shape().drop_back(), Dims{digits.count}))};
}

// Each number along the last dimension becomes its digits, of which `size` are kept in all.
Expr ToDigits(Expr x, Digits digits, int64_t size) {
  const Expr column = Reshape(x, hlo::Join(x.shape(), Dims{1}));
  const Expr all = column / PlaceValues(column, digits) % static_cast<double>(digits.radix);
  const Dims shape = hlo::Join(x.shape().drop_back(), Dims{x.shape().back() * digits.count});
  return Resize(Reshape(all, shape), std::ssize(shape) - 1, size);
}

// The reverse. The last number may lack digits.
Expr FromDigits(Expr x, Digits digits) {
  const int64_t rank = std::ssize(x.shape());
  const int64_t numbers = llvm::divideCeilSigned(x.shape().back(), digits.count);
  const Dims shape = hlo::Join(x.shape().drop_back(), Dims{numbers});
  const Expr rows =
      Reshape(Resize(x, rank - 1, numbers * digits.count), hlo::Join(shape, Dims{digits.count}));
  return Reshape(Sum(rows * PlaceValues(rows, digits), rank), shape);
}

Expr ReadRows(const Site& site, const Packing& packing) {
  return Cast(Transpose(InputExpr(site, 0), packing.order), site.b.getI64Type());
}

Value AsOutput(Expr rows, const Packing& packing, mlir::Type element) {
  return Transpose(Cast(rows, element), hlo::InversePermutation(packing.order)).value();
}

Lowered LowerPack(const Site& site) {
  const FailureOr<Packing> packing = ReadPacking(site);
  const FailureOr<mlir::Type> word = site.ElementType("output_type", ElementTypeOf(site.inputs[0]));
  if (failed(packing) || failed(word)) return mlir::failure();
  if (!word->isUnsignedInteger(8) && !word->isUnsignedInteger(32)) {
    return site.Error() << "packs into ui8 or ui32, not " << *word;
  }
  const Expr groups = FromDigits(ReadRows(site, *packing), packing->group);
  const Expr bits =
      ToDigits(groups, packing->group_bits, groups.shape().back() * packing->group_bits.count);
  return AsOutput(FromDigits(bits, {2, hlo::BitWidth(*word)}), *packing, *word);
}

Lowered LowerUnpack(const Site& site) {
  const FailureOr<Packing> packing = ReadPacking(site);
  const FailureOr<int64_t> count = site.KnownInt(1);
  if (failed(packing) || failed(count) || failed(site.CheckShape(*count))) return mlir::failure();
  const Digits word = {2, hlo::BitWidth(ElementTypeOf(site.inputs[0]))};
  const int64_t bits =
      llvm::divideCeilSigned(*count, packing->group.count) * packing->group_bits.count;
  const Expr words = ReadRows(site, *packing);
  if (const int64_t needed = llvm::divideCeilSigned(bits, word.count);
      needed != words.shape().back()) {
    return site.Error() << "needs " << needed << " words for " << *count << " codes, but has "
                        << words.shape().back();
  }
  const Expr groups = FromDigits(ToDigits(words, word, bits), packing->group_bits);
  return AsOutput(ToDigits(groups, packing->group, *count), *packing,
                  site.b.getIntegerType(8, /*isSigned=*/false));
}

constexpr Lowering kRows[] = {
    {"Pack", LowerPack},
    {"Unpack", LowerUnpack},
};

}  // namespace

llvm::ArrayRef<Lowering> PackingLowerings() { return kRows; }

}  // namespace graphcc::onnx
