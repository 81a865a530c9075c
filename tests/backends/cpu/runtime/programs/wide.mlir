// Three rounds of a product, a division and a sum, and a copy of the input. All are parallel.
!x = tensor<203x160xf32>
func.func @main(%x: !x, %w: tensor<160x160xf32>) -> (!x, tensor<203xf32>, !x) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %scale = stablehlo.constant dense<37.0> : !x
  %loop:2 = stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, !x cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %0 = stablehlo.dot_general %y, %w, contracting_dims = [1] x [0] : (!x, tensor<160x160xf32>) -> !x
    %1 = stablehlo.divide %0, %scale : !x
    stablehlo.return %next, %1 : tensor<i32>, !x
  }
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%loop#1 init: %init) applies stablehlo.add across dimensions = [1]
      : (!x, tensor<f32>) -> tensor<203xf32>
  return %loop#1, %sum, %x : !x, tensor<203xf32>, !x
}
