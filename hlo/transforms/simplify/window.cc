// Rules for convolution and pooling. Exporters often pad first, and then slide a window that has no
// padding of its own.

#include <cstdint>
#include <optional>

#include "hlo/analysis/reducers.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::simplify {
namespace {

// A window that does the work of `pad` too. `window` slides along `dimensions`.
std::optional<Window> WithPadding(Window window, DimsRef dimensions, PadOp pad) {
  if (CountElements(pad.getOperand()) == 0) return std::nullopt;
  for (int64_t d = 0; d < RankOf(pad); ++d) {
    const int64_t low = pad.getEdgePaddingLow()[d];
    const int64_t high = pad.getEdgePaddingHigh()[d];
    const int64_t interior = pad.getInteriorPadding()[d];
    if (low == 0 && high == 0 && interior == 0) continue;
    const int64_t i = llvm::find(dimensions, d) - dimensions.begin();
    if (low < 0 || high < 0 || i == window.rank() || window.base_dilations[i] != 1) {
      return std::nullopt;
    }
    window.padding_low[i] += low;
    window.padding_high[i] += high;
    window.base_dilations[i] += interior;
  }
  return window;
}

bool IsZero(Value x) {
  if (const auto real = AsFloat(x)) return real->isPosZero();
  const std::optional<llvm::APSInt> integer = AsInteger(x);
  return integer && integer->isZero();
}

Value ConvolutionOfPad(HloBuilder& b, ConvolutionOp op) {
  auto pad = Producer<PadOp>(op.getLhs());
  if (!pad || !IsZero(pad.getPaddingValue())) return {};
  const ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  const auto window = WithPadding(op.getWindow(), dims.getInputSpatialDimensions(), pad);
  if (!window) return {};
  auto padded = b.create<ConvolutionOp>(pad.getOperand(), op.getRhs(), *window, dims,
                                        op.getFeatureGroupCount(), op.getBatchGroupCount(),
                                        ElementTypeOf(op));
  padded.setPrecisionConfigAttr(op.getPrecisionConfigAttr());
  return padded;
}

Value PoolOfPad(HloBuilder& b, ReduceWindowOp op) {
  auto pad = Producer<PadOp>(op.getInputs().front());
  if (!pad || !MayRepeatInitialValue(op)) return {};
  const Value init = op.getInitValues().front();
  const Value padding = pad.getPaddingValue();
  if (padding != init && (!AsSplat(init) || AsSplat(init) != AsSplat(padding))) return {};
  if (ElementTypeOf(pad) != ElementTypeOf(op.getResult(0))) return {};
  const auto window = WithPadding(op.getWindow(), Sequence(0, RankOf(pad)), pad);
  if (!window) return {};
  auto pool = b.create<ReduceWindowOp>(pad.getOperand(), init, *window);
  mlir::IRMapping mapping;
  op.getBody().cloneInto(&pool.getBody(), mapping);
  return pool.getResult(0);
}

}  // namespace

void AddWindowRules(Rules& rules) {
  rules.Add(ConvolutionOfPad);
  rules.Add(PoolOfPad);
}

}  // namespace graphcc::hlo::simplify
