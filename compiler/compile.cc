#include "compiler/compile.h"

#include <utility>

#include "compiler/backend_compiler.h"

namespace graphcc {
namespace {

std::unique_ptr<BackendCompiler> CreateCompiler(std::vector<EntryModel> entries, Machines machines,
                                                const CompileOptions& options) {
  const auto create = options.backend == Backend::kCuda ? CreateGpuCompiler : CreateCpuCompiler;
  return create(std::move(entries), machines, options);
}

}  // namespace

mlir::FailureOr<Compilation> Compile(std::vector<EntryModel> entries, Machines machines,
                                     const CompileOptions& options) {
  const auto compiler = CreateCompiler(std::move(entries), machines, options);
  auto file = compiler->Run();
  if (failed(file)) return mlir::failure();
  return Compilation{.file = std::move(*file),
                     .interface = compiler->interface(),
                     .steps = compiler->steps(),
                     .weights = compiler->weights_file()};
}

mlir::FailureOr<Compilation> Compile(Model model, Machines machines,
                                     const CompileOptions& options) {
  std::vector<EntryModel> entries;
  entries.push_back({.model = std::move(model)});
  return Compile(std::move(entries), machines, options);
}

mlir::FailureOr<Interface> PlanInterface(std::vector<EntryModel> entries, Machines machines,
                                         const CompileOptions& options) {
  const auto compiler = CreateCompiler(std::move(entries), machines, options);
  if (failed(compiler->EmitPrograms())) return mlir::failure();
  return Interface(compiler->interface());
}

}  // namespace graphcc
