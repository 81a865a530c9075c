func.func @main(%x: tensor<2xf32> loc("x"), %y: tensor<2xf32> loc("y")) -> tensor<2xf32> {
  %sum = stablehlo.add %x, %y : tensor<2xf32>
  return %sum : tensor<2xf32>
}
