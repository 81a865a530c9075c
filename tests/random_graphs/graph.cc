#include "tests/random_graphs/graph.h"

#include "compiler/frontends/model.h"
#include "compiler/running/comparison.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/scalar.h"
#include "llvm/Support/Format.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::random_graphs {
namespace {

constexpr int64_t kMaxPrintedElements = 64;

}  // namespace

void Graph::Tidy() {
  mlir::func::FuncOp main = Main();
  // An op goes before its regions, which may hold the last uses of earlier ops.
  main.getBody().walk<mlir::WalkOrder::PreOrder, mlir::ReverseIterator>([](mlir::Operation* op) {
    if (!mlir::isOpTriviallyDead(op)) return mlir::WalkResult::advance();
    op->erase();
    return mlir::WalkResult::skip();
  });
  mlir::Block& body = main.front();
  main.setType(mlir::FunctionType::get(main.getContext(), body.getArgumentTypes(),
                                       body.getTerminator()->getOperandTypes()));
}

void Graph::Print(llvm::raw_ostream& stream) const {
  for (auto [number, input] : llvm::enumerate(inputs)) {
    if (input.num_elements() > kMaxPrintedElements) continue;
    stream << "// %arg" << number << " =";
    for (int64_t i = 0; i < input.num_elements(); ++i) stream << " " << FormatElement(input, i);
    stream << "\n";
  }
  stream << module.get() << "\n";
}

void Donate(mlir::func::FuncOp main, int64_t input, int64_t result) {
  main.setArgAttr(input, hlo::kDonationAttribute, mlir::Builder(main).getI32IntegerAttr(result));
}

}  // namespace graphcc::random_graphs
