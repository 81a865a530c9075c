func.func @negate(%x: tensor<2xf32> loc("x")) -> tensor<2xf32> {
  %y = stablehlo.negate %x : tensor<2xf32>
  return %y : tensor<2xf32>
}
