// RUN: graphcc-opt %s --hlo-expand-cumulative | FileCheck %s

// CHECK-LABEL: func @a_window_as_long_as_the_data_is_a_running_total
// CHECK-NOT:     reduce_window
// CHECK:         hlo.accumulate
// CHECK-NOT:     {{reduce_window|accumulate}}
// CHECK:       {{^}}  }
func.func @a_window_as_long_as_the_data_is_a_running_total(%x: tensor<100x64xf32>, %zero: tensor<f32>) -> tensor<100x64xf32> {
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 100, 1>, padding = dense<[[99, 0], [0, 0]]> : tensor<2x2xi64>}
      : (tensor<100x64xf32>, tensor<f32>) -> tensor<100x64xf32>
  return %0 : tensor<100x64xf32>
}

// CHECK-LABEL: func @a_moving_sum_stays
// CHECK-NEXT:    stablehlo.reduce_window
func.func @a_moving_sum_stays(%x: tensor<100xf32>, %zero: tensor<f32>) -> tensor<100xf32> {
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 99>, padding = dense<[[98, 0]]> : tensor<1x2xi64>}
      : (tensor<100xf32>, tensor<f32>) -> tensor<100xf32>
  return %0 : tensor<100xf32>
}
