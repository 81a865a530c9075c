// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// Each matrix is factorised by a team of its own, with no launch for each column.
// CHECK: .entry {{.*}}resident
// CHECK: ld.shared
func.func @main(
    %x: tensor<70x12x12xf64>)
    -> (tensor<70x12x12xf64>) {
  %square = stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<70x12x12xf64>, tensor<70x12x12xf64>) -> tensor<70x12x12xf64>
  %rows = stablehlo.iota dim = 1 : tensor<70x12x12xf64>
  %columns = stablehlo.iota dim = 2 : tensor<70x12x12xf64>
  %is_diagonal = stablehlo.compare EQ, %rows, %columns : (tensor<70x12x12xf64>, tensor<70x12x12xf64>) -> tensor<70x12x12xi1>
  %identity = stablehlo.convert %is_diagonal : (tensor<70x12x12xi1>) -> tensor<70x12x12xf64>
  %definite = stablehlo.add %square, %identity : tensor<70x12x12xf64>
  %factor = stablehlo.cholesky %definite, lower = true : tensor<70x12x12xf64>
  return %factor : tensor<70x12x12xf64>
}
