#include "compiler/frontends/vhlo/ops.h"

#include <optional>
#include <string>

#include "compiler/frontends/vhlo/op_attributes.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::vhlo {
namespace {

constexpr llvm::StringLiteral kPrefix = "vhlo.";

struct OpVersion {
  llvm::StringLiteral name;
  llvm::StringLiteral properties;  // In the order in which they are stored: alphabetical.
  void (*group)(OpAttributes&) = nullptr;
};

constexpr llvm::StringLiteral kConvolutionProperties =
    "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "
    "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "
    "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "
    "output_spatial_dimensions padding precision_config rhs_dilation window_reversal "
    "window_strides";

// An op's first version is left out if it has no properties.
constexpr OpVersion kOpVersions[] = {
    {"all_gather_v1", "all_gather_dim channel_id replica_groups use_global_device_ids",
     GroupChannel},
    {"all_gather_v2", "all_gather_dim channel_id replica_groups use_global_device_ids",
     GroupChannel},
    {"all_reduce_v1", "channel_id replica_groups use_global_device_ids", GroupChannel},
    {"all_reduce_v2", "channel_id replica_groups use_global_device_ids", GroupChannel},
    {"all_to_all_v1", "channel_id concat_dimension replica_groups split_count split_dimension",
     GroupChannel},
    {"all_to_all_v2", "channel_id concat_dimension replica_groups split_count split_dimension",
     GroupChannel},
    {"batch_norm_grad_v1", "epsilon feature_index"},
    {"batch_norm_inference_v1", "epsilon feature_index"},
    {"batch_norm_training_v1", "epsilon feature_index"},
    {"broadcast_in_dim_v1", "broadcast_dimensions"},
    {"broadcast_v1", "broadcast_sizes"},
    {"call_v1", "callee"},
    {"cbrt_v2", "result_accuracy"},
    {"cholesky_v1", "lower"},
    {"collective_broadcast_v1", "channel_id replica_groups", GroupChannel},
    {"collective_permute_v1", "channel_id source_target_pairs", GroupChannel},
    {"compare_v1", "compare_type comparison_direction"},
    {"composite_v1", "composite_attributes decomposition name version"},
    {"composite_v2", "composite_attributes decomposition name version"},
    {"concatenate_v1", "dimension"},
    {"constant_v1", "value"},
    {"convolution_v1", kConvolutionProperties, GroupConvolution},
    {"cosine_v2", "result_accuracy"},
    {"custom_call_v1",
     "api_version backend_config call_target_name called_computations has_side_effect "
     "operand_layouts output_operand_aliases result_layouts",
     GroupCustomCall},
    {"dot_general_v1",
     "lhs_batching_dimensions lhs_contracting_dimensions precision_config "
     "rhs_batching_dimensions rhs_contracting_dimensions",
     GroupDot},
    {"dot_general_v2",
     "accumulation_type allow_imprecise_accumulation lhs_batching_dimensions lhs_component_count"
     " lhs_contracting_dimensions lhs_precision_type num_primitive_operations precision_config "
     "rhs_batching_dimensions rhs_component_count rhs_contracting_dimensions rhs_precision_type",
     GroupDot},
    {"dot_v1", "precision_config"},
    {"dynamic_broadcast_in_dim_v1",
     "broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions"},
    {"dynamic_conv_v1", kConvolutionProperties, GroupDynamicConvolution},
    {"dynamic_conv_v2",
     "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "
     "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "
     "output_spatial_dimensions precision_config rhs_dilation window_reversal window_strides",
     GroupConvolution},
    {"dynamic_gather_v1",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims start_index_map",
     GroupGather},
    {"dynamic_gather_v2",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims operand_batching_dims"
     " start_index_map start_indices_batching_dims",
     GroupGather},
    {"dynamic_iota_v1", "iota_dimension"},
    {"dynamic_slice_v1", "slice_sizes"},
    {"exponential_minus_one_v2", "result_accuracy"},
    {"exponential_v2", "result_accuracy"},
    {"fft_v1", "fft_length fft_type"},
    {"func_v1", "arg_attrs function_type res_attrs sym_name sym_visibility"},
    {"gather_v1",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims slice_sizes "
     "start_index_map",
     GroupGather},
    {"gather_v2",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims operand_batching_dims"
     " slice_sizes start_index_map start_indices_batching_dims",
     GroupGather},
    {"get_dimension_size_v1", "dimension"},
    {"get_tuple_element_v1", "index"},
    {"iota_v1", "iota_dimension"},
    {"log_plus_one_v2", "result_accuracy"},
    {"log_v2", "result_accuracy"},
    {"logistic_v2", "result_accuracy"},
    {"map_v1", "dimensions"},
    {"pad_v1", "edge_padding_high edge_padding_low interior_padding"},
    {"reduce_precision_v1", "exponent_bits mantissa_bits"},
    {"reduce_scatter_v1", "channel_id replica_groups scatter_dimension use_global_device_ids",
     GroupChannel},
    {"reduce_v1", "dimensions"},
    {"reduce_window_v1",
     "base_dilations padding window_dilations window_dimensions window_strides"},
    {"reverse_v1", "dimensions"},
    {"rng_bit_generator_v1", "rng_algorithm"},
    {"rng_v1", "rng_distribution"},
    {"rsqrt_v2", "result_accuracy"},
    {"scatter_v1",
     "index_vector_dim indices_are_sorted inserted_window_dims scatter_dims_to_operand_dims "
     "unique_indices update_window_dims",
     GroupScatter},
    {"scatter_v2",
     "index_vector_dim indices_are_sorted input_batching_dims inserted_window_dims "
     "scatter_dims_to_operand_dims scatter_indices_batching_dims unique_indices "
     "update_window_dims",
     GroupScatter},
    {"select_and_scatter_v1", "padding window_dimensions window_strides"},
    {"set_dimension_size_v1", "dimension"},
    {"sine_v2", "result_accuracy"},
    {"slice_v1", "limit_indices start_indices strides"},
    {"sort_v1", "dimension is_stable"},
    {"sqrt_v2", "result_accuracy"},
    {"tan_v2", "result_accuracy"},
    {"tanh_v2", "result_accuracy"},
    {"transpose_v1", "permutation"},
    {"triangular_solve_v1", "left_side lower transpose_a unit_diagonal"},
};

const OpVersion* FindVersion(mlir::OperationName op) {
  const llvm::StringRef name = op.stripDialect();
  const auto* row = llvm::find_if(kOpVersions, [&](const OpVersion& r) { return r.name == name; });
  return row == std::end(kOpVersions) ? nullptr : row;
}

// VHLO has its own functions and calls, and one op for both kinds of return.
std::optional<mlir::RegisteredOperationName> Counterpart(mlir::Operation* op) {
  llvm::StringRef name = op->getName().getStringRef();
  if (!name.consume_front(kPrefix)) return std::nullopt;
  if (!name.ends_with("_v1") && FindVersion(op->getName()) == nullptr) return std::nullopt;
  name = name.rsplit('_').first;
  const bool in_function = op->getParentOp()->getName().getStringRef() == "vhlo.func_v1";
  const bool is_func = name == "func" || name == "call" || (name == "return" && in_function);
  return mlir::RegisteredOperationName::lookup(((is_func ? "func." : "stablehlo.") + name).str(),
                                               op->getContext());
}

mlir::LogicalResult RefuseAttribute(mlir::Operation* op, llvm::StringRef name) {
  return op->emitOpError() << "has a missing or malformed attribute '" << name << "'";
}

mlir::LogicalResult Replace(mlir::Operation* op, mlir::RegisteredOperationName counterpart) {
  OpAttributes attributes(op);
  if (const OpVersion* version = FindVersion(op->getName())) {
    for (llvm::StringRef name : llvm::split(version->properties, ' ')) attributes.Convert(name);
    if (version->group != nullptr) version->group(attributes);
  }
  if (!attributes.malformed().empty()) return RefuseAttribute(op, attributes.malformed());

  mlir::OperationState state(op->getLoc(), counterpart, op->getOperands(), op->getResultTypes(),
                             attributes.list().getAttrs());
  for (mlir::Region& region : op->getRegions()) state.addRegion()->takeBody(region);
  mlir::Operation* replacement = mlir::OpBuilder(op).create(state);
  op->replaceAllUsesWith(replacement);
  op->erase();
  // An op silently drops a value of the wrong kind, and would then run with the default.
  for (mlir::NamedAttribute attribute : attributes.list()) {
    if (replacement->getAttr(attribute.getName()) != attribute.getValue()) {
      return RefuseAttribute(replacement, attribute.getName());
    }
  }
  return mlir::success();
}

// Casts stand between VHLO's types and the builtin ones that Shardy uses, which here are the same.
void RemoveIfRedundant(mlir::UnrealizedConversionCastOp cast) {
  if (!llvm::equal(cast->getOperandTypes(), cast->getResultTypes())) return;
  cast->replaceAllUsesWith(cast->getOperands());
  cast->erase();
}

}  // namespace

llvm::StringRef StoredProperties(mlir::OperationName op) {
  if (op.getStringRef() == "builtin.module") return "sym_name? sym_visibility?";
  if (op.getStringRef() == "chlo.top_k") return "k";
  const OpVersion* version = op.getStringRef().starts_with(kPrefix) ? FindVersion(op) : nullptr;
  return version == nullptr ? "" : version->properties;
}

mlir::LogicalResult ConvertOps(mlir::ModuleOp module) {
  mlir::WalkResult result = module.walk([](mlir::Operation* op) -> mlir::WalkResult {
    if (auto counterpart = Counterpart(op)) return Replace(op, *counterpart);
    if (auto cast = mlir::dyn_cast<mlir::UnrealizedConversionCastOp>(op)) RemoveIfRedundant(cast);
    return mlir::success();
  });
  return mlir::failure(result.wasInterrupted());
}

}  // namespace graphcc::vhlo
