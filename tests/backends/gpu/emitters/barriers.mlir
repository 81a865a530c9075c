// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// The team meets when the state is loaded, before the copies overwrite it, and after them. The two
// new values and the counter need no barrier between them. The simulator would report a missing one.
// CHECK:         .entry kernel1_resident
// CHECK-COUNT-3: bar.sync
// CHECK-NOT:     bar.sync
!X = tensor<300xf32>
func.func @main(%x: tensor<300xf32>, %y: tensor<300xf32>) -> (!X, !X) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %steps = stablehlo.constant dense<30> : tensor<i32>
  %last:3 = stablehlo.while(%i = %one, %a = %x, %b = %y) : tensor<i32>, !X, !X
  cond {
    %goes_on = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %a_back = stablehlo.reverse %a, dims = [0] : !X
    %b_back = stablehlo.reverse %b, dims = [0] : !X
    %a_next = stablehlo.add %a_back, %b : !X
    %b_next = stablehlo.subtract %b_back, %a : !X
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %a_next, %b_next : tensor<i32>, !X, !X
  }
  return %last#1, %last#2 : !X, !X
}
