#include "backends/common/llvm/weights.h"

#include <cstdint>
#include <vector>

#include "backends/common/program.h"
#include "llvm/IR/Constants.h"

namespace graphcc::codegen {
namespace {

constexpr llvm::StringLiteral kWeightsName = "graphcc.weights";

// One string of bytes per weight, with zeros in the gaps.
llvm::Constant* LayOut(llvm::LLVMContext& context, const WeightLayout& layout) {
  llvm::Type* byte = llvm::Type::getInt8Ty(context);
  std::vector<llvm::Constant*> pieces;
  int64_t end = 0;
  auto pad_to = [&](int64_t offset) {
    if (offset < end) llvm::reportFatalInternalError("weights overlap");
    if (offset == end) return;
    pieces.push_back(llvm::ConstantAggregateZero::get(llvm::ArrayType::get(byte, offset - end)));
  };
  for (const Weight& weight : layout.weights()) {
    if (weight.value.bytes().empty()) continue;
    pad_to(weight.offset);
    llvm::StringRef bytes(weight.value.bytes().data(), weight.value.bytes().size());
    pieces.push_back(llvm::ConstantDataArray::getRaw(bytes, bytes.size(), byte));
    end = weight.offset + static_cast<int64_t>(bytes.size());
  }
  pad_to(layout.bytes());
  return llvm::ConstantStruct::getAnon(context, pieces, /*Packed=*/true);
}

}  // namespace

llvm::GlobalVariable* DeclareWeights(llvm::Module& module) {
  auto* unsized = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0);
  auto* weights = new llvm::GlobalVariable(module, unsized, /*isConstant=*/true,
                                           llvm::GlobalValue::ExternalLinkage,
                                           /*Initializer=*/nullptr, kWeightsName);
  weights->setAlignment(llvm::Align(kBufferAlignment));
  return weights;
}

void DefineWeights(llvm::Module& module, const WeightLayout& layout) {
  llvm::GlobalVariable* weights = module.getNamedGlobal(kWeightsName);
  if (weights == nullptr) return;
  weights->replaceInitializer(LayOut(module.getContext(), layout));
  weights->setLinkage(llvm::GlobalValue::InternalLinkage);
}

}  // namespace graphcc::codegen
