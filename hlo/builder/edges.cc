#include "hlo/builder/edges.h"

#include <algorithm>

#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using Values = HloBuilder::Values;

enum class Side : uint8_t { kLow, kHigh };

// Up to `count` elements that adjoin `x`: as many as one copy of it can give.
Value Adjoining(HloBuilder& b, Value x, int64_t dimension, EdgeMode mode, Side side,
                int64_t count) {
  const int64_t size = ShapeOf(x)[dimension];
  const auto take = [&](bool from_start, int64_t skip, int64_t length) {
    const int64_t start = from_start ? skip : size - skip - length;
    return b.SliceInDim(x, dimension, start, start + length);
  };
  if (mode == EdgeMode::kRepeat || size == 1) {
    Dims shape(ShapeOf(x));
    shape[dimension] = count;
    return b.Broadcast(take(side == Side::kLow, 0, 1), shape, Sequence(0, RankOf(x)));
  }
  if (mode == EdgeMode::kWrap) return take(side == Side::kHigh, 0, std::min(count, size));
  const int64_t skip = mode == EdgeMode::kReflect ? 1 : 0;
  return b.Reverse(take(side == Side::kLow, skip, std::min(count, size - skip)), dimension);
}

// The pieces of one side, from `x` outwards. Each is as long as all before it.
Values Margin(HloBuilder& b, Value x, int64_t dimension, EdgeMode mode, Side side, int64_t count) {
  Values pieces;
  while (count > 0) {
    if (!pieces.empty()) {
      x = b.Concatenate(side == Side::kLow ? Values{pieces.back(), x} : Values{x, pieces.back()},
                        dimension);
    }
    pieces.push_back(Adjoining(b, x, dimension, mode, side, count));
    count -= ShapeOf(pieces.back())[dimension];
  }
  return pieces;
}

}  // namespace

Value ExtendEdges(HloBuilder& b, Value x, EdgeMode mode, llvm::ArrayRef<int64_t> low,
                  llvm::ArrayRef<int64_t> high) {
  for (int64_t d = 0; d < RankOf(x); ++d) {
    Values pieces = Margin(b, x, d, mode, Side::kLow, low[d]);
    std::ranges::reverse(pieces);
    pieces.push_back(x);
    pieces.append(Margin(b, x, d, mode, Side::kHigh, high[d]));
    x = b.Concatenate(pieces, d);
  }
  return x;
}

}  // namespace graphcc::hlo
