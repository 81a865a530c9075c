#include "tools/gen_ops.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/custom_ops/kernel_header.h"
#include "compiler/custom_ops/python/wrappers.h"
#include "compiler/custom_ops/reader.h"
#include "compiler/loading/session.h"
#include "compiler/output_files.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc {
namespace {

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
  const std::string python = custom_ops::GeneratePythonWrappers(*ops);
  std::vector<OutputFile> files = {{arguments.header, header}, {arguments.python, python}};
  std::erase_if(files, [](const OutputFile& file) { return file.path.empty(); });
  return WriteFiles(files);
}

}  // namespace

ExitStatus GenerateOps(const Arguments& arguments) {
  Session session(/*model_path=*/"", llvm::errs());
  if (failed(Reported(session.context(), CheckUsage(arguments)))) return ExitStatus::kBadUsage;
  const bool is_written = succeeded(Reported(session.context(), WriteGeneratedFiles(arguments)));
  return is_written ? ExitStatus::kSuccess : ExitStatus::kBadInput;
}

}  // namespace graphcc
