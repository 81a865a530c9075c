// Reverse-mode differentiation. It runs before fusion, so the backward ops are optimised like any
// others, and every frontend and backend shares it.
//
//   %y = stablehlo.tanh %x
//   return %y
// becomes, with a cotangent %g,
//   %y = stablehlo.tanh %x
//   return %y, %g * (1 - %y) * (1 + %y)
//
// 1. Shorthand ops are expanded, and loops capture their invariants (prepare.h).
// 2. The values between the chosen arguments and results are found (activity.h).
// 3. Their ops are visited last to first, and each op's rule passes cotangents on (sweep.h).
// 4. Forward loops and branches hand out what their backward twins read (residuals.h).

#include "hlo/transforms/gradient/differentiate.h"

#include "hlo/transforms/gradient/markers.h"
#include "hlo/transforms/gradient/prepare.h"
#include "hlo/transforms/gradient/rules.h"
#include "hlo/transforms/inline_calls.h"
#include "hlo/transforms/simplify/dead_values.h"

namespace graphcc::hlo {
namespace gradient {
namespace {

using mlir::func::FuncOp;

mlir::LogicalResult InsertGradients(FuncOp main, const GradientRequest& request) {
  mlir::Operation* end = main.front().getTerminator();
  Values inputs;
  Values outputs;
  for (const unsigned argument : request.arguments) inputs.push_back(main.getArgument(argument));
  for (const auto& seed : request.seeds) outputs.push_back(end->getOperand(seed.result));

  Sweep sweep(end, Activity(inputs, outputs));
  HloBuilder& b = sweep.builder();
  Cotangents cotangents(b);
  for (auto [seed, output] : llvm::zip_equal(request.seeds, outputs)) {
    if (!sweep.IsActive(output)) continue;
    cotangents.Add(output, seed.cotangent ? main.getArgument(*seed.cotangent) : b.Like(output, 1));
  }
  if (failed(sweep.Run(main.front(), cotangents))) return mlir::failure();

  // All at once, because the context keeps every type that the function has had.
  Values gradients;
  for (const mlir::Value input : inputs) gradients.push_back(cotangents.TakeOrZeros(input));
  end->insertOperands(request.first_new_result, gradients);
  const llvm::SmallVector<unsigned> places(inputs.size(), request.first_new_result);
  if (failed(main.insertResults(places, mlir::ValueRange(inputs).getTypes(), {}))) {
    return mlir::failure();
  }
  for (const Twins& twins : sweep.twins()) PassResiduals(twins);
  return mlir::success();
}

}  // namespace
}  // namespace gradient

mlir::LogicalResult Differentiate(mlir::ModuleOp module, const GradientRequest& request) {
  if (failed(gradient::Prepare(module))) return mlir::failure();
  const auto main = module.lookupSymbol<mlir::func::FuncOp>("main");
  if (failed(gradient::InsertGradients(main, request))) return mlir::failure();
  gradient::EraseMarkers(module);
  simplify::RemoveDeadValues(main);
  return InlineCalls(module);  // Drops the overrides' functions, which nothing names any more.
}

std::vector<llvm::StringRef> OpsWithGradientRules() {
  std::vector<llvm::StringRef> names;
  for (const gradient::Rule& rule : gradient::AllRules()) names.push_back(rule.op);
  return names;
}

}  // namespace graphcc::hlo
