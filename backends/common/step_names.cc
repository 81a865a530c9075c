#include "backends/common/step_names.h"

#include "hlo/analysis/kernel_calls.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::codegen {

mlir::Operation* MainOp(hlo::FusionOp fusion) {
  for (hlo::FusionOp nested : fusion.getBody()->getOps<hlo::FusionOp>()) {
    if (hlo::IsHero(MainOp(nested))) return MainOp(nested);
  }
  return fusion.getHero();
}

std::string DescribeStep(hlo::FusionOp fusion) {
  auto kinds = llvm::map_to_vector(fusion.getBody()->getOps<hlo::FusionOp>(), [](auto nested) {
    return MainOp(nested)->getName().stripDialect();
  });
  mlir::Operation* main = MainOp(fusion);
  if (kinds.empty()) kinds.push_back(main->getName().stripDialect());
  std::string text = llvm::join(kinds, "+") + " ";
  if (hlo::IsHero(main) && hlo::CountDestinations(main) < main->getNumOperands()) {
    text += hlo::FormatType(main->getOperand(hlo::CountDestinations(main)).getType()) + " -> ";
  }
  text += hlo::FormatType(fusion.getResult(0).getType());
  const size_t ops = fusion.getBody()->getOperations().size() - 1;
  return ops > kinds.size() ? text + " (" + std::to_string(ops) + " ops)" : text;
}

std::string DescribeStep(hlo::CopyOp copy) { return "copy " + hlo::FormatType(copy.getType()); }

std::string DescribeStep(hlo::CustomCallOp call) {
  return "custom op " + hlo::KernelCallOf(call)->op_name.str();
}

}  // namespace graphcc::codegen
