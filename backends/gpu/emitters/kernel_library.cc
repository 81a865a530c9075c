#include "backends/gpu/emitters/kernel_library.h"

#include <numeric>

#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/attention/attention_emitter.h"
#include "backends/gpu/emitters/emitters.h"
#include "backends/gpu/emitters/intrinsics.h"
#include "backends/gpu/matrix/matrix_emitter.h"
#include "hlo/analysis/accesses.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::gpu {
namespace {

using codegen::Place;

llvm::SmallVector<int64_t> AlignmentsOf(llvm::ArrayRef<Place> places) {
  return llvm::map_to_vector(
      places, [](const Place& place) { return std::gcd(place.offset, kVectorBytes); });
}

void EmitBody(Kernel& kernel) {
  if (kernel.fusion().getUnrolled()) return EmitUnrolled(kernel);
  if (kernel.fusion().isRowGroup()) return EmitRowGroup(kernel);
  llvm::TypeSwitch<mlir::Operation*>(kernel.fusion().getHero())
      .Case<hlo::AccumulateOp, hlo::DftOp, hlo::DotGeneralOp, hlo::ExchangeOp, hlo::PackedDotOp,
            hlo::ReduceOp, hlo::RestoreTiesOp, hlo::ScatterOp, hlo::SortOp>(
          [&](auto op) { EmitHero(kernel, op); })
      .Default([&](mlir::Operation*) { EmitLoop(kernel); });
}

}  // namespace

KernelLibrary::KernelLibrary(mlir::ModuleOp module, const Target& target, int64_t& kernel_count)
    : module_(module), target_(target), kernel_count_(kernel_count) {
  LoadKernelDialects(*module.getContext());
}

KernelFunction KernelLibrary::For(hlo::FusionOp fusion, llvm::ArrayRef<Place> places) {
  const auto [entry, is_new] =
      fusions_.try_emplace({distinct_.Representative(fusion), AlignmentsOf(places)});
  if (is_new) {
    entry->second = Define(fusion.getHero()->getName().stripDialect(), places,
                           hlo::OverwritableOperands(fusion).flip(),
                           [&](Grid& grid, mlir::ValueRange pointers) {
                             Kernel kernel(grid, target_, fusion, pointers);
                             EmitBody(kernel);
                           });
  }
  return entry->second;
}

KernelFunction KernelLibrary::Copy(int64_t bytes, llvm::ArrayRef<Place> places) {
  const auto [entry, is_new] = copies_.try_emplace({bytes, AlignmentsOf(places)});
  if (is_new) {
    entry->second = Define("copy", places, {}, [&](Grid& grid, mlir::ValueRange pointers) {
      EmitCopy(grid, pointers[0], pointers[1], bytes);
    });
  }
  return entry->second;
}

KernelFunction KernelLibrary::Define(llvm::StringRef kind, llvm::ArrayRef<Place> places,
                                     const llvm::BitVector& read_only,
                                     llvm::function_ref<void(Grid&, mlir::ValueRange)> body) {
  using Dialect = mlir::LLVM::LLVMDialect;
  codegen::KernelBuilder b(module_.getLoc(), module_.getContext());
  auto function = b.Declare(module_, llvm::formatv("kernel{0}_{1}", kernel_count_++, kind),
                            places.size(), {b.getI32Type()});
  llvm::SmallVector<mlir::DictionaryAttr> attributes(function.getNumArguments());
  for (auto [i, alignment] : llvm::enumerate(AlignmentsOf(places))) {
    mlir::NamedAttrList list;
    list.set(Dialect::getAlignAttrName(), b.getI64IntegerAttr(alignment));
    if (i < read_only.size() && read_only[i]) {
      list.set(Dialect::getNoAliasAttrName(), b.getUnitAttr());
      list.set(Dialect::getReadonlyAttrName(), b.getUnitAttr());
    }
    attributes[i] = list.getDictionary(b.getContext());
  }
  function.setAllArgAttrs(attributes);

  Grid grid(b, function);
  b.Define(function, mlir::LLVM::Linkage::External,
           [&](mlir::ValueRange parameters) { body(grid, parameters.drop_back()); });
  return grid.Finish();
}

}  // namespace graphcc::gpu
