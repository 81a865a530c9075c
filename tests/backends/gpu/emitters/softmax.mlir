// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// Each is one kernel: with a block for each row, and with several rows in a warp.
// CHECK-COUNT-2: .entry
// CHECK-NOT:     .entry
func.func @main(
    %long: tensor<19x1100xf32>,
    %short: tensor<4301x10xf32>)
    -> (tensor<19x1100xf32>, tensor<4301x10xf32>) {
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %long_max = stablehlo.reduce(%long init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<19x1100xf32>, tensor<f32>) -> tensor<19xf32>
  %long_maxima = stablehlo.broadcast_in_dim %long_max, dims = [0] : (tensor<19xf32>) -> tensor<19x1100xf32>
  %long_shifted = stablehlo.subtract %long, %long_maxima : tensor<19x1100xf32>
  %long_exp = stablehlo.exponential %long_shifted : tensor<19x1100xf32>
  %long_sum = stablehlo.reduce(%long_exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<19x1100xf32>, tensor<f32>) -> tensor<19xf32>
  %long_sums = stablehlo.broadcast_in_dim %long_sum, dims = [0] : (tensor<19xf32>) -> tensor<19x1100xf32>
  %long_out = stablehlo.divide %long_exp, %long_sums : tensor<19x1100xf32>
  %short_max = stablehlo.reduce(%short init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<4301x10xf32>, tensor<f32>) -> tensor<4301xf32>
  %short_maxima = stablehlo.broadcast_in_dim %short_max, dims = [0] : (tensor<4301xf32>) -> tensor<4301x10xf32>
  %short_shifted = stablehlo.subtract %short, %short_maxima : tensor<4301x10xf32>
  %short_exp = stablehlo.exponential %short_shifted : tensor<4301x10xf32>
  %short_sum = stablehlo.reduce(%short_exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4301x10xf32>, tensor<f32>) -> tensor<4301xf32>
  %short_sums = stablehlo.broadcast_in_dim %short_sum, dims = [0] : (tensor<4301xf32>) -> tensor<4301x10xf32>
  %short_out = stablehlo.divide %short_exp, %short_sums : tensor<4301x10xf32>
  return %long_out, %short_out : tensor<19x1100xf32>, tensor<4301x10xf32>
}
