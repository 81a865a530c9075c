// RUN: split-file %s %t
// DEFINE: %{compile} = graphcc compile --backend cuda --name m -o -
// RUN: %{compile} --emit ptx %t/bf16.mlir | FileCheck %s --check-prefix=BF16
// RUN: %{compile} --emit ptx %t/convolution.mlir | FileCheck %s --check-prefix=WINDOWS
// RUN: %{compile} --emit ptx %t/f32.mlir | FileCheck %s --check-prefix=FMA --implicit-check-not=mma
// RUN: %{compile} --emit ptx %t/f32.mlir --allow-tf32 | FileCheck %s --check-prefix=TF32
// RUN: %{compile} --emit ptx %t/highest.mlir --allow-tf32 \
// RUN:   | FileCheck %s --check-prefix=FMA --implicit-check-not=mma
// RUN: %{compile} --emit ptx %t/full_precision.mlir --allow-tf32 \
// RUN:   | FileCheck %s --check-prefix=FMA --implicit-check-not=mma
// RUN: %{compile} --emit hlo %t/vector.mlir | FileCheck %s --check-prefix=VECTOR
// RUN: %{compile} --emit hlo %t/deep.mlir | FileCheck %s --check-prefix=DEEP

// BF16:      .entry
// BF16-DAG:  cp.async.cg.shared.global {{.*}}, 16
// BF16-DAG:  cp.async.wait_group
// BF16-DAG:  ldmatrix.sync.aligned.m8n8.x4.shared.b16
// BF16-DAG:  ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16
// BF16-DAG:  mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// BF16-DAG:  cvt.rn.bf16x2.f32
// BF16-DAG:  st.global.v4.b32
// BF16-NOT:  .entry
//--- bf16.mlir
func.func @main(%a: tensor<1024x512xbf16>, %b: tensor<512x2048xbf16>) -> tensor<1024x2048xbf16> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<1024x512xbf16>, tensor<512x2048xbf16>) -> tensor<1024x2048xbf16>
  return %y : tensor<1024x2048xbf16>
}

// Neither the padding nor the windows are stored, and no operand passes through registers.
// WINDOWS:     .entry
// WINDOWS-NOT: ld.global
// WINDOWS:     mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
// WINDOWS-NOT: {{\.entry|ld\.global}}
//--- convolution.mlir
func.func @main(%x: tensor<8x56x56x128xf16>, %w: tensor<3x3x128x96xf16>) -> tensor<8x56x56x96xf16> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<8x56x56x128xf16>, tensor<3x3x128x96xf16>) -> tensor<8x56x56x96xf16>
  return %y : tensor<8x56x56x96xf16>
}

// FMA-DAG:  cp.async.cg.shared.global {{.*}}, 16
// FMA-DAG:  fma.rn.f32
// TF32-DAG: cvt.rna.tf32.f32
// TF32-DAG: mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32
//--- f32.mlir
func.func @main(%a: tensor<256x128xf32>, %b: tensor<128x512xf32>) -> tensor<256x512xf32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<256x128xf32>, tensor<128x512xf32>) -> tensor<256x512xf32>
  return %y : tensor<256x512xf32>
}
//--- highest.mlir
func.func @main(%a: tensor<256x128xf32>, %b: tensor<128x512xf32>) -> tensor<256x512xf32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], precision = [HIGHEST, HIGHEST]
      : (tensor<256x128xf32>, tensor<128x512xf32>) -> tensor<256x512xf32>
  return %y : tensor<256x512xf32>
}

// The weight stays narrow, with its depth last, and the activation is in the same kernel.
// VECTOR:     stablehlo.constant {{.*}}30x32xbf16>
// VECTOR:     hlo.fusion
// VECTOR-NOT: hlo.fusion
// VECTOR:     stablehlo.tanh
// VECTOR-NOT: hlo.fusion
//--- vector.mlir
func.func @main(%x: tensor<5x32xbf16>) -> tensor<5x30xbf16> {
  %counts = stablehlo.iota dim = 0 : tensor<960xbf16>
  %w = stablehlo.reshape %counts : (tensor<960xbf16>) -> tensor<32x30xbf16>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<5x32xbf16>, tensor<32x30xbf16>) -> tensor<5x30xbf16>
  %z = stablehlo.tanh %y : tensor<5x30xbf16>
  return %z : tensor<5x30xbf16>
}

// DEEP:     hlo.packed_dot {{.*}} batch [1] contract [2]
// DEEP:     stablehlo.reduce
//--- deep.mlir
func.func @main(%a: tensor<64x65536xf32>, %b: tensor<65536x32xf32>) -> tensor<64x32xf32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<64x65536xf32>, tensor<65536x32xf32>) -> tensor<64x32xf32>
  return %y : tensor<64x32xf32>
}

// Products inside factorisations never round, and a complex product hands its wish to its parts.
//--- full_precision.mlir
func.func @main(%a: tensor<512x512xf32>, %z: tensor<512x512xcomplex<f32>>)
    -> (tensor<512x512xf32>, tensor<512x512xcomplex<f32>>) {
  %l = stablehlo.cholesky %a, lower = true : tensor<512x512xf32>
  %y = stablehlo.dot_general %z, %z, contracting_dims = [1] x [0], precision = [HIGHEST, HIGHEST]
      : (tensor<512x512xcomplex<f32>>, tensor<512x512xcomplex<f32>>)
      -> tensor<512x512xcomplex<f32>>
  return %l, %y : tensor<512x512xf32>, tensor<512x512xcomplex<f32>>
}
