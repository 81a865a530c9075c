#include "compiler/report/ir_dump.h"

#include <cstdint>

#include "compiler/diagnostics.h"
#include "compiler/output_files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "mlir/IR/OperationSupport.h"

namespace graphcc {
namespace {

constexpr int64_t kMaxConstantElements = 4096;
constexpr int64_t kMaxBlobCharacters = 64 << 10;

}  // namespace

mlir::LogicalResult IrDump::Write(llvm::StringRef name, mlir::ModuleOp module) {
  mlir::MLIRContext& context = *module.getContext();
  if (const std::error_code code = llvm::sys::fs::create_directories(folder_)) {
    return EmitError(context) << "cannot make the folder '" << folder_ << "': " << code.message();
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, mlir::OpPrintingFlags()
                           .elideLargeElementsAttrs(kMaxConstantElements)
                           .elideLargeResourceString(kMaxBlobCharacters));
  const std::string path = llvm::formatv("{0}/{1:d3}-{2}.mlir", folder_, count_++, name);
  return Reported(context, WriteFiles(OutputFile{path, text}));
}

}  // namespace graphcc
