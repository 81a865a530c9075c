#include "compiler/tfcompile/tfcompile.h"

#include <utility>
#include <vector>

#include "backends/common/llvm/machine_code.h"
#include "compiler/diagnostics.h"
#include "compiler/loading/input_shapes.h"
#include "compiler/output_files.h"
#include "compiler/tfcompile/make_support.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace graphcc::tfcompile {
namespace {

llvm::Expected<codegen::MachineCode> EmptyObject(llvm::TargetMachine& machine) {
  llvm::LLVMContext context;
  llvm::Module module("empty", context);
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  return codegen::GenerateMachineCode(module, machine, llvm::CodeGenFileType::ObjectFile);
}

llvm::Error CreateFolderFor(llvm::StringRef path) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  const std::error_code code =
      llvm::sys::fs::create_directories(folder, /*IgnoreExisting=*/true, llvm::sys::fs::all_all);
  if (!code) return llvm::Error::success();
  return llvm::createStringError("cannot create '" + folder + "': " + code.message());
}

llvm::Error Write(const Paths& paths, llvm::StringRef header, llvm::StringRef object,
                  llvm::TargetMachine& machine) {
  llvm::Expected<codegen::MachineCode> empty = EmptyObject(machine);
  if (!empty) return empty.takeError();
  std::vector<OutputFile> files = {{paths.header, header},
                                   {paths.object, object},
                                   {paths.metadata_object, empty->file->getBuffer()},
                                   {paths.constants_object, empty->file->getBuffer()},
                                   {paths.session_module, ""}};  // A proto with no field set.
  std::erase_if(files, [](const OutputFile& file) { return file.path.empty(); });
  if (paths.prefix.empty()) return WriteFiles(files);

  const std::string fragment = MakefileFragment(paths.prefix);
  files.push_back({paths.prefix + "_makefile.inc", fragment});
  for (const OutputFile& file : CompatibilityHeaders(paths.prefix)) {
    if (llvm::Error error = CreateFolderFor(file.path)) return error;
    files.push_back(file);
  }
  return WriteFiles(files);
}

}  // namespace

Paths Paths::WithPrefix(const std::string& prefix) {
  return {.header = prefix + ".h",
          .object = prefix + ".o",
          .metadata_object = prefix + "_metadata.o",
          .constants_object = prefix + "_constants.o",
          .prefix = prefix};
}

mlir::LogicalResult CompileToClass(Model model, llvm::TargetMachine& machine, const Job& job) {
  mlir::MLIRContext& context = *model.module->getContext();
  if (failed(Specialize(model, {}))) return mlir::failure();
  const mlir::FailureOr<Buffers> buffers = Reported(context, DescribeBuffers(model, job.naming));
  if (failed(buffers)) return mlir::failure();
  const mlir::FailureOr<Compilation> compilation = Compile(std::move(model), &machine, job.options);
  if (failed(compilation)) return mlir::failure();
  const std::string header = GenerateClassHeader(job.cpp_class, *buffers, compilation->interface);
  return Reported(context, Write(job.paths, header, compilation->file->getBuffer(), machine));
}

}  // namespace graphcc::tfcompile
