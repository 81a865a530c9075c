#include "compiler/frontends/tensorflow/lowering/compounds.h"

#include "mlir/IR/BuiltinOps.h"

namespace graphcc::tf {
namespace {

using mlir::Type;

bool HasHandle(Type type) {
  return type.walk([](mlir::IndexType) { return mlir::WalkResult::interrupt(); }).wasInterrupted();
}

void AddLeaves(Value value, Values& leaves) {
  if (mlir::isa<mlir::TupleType>(value.getType())) {
    for (const Value part : PartsOf(value)) AddLeaves(part, leaves);
  } else if (!IsBlank(value)) {
    leaves.push_back(value);
  }
}

Value Assemble(hlo::HloBuilder& b, Type type, llvm::function_ref<Value(Type)> next_leaf) {
  if (mlir::isa<mlir::NoneType>(type)) return Blank(b);
  const auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
  if (!tuple) return next_leaf(type);
  return Compound(b, llvm::map_to_vector(tuple.getTypes(),
                                         [&](Type part) { return Assemble(b, part, next_leaf); }));
}

}  // namespace

Value Blank(hlo::HloBuilder& b) {
  return b.create<mlir::UnrealizedConversionCastOp>(b.getNoneType(), mlir::ValueRange())
      .getResult(0);
}

Value Compound(hlo::HloBuilder& b, mlir::ValueRange parts) {
  return b.create<mlir::UnrealizedConversionCastOp>(b.getTupleType(parts.getTypes()), parts)
      .getResult(0);
}

mlir::ValueRange PartsOf(Value value) {
  if (!mlir::isa<mlir::TupleType>(value.getType())) return {};
  return value.getDefiningOp()->getOperands();
}

std::string DescribeType(Type type) {
  if (type.isIndex()) return "a resource";
  if (mlir::isa<mlir::NoneType>(type)) return "a string, or a variable that has no value";
  const auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
  if (!tuple) return hlo::FormatType(type);
  const bool has_tensor = tuple.size() > 0 && mlir::isa<mlir::RankedTensorType>(tuple.getType(0));
  return has_tensor ? "a list held in " + hlo::FormatType(tuple.getType(0)) : "a list";
}

Type Unify(Type first, Type second) {
  if (first == second) return first;
  if (mlir::isa<mlir::NoneType>(first)) return HasHandle(second) ? nullptr : second;
  if (mlir::isa<mlir::NoneType>(second)) return HasHandle(first) ? nullptr : first;
  const auto one = mlir::dyn_cast<mlir::TupleType>(first);
  const auto other = mlir::dyn_cast<mlir::TupleType>(second);
  if (!one || !other || one.size() != other.size()) return nullptr;
  llvm::SmallVector<Type> parts;
  for (const auto [left, right] : llvm::zip_equal(one.getTypes(), other.getTypes())) {
    if (!parts.emplace_back(Unify(left, right))) return nullptr;
  }
  return mlir::TupleType::get(first.getContext(), parts);
}

Value FillBlanks(hlo::HloBuilder& b, Value value, Type type) {
  if (value.getType() == type) return value;
  if (IsBlank(value)) {
    return Assemble(
        b, type, [&](Type leaf) { return b.Splat(mlir::cast<mlir::RankedTensorType>(leaf), 0); });
  }
  Values parts;
  for (const auto [part, part_type] :
       llvm::zip_equal(PartsOf(value), mlir::cast<mlir::TupleType>(type).getTypes())) {
    parts.push_back(FillBlanks(b, part, part_type));
  }
  return Compound(b, parts);
}

Values LeavesOf(Value value) {
  Values leaves;
  AddLeaves(value, leaves);
  return leaves;
}

Value FromLeaves(hlo::HloBuilder& b, Type type, mlir::ValueRange leaves) {
  size_t next = 0;
  return Assemble(b, type, [&](Type) { return leaves[next++]; });
}

Value SelectParts(hlo::HloBuilder& b, Value predicate, Value on_true, Value on_false) {
  const Type type = Unify(on_true.getType(), on_false.getType());
  if (!type) return nullptr;
  Values leaves = LeavesOf(FillBlanks(b, on_true, type));
  for (auto [leaf, other] : llvm::zip_equal(leaves, LeavesOf(FillBlanks(b, on_false, type)))) {
    if (leaf == other) continue;
    if (leaf.getType().isIndex()) return nullptr;
    leaf = b.Select(predicate, leaf, other);
  }
  return FromLeaves(b, type, leaves);
}

bool AreSame(const Site& site, Value first, Value second) {
  if (first == second) return true;
  if (first.getType() != second.getType()) return false;
  const std::optional<hlo::Literal> one = site.Find(first);
  const std::optional<hlo::Literal> other = one ? site.Find(second) : std::nullopt;
  return one && other && one->bytes() == other->bytes();
}

}  // namespace graphcc::tf
