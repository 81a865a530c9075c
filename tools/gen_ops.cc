#include "tools/gen_ops.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/custom_ops/kernel_header.h"
#include "compiler/custom_ops/reader.h"
#include "compiler/frontends/text.h"
#include "compiler/output_files.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/request.h"

namespace graphcc {
namespace {

constexpr size_t kMaxMessageBytes = 1500;

llvm::Error CheckUsage(const Arguments& arguments) {
  if (arguments.header == arguments.python) {
    return llvm::createStringError(
        "give --header FILE, --python FILE, or a different file to each");
  }
  return CheckNoneIsOverwritten(arguments.ops, {arguments.header, arguments.python});
}

llvm::Error WriteGeneratedFiles(const Arguments& arguments) {
  auto ops = custom_ops::ReadDefinitions(arguments.ops);
  if (!ops) return ops.takeError();
  const std::string header = custom_ops::GenerateKernelHeader(*ops);
  std::vector<OutputFile> files = {{arguments.header, header}};
  std::erase_if(files, [](const OutputFile& file) { return file.path.empty(); });
  return WriteFiles(files);
}

ExitStatus Refuse(llvm::Error error, ExitStatus status) {
  llvm::errs() << "graphcc: error: "
               << Printable(llvm::toString(std::move(error)), kMaxMessageBytes) << "\n";
  return status;
}

}  // namespace

ExitStatus GenerateOps(const Arguments& arguments) {
  if (auto error = CheckUsage(arguments)) return Refuse(std::move(error), ExitStatus::kBadUsage);
  if (auto error = WriteGeneratedFiles(arguments)) {
    return Refuse(std::move(error), ExitStatus::kBadInput);
  }
  return ExitStatus::kSuccess;
}

}  // namespace graphcc
