// Callers pass a flat list of buffers, so the main function's tuples are packed and unpacked just
// inside it, where the simplifier can cancel them against their uses.
//
//   func @main(%x: tuple<A, B>) -> tuple<C> { ...; return %y }
// becomes
//   func @main(%a: A, %b: B) -> C { %x = tuple %a, %b; ...; return get_tuple_element %y[0] }
//
// A token holds no data, and so is like an empty tuple.

#include "compiler/frontends/flatten_tuples.h"

#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/port_attributes.h"
#include "hlo/ir/ops.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace graphcc {
namespace {

// Each tuple is bounded already, but a short file can list a wide one many times.
constexpr int64_t kMaxParts = 100'000;

struct Leaves {
  std::vector<mlir::Value> values;
  PortAttributes attributes;

  void Add(mlir::Value value, const mlir::NamedAttrList& value_attributes) {
    values.push_back(value);
    attributes.push_back(value_attributes);
  }
};

bool IsPacked(mlir::Type type) { return mlir::isa<mlir::TupleType, hlo::TokenType>(type); }

// Of the tuples among `types`, at any depth. It stops soon after the limit.
int64_t CountParts(llvm::ArrayRef<mlir::Type> types) {
  int64_t count = 0;
  for (const mlir::Type type : types) {
    auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
    if (tuple && count <= kMaxParts)
      count += std::ssize(tuple.getTypes()) + CountParts(tuple.getTypes());
  }
  return count;
}

mlir::DictionaryAttr ElementAttributes(mlir::Builder& builder, mlir::DictionaryAttr tuple,
                                       size_t index) {
  auto name = tuple ? tuple.getAs<mlir::StringAttr>(kNameAttribute) : nullptr;
  if (!name || name.empty()) return nullptr;
  auto element = builder.getStringAttr(name.getValue() + "[" + llvm::Twine(index) + "]");
  return builder.getDictionaryAttr(builder.getNamedAttr(kNameAttribute, element));
}

// Builds a value of `type` from new arguments of the builder's block.
mlir::Value Pack(mlir::ImplicitLocOpBuilder& builder, mlir::Type type,
                 mlir::DictionaryAttr attributes, Leaves& leaves) {
  if (mlir::isa<hlo::TokenType>(type)) return builder.create<hlo::CreateTokenOp>(type);
  auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
  if (!tuple) {
    leaves.Add(builder.getBlock()->addArgument(type, builder.getLoc()), attributes);
    return leaves.values.back();
  }
  llvm::SmallVector<mlir::Value> elements;
  for (auto [i, element] : llvm::enumerate(tuple.getTypes())) {
    elements.push_back(Pack(builder, element, ElementAttributes(builder, attributes, i), leaves));
  }
  return builder.create<hlo::TupleOp>(tuple, elements);
}

void Unpack(mlir::ImplicitLocOpBuilder& builder, mlir::Value value, mlir::DictionaryAttr attributes,
            Leaves& leaves) {
  auto tuple = mlir::dyn_cast<mlir::TupleType>(value.getType());
  if (!tuple) return leaves.Add(value, attributes);
  for (auto [i, type] : llvm::enumerate(tuple.getTypes())) {
    auto element =
        builder.create<hlo::GetTupleElementOp>(type, value, builder.getI32IntegerAttr(i));
    Unpack(builder, element, ElementAttributes(builder, attributes, i), leaves);
  }
}

// A donation names its output by position, tokens included.
void DropReturnedTokens(Leaves& inputs, Leaves& outputs) {
  Leaves tensors;
  std::vector<int32_t> positions;
  for (auto [value, attributes] : llvm::zip_equal(outputs.values, outputs.attributes)) {
    const bool is_token = mlir::isa<hlo::TokenType>(value.getType());
    positions.push_back(is_token ? -1 : static_cast<int32_t>(tensors.values.size()));
    if (!is_token) tensors.Add(value, attributes);
  }
  outputs = tensors;
  for (mlir::NamedAttrList& attributes : inputs.attributes) {
    auto output = GetAs<mlir::IntegerAttr>(attributes, hlo::kDonationAttribute);
    if (!output || output.getValue().uge(positions.size())) continue;
    const int32_t position = positions[output.getValue().getZExtValue()];
    attributes.set(hlo::kDonationAttribute,
                   mlir::Builder(output.getContext()).getI32IntegerAttr(position));
  }
}

}  // namespace

mlir::LogicalResult FlattenTuples(mlir::func::FuncOp function) {
  mlir::FunctionType type = function.getFunctionType();
  if (llvm::none_of(type.getInputs(), IsPacked) && llvm::none_of(type.getResults(), IsPacked)) {
    return mlir::success();
  }
  if (!mlir::SymbolTable::symbolKnownUseEmpty(function, function->getParentOp())) {
    return mlir::emitError(function.getLoc(), "the main function is called by the model itself");
  }
  if (CountParts(type.getInputs()) > kMaxParts || CountParts(type.getResults()) > kMaxParts) {
    return mlir::emitError(function.getLoc())
           << "the main function takes or returns tuples of more than " << kMaxParts
           << " parts in all";
  }
  mlir::Block& body = function.front();
  auto builder = mlir::ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &body);
  Leaves inputs;
  for (auto [i, input] : llvm::enumerate(type.getInputs())) {
    body.getArgument(i).replaceAllUsesWith(
        Pack(builder, input, function.getArgAttrDict(i), inputs));
  }
  body.eraseArguments(0, type.getNumInputs());

  mlir::Operation* terminator = body.getTerminator();
  builder.setInsertionPoint(terminator);
  Leaves outputs;
  for (auto [i, output] : llvm::enumerate(terminator->getOperands())) {
    Unpack(builder, output, function.getResultAttrDict(i), outputs);
  }
  DropReturnedTokens(inputs, outputs);
  terminator->setOperands(outputs.values);

  function.setFunctionType(
      builder.getFunctionType(body.getArgumentTypes(), terminator->getOperandTypes()));
  SetInputAttributes(function, inputs.attributes);
  SetOutputAttributes(function, outputs.attributes);
  return mlir::success();
}

}  // namespace graphcc
