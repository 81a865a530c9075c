// StableHLO writes every symbolic dimension as `?`. The names survive in the message of each shape
// assertion, which lists the arguments that are not static, in order:
//
//   "... specifications: args[0].shape = (b, 9),args[2]['w'].shape = (2*b,). Obtained ..."

#include "compiler/frontends/symbolic_shapes.h"

#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/frontends/text.h"
#include "hlo/ir/ops.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;
using Dimensions = llvm::SmallVector<llvm::StringRef>;

constexpr size_t kMaxDimensionBytes = 500;

// Takes `b, floordiv(n, 2))` off the front of `text`.
Dimensions ConsumeTuple(llvm::StringRef& text) {
  Dimensions dimensions;
  int depth = 1;
  for (size_t end = 0; depth > 0 && end < text.size();) {
    const char c = text[end++];
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (depth > 1 || (depth == 1 && c != ',')) continue;
    const llvm::StringRef dimension = text.take_front(end - 1).trim();
    if (!dimension.empty()) dimensions.push_back(dimension);
    text = text.drop_front(end);
    end = 0;
  }
  return dimensions;
}

std::vector<Dimensions> FindSpecification(FuncOp main) {
  std::vector<Dimensions> shapes;
  for (hlo::CustomCallOp call : main.getOps<hlo::CustomCallOp>()) {
    auto message = call->getAttrOfType<mlir::StringAttr>("error_message");
    if (!message) continue;
    llvm::StringRef text = message.getValue().split("shapes specifications: ").second;
    while (!(text = text.split(".shape = (").second).empty()) shapes.push_back(ConsumeTuple(text));
    if (!shapes.empty()) break;
  }
  return shapes;
}

bool IsSymbolic(mlir::Value argument) {
  auto type = mlir::dyn_cast<mlir::RankedTensorType>(argument.getType());
  return type && !type.hasStaticShape();
}

// What the reader found, if it is a list of strings.
Dimensions GivenDimensions(const mlir::NamedAttrList& input) {
  auto given = GetAs<mlir::ArrayAttr>(input, kDimensionsAttribute);
  if (!given || !llvm::all_of(given, llvm::IsaPred<mlir::StringAttr>)) return {};
  return llvm::to_vector(given.getAsValueRange<mlir::StringAttr>());
}

mlir::Attribute PrintableList(mlir::Builder builder, const Dimensions& dimensions) {
  return builder.getArrayAttr(llvm::map_to_vector(dimensions, [&](llvm::StringRef text) {
    return mlir::Attribute(builder.getStringAttr(Printable(text, kMaxDimensionBytes)));
  }));
}

// The main function only works out the dimensions. The function that it wraps has the names.
void CopyNamesOfWrappedFunction(FuncOp main, PortAttributes& inputs) {
  for (mlir::func::CallOp call : main.getOps<mlir::func::CallOp>()) {
    if (call.getCallee() != "_wrapped_jax_export_main") continue;
    auto wrapped = mlir::SymbolTable::lookupNearestSymbolFrom<FuncOp>(call, call.getCalleeAttr());
    for (auto [i, operand] : llvm::enumerate(call.getOperands())) {
      auto argument = mlir::dyn_cast<mlir::BlockArgument>(operand);
      const mlir::Attribute name = wrapped.getArgAttr(i, kNameAttribute);
      if (argument && name && !inputs[argument.getArgNumber()].get(kNameAttribute)) {
        inputs[argument.getArgNumber()].set(kNameAttribute, name);
      }
    }
  }
}

}  // namespace

void RecoverSymbolicShapes(FuncOp main) {
  PortAttributes inputs = InputAttributes(main);
  CopyNamesOfWrappedFunction(main, inputs);
  std::vector<Dimensions> specification = FindSpecification(main);
  if (std::ssize(specification) != llvm::count_if(main.getArguments(), IsSymbolic)) {
    specification.clear();
  }
  size_t next = 0;
  for (auto [argument, input] : llvm::zip_equal(main.getArguments(), inputs)) {
    Dimensions dimensions = GivenDimensions(input);
    input.erase(kDimensionsAttribute);
    if (!IsSymbolic(argument)) continue;
    if (dimensions.empty() && !specification.empty()) dimensions = specification[next];
    ++next;
    if (std::ssize(dimensions) != hlo::RankOf(argument)) continue;
    input.set(kDimensionsAttribute, PrintableList(mlir::Builder(main), dimensions));
  }
  SetInputAttributes(main, inputs);
}

}  // namespace graphcc
