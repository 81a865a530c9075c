#include "backends/common/llvm/stack_bound.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

// LLVM's size of a frame leaves out the return address and realignment to a 64-byte vector.
constexpr int64_t kFrameOverhead = 16 + 64;

// Below the last frame lie its red zone, or the frame of memcpy, memmove or memset.
constexpr int64_t kLeafAllowance = 512;

constexpr int64_t kInProgress = -1;

// x86 may push a call's arguments, which are then no part of the frame.
int64_t ArgumentBytes(const llvm::CallBase& call) {
  const llvm::DataLayout& layout = call.getModule()->getDataLayout();
  uint64_t bytes = 0;
  for (const llvm::Value* argument : call.args()) {
    bytes += llvm::alignTo(layout.getTypeAllocSize(argument->getType()).getFixedValue(), 8);
  }
  return static_cast<int64_t>(llvm::alignTo(bytes, 16));
}

// The module's own functions that `call` may reach. Through a pointer, that is any of its type
// whose address is taken.
llvm::SmallVector<const llvm::Function*> Callees(const llvm::CallBase& call) {
  if (const llvm::Function* callee = call.getCalledFunction()) {
    if (callee->isDeclaration()) return {};
    return {callee};
  }
  return llvm::filter_to_vector(llvm::make_pointer_range(*call.getModule()), [&](auto* function) {
    return !function->isDeclaration() && function->getFunctionType() == call.getFunctionType() &&
           function->hasAddressTaken();
  });
}

llvm::Error Unbounded(const llvm::Function& function, llvm::StringRef reason) {
  return llvm::createStringError("no bound on stack use: " + function.getName() + " " + reason);
}

class CallChains {
 public:
  explicit CallChains(const llvm::StringMap<uint64_t>& frame_bytes) : frame_bytes_(frame_bytes) {}

  llvm::Expected<int64_t> Deepest(const llvm::Function& function) {
    auto [known, is_new] = deepest_.try_emplace(&function, kInProgress);
    if (!is_new && known->second == kInProgress) return Unbounded(function, "is recursive");
    if (!is_new) return known->second;

    int64_t deepest_call = 0;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* allocation = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (allocation != nullptr && !allocation->isStaticAlloca()) {
        return Unbounded(function, "allocates stack outside its entry block");
      }
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || call->isInlineAsm()) continue;
      for (const llvm::Function* callee : Callees(*call)) {
        llvm::Expected<int64_t> below = Deepest(*callee);
        if (!below) return below;
        deepest_call = std::max(deepest_call, ArgumentBytes(*call) + *below);
      }
    }
    auto frame = static_cast<int64_t>(frame_bytes_.lookup(function.getName()));
    return deepest_[&function] = frame + kFrameOverhead + deepest_call;
  }

 private:
  const llvm::StringMap<uint64_t>& frame_bytes_;
  llvm::DenseMap<const llvm::Function*, int64_t> deepest_;
};

}  // namespace

llvm::Expected<int64_t> StackBound(const llvm::Function& function,
                                   const llvm::StringMap<uint64_t>& frame_bytes) {
  llvm::Expected<int64_t> deepest = CallChains(frame_bytes).Deepest(function);
  if (!deepest) return deepest;
  return static_cast<int64_t>(llvm::alignTo(*deepest + kLeafAllowance, 64));
}

}  // namespace graphcc::codegen
