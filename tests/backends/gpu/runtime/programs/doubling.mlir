// Doubles `x` until its first element reaches 8. Then `choice` keeps, negates or squares it. The
// steps are too large to share a kernel, so the host reads the condition and the index.
!big = tensor<200000xf32>
func.func @main(%x: !big loc("x"), %choice: tensor<f32> loc("choice"))
    -> (!big {jax.result_info = "y"}) {
  %limit = stablehlo.constant dense<8.0> : tensor<f32>
  %large = stablehlo.while(%v = %x) : !big
  cond {
    %slice = stablehlo.slice %v [0:1] : (!big) -> tensor<1xf32>
    %first = stablehlo.reshape %slice : (tensor<1xf32>) -> tensor<f32>
    %goes_on = stablehlo.compare LT, %first, %limit : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %twice = stablehlo.add %v, %v : !big
    stablehlo.return %twice : !big
  }
  %index = stablehlo.convert %choice : (tensor<f32>) -> tensor<i32>
  %y = "stablehlo.case"(%index) ({
    stablehlo.return %large : !big
  }, {
    %negated = stablehlo.negate %large : !big
    stablehlo.return %negated : !big
  }, {
    %squared = stablehlo.multiply %large, %large : !big
    stablehlo.return %squared : !big
  }) : (tensor<i32>) -> !big
  return %y : !big
}
