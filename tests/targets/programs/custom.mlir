func.func @main(%x: tensor<3xf32>) -> tensor<11xf32> {
  %y = stablehlo.custom_call @Echo(%x) : (tensor<3xf32>) -> tensor<11xf32>
  return %y : tensor<11xf32>
}
