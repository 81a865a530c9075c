// Nodes of the ops that the user defines. They come from a TensorFlow op library, or from the
// wrappers that gen-ops writes.

#pragma once

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// Ask only about an op that has no row in the table: TensorFlow's own ops keep their meaning.
bool IsCustomOp(const Extensions& extensions, llvm::StringRef op);

// The names by which a function refers to the op's outputs. Empty if they are one list.
llvm::SmallVector<llvm::StringRef> CustomPorts(const Extensions& extensions, llvm::StringRef op);

Lowered LowerCustomNode(const Extensions& extensions, const Node& node, const Site& site);

}  // namespace graphcc::tf
