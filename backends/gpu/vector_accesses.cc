#include "backends/gpu/vector_accesses.h"

#include <algorithm>
#include <bit>

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

namespace graphcc::gpu {
namespace {

constexpr unsigned kMaxZeros = 4;  // No access is wider than 16 bytes.

// The low bits of an integer or an address that are known to be zero.
unsigned CountZeros(const llvm::Value* value, const llvm::DataLayout& layout) {
  const auto* op = llvm::dyn_cast<llvm::Operator>(value);
  const auto of = [&](unsigned operand) { return CountZeros(op->getOperand(operand), layout); };
  if (op != nullptr && op->getOpcode() == llvm::Instruction::Add) return std::min(of(0), of(1));
  if (llvm::isa<llvm::AddrSpaceCastOperator>(value)) return of(0);
  if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(value);
      step != nullptr && step->getNumIndices() == 1) {
    const uint64_t bytes = layout.getTypeAllocSize(step->getSourceElementType());
    return std::min(of(0), of(1) + llvm::countr_zero(bytes));
  }
  return std::min(llvm::computeKnownBits(value, layout).countMinTrailingZeros(), kMaxZeros);
}

template <typename Access>
void Realign(llvm::Instruction& instruction) {
  auto* access = llvm::dyn_cast<Access>(&instruction);
  if (access == nullptr || !llvm::getLoadStoreType(access)->isVectorTy()) return;
  const unsigned zeros = CountZeros(access->getPointerOperand(), access->getDataLayout());
  access->setAlignment(std::max(access->getAlign(), llvm::Align(uint64_t{1} << zeros)));
}

void ReplaceWithPairs(llvm::FPTruncInst& rounding, const llvm::FixedVectorType& type) {
  const llvm::Intrinsic::ID id = type.getElementType()->isHalfTy()
                                     ? llvm::Intrinsic::nvvm_ff2f16x2_rn
                                     : llvm::Intrinsic::nvvm_ff2bf16x2_rn;
  llvm::IRBuilder<> b(&rounding);
  llvm::Value* result = llvm::PoisonValue::get(rounding.getType());
  for (uint64_t low = 0; low < type.getNumElements(); low += 2) {
    const uint64_t high = std::min<uint64_t>(low + 1, type.getNumElements() - 1);
    llvm::Value* pair =
        b.CreateIntrinsic(id, {b.CreateExtractElement(rounding.getOperand(0), high),
                               b.CreateExtractElement(rounding.getOperand(0), low)});
    result = b.CreateInsertElement(result, b.CreateExtractElement(pair, uint64_t{0}), low);
    result = b.CreateInsertElement(result, b.CreateExtractElement(pair, high - low), high);
  }
  rounding.replaceAllUsesWith(result);
  rounding.eraseFromParent();
}

void ReplaceWithParts(llvm::LoadInst& load, const llvm::FixedVectorType& type) {
  llvm::IRBuilder<> b(&load);
  llvm::Type* element = type.getElementType();
  const uint64_t bytes = load.getDataLayout().getTypeAllocSize(element);
  llvm::Value* result = llvm::PoisonValue::get(load.getType());
  for (unsigned lane = 0; lane < type.getNumElements();) {
    const unsigned count = std::bit_floor(type.getNumElements() - lane);
    llvm::Value* part =
        b.CreateAlignedLoad(llvm::FixedVectorType::get(element, count),
                            b.CreateConstGEP1_32(element, load.getPointerOperand(), lane),
                            llvm::commonAlignment(load.getAlign(), lane * bytes));
    for (uint64_t i = 0; i < count; ++i) {
      result = b.CreateInsertElement(result, b.CreateExtractElement(part, i), lane++);
    }
  }
  load.replaceAllUsesWith(result);
  load.eraseFromParent();
}

}  // namespace

void InferAlignments(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      Realign<llvm::LoadInst>(instruction);
      Realign<llvm::StoreInst>(instruction);
    }
  }
}

void SplitOddLoads(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : make_early_inc_range(llvm::instructions(function))) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
      if (load != nullptr && type != nullptr && !std::has_single_bit(type->getNumElements())) {
        ReplaceWithParts(*load, *type);
      }
    }
  }
}

void RoundInPairs(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : make_early_inc_range(llvm::instructions(function))) {
      auto* rounding = llvm::dyn_cast<llvm::FPTruncInst>(&instruction);
      const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
      if (rounding != nullptr && type != nullptr &&
          rounding->getSrcTy()->getScalarType()->isFloatTy()) {
        ReplaceWithPairs(*rounding, *type);
      }
    }
  }
}

}  // namespace graphcc::gpu
