// Layouts and aliases are ignored: they say how a library wants its buffers, not what is in them.

#include "hlo/transforms/expand/linalg/call.h"

#include "hlo/transforms/expand/linalg/matrices.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::hlo::linalg {
namespace {

int64_t RankOfKind(char kind) { return kind == 'm' ? 2 : 1; }

// LAPACK's letter for an element type, or zero.
char PrecisionOf(mlir::Type element) {
  if (IsComplex(element)) return ComponentType(element).isF64() ? 'z' : 'c';
  if (element.isF64()) return 'd';
  return element.isF32() ? 's' : '\0';
}

}  // namespace

Call::Call(HloBuilder& b, CustomCallOp op, Blocking blocking)
    : b_(b),
      op_(op),
      blocking_(blocking),
      options_(op->getAttrOfType<mlir::DictionaryAttr>("mhlo.backend_config")) {
  if (!options_) options_ = mlir::dyn_cast_or_null<mlir::DictionaryAttr>(op.getBackendConfigAttr());
}

Expansion Call::Expand(HloBuilder& b, CustomCallOp op, const Routine& routine, Blocking blocking) {
  Call call(b, op, blocking);
  if (call.Require(op.getNumOperands() == routine.operands.size() &&
                       op.getNumResults() == routine.results.size(),
                   llvm::Twine(routine.operands.size()) + " operand(s) and " +
                       llvm::Twine(routine.results.size()) + " result(s)")) {
    call.ReadOperands(routine);
  }
  if (call.failed_) return mlir::failure();
  const Results results = routine.expand(call);
  if (call.failed_) return mlir::failure();
  HloBuilder::Values values = call.ShapeResults(results, routine.results);
  if (call.failed_) return mlir::failure();
  return values;
}

void Call::ReadOperands(const Routine& routine) {
  const mlir::RankedTensorType first = TensorTypeOf(op_.getOperand(0));
  const char precision = PrecisionOf(first.getElementType());
  const size_t letter = routine.target.find('?');
  const bool has_precision = letter == llvm::StringRef::npos
                                 ? precision != '\0' || routine.operands[0] == 'i'
                                 : precision == op_.getCallTargetName()[letter];
  if (!Require(has_precision, "another element type") ||
      !Require(first.getRank() >= RankOfKind(routine.operands[0]), "more dimensions")) {
    return;
  }
  batch_ = Dims(first.getShape().drop_back(RankOfKind(routine.operands[0])));
  for (const auto [value, kind] : llvm::zip_equal(op_.getOperands(), routine.operands)) {
    const llvm::ArrayRef<int64_t> shape = ShapeOf(value);
    const mlir::Type element = kind == 'i' ? b_.getI32Type() : first.getElementType();
    if (!Require(RankOf(value) == std::ssize(batch_) + RankOfKind(kind) &&
                     llvm::equal(shape.take_front(batch_.size()), batch_) &&
                     ElementTypeOf(value) == element,
                 "operand " + llvm::Twine(operands_.size()) + " to hold one " +
                     (kind == 'm' ? "matrix" : "vector") + " of " + FormatType(element) +
                     " per batch element")) {
      return;
    }
    const int64_t rows = kind == 'm' ? shape[batch_.size()] : 1;
    operands_.push_back(Reshape({b_, value}, {Product(batch_), rows, shape.back()}));
  }
}

HloBuilder::Values Call::ShapeResults(const Results& results, llvm::StringRef kinds) {
  HloBuilder::Values values;
  for (const auto [index, result, kind] : llvm::enumerate(results, kinds)) {
    if (result.is_number()) {
      values.push_back(b_.Splat(ResultType(index), 0));
      continue;
    }
    Dims shape = batch_;
    if (kind == 'm') shape.append({result.size(kRows), result.size(kColumns)});
    if (kind == 'v' || kind == 'i') shape.push_back(result.size(kRows) * result.size(kColumns));
    values.push_back(Reshape(result, shape).value());
    Require(values.back().getType() == ResultType(index),
            "result " + llvm::Twine(index) + " to be " + FormatType(values.back().getType()) +
                ", not " + FormatType(ResultType(index)));
  }
  return values;
}

bool Call::Flag(llvm::StringRef name) {
  const auto flag = options_ ? options_.getAs<mlir::BoolAttr>(name) : nullptr;
  return Require(flag != nullptr, "the option `" + name + "` to be true or false") &&
         flag.getValue();
}

char Call::Letter(llvm::StringRef name, llvm::StringRef allowed) {
  const auto code = options_ ? options_.getAs<mlir::IntegerAttr>(name) : nullptr;
  const char letter = code ? static_cast<char>(code.getValue().getLimitedValue(127)) : '\0';
  return Require(allowed.contains(letter),
                 "the option `" + name + "` to be the ASCII code of a letter in " + allowed)
             ? letter
             : allowed[0];
}

bool Call::Require(bool holds, const llvm::Twine& what) {
  if (holds || failed_) return holds;
  failed_ = true;
  mlir::InFlightDiagnostic error = op_.emitError();
  error << "@" << op_.getCallTargetName() << " needs " << what.str();
  error.attachNote() << "its operands are " << FormatTypes(op_.getOperandTypes());
  return false;
}

}  // namespace graphcc::hlo::linalg
