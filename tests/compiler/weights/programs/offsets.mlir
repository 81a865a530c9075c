// Every target stores these weights as they stand, so their file is always version1.weights.
func.func @main(%x: tensor<27xi32> loc("x")) -> tensor<27xi32> {
  %w = stablehlo.constant dense<[-5, 2, 9, 16, 0, 7, 14, -2, 5, 12, -4, 3, 10, 17, 1, 8, 15, -1, 6, 13, -3, 4, 11, -5, 2, 9, 16]> : tensor<27xi32>
  %y = stablehlo.add %x, %w : tensor<27xi32>
  return %y : tensor<27xi32>
}
