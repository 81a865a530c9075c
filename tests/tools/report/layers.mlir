func.func @main(%x: tensor<?x64xf32>, %a: tensor<64x32xf32>, %b: tensor<32x256xf32>, %c: tensor<256x48xf32>) -> tensor<48x48xf32> {
  %0 = stablehlo.dot_general %x, %a, contracting_dims = [1] x [0] : (tensor<?x64xf32>, tensor<64x32xf32>) -> tensor<?x32xf32> loc("encoder/narrow")
  %1 = stablehlo.dot_general %0, %b, contracting_dims = [1] x [0] : (tensor<?x32xf32>, tensor<32x256xf32>) -> tensor<?x256xf32> loc("encoder/wide")
  %2 = stablehlo.dot_general %1, %c, contracting_dims = [1] x [0] : (tensor<?x256xf32>, tensor<256x48xf32>) -> tensor<?x48xf32> loc("<b>head</b>")
  %3 = stablehlo.dot_general %2, %2, contracting_dims = [0] x [0] : (tensor<?x48xf32>, tensor<?x48xf32>) -> tensor<48x48xf32> loc("gram")
  return %3 : tensor<48x48xf32>
}
