// The flags, checked against each other and put into the compiler's terms.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/loading/entries.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"
#include "tools/arguments.h"

namespace graphcc {

struct Request {
  llvm::SmallVector<llvm::TargetMachine*> Machines() const;

  Arguments arguments;
  LoadOptions load;  // MakeRequest leaves its custom ops unread.
  CompileOptions options;
  std::vector<std::unique_ptr<llvm::TargetMachine>> machines;
  std::string header_path;  // Empty where no header is written.
};

// Its errors are those of usage. It reads no model.
llvm::Expected<Request> MakeRequest(const Arguments& arguments);

}  // namespace graphcc
