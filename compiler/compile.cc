#include "compiler/compile.h"

#include <utility>

#include "compiler/cpu_compiler.h"
#include "compiler/gpu_compiler.h"

namespace graphcc {
namespace {

std::unique_ptr<BackendCompiler> CreateCompiler(Model model, Machines machines,
                                                const CompileOptions& options) {
  const auto create = options.backend == Backend::kCuda ? CreateGpuCompiler : CreateCpuCompiler;
  return create(std::move(model), machines, options);
}

}  // namespace

mlir::FailureOr<Compilation> Compile(Model model, Machines machines,
                                     const CompileOptions& options) {
  const auto compiler = CreateCompiler(std::move(model), machines, options);
  auto file = compiler->Run();
  if (failed(file)) return mlir::failure();
  return Compilation{
      .file = std::move(*file), .interface = compiler->interface(), .steps = compiler->steps()};
}

mlir::FailureOr<Interface> PlanInterface(Model model, Machines machines,
                                         const CompileOptions& options) {
  const auto compiler = CreateCompiler(std::move(model), machines, options);
  if (failed(compiler->EmitPrograms())) return mlir::failure();
  return Interface(compiler->interface());
}

}  // namespace graphcc
