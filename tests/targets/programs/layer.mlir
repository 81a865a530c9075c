// It has weights, products that vectors suit, and enough work for threads.
func.func @main(%x: tensor<65536x4xf32>) -> tensor<65536x4xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0],
                                 [9.0, 10.0, 11.0, 12.0], [13.0, 14.0, 15.0, 16.0]]> : tensor<4x4xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<65536x4xf32>, tensor<4x4xf32>) -> tensor<65536x4xf32>
  %z = stablehlo.tanh %y : tensor<65536x4xf32>
  return %z : tensor<65536x4xf32>
}
