// RUN: graphcc-opt %s --hlo-simplify | FileCheck %s

// CHECK-LABEL: func @convolution_takes_in_a_pad_and_keeps_its_precision
// CHECK-NEXT:    stablehlo.convolution(%arg0, %arg1)
// CHECK-SAME:    window = {pad = {{\[\[}}1, 2]]}
// CHECK-SAME:    precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGHEST>]
func.func @convolution_takes_in_a_pad_and_keeps_its_precision(%x: tensor<1x6x2xf32>, %w: tensor<3x2x4xf32>) -> tensor<1x7x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %padded = stablehlo.pad %x, %zero, low = [0, 1, 0], high = [0, 2, 0], interior = [0, 0, 0] : (tensor<1x6x2xf32>, tensor<f32>) -> tensor<1x9x2xf32>
  %y = stablehlo.convolution(%padded, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {
    batch_group_count = 1 : i64, feature_group_count = 1 : i64,
    precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGHEST>]
  } : (tensor<1x9x2xf32>, tensor<3x2x4xf32>) -> tensor<1x7x4xf32>
  return %y : tensor<1x7x4xf32>
}
