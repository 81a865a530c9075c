// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// CHECK: st.shared.b32
// CHECK: bar.sync
// CHECK: ld.shared.b32
func.func @main(
    %x: tensor<3x101x130xf32>,
    %y: tensor<3x130x101xf32>)
    -> (tensor<3x130x101xf32>) {
  %t = stablehlo.transpose %x, dims = [0, 2, 1] : (tensor<3x101x130xf32>) -> tensor<3x130x101xf32>
  %sum = stablehlo.subtract %t, %y : tensor<3x130x101xf32>
  return %sum : tensor<3x130x101xf32>
}
