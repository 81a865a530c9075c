#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"

namespace graphcc::tf {

llvm::ArrayRef<Lowering> ActivationLowerings();
llvm::ArrayRef<Lowering> ArithmeticLowerings();
llvm::ArrayRef<Lowering> CastLowerings();
llvm::ArrayRef<Lowering> ComparisonLowerings();
llvm::ArrayRef<Lowering> ContractionLowerings();
llvm::ArrayRef<Lowering> FourierLowerings();
llvm::ArrayRef<Lowering> LinearAlgebraLowerings();
llvm::ArrayRef<Lowering> RandomLowerings();
llvm::ArrayRef<Lowering> RankingLowerings();
llvm::ArrayRef<Lowering> ReductionLowerings();
llvm::ArrayRef<Lowering> SpecialFunctionLowerings();

}  // namespace graphcc::tf
