// A product on tensor cores, a reduction, a transpose, a sort and a scatter with atomics.
func.func @main(%a: tensor<512x256xbf16>, %b: tensor<256x512xbf16>, %rows: tensor<512x1xi32>)
    -> (tensor<512xf32>, tensor<512x512xf32>, tensor<512x512xf32>, tensor<512x512xf32>) {
  %x = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<512x256xbf16>, tensor<256x512xbf16>) -> tensor<512x512xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<512x512xf32>, tensor<f32>) -> tensor<512xf32>
  %turned = stablehlo.transpose %x, dims = [1, 0] : (tensor<512x512xf32>) -> tensor<512x512xf32>
  %sorted = "stablehlo.sort"(%x) <{dimension = 1 : i64}> ({
  ^bb0(%left: tensor<f32>, %right: tensor<f32>):
    %less = stablehlo.compare LT, %left, %right, TOTALORDER
        : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<512x512xf32>) -> tensor<512x512xf32>
  %added = "stablehlo.scatter"(%turned, %rows, %x) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<f32>, %update: tensor<f32>):
    %sum = stablehlo.add %old, %update : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<512x512xf32>, tensor<512x1xi32>, tensor<512x512xf32>) -> tensor<512x512xf32>
  return %sums, %turned, %sorted, %added
      : tensor<512xf32>, tensor<512x512xf32>, tensor<512x512xf32>, tensor<512x512xf32>
}
