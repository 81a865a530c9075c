// RUN: graphcc-opt %s --cpu-pack-dots --cpu-fuse --cpu-group-rows --cpu x86-64-v3 | FileCheck %s

// CHECK-LABEL: func @row_and_its_sum_stay_in_cache
// CHECK:         %[[Y:.+]] = hlo.fusion({{.+}}row_blocks<1, 300, 4>{{.+}} -> tensor<300x500xf32>
// CHECK:           hlo.fusion{{.+}} -> (tensor<300xf32>, tensor<300x500xf32>)
// CHECK:           hlo.fusion
// CHECK:         return %[[Y]]
func.func @row_and_its_sum_stay_in_cache(%x: tensor<300x500xf32>, %zero: tensor<f32>) -> tensor<300x500xf32> {
  %e = stablehlo.exponential %x : tensor<300x500xf32>
  %s = stablehlo.reduce(%e init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<300x500xf32>, tensor<f32>) -> tensor<300xf32>
  %b = stablehlo.broadcast_in_dim %s, dims = [0] : (tensor<300xf32>) -> tensor<300x500xf32>
  %y = stablehlo.divide %e, %b : tensor<300x500xf32>
  return %y : tensor<300x500xf32>
}

// CHECK-LABEL: func @sum_of_another_row_is_no_group
// CHECK-NOT:     row_blocks
// CHECK:         return
func.func @sum_of_another_row_is_no_group(%x: tensor<300x300xf32>, %zero: tensor<f32>) -> tensor<300x300xf32> {
  %s = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<300x300xf32>, tensor<f32>) -> tensor<300xf32>
  %b = stablehlo.broadcast_in_dim %s, dims = [1] : (tensor<300xf32>) -> tensor<300x300xf32>
  %y = stablehlo.divide %x, %b : tensor<300x300xf32>
  return %y : tensor<300x300xf32>
}

// CHECK-LABEL: func @scores_between_two_products_are_never_whole
// CHECK:         hlo.fusion({{.+}}row_blocks<3, 200, 12>{{.+}} -> tensor<3x200x24xf32>
// CHECK:           hlo.packed_dot{{.+}} -> tensor<3x200x300xf32>
// CHECK:           hlo.packed_dot{{.+}} -> tensor<3x200x24xf32>
func.func @scores_between_two_products_are_never_whole(%q: tensor<3x200x32xf32>, %k: tensor<3x32x300xf32>, %v: tensor<3x300x24xf32>) -> tensor<3x200x24xf32> {
  %s = stablehlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<3x200x32xf32>, tensor<3x32x300xf32>) -> tensor<3x200x300xf32>
  %p = stablehlo.logistic %s : tensor<3x200x300xf32>
  %y = stablehlo.dot_general %p, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<3x200x300xf32>, tensor<3x300x24xf32>) -> tensor<3x200x24xf32>
  return %y : tensor<3x200x24xf32>
}

// CHECK-LABEL: func @narrow_value_between_wide_ones_is_stored
// CHECK-NOT:     row_blocks
// CHECK:         return
func.func @narrow_value_between_wide_ones_is_stored(%x: tensor<4000x96xf32>, %down: tensor<96x16xf32>, %up: tensor<16x96xf32>) -> tensor<4000x96xf32> {
  %n = stablehlo.dot_general %x, %down, contracting_dims = [1] x [0] : (tensor<4000x96xf32>, tensor<96x16xf32>) -> tensor<4000x16xf32>
  %y = stablehlo.dot_general %n, %up, contracting_dims = [1] x [0] : (tensor<4000x16xf32>, tensor<16x96xf32>) -> tensor<4000x96xf32>
  return %y : tensor<4000x96xf32>
}
