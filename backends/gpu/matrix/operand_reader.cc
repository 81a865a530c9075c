#include "backends/gpu/matrix/operand_reader.h"

#include <numeric>
#include <optional>

#include "hlo/analysis/accesses.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/literal/constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kMinCopyBytes = 4;

// Where an element lies in an input. It is zero instead unless each index is below its bound.
struct Source {
  Value input;
  Index offset;
  std::vector<std::pair<Index, int64_t>> bounds;
};

using ReadStart = llvm::function_ref<Index(Value start, int64_t limit)>;

bool PadsWithZeros(hlo::PadOp pad) {
  const mlir::Attribute padding = hlo::SplatValue(pad.getPaddingValue());
  return padding && (mlir::matchPattern(padding, mlir::m_PosZeroFloat()) ||
                     mlir::matchPattern(padding, mlir::m_Zero()));
}

std::optional<Source> Locate(Value value, Coordinates at, ReadStart read_start) {
  Source source;
  const auto require_below = [&](const Index& index, int64_t size) {
    if (!index.range().Within(size)) source.bounds.emplace_back(index, size);
  };
  while (mlir::Operation* op = value.getDefiningOp()) {
    if (hlo::IsRearrangement(op)) {
      at = hlo::SourceCoordinates(op, at);
    } else if (auto pad = mlir::dyn_cast<hlo::PadOp>(op); pad && PadsWithZeros(pad)) {
      const Coordinates inner = hlo::SourceCoordinates(op, at);
      for (auto [d, size] : llvm::enumerate(hlo::ShapeOf(pad.getOperand()))) {
        if (size == hlo::ShapeOf(pad)[d] && inner[d] == at[d]) continue;
        require_below(inner[d], size);
        require_below((at[d] - pad.getEdgePaddingLow()[d]) % (pad.getInteriorPadding()[d] + 1), 1);
      }
      at = inner;
    } else if (auto slice = mlir::dyn_cast<hlo::DynamicSliceOp>(op)) {
      for (auto [d, size] : llvm::enumerate(hlo::ShapeOf(slice.getOperand()))) {
        at[d] = at[d] + read_start(slice.getStartIndices()[d], size - slice.getSliceSizes()[d]);
      }
    } else {
      return std::nullopt;
    }
    value = op->getOperand(0);
  }
  source.input = value;
  source.offset = Linearize(at, hlo::ShapeOf(value));
  return source;
}

// Whether the lanes count up from a multiple of their number.
bool IsAlignedRun(const Index& index, int64_t lanes) {
  return lanes == 1 || (index.LaneStride() == 1 && (index - Index::Lanes(lanes)) % lanes == 0);
}

// Whether the lanes are one aligned piece, which is all inside or all outside.
bool IsOnePiece(const Source& source, int64_t lanes) {
  return IsAlignedRun(source.offset, lanes) && llvm::all_of(source.bounds, [&](const auto& bound) {
           const auto& [index, size] = bound;
           return index.lanes() == 1 || (IsAlignedRun(index, lanes) && size % lanes == 0);
         });
}

// Whether `index` holds a quotient or a remainder of the one variable in `variable`.
bool Divides(const Index& index, const Index& variable) {
  return !variable.terms().empty() && llvm::any_of(index.terms(), [&](const Index::Term& term) {
    return term.atom->complexity > 0 && term.atom->id == variable.terms().front().atom->id;
  });
}

}  // namespace

OperandReader::OperandReader(Kernel& kernel, MatrixView view)
    : kernel_(kernel),
      b_(kernel.builder()),
      view_(std::move(view)),
      element_bytes_(hlo::ElementBytes(hlo::ElementTypeOf(view_.value))),
      along_(ChooseDirection()),
      fetching_(ChooseFetching()) {}

Along OperandReader::ChooseDirection() const {
  const auto offset = [&](int64_t free, int64_t depth) {
    hlo::Unknowns unknowns;
    int64_t sum = 0;
    for (const auto& [input, index] :
         hlo::CollectAccesses(view_.value, view_.coordinates(0, free, depth), unknowns)) {
      if (input) sum += index.constant();
    }
    return sum;
  };
  const auto distance = [&](int64_t free, int64_t depth) {
    const int64_t step = std::abs(offset(free, depth) - offset(0, 0));
    return step == 0 ? INT64_MAX : step;
  };
  return distance(0, 1) <= distance(1, 0) ? Along::kDepth : Along::kFree;
}

Coordinates OperandReader::CoordinatesOfPiece(const Index& batch, const Index& free,
                                              const Index& depth, int64_t lanes) const {
  return along_ == Along::kDepth ? view_.coordinates(batch, free, depth + Index::Lanes(lanes))
                                 : view_.coordinates(batch, free + Index::Lanes(lanes), depth);
}

