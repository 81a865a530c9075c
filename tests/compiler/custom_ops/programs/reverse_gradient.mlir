func.func @main(%x: tensor<?xf32>, %dy: tensor<?xf32>) -> tensor<?xf32> {
  %dx = stablehlo.custom_call @Reverse(%dy) : (tensor<?xf32>) -> tensor<?xf32>
  return %dx : tensor<?xf32>
}
