// RUN: split-file %s %t
// RUN: graphcc compile %t/sum.mlir --backend cuda --emit ptx --name m -o - | FileCheck %t/sum.mlir
// RUN: graphcc compile %t/sum.mlir --backend cuda --deterministic --emit ptx --name m -o - \
// RUN:   | FileCheck %t/sum.mlir --check-prefix=ORDERED --implicit-check-not=atom.
// RUN: graphcc compile %t/sort.mlir --backend cuda --emit ptx --name m -o - | FileCheck %t/sort.mlir

//--- sum.mlir
// Only tiny terms take the loop.
// CHECK-DAG: atom{{.*}}.add.f32
// CHECK-DAG: atom{{.*}}.cas.b32
// ORDERED:   .entry {{.*}}_exchange
// ORDERED:   .entry {{.*}}_scatter
func.func @main(%x: tensor<90xf32>, %i: tensor<700xi32>, %u: tensor<700xf32>) -> tensor<90xf32> {
  %y = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<90xf32>, tensor<700xi32>, tensor<700xf32>) -> tensor<90xf32>
  return %y : tensor<90xf32>
}

//--- sort.mlir
// The whole network is one kernel.
// CHECK:     .entry {{.*}}_exchange
// CHECK:     ld.shared
// CHECK-NOT: .entry {{.*}}_exchange
func.func @main(%x: tensor<32768xi32>) -> tensor<32768xi32> {
  %y = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<32768xi32>) -> tensor<32768xi32>
  return %y : tensor<32768xi32>
}
