// Sequences and optionals exist only while a model is imported. A sequence is a tuple op of its
// tensors, and an empty optional is a token. An optional that has a value is that value. The ops
// here read through them, so that they are left unused.

#include "compiler/frontends/lowering/arrays/pieces.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/slices.h"

namespace graphcc::onnx {
namespace {

// Each insertion makes a new tuple, so a sequence costs the square of its length.
constexpr int64_t kMaxLength = 4096;

bool IsSequence(Value value) { return mlir::isa<mlir::TupleType>(value.getType()); }
bool IsEmptyOptional(Value value) { return mlir::isa<hlo::TokenType>(value.getType()); }

Values ElementsOf(Value sequence) { return sequence.getDefiningOp<hlo::TupleOp>().getVal(); }

mlir::LogicalResult CheckLength(const Site& site, int64_t length) {
  if (length <= kMaxLength) return mlir::success();
  return site.Error() << "makes a sequence of " << length << " tensors, but the limit is "
                      << kMaxLength;
}

FailureOr<Value> MakeSequence(const Site& site, mlir::ValueRange elements) {
  if (failed(CheckLength(site, std::ssize(elements)))) return mlir::failure();
  for (const Value element : elements) {
    if (IsSequence(element) || IsEmptyOptional(element) ||
        ElementTypeOf(element) != ElementTypeOf(elements[0])) {
      return site.Error() << "would make a sequence of other than tensors of one element type";
    }
  }
  return site.b.create<hlo::TupleOp>(elements).getResult();
}

// The position in an input, from -length to `last`, which is also the default.
FailureOr<int64_t> Position(const Site& site, size_t input, int64_t length, int64_t last) {
  const FailureOr<int64_t> position = site.KnownInt(input, last);
  if (failed(position)) return mlir::failure();
  if (*position >= -length && *position <= last)
    return *position < 0 ? *position + length : *position;
  return site.Error() << "has the position " << *position << " in a sequence of " << length;
}

Lowered LowerSequenceConstruct(const Site& site) { return MakeSequence(site, site.inputs); }

Lowered LowerSequenceLength(const Site& site) {
  return site.b.I64(std::ssize(ElementsOf(site.inputs[0])));
}

Lowered LowerSequenceAt(const Site& site) {
  const Values elements = ElementsOf(site.inputs[0]);
  const auto position = Position(site, 1, std::ssize(elements), std::ssize(elements) - 1);
  if (failed(position)) return mlir::failure();
  return elements[*position];
}

Lowered LowerSequenceErase(const Site& site) {
  Values elements = ElementsOf(site.inputs[0]);
  const auto position = Position(site, 1, std::ssize(elements), std::ssize(elements) - 1);
  if (failed(position)) return mlir::failure();
  elements.erase(elements.begin() + *position);
  return MakeSequence(site, elements);
}

Lowered LowerSequenceInsert(const Site& site) {
  Values elements = ElementsOf(site.inputs[0]);
  const auto position = Position(site, 2, std::ssize(elements), std::ssize(elements));
  if (failed(position)) return mlir::failure();
  elements.insert(elements.begin() + *position, site.inputs[1]);
  return MakeSequence(site, elements);
}

Lowered LowerConcatFromSequence(const Site& site) {
  const auto join = site.Flag("new_axis") ? lowering::Stack : lowering::Concatenate;
  return join(site, ElementsOf(site.inputs[0]), site.Int("axis"));
}

// A list of sizes, or one size for all pieces but the last.
FailureOr<Dims> PieceSizes(const Site& site, int64_t total) {
  if (site.Input(1) && RankOf(site.inputs[1]) > 0) return site.KnownInts(1);
  const FailureOr<int64_t> size = site.KnownInt(1, 1);
  if (failed(size)) return mlir::failure();
  if (*size < 1) return site.Error() << "cannot make pieces of size " << *size;
  if (failed(CheckLength(site, total / *size))) return mlir::failure();
  Dims sizes(total / *size, *size);
  if (total % *size != 0) sizes.push_back(total % *size);
  return sizes;
}

Lowered LowerSplitToSequence(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(x));
  if (failed(axis)) return mlir::failure();
  const FailureOr<Dims> sizes = PieceSizes(site, ShapeOf(x)[*axis]);
  if (failed(sizes)) return mlir::failure();
  Lowered pieces = SplitBySizes(site, x, *axis, *sizes);
  if (failed(pieces)) return pieces;
  if (!site.Input(1) && !site.Flag("keepdims")) {
    for (Value& piece : *pieces) piece = hlo::RemoveDimension(site.b, piece, *axis);
  }
  return MakeSequence(site, *pieces);
}

Lowered LowerSequenceMap(const Site& site) {
  const Subgraph& body = site.Graph("body");
  if (failed(site.CheckGraph("body", site.inputs.size(), site.outputs.size())))
    return mlir::failure();
  const size_t length = ElementsOf(site.inputs[0]).size();
  std::vector<Values> arguments(length);
  for (const Value input : site.inputs) {
    const Values column = IsSequence(input) ? ElementsOf(input) : Values(length, input);
    if (column.size() != length) {
      return site.Error() << "has sequences of " << length << " and " << column.size()
                          << " tensors";
    }
    for (auto [row, element] : llvm::zip_equal(arguments, column)) row.push_back(element);
  }
  std::vector<Values> columns(site.outputs.size());
  for (const Values& row : arguments) {
    const Lowered results = body.Lower(row);
    if (failed(results)) return mlir::failure();
    for (auto [column, result] : llvm::zip_equal(columns, *results)) column.push_back(result);
  }
  Values sequences;
  for (const Values& column : columns) {
    const FailureOr<Value> sequence = MakeSequence(site, column);
    if (failed(sequence)) return mlir::failure();
    sequences.push_back(*sequence);
  }
  return sequences;
}

Lowered LowerOptional(const Site& site) {
  if (site.Input(0)) return site.inputs[0];
  return Value(site.b.create<hlo::CreateTokenOp>(site.b.getType<hlo::TokenType>()));
}

Lowered LowerOptionalHasElement(const Site& site) {
  return site.b.Scalar(site.b.getI1Type(),
                       site.Input(0) && !IsEmptyOptional(site.inputs[0]) ? 1 : 0);
}

Lowered LowerOptionalGetElement(const Site& site) {
  if (IsEmptyOptional(site.inputs[0])) return site.Error() << "reads an optional that is empty";
  return site.inputs[0];
}

constexpr Lowering kLowerings[] = {
    {"ConcatFromSequence", LowerConcatFromSequence},
    {"Optional", LowerOptional},
    {"OptionalGetElement", LowerOptionalGetElement},
    {"OptionalHasElement", LowerOptionalHasElement},
    {"SequenceAt", LowerSequenceAt},
    {"SequenceConstruct", LowerSequenceConstruct},
    {"SequenceEmpty", LowerSequenceConstruct},
    {"SequenceErase", LowerSequenceErase},
    {"SequenceInsert", LowerSequenceInsert},
    {"SequenceLength", LowerSequenceLength},
    {"SequenceMap", LowerSequenceMap},
    {"SplitToSequence", LowerSplitToSequence},
};

}  // namespace

llvm::ArrayRef<Lowering> SequenceLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