Fetching OperandReader::ChooseFetching() {
  const bool is_deep = along_ == Along::kDepth;
  const int64_t most = std::gcd(kVectorBytes / element_bytes_, is_deep ? view_.depth : view_.free);
  for (int64_t lanes = most; lanes * element_bytes_ >= kMinCopyBytes; lanes /= 2) {
    hlo::Unknowns unknowns;
    const auto any = [&](int64_t size, int64_t step) { return unknowns.Below(size / step) * step; };
    const Index batch = any(view_.batch, 1);
    const Index free = any(view_.free, is_deep ? 1 : lanes);
    const Index depth = any(view_.depth, is_deep ? lanes : 1);
    const std::optional<Source> source =
        Locate(view_.value, CoordinatesOfPiece(batch, free, depth, lanes),
               [&](Value, int64_t limit) { return unknowns.Below(limit + 1); });
    if (!source || !IsOnePiece(*source, lanes)) continue;
    is_copied_ = true;
    const bool is_plain = source->bounds.empty() && lanes * element_bytes_ == kVectorBytes &&
                          !Divides(source->offset, is_deep ? free : depth);
    if (is_plain) return {lanes, 0};
    // Narrow pieces are many, so a register too few for each soon makes ptxas spill.
    const bool is_narrow = lanes * element_bytes_ < kVectorBytes;
    return {lanes, kRegistersPerWindowPiece + (is_narrow ? 1 : 0)};
  }
  return {most, kRegistersPerWindowPiece + most * llvm::divideCeilSigned(element_bytes_, 4)};
}

std::vector<OperandReader::Piece> OperandReader::PiecesOf(const Stages& stages) {
  Grid& grid = kernel_.grid();
  const int64_t per_row = stages.width() / fetching_.lanes;
  const int64_t count = stages.height() * per_row;
  std::vector<Piece> pieces;
  for (int64_t first = 0; first < count; first += grid.threads()) {
    const Index number = first + grid.Thread() % count;
    Piece piece = {number / per_row, number % per_row * fetching_.lanes,
                   b_.IsBelow(grid.Thread(), count)};
    if (along_ == Along::kFree) std::swap(piece.free, piece.depth);
    pieces.push_back(piece);
  }
  return pieces;
}

Value OperandReader::IsInside(const Index& free, const Index& depth) {
  const Value is_in_free = b_.IsBelow(free, view_.free);
  return b_.And(is_in_free, b_.IsBelow(depth, view_.depth));
}

void OperandReader::Copy(Value to, const Index& batch, const Index& free, const Index& depth) {
  const auto read_start = [&](Value start, int64_t limit) {
    return kernel_.elements().EmitStart(start, {}, limit);
  };
  const std::optional<Source> source =
      Locate(view_.value, view_.coordinates(batch, free, depth), read_start);
  if (!source) llvm::reportFatalInternalError("an operand cannot be copied after all");
  Value is_inside = IsInside(free, depth);
  for (const auto& [index, size] : source->bounds) {
    is_inside = b_.And(is_inside, b_.IsBelow(index, size));
  }
  CopyAsync(b_, to, AddressOf(b_, kernel_.elements().Input(source->input), source->offset),
            fetching_.lanes * element_bytes_, is_inside);
}

// Reading at the edge instead of branching lets all of a thread's loads be in flight at once.
Value OperandReader::Compute(const Index& batch, const Index& free, const Index& depth) {
  const int64_t lanes = fetching_.lanes;
  const auto clamp = [&](const Index& index, int64_t size, Along direction) -> Index {
    if (index.range().Within(size)) return index;
    const int64_t step = direction == along_ ? lanes : 1;
    return b_.Clamp(index / step, size / step) * step;
  };
  const Index near_free = clamp(free, view_.free, Along::kFree);
  const Index near_depth = clamp(depth, view_.depth, Along::kDepth);
  codegen::ElementEmitter& elements = kernel_.elements();
  const Value piece = elements.elementwise().ToStorage(
      b_.Spread(elements.Emit(view_.value, CoordinatesOfPiece(batch, near_free, near_depth, lanes)),
                lanes),
      hlo::ElementTypeOf(view_.value));
  const Value is_inside = IsInside(free, depth);
  if (!is_inside) return piece;
  return b_.create<arith::SelectOp>(is_inside, piece, b_.Zeros(piece.getType()));
}

void OperandReader::StartCopies(const Part& part, int64_t turn, int64_t turns) {
  if (!is_copied_) return;
  const std::vector<Piece> pieces = PiecesOf(part.stages);
  const int64_t count = std::ssize(pieces);
  for (int64_t i = llvm::divideCeilSigned(count * turn, turns); i * turns < count * (turn + 1);
       ++i) {
    const Piece& piece = pieces[i];
    const auto [row, column] = part.stages.Place(part.stage, piece.free, piece.depth);
    b_.If(piece.exists, [&] {
      Copy(part.stages.tile.Address(b_, row, column), part.batch, part.free + piece.free,
           part.depth + piece.depth);
    });
  }
}

Values OperandReader::StartLoads(const Part& part) {
  if (is_copied_) return {};
  return llvm::map_to_vector(PiecesOf(part.stages), [&](const Piece& piece) {
    return Compute(part.batch, part.free + piece.free, part.depth + piece.depth);
  });
}

void OperandReader::FinishLoads(const Part& part, mlir::ValueRange loaded) {
  if (is_copied_) return;
  for (const auto& [piece, value] : llvm::zip_equal(PiecesOf(part.stages), loaded)) {
    const auto [row, column] = part.stages.Place(part.stage, piece.free, piece.depth);
    b_.If(piece.exists, [&] { part.stages.tile.Store(b_, row, column, value); });
  }
}

}  // namespace graphcc::gpu
