#include "compiler/interface/kernel_callers.h"

#include "backends/common/program.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/IRBuilder.h"

namespace graphcc {
namespace {

using llvm::Constant;

// Where C puts the fields of the kernel's header. Numbers have 8 bytes, but pointers may have 4.
// A list starts a struct that holds a number, unless it is the shape that follows a buffer.
std::vector<uint64_t> FieldOffsets(const hlo::KernelCall& call, const llvm::DataLayout& layout) {
  std::vector<uint64_t> offsets;
  uint64_t end = 0;
  bool follows_buffer = false;
  for (const mlir::Attribute field : call.arguments) {
    const bool is_number = mlir::isa<mlir::IntegerAttr, mlir::FloatAttr>(field);
    const bool is_packed = follows_buffer || mlir::isa<mlir::StringAttr>(field);
    offsets.push_back(is_packed ? end : llvm::alignTo(end, sizeof(int64_t)));
    end = offsets.back() + (is_number ? sizeof(int64_t) : layout.getPointerSize());
    follows_buffer = mlir::isa<mlir::UnitAttr>(field);
  }
  return offsets;
}

class CallerBuilder {
 public:
  explicit CallerBuilder(llvm::Module& module) : module_(module), b_(module.getContext()) {}

  llvm::Function* Define(const hlo::KernelCall& call) {
    llvm::Function* caller = Declare(codegen::KernelCallerName(call.number), b_.getVoidTy());
    caller->setLinkage(llvm::GlobalValue::InternalLinkage);
    b_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", caller));
    llvm::Value* fields =
        b_.CreateAlloca(llvm::ArrayType::get(b_.getInt64Ty(), call.arguments.size()));
    uint64_t buffers = 0;
    const auto next_buffer = [&]() -> llvm::Value* {
      return b_.CreateLoad(b_.getPtrTy(),
                           b_.CreateConstGEP1_64(b_.getPtrTy(), caller->getArg(1), buffers++));
    };
    const std::vector<uint64_t> offsets = FieldOffsets(call, module_.getDataLayout());
    for (auto [field, offset] : llvm::zip_equal(call.arguments, offsets)) {
      llvm::Value* value = mlir::isa<mlir::UnitAttr>(field) ? next_buffer() : ValueOf(field);
      b_.CreateStore(value, b_.CreateConstGEP1_64(b_.getInt8Ty(), fields, offset));
    }
    b_.CreateCall(module_.getFunction("GraphccCallKernel"),
                  {caller->getArg(0), Declare(call.symbol, b_.getInt32Ty()), fields,
                   String(call.op_name), b_.getInt64(call.state)});
    b_.CreateRetVoid();
    return caller;
  }

 private:
  // A function of two pointers.
  llvm::Function* Declare(llvm::StringRef name, llvm::Type* result) {
    return llvm::cast<llvm::Function>(
        module_.getOrInsertFunction(name, result, b_.getPtrTy(), b_.getPtrTy()).getCallee());
  }

  Constant* Global(Constant* value) {
    return new llvm::GlobalVariable(module_, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value, "graphcc.argument");
  }

  Constant* String(llvm::StringRef text) {
    return Global(llvm::ConstantDataArray::getString(module_.getContext(), text));
  }

  Constant* ValueOf(mlir::Attribute field) {
    return llvm::TypeSwitch<mlir::Attribute, Constant*>(field)
        .Case([&](mlir::IntegerAttr x) { return b_.getInt64(x.getInt()); })
        .Case([&](mlir::FloatAttr x) { return b_.getInt(x.getValue().bitcastToAPInt()); })
        .Case([&](mlir::StringAttr x) { return String(x); })
        .Case<mlir::DenseI64ArrayAttr, mlir::DenseF64ArrayAttr>([&](auto x) {
          return Global(llvm::ConstantDataArray::get(module_.getContext(), x.asArrayRef()));
        })
        .Case([&](mlir::ArrayAttr x) {
          const auto items = llvm::map_to_vector(x, [&](auto item) { return ValueOf(item); });
          return Global(
              llvm::ConstantArray::get(llvm::ArrayType::get(b_.getPtrTy(), items.size()), items));
        });
  }

  llvm::Module& module_;
  llvm::IRBuilder<> b_;
};

}  // namespace

std::vector<Constant*> DefineKernelCallers(llvm::Module& module, const Interface& interface) {
  std::vector<Constant*> callers;
  for (const auto& [number, call] : interface.kernel_calls) {
    callers.resize(number, Constant::getNullValue(llvm::PointerType::get(module.getContext(), 0)));
    callers.push_back(CallerBuilder(module).Define(call));
  }
  return callers;
}

}  // namespace graphcc
