// y = x + 150, in as many steps. They are too large to share a kernel.
func.func @main(%x: tensor<40000xf32> loc("x")) -> (tensor<40000xf32> {jax.result_info = "y"}) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %count = stablehlo.constant dense<150> : tensor<i32>
  %ones = stablehlo.constant dense<1.0> : tensor<40000xf32>
  %last:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<40000xf32>
  cond {
    %goes_on = stablehlo.compare LT, %i, %count : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %sum = stablehlo.add %v, %ones : tensor<40000xf32>
    stablehlo.return %next, %sum : tensor<i32>, tensor<40000xf32>
  }
  return %last#1 : tensor<40000xf32>
}
