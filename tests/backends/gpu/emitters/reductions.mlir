// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// CHECK-DAG: shfl.sync.bfly.b32
// CHECK-DAG: ld.global.nc.v4.b32
// CHECK-DAG: ld.shared
func.func @main(
    %x: tensor<37x1000xf32>,
    %long: tensor<70001xf32>,
    %short: tensor<301x20xf64>,
    %tall: tensor<9001x12xi32>)
    -> (tensor<37xf32>, tensor<1000xf32>, tensor<f32>, tensor<301xf64>, tensor<12xi32>, tensor<37xi32>) {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %low = stablehlo.constant dense<-9.0> : tensor<f64>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %rows = stablehlo.reduce(%x init: %one) applies stablehlo.add across dimensions = [1] : (tensor<37x1000xf32>, tensor<f32>) -> tensor<37xf32>
  %columns = stablehlo.reduce(%x init: %one) applies stablehlo.add across dimensions = [0] : (tensor<37x1000xf32>, tensor<f32>) -> tensor<1000xf32>
  %all = stablehlo.reduce(%long init: %one) applies stablehlo.add across dimensions = [0] : (tensor<70001xf32>, tensor<f32>) -> tensor<f32>
  %peaks = stablehlo.reduce(%short init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<301x20xf64>, tensor<f64>) -> tensor<301xf64>
  %counts = stablehlo.reduce(%tall init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<9001x12xi32>, tensor<i32>) -> tensor<12xi32>
  %iota = stablehlo.iota dim = 1 : tensor<37x1000xi32>
  // The first of equal maxima wins only if the terms keep their order.
  %best:2 = stablehlo.reduce(%x init: %one), (%iota init: %zero) across dimensions = [1] : (tensor<37x1000xf32>, tensor<37x1000xi32>, tensor<f32>, tensor<i32>) -> (tensor<37xf32>, tensor<37xi32>)
    reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %keeps = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %value = stablehlo.select %keeps, %a, %b : tensor<i1>, tensor<f32>
    %index = stablehlo.select %keeps, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %index : tensor<f32>, tensor<i32>
  }
  return %rows, %columns, %all, %peaks, %counts, %best#1 : tensor<37xf32>, tensor<1000xf32>, tensor<f32>, tensor<301xf64>, tensor<12xi32>, tensor<37xi32>
}
