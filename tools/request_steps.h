// The steps of MakeRequest. Each reads `request.arguments`, and relies on those before it.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "tools/request.h"

namespace graphcc {

// request_models.cc
llvm::Error ChooseModels(Request& request);
llvm::Error ChooseSizes(Request& request);

// request_target.cc
llvm::Error ChooseBackend(Request& request);
llvm::Error ChooseMachines(Request& request);

// request_files.cc
llvm::Error ChooseOutputs(Request& request);
llvm::Error CheckFilesDiffer(const Request& request);

struct Conflict {
  bool applies;
  const char* message;
};

// Fails with the first that applies.
llvm::Error Refuse(llvm::ArrayRef<Conflict> conflicts, const llvm::Twine& preamble = "");

}  // namespace graphcc
