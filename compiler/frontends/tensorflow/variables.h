// Decides what becomes of each variable: an input, a constant, or state that the model keeps.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/frontends/tensorflow/choose.h"
#include "compiler/frontends/tensorflow/files/checkpoint.h"
#include "compiler/frontends/tensorflow/survey.h"
#include "hlo/literal/literal.h"

namespace graphcc::tf {

struct Variable : Endpoint {
  enum class Fate : uint8_t {
    kEmpty,        // It has no value unless the graph gives it one.
    kInputIfUsed,  // This lasts only until the survey.
    kInput,        // Paired with an output, unless it is read-only.
    kFrozen,
    kState,
  };

  Fate fate = Fate::kEmpty;
  bool is_configured = false;  // A config says whether it is read-only.
  bool is_reference = false;
  bool is_used = false;
  hlo::Literal value;  // If it is frozen, or state.
};

// Every variable of `graph` that is not fed. The inputs come first, in their order. `names` is
// Options::variables.
llvm::Expected<std::vector<Variable>> ListVariables(const Function& graph, const Choice& choice,
                                                    const Strings& names);

// Where the values of variables come from.
struct Weights {
  std::string prefix;  // Empty if there is no checkpoint.
  llvm::StringMap<CheckpointKey> keys;
};

// This needs the whole graph, from before the survey.
llvm::Expected<Weights> FindWeights(const SavedGraph& saved, llvm::StringRef model_path,
                                    llvm::StringRef checkpoint);

// Settles each fate by what the program does, and reads the values that are needed.
llvm::Error SettleVariables(llvm::MutableArrayRef<Variable> variables,
                            llvm::ArrayRef<Access> accesses, const Weights& weights,
                            mlir::MLIRContext& context);

}  // namespace graphcc::tf
