// Products, a reduction, a sort and a loop: several emitters, and kernels for several threads.
func.func @main(%x: tensor<96x200xf32>, %w: tensor<200x120xf32>) -> (tensor<96xf32>, tensor<96x120xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %v = stablehlo.iota dim = 0 : tensor<120x120xf32>
  %h = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<96x200xf32>, tensor<200x120xf32>) -> tensor<96x120xf32>
  %n, %y = stablehlo.while(%i = %first, %state = %h) : tensor<i32>, tensor<96x120xf32>
  cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %product = stablehlo.dot_general %state, %v, contracting_dims = [1] x [0]
        : (tensor<96x120xf32>, tensor<120x120xf32>) -> tensor<96x120xf32>
    %next = stablehlo.tanh %product : tensor<96x120xf32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %next : tensor<i32>, tensor<96x120xf32>
  }
  %sums = stablehlo.reduce(%y init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<96x120xf32>, tensor<f32>) -> tensor<96xf32>
  %sorted = "stablehlo.sort"(%sums) <{dimension = 0 : i64}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<96xf32>) -> tensor<96xf32>
  return %sorted, %y : tensor<96xf32>, tensor<96x120xf32>
}
