#include "compiler/interface/state.h"

#include "backends/common/program.h"

namespace graphcc {
namespace {

llvm::Value* Advance(llvm::IRBuilder<>& builder, llvm::Value* pointer, int64_t bytes) {
  return builder.CreatePtrAdd(pointer, builder.getInt64(bytes));
}

}  // namespace

std::vector<StateLayout::Variable> AddState(llvm::ArrayRef<hlo::Literal> initial,
                                            StateLayout& layout, codegen::WeightLayout& weights) {
  for (const hlo::Literal& value : initial) {
    StateLayout::Variable variable = {.offset = layout.bytes, .bytes = std::ssize(value.bytes())};
    if (llvm::any_of(value.bytes(), [](char byte) { return byte != 0; })) {
      variable.weight_offset = weights.Place(value);
    }
    layout.bytes += static_cast<int64_t>(llvm::alignTo(variable.bytes, codegen::kBufferAlignment));
    layout.variables.push_back(variable);
  }
  return llvm::ArrayRef(layout.variables).take_back(initial.size()).vec();
}

void EmitInitialState(llvm::IRBuilder<>& builder, const StateLayout& layout, llvm::Value* state,
                      llvm::Value* weights) {
  builder.CreateMemSet(state, builder.getInt8(0), layout.bytes, llvm::Align());
  for (const auto& [offset, bytes, weight_offset] : layout.variables) {
    if (!weight_offset) continue;
    builder.CreateMemCpy(Advance(builder, state, offset), llvm::Align(),
                         Advance(builder, weights, *weight_offset), llvm::Align(), bytes);
  }
}

llvm::Value* AppendStatePointers(llvm::IRBuilder<>& builder,
                                 llvm::ArrayRef<StateLayout::Variable> variables,
                                 llvm::Value* state, llvm::Value* buffers, size_t count) {
  if (variables.empty()) return buffers;
  llvm::Type* pointer = builder.getPtrTy();
  llvm::Value* all = builder.CreateAlloca(llvm::ArrayType::get(pointer, count + variables.size()));
  const auto store = [&](size_t i, llvm::Value* buffer) {
    builder.CreateStore(buffer, builder.CreateConstGEP1_64(pointer, all, i));
  };
  for (size_t i = 0; i < count; ++i) {
    store(i, builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, buffers, i)));
  }
  for (auto [i, variable] : llvm::enumerate(variables)) {
    store(count + i, Advance(builder, state, variable.offset));
  }
  return all;
}

}  // namespace graphcc
