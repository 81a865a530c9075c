#include "backends/gpu/algorithms/atomics.h"

#include <optional>

#include "backends/gpu/algorithms/scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::gpu {
namespace {

using codegen::Values;
using mlir::Value;
using mlir::ValueRange;
using mlir::LLVM::AtomicBinOp;

constexpr auto kRelaxed = mlir::LLVM::AtomicOrdering::monotonic;
constexpr llvm::StringLiteral kScope = "device";

// atom.add.f32 flushes subnormals. Beside a term of this size a subnormal one is lost in rounding
// anyway, and no sum with it is subnormal.
constexpr double kLeastExactTerm = 0x1p-100;

std::optional<AtomicBinOp> InstructionFor(mlir::Operation* reducer, mlir::Type element) {
  if (hlo::BitWidth(element) < 32) return std::nullopt;
  if (mlir::isa<hlo::AddOp>(reducer)) {
    return hlo::IsFloat(element) ? AtomicBinOp::fadd : AtomicBinOp::add;
  }
  if (hlo::IsFloat(element)) return std::nullopt;
  const bool is_signed = hlo::IsSignedInteger(element);
  if (mlir::isa<hlo::MaxOp>(reducer)) return is_signed ? AtomicBinOp::max : AtomicBinOp::umax;
  if (mlir::isa<hlo::MinOp>(reducer)) return is_signed ? AtomicBinOp::min : AtomicBinOp::umin;
  if (mlir::isa<hlo::AndOp>(reducer)) return AtomicBinOp::_and;
  if (mlir::isa<hlo::OrOp>(reducer)) return AtomicBinOp::_or;
  if (mlir::isa<hlo::XorOp>(reducer)) return AtomicBinOp::_xor;
  return std::nullopt;
}

// An update that changes nothing, as most do in a maximum, costs only the load.
void CompareAndSwap(codegen::FusionKernel& kernel, mlir::Operation* reducer, Value address,
                    Value update) {
  codegen::KernelBuilder& b = kernel.builder();
  codegen::ElementwiseEmitter& elementwise = kernel.elements().elementwise();
  const mlir::Type element = hlo::ElementTypeOf(reducer->getResult(0));
  const mlir::Type storage = codegen::StorageType(element);
  const mlir::Type bits = b.getIntegerType(storage.getIntOrFloatBitWidth());
  const auto cast = [&](Value x, mlir::Type type) {
    return b.createOrFold<mlir::arith::BitcastOp>(type, x);
  };
  const auto old_and_new = [&](Value old) {
    const Value result =
        elementwise.Emit(reducer, {elementwise.FromStorage(cast(old, storage), element), update});
    return Values{old, cast(elementwise.ToStorage(result, element), bits)};
  };
  b.While(
      old_and_new(
          b.create<mlir::LLVM::LoadOp>(bits, address, /*alignment=*/0, /*isVolatile=*/true)),
      [&](ValueRange pair) { return (Wrap(b, pair[0]) != Wrap(b, pair[1])).value(); },
      [&](ValueRange pair) {
        const Value outcome = b.create<mlir::LLVM::AtomicCmpXchgOp>(address, pair[0], pair[1],
                                                                    kRelaxed, kRelaxed, kScope);
        const Value seen = b.create<mlir::LLVM::ExtractValueOp>(outcome, 0);
        return SelectEach(Wrap(b, seen) == Wrap(b, pair[0]), {seen, seen}, old_and_new(seen));
      });
}

}  // namespace

void UpdateAtomically(codegen::FusionKernel& kernel, mlir::Operation* reducer,
                      const codegen::Buffer& buffer, const hlo::Index& offset, Value update) {
  codegen::KernelBuilder& b = kernel.builder();
  const Value address = b.Advance(buffer.pointer, offset, buffer.element);
  const mlir::Type element = hlo::ElementTypeOf(reducer->getResult(0));
  const std::optional<AtomicBinOp> instruction = InstructionFor(reducer, element);
  if (!instruction) return CompareAndSwap(kernel, reducer, address, update);
  Value is_exact;
  if (element.isF32()) {
    const codegen::Lanes is_tiny = Abs(Wrap(b, update)) < kLeastExactTerm;
    b.If(is_tiny.value(), [&] { CompareAndSwap(kernel, reducer, address, update); });
    is_exact = (~is_tiny).value();
  }
  b.If(is_exact,
       [&] { b.create<mlir::LLVM::AtomicRMWOp>(*instruction, address, update, kRelaxed, kScope); });
}

}  // namespace graphcc::gpu
