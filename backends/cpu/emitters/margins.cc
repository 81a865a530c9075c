#include "backends/cpu/emitters/margins.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

using hlo::Coordinates;
using hlo::Index;

constexpr int64_t kMinVectorsPerRow = 4;
constexpr int64_t kTaskVectors = 2048;

using Step = llvm::function_ref<void(const Index& start, int64_t size)>;

// Walks one of the `pieces` of a row. The first and the last also take the margins.
void ForStepsWithMargins(Kernel& kernel, const Index& piece, int64_t pieces, int64_t length,
                         const Margins& margins, Step step) {
  codegen::KernelBuilder& b = kernel.builder();
  const int64_t lanes = kernel.lanes();
  const int64_t first = llvm::divideCeilSigned(margins.first.back(), lanes) * lanes;
  const int64_t end = margins.end.back() / lanes * lanes;
  const auto margin = [&](int64_t owner, int64_t start, int64_t limit) {
    b.If(b.IsBelow(piece - owner, 1), [&] {
      for (; start < limit && limit - start <= 2 * lanes; start += lanes) {
        step(start, std::min(lanes, limit - start));
      }
      if (start >= limit) return;
      kernel.ForRow(limit - start, lanes,
                    [&](const Index& at, int64_t size) { step(start + at, size); });
    });
  };
  margin(0, 0, first);
  b.ForBlock(piece, kTaskVectors, (end - first) / lanes,
             [&](const Index& i) { step(first + i * lanes, lanes); });
  margin(pieces - 1, end, length);
}

}  // namespace

std::optional<Margins> FindMargins(Kernel& kernel, llvm::ArrayRef<int64_t> shape) {
  if (shape.empty() || shape.back() < kMinVectorsPerRow * kernel.lanes()) return std::nullopt;
  if (kernel.fusion().getRowBlocks()) return std::nullopt;
  Margins margins = {hlo::Dims(shape.size()), hlo::Dims(shape)};
  for (hlo::PadOp pad : kernel.fusion().getBody()->getOps<hlo::PadOp>()) {
    if (hlo::ShapeOf(pad) != shape) continue;
    for (auto [d, size] : llvm::enumerate(shape)) {
      for (const int64_t edge : {pad.getEdgePaddingLow()[d], size - pad.getEdgePaddingHigh()[d]}) {
        if (edge <= size / 4) margins.first[d] = std::max(margins.first[d], edge);
        if (edge >= size - size / 4) margins.end[d] = std::min(margins.end[d], edge);
      }
    }
  }
  if (margins.first == hlo::Dims(shape.size()) && shape.equals(margins.end)) return std::nullopt;
  return margins;
}

void ForEachVectorWithMargins(Kernel& kernel, llvm::ArrayRef<int64_t> shape, const Margins& margins,
                              llvm::function_ref<void(const Coordinates&)> body) {
  codegen::KernelBuilder& b = kernel.builder();
  const Rows rows = {shape, 1};
  const int64_t pieces = llvm::divideCeilSigned(rows.length(), kTaskVectors * kernel.lanes());
  kernel.ForTasks(hlo::Join(rows.outer_shape(), hlo::Dims{pieces}), [&](Coordinates outer) {
    const Index piece = outer.back();
    outer.pop_back();
    Coordinates clear;
    mlir::Value is_clear;
    for (auto [at, first, end] : llvm::zip_first(outer, margins.first, margins.end)) {
      const mlir::Value condition = b.IsBelow(at - first, end - first);
      is_clear = b.And(is_clear, condition);
      clear.push_back(condition ? b.Variable(b.Evaluate(at), {first, end - 1}) : at);
    }
    b.If(is_clear, [&] {
      ForStepsWithMargins(
          kernel, piece, pieces, rows.length(), margins,
          [&](const Index& at, int64_t size) { body(rows.At(clear, at + Index::Lanes(size))); });
    });
    if (!is_clear) return;
    b.If(b.create<mlir::arith::XOrIOp>(is_clear, b.Integer(1, b.getI1Type())), [&] {
      kernel.ForSteps(
          piece, kTaskVectors, rows.length(), kernel.lanes(),
          [&](const Index& at, int64_t size) { body(rows.At(outer, at + Index::Lanes(size))); });
    });
  });
}

}  // namespace graphcc::cpu
