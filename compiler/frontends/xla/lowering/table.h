// The opcodes that graphcc reads, and how each becomes StableHLO.

#pragma once

#include "compiler/frontends/xla/lowering/site.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc::xla {

inline constexpr int kAny = -1;

// The importer checks an instruction against its row before it lowers it, and the result against
// the declared shape afterwards.
struct Lowering {
  llvm::StringLiteral opcode;
  Lowered (*lower)(const Site&);
  int operands = kAny;
  int computations = 0;
  bool takes_tuples = false;  // And tokens. Otherwise every operand is an array.
};

// Null if the opcode is not supported. Parameters have no row: they are a function's arguments.
const Lowering* FindLowering(llvm::StringRef opcode);

// The families.
llvm::ArrayRef<Lowering> CollectiveLowerings();
llvm::ArrayRef<Lowering> ContractionLowerings();
llvm::ArrayRef<Lowering> ControlLowerings();
llvm::ArrayRef<Lowering> ElementwiseLowerings();
llvm::ArrayRef<Lowering> NumericLowerings();
llvm::ArrayRef<Lowering> ReductionLowerings();
llvm::ArrayRef<Lowering> ShapeLowerings();

// Those that rows in more than one file use, or that have a file to themselves.
template <typename Op>
Lowered Direct(const Site& site) {
  return site.As<Op>();
}
Lowered LowerConstant(const Site& site);
Lowered LowerCustomCall(const Site& site);

}  // namespace graphcc::xla
