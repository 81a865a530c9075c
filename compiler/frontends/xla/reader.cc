#include "compiler/frontends/xla/reader.h"

#include <climits>

#include "compiler/frontends/model_file.h"
#include "compiler/frontends/text.h"
#include "compiler/frontends/wire_format.h"
#include "compiler/frontends/xla/hlo.pb.h"
#include "compiler/frontends/xla/importer.h"
#include "compiler/frontends/xla/text/parser.h"
#include "compiler/frontends/xla/text/scanner.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc {
namespace {

constexpr int kModuleOfHloProto = 1;

// Protobuf has no magic bytes, so we look for the first instruction's opcode.
bool IsModuleProto(llvm::StringRef content) {
  const llvm::StringRef computation = FindField(content, xla::Module::kComputationsFieldNumber);
  const llvm::StringRef instruction =
      FindField(computation, xla::Computation::kInstructionsFieldNumber);
  const llvm::StringRef opcode = FindField(instruction, xla::Instruction::kOpcodeFieldNumber);
  return !opcode.empty() && llvm::all_of(opcode, [](char c) {
    return llvm::isLower(c) || llvm::isDigit(c) || c == '-';
  });
}

}  // namespace

bool IsHloText(llvm::StringRef content) {
  const llvm::StringRef text = xla::SkipSpaceAndComments(WithoutByteOrderMark(content));
  return text.starts_with("HloModule") || text.starts_with("ENTRY ");
}

mlir::OwningOpRef<mlir::ModuleOp> ReadHloText(llvm::MemoryBufferRef file,
                                              mlir::MLIRContext& context) {
  const auto path = mlir::StringAttr::get(&context, file.getBufferIdentifier());
  xla::Module module;
  if (failed(xla::ParseModule(WithoutByteOrderMark(file.getBuffer()), path, module))) {
    return nullptr;
  }
  return xla::ImportModule(module, path);
}

bool IsHloProto(llvm::StringRef content) {
  return IsModuleProto(content) || IsModuleProto(FindField(content, kModuleOfHloProto));
}

mlir::OwningOpRef<mlir::ModuleOp> ReadHloProto(llvm::MemoryBufferRef file,
                                               mlir::MLIRContext& context) {
  const auto path = mlir::StringAttr::get(&context, file.getBufferIdentifier());
  llvm::StringRef bytes = file.getBuffer();
  if (!IsModuleProto(bytes)) bytes = FindField(bytes, kModuleOfHloProto);
  xla::Module module;
  if (bytes.size() > INT_MAX || !module.ParseFromString({bytes.data(), bytes.size()})) {
    CannotRead(mlir::FileLineColLoc::get(path, 0, 0))
        << "the HloModuleProto is truncated or damaged";
    return nullptr;
  }
  return xla::ImportModule(module, path);
}

}  // namespace graphcc
