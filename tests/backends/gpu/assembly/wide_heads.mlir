// Attention with the widest heads and a bias, in enough blocks for the largest tiles.
!Q = tensor<1024x64x128xbf16>
!S = tensor<64x1024x1024xf32>
!P = tensor<64x1024x1024xbf16>
!Rows = tensor<64x1024xf32>
!Y = tensor<64x128x1024xbf16>
func.func @main(%q: !Q, %k: !Q, %v: !Q, %bias: !S) -> !Q {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %scores = stablehlo.dot_general %q, %k, batching_dims = [1] x [1], contracting_dims = [2] x [2] : (!Q, !Q) -> !S
  %logits = stablehlo.add %scores, %bias : !S
  %max = stablehlo.reduce(%logits init: %lowest) applies stablehlo.maximum across dimensions = [2] : (!S, tensor<f32>) -> !Rows
  %maxima = stablehlo.broadcast_in_dim %max, dims = [0, 1] : (!Rows) -> !S
  %shifted = stablehlo.subtract %logits, %maxima : !S
  %powers = stablehlo.exponential %shifted : !S
  %sum = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [2] : (!S, tensor<f32>) -> !Rows
  %sums = stablehlo.broadcast_in_dim %sum, dims = [0, 1] : (!Rows) -> !S
  %weights = stablehlo.divide %powers, %sums : !S
  %narrow = stablehlo.convert %weights : (!S) -> !P
  %mixed = stablehlo.dot_general %v, %narrow, batching_dims = [1] x [0], contracting_dims = [0] x [2] : (!Q, !P) -> !Y
  %y = stablehlo.transpose %mixed, dims = [2, 0, 1] : (!Y) -> !Q
  return %y : !Q
}
