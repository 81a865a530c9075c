#include "compiler/frontends/main_function.h"

#include <string>
#include <vector>

#include "compiler/frontends/flatten_tuples.h"
#include "compiler/frontends/jax_export/calling_convention.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/frontends/symbolic_shapes.h"
#include "compiler/frontends/text.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;

constexpr size_t kMaxNameBytes = 500;

// @main, or else the only public function, or else the only function.
mlir::FailureOr<FuncOp> FindEntryPoint(mlir::ModuleOp module) {
  if (auto main = module.lookupSymbol<FuncOp>(kMainFunction)) return main;
  auto functions = llvm::to_vector(module.getOps<FuncOp>());
  if (functions.empty()) return mlir::emitError(module.getLoc(), "the model has no function");
  if (functions.size() > 1) llvm::erase_if(functions, [](FuncOp f) { return !f.isPublic(); });
  if (functions.size() == 1) return functions.front();
  return mlir::emitError(module.getLoc())
         << "cannot tell which function to compile: none is named @main, and " << functions.size()
         << " are public";
}

mlir::LogicalResult MakeMain(mlir::ModuleOp module, FuncOp entry) {
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (!function.getBody().hasOneBlock()) {
      return mlir::emitError(function.getLoc())
             << "function @" << function.getName()
             << (function.isExternal() ? " has no body" : " has more than one block");
    }
    function.setPrivate();
  }
  entry.setPublic();
  if (entry.getName() == kMainFunction) return mlir::success();
  if (module.lookupSymbol(kMainFunction) != nullptr) {
    return mlir::emitError(module.getLoc(), "@main is not a function");
  }
  return mlir::SymbolTable(module).rename(entry, kMainFunction);
}

// Cleans the names that the reader found in `attributes`, and makes up the rest.
PortAttributes WithNames(mlir::Builder builder, PortAttributes attributes, llvm::StringRef prefix) {
  std::vector<std::string> names;
  for (auto [i, list] : llvm::enumerate(attributes)) {
    auto name = GetAs<mlir::StringAttr>(list, kNameAttribute);
    names.push_back(name && !name.empty() ? Printable(name, kMaxNameBytes)
                                          : prefix.str() + std::to_string(i));
  }
  MakeUnique(names);
  for (auto [list, name] : llvm::zip_equal(attributes, names)) {
    list.set(kNameAttribute, builder.getStringAttr(name));
  }
  return attributes;
}

llvm::StringRef NameOf(const mlir::NamedAttrList& port) {
  return GetAs<mlir::StringAttr>(port, kNameAttribute);
}

mlir::LogicalResult CheckTypes(FuncOp main, llvm::StringRef role, const PortAttributes& ports,
                               mlir::TypeRange types) {
  for (auto [port, type] : llvm::zip_equal(ports, types)) {
    if (hlo::IsTensorOf(type, hlo::IsElementType)) continue;
    return mlir::emitError(main.getLoc())
           << role << " '" << NameOf(port) << "' has type " << type
           << ", but must be a tensor of a supported element type and size";
  }
  return mlir::success();
}

// Gives, for each output, whether an input is donated to it.
mlir::FailureOr<std::vector<bool>> CheckDonations(FuncOp main, const PortAttributes& inputs) {
  std::vector<bool> taken(main.getNumResults());
  for (auto [input, type] : llvm::zip_equal(inputs, main.getArgumentTypes())) {
    mlir::Attribute donation = input.get(hlo::kDonationAttribute);
    if (!donation) continue;
    auto error = [&] {
      return mlir::emitError(main.getLoc())
             << "input '" << NameOf(input) << "' is donated to output " << donation;
    };
    auto index = mlir::dyn_cast<mlir::IntegerAttr>(donation);
    if (!index || !index.getType().isSignlessInteger() || index.getValue().isNegative() ||
        index.getValue().uge(taken.size())) {
      return error() << ", which does not exist";
    }
    int64_t output = index.getInt();
    if (taken[output]) return error() << ", as an earlier input is";
    if (main.getResultTypes()[output] != type) {
      return error() << ", but they are " << hlo::FormatType(type) << " and "
                     << hlo::FormatType(main.getResultTypes()[output]);
    }
    taken[output] = true;
  }
  return taken;
}

// JAX leaves the choice of an output to the compiler if the model is sharded. Two open shapes that
// look alike may differ, so those stay apart.
void PairBufferDonors(FuncOp main, const std::vector<bool>& taken, PortAttributes& inputs) {
  llvm::DenseMap<mlir::Type, llvm::SmallVector<int32_t>> free_outputs;  // Last first.
  for (auto i = static_cast<int32_t>(taken.size()); i-- > 0;) {
    const auto type = mlir::cast<mlir::ShapedType>(main.getResultTypes()[i]);
    if (!taken[i] && type.hasStaticShape()) free_outputs[type].push_back(i);
  }
  mlir::Builder builder(main);
  for (auto [input, type] : llvm::zip_equal(inputs, main.getArgumentTypes())) {
    const auto is_donor = GetAs<mlir::BoolAttr>(input, kDonorAttribute);
    if (!is_donor || !is_donor.getValue() || input.get(hlo::kDonationAttribute) ||
        free_outputs[type].empty()) {
      continue;
    }
    input.set(hlo::kDonationAttribute,
              builder.getI32IntegerAttr(free_outputs[type].pop_back_val()));
  }
}

mlir::LogicalResult PreparePorts(FuncOp main) {
  const mlir::Builder builder(main);
  PortAttributes inputs = WithNames(builder, InputAttributes(main), "arg");
  const PortAttributes outputs = WithNames(builder, OutputAttributes(main), "result");
  if (failed(CheckTypes(main, "input", inputs, main.getArgumentTypes())) ||
      failed(CheckTypes(main, "output", outputs, main.getResultTypes()))) {
    return mlir::failure();
  }
  const mlir::FailureOr<std::vector<bool>> taken = CheckDonations(main, inputs);
  if (failed(taken)) return mlir::failure();
  PairBufferDonors(main, *taken, inputs);
  SetInputAttributes(main, inputs);
  SetOutputAttributes(main, outputs);
  return mlir::success();
}

}  // namespace

mlir::LogicalResult PrepareMainFunction(mlir::ModuleOp module, const Platform& platform) {
  mlir::FailureOr<FuncOp> main = FindEntryPoint(module);
  if (failed(main) || failed(MakeMain(module, *main)) ||
      failed(jax::BindPlatformIndex(*main, platform)) || failed(FlattenTuples(*main))) {
    return mlir::failure();
  }
  RecoverSymbolicShapes(*main);
  return PreparePorts(*main);
}

}  // namespace graphcc
