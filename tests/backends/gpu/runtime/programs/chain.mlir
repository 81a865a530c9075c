// y[i, j] = sum(x) + w[j], in several kernels, of which none has both `x` and `y`.
func.func @main(%x: tensor<10000xf32> loc("x"), %unused: tensor<f32> loc("unused"))
    -> (tensor<2000x5xf32> {jax.result_info = "y"}) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %w = stablehlo.constant dense<[3.0, 1.0, 4.0, 1.0, 5.0]> : tensor<5xf32>
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<10000xf32>, tensor<f32>) -> tensor<f32>
  %sums = stablehlo.broadcast_in_dim %sum, dims = [] : (tensor<f32>) -> tensor<2000x5xf32>
  %ws = stablehlo.broadcast_in_dim %w, dims = [1] : (tensor<5xf32>) -> tensor<2000x5xf32>
  %y = stablehlo.add %sums, %ws : tensor<2000x5xf32>
  return %y : tensor<2000x5xf32>
}
