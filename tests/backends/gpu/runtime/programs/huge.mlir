func.func @main(%x: tensor<8796093022208xi8>) -> tensor<8796093022208xi8> {
  %y = stablehlo.abs %x : tensor<8796093022208xi8>
  return %y : tensor<8796093022208xi8>
}
