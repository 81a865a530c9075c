#include "compiler/frontends/xla/entry.h"

#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/frontends/xla/shapes.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/Builders.h"

namespace graphcc::xla {
namespace {

// Short text has no metadata, but XLA names an instruction after it: "images.1". A parameter that
// never had a name is "Arg_0.1".
std::string ParameterName(const Instruction& parameter) {
  if (!parameter.metadata().op_name().empty()) return parameter.metadata().op_name();
  const auto [stem, suffix] = llvm::StringRef(parameter.name()).rsplit('.');
  if (stem.starts_with("Arg_")) return "";
  return llvm::all_of(suffix, llvm::isDigit) ? stem.str() : parameter.name();
}

// The leaves of `x` are x[0], x[1][0], ...
void AppendLeafNames(const Shape& shape, const std::string& name, std::vector<std::string>& names) {
  if (shape.element_type() != kTuple) return names.push_back(name);
  for (const auto [i, element] : llvm::enumerate(shape.tuple_shapes())) {
    AppendLeafNames(element, name.empty() ? name : name + "[" + std::to_string(i) + "]", names);
  }
}

}  // namespace

mlir::LogicalResult DescribeInputs(const Graph& entry, const Module& module,
                                   mlir::func::FuncOp main) {
  const auto parameter = [&](size_t number) -> const Instruction& {
    return *entry.nodes[entry.parameters[number]].instruction;
  };
  std::vector<std::string> names;
  std::vector<size_t> first_leaves;
  for (size_t number = 0; number < entry.parameters.size(); ++number) {
    first_leaves.push_back(names.size());
    AppendLeafNames(parameter(number).shape(), ParameterName(parameter(number)), names);
  }
  mlir::Builder builder(main);
  PortAttributes lists(names.size());
  for (auto [list, name] : llvm::zip_equal(lists, names)) {
    list.set(kNameAttribute, builder.getStringAttr(name));
  }
  const auto leaf = [&](const auto& gift) -> std::optional<int64_t> {
    if (gift.input() < 0 || gift.input() >= std::ssize(entry.parameters)) return std::nullopt;
    return LeafIndex(parameter(gift.input()).shape(), AsArray(gift.input_path()));
  };
  for (const Donors::Entry& donor : module.buffer_donor().entries()) {
    if (const std::optional<int64_t> input = leaf(donor)) {
      lists[first_leaves[donor.input()] + *input].set(kDonorAttribute, builder.getBoolAttr(true));
    }
  }
  for (const Alias& alias : module.input_output_alias().entries()) {
    const std::optional<int64_t> input = leaf(alias);
    const std::optional<int64_t> output =
        LeafIndex(entry.nodes[entry.root].instruction->shape(), AsArray(alias.output_path()));
    if (!input || !output) {
      return mlir::emitError(main->getParentOp()->getLoc())
             << "input_output_alias for parameter " << alias.input()
             << " names an array that the entry computation does not " << (input ? "give" : "take");
    }
    // XLA also pairs arrays that only have one size. graphcc gives those separate buffers.
    const size_t argument = first_leaves[alias.input()] + *input;
    if (main.getArgumentTypes()[argument] != main.getResultTypes()[*output]) continue;
    lists[argument].set(hlo::kDonationAttribute, builder.getI32IntegerAttr(*output));
  }
  SetInputAttributes(main, lists);
  return mlir::success();
}

}  // namespace graphcc::xla
