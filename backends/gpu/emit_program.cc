#include "backends/gpu/emit_program.h"

#include "backends/common/kernel/steps.h"
#include "backends/gpu/count_loops.h"
#include "backends/gpu/emitters/kernel_library.h"
#include "backends/gpu/emitters/resident_emitter.h"
#include "backends/gpu/residents.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"

namespace graphcc::gpu {
namespace {

class StepEmitter {
 public:
  StepEmitter(mlir::ModuleOp module, const Target& target, int64_t& kernel_count,
              codegen::WeightLayout& weights)
      : kernels_(module, target, kernel_count), places_(weights) {}

  Steps EmitBlock(mlir::Block& block) {
    Steps steps;
    const auto ops = codegen::StepsOf(block);
    for (llvm::ArrayRef<mlir::Operation*> rest = ops; !rest.empty();) {
      if (const std::optional<Resident> resident = PlanResident(rest, places_, kernels_.target())) {
        steps.emplace_back(EmitResident(*resident, kernels_, places_));
        rest = rest.drop_front(resident->steps.size());
        continue;
      }
      codegen::VisitStep(rest.consume_front(), [&](auto typed) { steps.push_back(Emit(typed)); });
    }
    std::erase_if(steps, [](const Step& step) {
      const auto* launch = std::get_if<Launch>(&step);
      return launch != nullptr && launch->kernel.blocks == 0;
    });
    return steps;
  }

 private:
  std::vector<codegen::Place> PlacesOf(mlir::Operation* op) {
    std::vector<codegen::Place> places;
    for (const mlir::Value tensor : codegen::TensorsOf(op)) places.push_back(places_.Of(tensor));
    return places;
  }

  Step Emit(hlo::FusionOp op) {
    const std::vector<codegen::Place> places = PlacesOf(op);
    return Launch{kernels_.For(op, places), places};
  }

  Step Emit(hlo::CopyOp op) {
    const std::vector<codegen::Place> places = PlacesOf(op);
    return Launch{kernels_.Copy(hlo::ByteSize(op.getType()), places), places};
  }

  Step Emit(hlo::CustomCallOp op) { return HostCall{hlo::KernelCallOf(op)->number, PlacesOf(op)}; }

  Step Emit(hlo::WhileOp op) {
    Loop loop = {.count = KnownSteps(op), .body = EmitBlock(op.getBody().front())};
    if (!loop.count) {
      loop.test = EmitBlock(op.getCond().front());
      loop.predicate = places_.Of(op.getCond().front().getTerminator()->getOperand(0));
    }
    return loop;
  }

  Step Emit(hlo::CaseOp op) {
    Choice choice = {.index = places_.Of(op.getIndex())};
    for (mlir::Region& branch : op.getBranches())
      choice.branches.push_back(EmitBlock(branch.front()));
    return choice;
  }

  KernelLibrary kernels_;
  codegen::Places places_;
};

}  // namespace

Program EmitProgram(mlir::ModuleOp planned, const Target& target, int64_t& kernel_count,
                    codegen::WeightLayout& weights) {
  auto main = planned.lookupSymbol<mlir::func::FuncOp>("main");
  Program program;
  program.module = mlir::ModuleOp::create(planned.getLoc());
  program.workspace_bytes =
      main->getAttrOfType<mlir::IntegerAttr>(hlo::kWorkspaceBytesAttribute).getInt();
  program.steps =
      StepEmitter(*program.module, target, kernel_count, weights).EmitBlock(main.front());
  return program;
}

}  // namespace graphcc::gpu
