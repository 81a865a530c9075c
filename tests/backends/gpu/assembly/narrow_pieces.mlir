// With 66 channels, each thread copies many pieces of 8 bytes, and each has three bounds to check.
func.func @main(%image: tensor<4x16x28x28x66xf32>, %kernel: tensor<3x3x3x66x130xf32>)
    -> tensor<4x16x28x28x130xf32> {
  %y = stablehlo.convolution(%image, %kernel)
      dim_numbers = [b, 0, 1, 2, f]x[0, 1, 2, i, o]->[b, 0, 1, 2, f],
      window = {pad = [[1, 1], [1, 1], [1, 1]]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<4x16x28x28x66xf32>, tensor<3x3x3x66x130xf32>) -> tensor<4x16x28x28x130xf32>
  return %y : tensor<4x16x28x28x130xf32>
}
