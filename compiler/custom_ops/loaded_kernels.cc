#include "compiler/custom_ops/loaded_kernels.h"

#include <dlfcn.h>

#include <bit>
#include <deque>
#include <utility>

#include "hlo/ir/types.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::custom_ops {
namespace {

using Words = std::vector<uint64_t>;

// A kernel's struct, and the lists that it points to.
class Arguments {
 public:
  Arguments(mlir::ArrayAttr fields, llvm::MutableArrayRef<hlo::MutableLiteral> buffers)
      : buffers_(buffers), fields_(Store(fields)) {}

  const void* data() const { return fields_; }

 private:
  static uint64_t Address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

  const void* Store(mlir::ArrayAttr fields) {
    Words& words = lists_.emplace_back();
    for (const mlir::Attribute field : fields) words.push_back(WordFor(field));
    return words.data();
  }

  uint64_t WordFor(mlir::Attribute field) {
    return llvm::TypeSwitch<mlir::Attribute, uint64_t>(field)
        .Case([&](mlir::UnitAttr) { return Address(buffers_[next_buffer_++].bytes().data()); })
        .Case([](mlir::IntegerAttr x) { return x.getInt(); })
        .Case([](mlir::FloatAttr x) { return std::bit_cast<uint64_t>(x.getValueAsDouble()); })
        .Case([&](mlir::StringAttr x) { return Address(strings_.emplace_back(x.str()).c_str()); })
        .Case([](mlir::DenseArrayAttr x) { return Address(x.getRawData().data()); })
        .Case([&](mlir::ArrayAttr x) { return Address(Store(x)); });
  }

  llvm::MutableArrayRef<hlo::MutableLiteral> buffers_;
  size_t next_buffer_ = 0;
  std::deque<Words> lists_;
  std::deque<std::string> strings_;
  const void* fields_;
};

}  // namespace

llvm::Error LoadKernelLibraries(llvm::ArrayRef<std::string> paths) {
  for (const std::string& path : paths) {
    // Without a slash, dlopen would search the system's folders instead.
    const std::string file = llvm::StringRef(path).contains('/') ? path : "./" + path;
    if (dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
      return llvm::createStringError("cannot load the kernels '" + path + "': " + dlerror());
    }
  }
  return llvm::Error::success();
}

llvm::Expected<runtime::Kernel> FindKernel(const hlo::KernelCall& call) {
  if (void* kernel = dlsym(RTLD_DEFAULT, call.symbol.str().c_str())) {
    return reinterpret_cast<runtime::Kernel>(kernel);
  }
  return llvm::createStringError(
      "op '" + call.op_name + "' has no kernel: add --kernels with a library that defines " +
      call.symbol + ", built with the header that gen-ops writes for this definition");
}

llvm::Expected<std::vector<hlo::Literal>> KernelRunner::Run(mlir::Operation* op,
                                                            llvm::ArrayRef<hlo::Literal> operands) {
  const hlo::KernelCall call = *hlo::KernelCallOf(op);
  llvm::Expected<runtime::Kernel> kernel = FindKernel(call);
  if (!kernel) return kernel.takeError();
  if (call.state >= std::ssize(states_)) states_.resize(call.state + 1);
  // The operands are copied, since a literal need not be aligned.
  std::vector<hlo::MutableLiteral> buffers(operands.begin(), operands.end());
  for (const mlir::Value result : op->getResults()) buffers.emplace_back(hlo::TensorTypeOf(result));

  runtime::Message error = {};
  runtime::KernelHost host = {.error = &error, .states = states_.data()};
  runtime::CallKernel(host, *kernel, Arguments(call.arguments, buffers).data(),
                      call.op_name.str().c_str(), call.state);
  if (host.has_failed != 0) return llvm::createStringError(llvm::Twine(error.text));
  std::vector<hlo::Literal> results;
  for (hlo::MutableLiteral& buffer : llvm::drop_begin(buffers, operands.size())) {
    results.push_back(std::move(buffer).Finish());
  }
  return results;
}

}  // namespace graphcc::custom_ops
