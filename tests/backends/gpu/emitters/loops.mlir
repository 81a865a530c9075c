// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// Rows take 128-bit accesses, also of halves, and a ragged end is done apart.
// CHECK-DAG: ld.global.nc.v4.b32
// CHECK-DAG: st.global.v4.b32
// CHECK-DAG: cvt.rn.bf16x2.f32
func.func @main(
    %x: tensor<130x264xf32>,
    %bias: tensor<264xf32>,
    %long: tensor<40003xf32>,
    %half: tensor<130x264xf16>,
    %odd: tensor<130x263xf32>,
    %i: tensor<i32>)
    -> (tensor<130x264xf32>, tensor<40003xf32>, tensor<130x264xf16>, tensor<130x527xf32>, tensor<130x264xf32>, tensor<40003xf32>) {
  %b = stablehlo.broadcast_in_dim %bias, dims = [1] : (tensor<264xf32>) -> tensor<130x264xf32>
  %sum = stablehlo.add %x, %b : tensor<130x264xf32>
  %narrow = stablehlo.convert %long : (tensor<40003xf32>) -> tensor<40003xbf16>
  %wide = stablehlo.convert %narrow : (tensor<40003xbf16>) -> tensor<40003xf32>
  %square = stablehlo.multiply %half, %half : tensor<130x264xf16>
  %joined = stablehlo.concatenate %x, %odd, dim = 1 : (tensor<130x264xf32>, tensor<130x263xf32>) -> tensor<130x527xf32>
  %updated = stablehlo.dynamic_update_slice %x, %odd, %i, %i : (tensor<130x264xf32>, tensor<130x263xf32>, tensor<i32>, tensor<i32>) -> tensor<130x264xf32>
  return %sum, %wide, %square, %joined, %updated, %long : tensor<130x264xf32>, tensor<40003xf32>, tensor<130x264xf16>, tensor<130x527xf32>, tensor<130x264xf32>, tensor<40003xf32>
}
