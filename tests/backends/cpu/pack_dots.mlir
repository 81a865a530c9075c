// RUN: graphcc-opt %s --cpu-pack-dots --hlo-fold-constants | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: graphcc-opt %s --cpu-pack-dots --hlo-fold-constants --cpu x86-64-v4 | FileCheck %s --check-prefixes=CHECK,AVX512

// CHECK-LABEL: func @panel_width_follows_the_target
// AVX2:          hlo.packed_dot {{.+}} (tensor<96x30xf32>, tensor<16x30x16xf32>) -> tensor<96x250xf32>
// AVX512:        hlo.packed_dot {{.+}} (tensor<96x30xf32>, tensor<4x30x64xf32>) -> tensor<96x250xf32>
func.func @panel_width_follows_the_target(%x: tensor<96x30xf32>, %w: tensor<30x250xf32>) -> tensor<96x250xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<96x30xf32>, tensor<30x250xf32>) -> tensor<96x250xf32>
  return %y : tensor<96x250xf32>
}

// CHECK-LABEL: func @weight_is_packed_at_compile_time
// AVX2:          %[[W:.+]] = stablehlo.constant dense<{{\[\[}}[1, 3, 5, 0, 0, 0, 0, 0], [2, 4, 6, 0, 0, 0, 0, 0]]]>
// AVX2-NEXT:     hlo.packed_dot %arg0, %[[W]]
func.func @weight_is_packed_at_compile_time(%x: tensor<4x2xi32>) -> tensor<4x3xi32> {
  %w = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [1] : (tensor<4x2xi32>, tensor<3x2xi32>) -> tensor<4x3xi32>
  return %y : tensor<4x3xi32>
}

// CHECK-LABEL: func @matrix_that_is_used_once_is_not_packed
// CHECK-NOT:     hlo.packed_dot
// CHECK:         stablehlo.multiply {{.+}} : tensor<30x40xf32>
// CHECK:         stablehlo.reduce
func.func @matrix_that_is_used_once_is_not_packed(%x: tensor<30xf32>, %w: tensor<30x40xf32>) -> tensor<40xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [0] x [0] : (tensor<30xf32>, tensor<30x40xf32>) -> tensor<40xf32>
  return %y : tensor<40xf32>
}

// CHECK-LABEL: func @operands_swap_to_suit_a_following_transpose
// CHECK:         hlo.packed_dot %arg1
func.func @operands_swap_to_suit_a_following_transpose(%x: tensor<30x64xf32>, %w: tensor<128x30xf32>) -> tensor<128x64xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [0] x [1] : (tensor<30x64xf32>, tensor<128x30xf32>) -> tensor<64x128xf32>
  %t = stablehlo.transpose %y, dims = [1, 0] : (tensor<64x128xf32>) -> tensor<128x64xf32>
  return %t : tensor<128x64xf32>
}

// Features are innermost in memory, though the taps follow them in the shape.
// CHECK-LABEL: func @windows_keep_their_order_behind_a_reshape
// CHECK:         hlo.packed_dot {{.+}} contract [2, 1]
func.func @windows_keep_their_order_behind_a_reshape(%x: tensor<1x40x8xf32>, %w: tensor<3x8x16xf32>) -> tensor<38x16xf32> {
  %u = hlo.unfold %x dims [1] strides [1] dilations [1] : (tensor<1x40x8xf32>) -> tensor<1x38x8x3xf32>
  %r = stablehlo.reshape %u : (tensor<1x38x8x3xf32>) -> tensor<38x8x3xf32>
  %y = stablehlo.dot_general %r, %w, contracting_dims = [2, 1] x [0, 1] : (tensor<38x8x3xf32>, tensor<3x8x16xf32>) -> tensor<38x16xf32>
  return %y : tensor<38x16xf32>
}
