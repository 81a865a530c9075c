// A model's inputs and outputs as NumPy files.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/frontends/model.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace graphcc {

// What becomes of a file that has more positional arrays than there are inputs.
enum class Surplus : uint8_t { kRefused, kAllowed };

// Reads one array for each input from .npz files, whose keys are the inputs' names or arr_0,
// arr_1, ... An .npy file counts by its place in `paths`, unless it is one of several and is named
// after a key.
llvm::Expected<std::vector<hlo::Literal>> ReadInputs(llvm::ArrayRef<std::string> paths,
                                                     llvm::ArrayRef<Port> inputs,
                                                     Surplus surplus = Surplus::kRefused);

// The content of an .npz file with the outputs in order, under their names.
llvm::Expected<std::string> EncodeOutputs(llvm::ArrayRef<Port> outputs,
                                          llvm::ArrayRef<hlo::Literal> values);

}  // namespace graphcc
