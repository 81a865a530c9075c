// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// Parts of a team take a row each. 64 rows keep all parts of a warp in step, but 21 leave some
// idle, which must then stay out of the shuffles. The sums overwrite the maxima that they read.
// CHECK:     .entry {{.*}}resident
// CHECK-DAG: shfl.sync.bfly.b32 {{.*}}, 31, -1;
// CHECK-DAG: shfl.sync.bfly.b32 {{.*}}, 31, %r{{[0-9]+}};
!X = tensor<64x20xf32>
!Y = tensor<21x20xf32>
!XRows = tensor<64xf32>
!YRows = tensor<21xf32>
func.func @main(%x: tensor<64x20xf32>, %y: tensor<21x20xf32>) -> (!X, !Y) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %last:3 = stablehlo.while(%i = %one, %a = %x, %b = %y) : tensor<i32>, !X, !Y
  cond {
    %goes_on = stablehlo.compare LT, %i, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %a_sum = stablehlo.reduce(%a init: %zero) applies stablehlo.add across dimensions = [1] : (!X, tensor<f32>) -> !XRows
    %a_back = stablehlo.reverse %a_sum, dims = [0] : !XRows
    %a_sums = stablehlo.broadcast_in_dim %a_back, dims = [0] : (!XRows) -> !X
    %a_next = stablehlo.subtract %a, %a_sums : !X

    %b_max = stablehlo.reduce(%b init: %low) applies stablehlo.maximum across dimensions = [1] : (!Y, tensor<f32>) -> !YRows
    %b_maxima = stablehlo.broadcast_in_dim %b_max, dims = [0] : (!YRows) -> !Y
    %b_gaps = stablehlo.subtract %b, %b_maxima : !Y
    %b_sum = stablehlo.reduce(%b_gaps init: %zero) applies stablehlo.add across dimensions = [1] : (!Y, tensor<f32>) -> !YRows
    %b_back = stablehlo.reverse %b_sum, dims = [0] : !YRows
    %b_sums = stablehlo.broadcast_in_dim %b_back, dims = [0] : (!YRows) -> !Y
    %b_next = stablehlo.subtract %b, %b_sums : !Y

    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %a_next, %b_next : tensor<i32>, !X, !Y
  }
  return %last#1, %last#2 : !X, !Y
}
