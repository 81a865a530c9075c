// RUN: graphcc-opt %s --hlo-simplify | FileCheck %s

!none = tensor<0xf32>
!s = tensor<f32>
!v = tensor<3xf32>

// CHECK-LABEL: func @empty_results_are_constants_but_effects_stay
// CHECK-NEXT:    %[[C:.+]] = stablehlo.constant dense<> : tensor<0xf32>
// CHECK-NEXT:    stablehlo.custom_call @log(%[[C]])
func.func @empty_results_are_constants_but_effects_stay(%x: !v) -> !none {
  %0 = stablehlo.slice %x [1:1] : (!v) -> !none
  %1 = stablehlo.tanh %0 : !none
  %2 = stablehlo.custom_call @log(%1) {has_side_effect = true} : (!none) -> !none
  return %2 : !none
}

// CHECK-LABEL: func @nothing_is_joined_or_written
// CHECK-NEXT:    stablehlo.concatenate %arg0, %arg0, dim = 0
// CHECK-NEXT:    return
func.func @nothing_is_joined_or_written(%x: !v, %e: !none, %i: tensor<i32>, %is: tensor<0x1xi32>) -> tensor<6xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %e, %i : (!v, !none, tensor<i32>) -> !v
  %1 = "stablehlo.scatter"(%x, %is, %e) ({
  ^bb0(%old: !s, %new: !s):
    stablehlo.return %new : !s
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, tensor<0x1xi32>, !none) -> !v
  %2 = stablehlo.concatenate %0, %e, %1, dim = 0 : (!v, !none, !v) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: func @only_padding_and_initial_values_remain
// CHECK-NEXT:    %[[PAD:.+]] = stablehlo.broadcast_in_dim %arg1
// CHECK-NEXT:    %[[WINDOWS:.+]] = stablehlo.broadcast_in_dim %arg1
// CHECK-NEXT:    return %[[PAD]], %arg1, %[[WINDOWS]]
func.func @only_padding_and_initial_values_remain(%e: !none, %s: !s) -> (!v, !s, !v) {
  %0 = stablehlo.pad %e, %s, low = [1], high = [2], interior = [4] : (!none, !s) -> !v
  %1 = stablehlo.reduce(%e init: %s) applies stablehlo.add across dimensions = [0] : (!none, !s) -> !s
  %2 = "stablehlo.reduce_window"(%e, %s) ({
  ^bb0(%a: !s, %b: !s):
    %m = stablehlo.maximum %a, %b : !s
    stablehlo.return %m : !s
  }) {window_dimensions = array<i64: 2>, padding = dense<2> : tensor<1x2xi64>} : (!none, !s) -> !v
  return %0, %1, %2 : !v, !s, !v
}

// CHECK-LABEL: func @empty_sums_are_zero
// CHECK-NEXT:    stablehlo.constant dense<0.000000e+00> : tensor<3xf32>
// CHECK-NEXT:    stablehlo.constant dense<0.000000e+00> : tensor<1x2x3xf32>
// CHECK-NEXT:    return
func.func @empty_sums_are_zero(%m: tensor<3x0xf32>, %e: !none, %x: tensor<1x2x0xf32>, %k: tensor<1x0x3xf32>) -> (!v, tensor<1x2x3xf32>) {
  %0 = stablehlo.dot_general %m, %e, contracting_dims = [1] x [0] : (tensor<3x0xf32>, !none) -> !v
  %1 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x0xf32>, tensor<1x0x3xf32>) -> tensor<1x2x3xf32>
  return %0, %1 : !v, tensor<1x2x3xf32>
}

// CHECK-LABEL: func @empty_index_vectors_gain_a_component
// CHECK:         stablehlo.gather
// CHECK-SAME:    offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0]
// CHECK-SAME:    (tensor<1x3xf32>, tensor<1xi32>) -> tensor<2xf32>
// CHECK:         stablehlo.scatter
// CHECK-SAME:    update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]
// CHECK:         (tensor<1x3xf32>, tensor<1x4xi32>, tensor<2x4xf32>) -> tensor<1x3xf32>
func.func @empty_index_vectors_gain_a_component(%x: !v, %is: tensor<0xi32>, %many: tensor<0x4xi32>) -> !v {
  %0 = "stablehlo.gather"(%x, %is) {slice_sizes = array<i64: 2>,
      dimension_numbers = #stablehlo.gather<offset_dims = [0]>} : (!v, tensor<0xi32>) -> tensor<2xf32>
  %updates = stablehlo.broadcast_in_dim %0, dims = [0] : (tensor<2xf32>) -> tensor<2x4xf32>
  %1 = "stablehlo.scatter"(%x, %many, %updates) ({
  ^bb0(%old: !s, %new: !s):
    %sum = stablehlo.add %old, %new : !s
    stablehlo.return %sum : !s
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0]>} : (!v, tensor<0x4xi32>, tensor<2x4xf32>) -> !v
  return %1 : !v
}

// CHECK-LABEL: func @static_sizes_are_constants
// CHECK-NEXT:    stablehlo.constant dense<3> : tensor<i32>
// CHECK-NEXT:    stablehlo.get_dimension_size %arg1
func.func @static_sizes_are_constants(%x: tensor<0x3xf32>, %y: tensor<?xf32>) -> (tensor<i32>, tensor<i32>) {
  %0 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<0x3xf32>) -> tensor<i32>
  %1 = stablehlo.get_dimension_size %y, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}
