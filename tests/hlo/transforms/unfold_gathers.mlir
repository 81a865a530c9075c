// RUN: graphcc-opt %s --hlo-unfold-gathers | FileCheck %s

#elements = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2>
#rows = #stablehlo.gather<offset_dims = [0, 2], start_index_map = [1], index_vector_dim = 1>

// CHECK-LABEL: func @a_sum_of_ranges_makes_windows
// CHECK:         %[[TAIL:.+]] = stablehlo.slice %arg0 [1:20]
// CHECK-NEXT:    hlo.unfold %[[TAIL]] dims [0] strides [5] dilations [1] : {{.*}} -> tensor<3x4xf32>
// CHECK-NOT:     stablehlo.gather
func.func @a_sum_of_ranges_makes_windows(%x: tensor<20xf32>) -> tensor<3x4xf32> {
  %starts = stablehlo.constant dense<[1, 6, 11]> : tensor<3xi32>
  %0 = stablehlo.broadcast_in_dim %starts, dims = [0] : (tensor<3xi32>) -> tensor<3x4xi32>
  %1 = stablehlo.iota dim = 1 : tensor<3x4xi32>
  %2 = stablehlo.add %0, %1 : tensor<3x4xi32>
  %3 = "stablehlo.gather"(%x, %2) {dimension_numbers = #elements, slice_sizes = array<i64: 1>}
      : (tensor<20xf32>, tensor<3x4xi32>) -> tensor<3x4xf32>
  return %3 : tensor<3x4xf32>
}

// CHECK-LABEL: func @slices_at_even_steps_make_windows
// CHECK:         hlo.unfold %arg0 dims [1] strides [2] dilations [1] : {{.*}} -> tensor<2x3x5xf32>
func.func @slices_at_even_steps_make_windows(%x: tensor<2x9xf32>) -> tensor<2x3x5xf32> {
  %starts = stablehlo.constant dense<[0, 2, 4]> : tensor<3xi32>
  %0 = "stablehlo.gather"(%x, %starts) {dimension_numbers = #rows, slice_sizes = array<i64: 2, 5>}
      : (tensor<2x9xf32>, tensor<3xi32>) -> tensor<2x3x5xf32>
  return %0 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func @a_start_that_is_clamped_stays
// CHECK:         stablehlo.gather
func.func @a_start_that_is_clamped_stays(%x: tensor<2x8xf32>) -> tensor<2x3x5xf32> {
  %starts = stablehlo.constant dense<[0, 2, 4]> : tensor<3xi32>
  %0 = "stablehlo.gather"(%x, %starts) {dimension_numbers = #rows, slice_sizes = array<i64: 2, 5>}
      : (tensor<2x8xf32>, tensor<3xi32>) -> tensor<2x3x5xf32>
  return %0 : tensor<2x3x5xf32>
}

// CHECK-LABEL: func @uneven_steps_stay
// CHECK:         stablehlo.gather
func.func @uneven_steps_stay(%x: tensor<20xf32>) -> tensor<2x3xf32> {
  %indices = stablehlo.constant dense<[[0, 1, 2], [4, 5, 7]]> : tensor<2x3xi32>
  %0 = "stablehlo.gather"(%x, %indices) {dimension_numbers = #elements, slice_sizes = array<i64: 1>}
      : (tensor<20xf32>, tensor<2x3xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
