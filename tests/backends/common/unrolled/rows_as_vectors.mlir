// A 3x4 by 4x8 product is one multiply-add for each row and term, and unrelated exponentials share
// a vector.

// RUN: graphcc compile %s --emit asm --target x86_64-linux-gnu --cpu x86-64-v3 --name m -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: graphcc compile %s --emit llvm --target x86_64-linux-gnu --cpu x86-64-v3 --name m -o %t.ll
// RUN: FileCheck %s --check-prefix=EXP --implicit-check-not="@llvm.fma.f64" < %t.ll

// CHECK-COUNT-12: vfmadd{{[0-9]+}}ps {{.+}}%ymm
// CHECK-NOT:      vfmadd{{[0-9]+}}{{ps|ss}}
// EXP:            @llvm.fma.v2f64

func.func @main(%a: tensor<3x4xf32>, %b: tensor<4x8xf32>, %x: tensor<f64>, %y: tensor<f64>) -> (tensor<3x8xf32>, tensor<f64>) {
  %c = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<3x4xf32>, tensor<4x8xf32>) -> tensor<3x8xf32>
  %ex = stablehlo.exponential %x : tensor<f64>
  %ey = stablehlo.exponential %y : tensor<f64>
  %z = stablehlo.divide %ex, %ey : tensor<f64>
  return %c, %z : tensor<3x8xf32>, tensor<f64>
}
