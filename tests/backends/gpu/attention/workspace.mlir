// RUN: graphcc compile %s --backend cuda --emit hlo --name m -o - | FileCheck %s
// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s --check-prefix=PTX

// The scores would take 12 MB. Neither they nor the causal mask are stored.
// CHECK: hlo.workspace_bytes = 0 :

// PTX:     .entry
// PTX-DAG: cp.async.cg.shared.global
// PTX-DAG: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// PTX-DAG: ex2.approx
// PTX-DAG: ldmatrix.sync.aligned.m8n8.x4.trans
// PTX-NOT: .entry
!Q = tensor<500x12x64xbf16>
!K = tensor<512x12x64xbf16>
!S = tensor<12x500x512xf32>
!P = tensor<12x500x512xbf16>
!I = tensor<12x500x512xi32>
!Rows = tensor<12x500xf32>
!Y = tensor<12x64x500xbf16>
func.func @main(%q: !Q, %k: !K, %v: !K) -> !Q {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %hidden = stablehlo.constant dense<-1.0e30> : !S
  %scores = stablehlo.dot_general %q, %k, batching_dims = [1] x [1], contracting_dims = [2] x [2] : (!Q, !K) -> !S
  %query = stablehlo.iota dim = 1 : !I
  %key = stablehlo.iota dim = 2 : !I
  %seen = stablehlo.compare GE, %query, %key : (!I, !I) -> tensor<12x500x512xi1>
  %logits = stablehlo.select %seen, %scores, %hidden : tensor<12x500x512xi1>, !S
  %max = stablehlo.reduce(%logits init: %lowest) applies stablehlo.maximum across dimensions = [2] : (!S, tensor<f32>) -> !Rows
  %maxima = stablehlo.broadcast_in_dim %max, dims = [0, 1] : (!Rows) -> !S
  %shifted = stablehlo.subtract %logits, %maxima : !S
  %powers = stablehlo.exponential %shifted : !S
  %sum = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [2] : (!S, tensor<f32>) -> !Rows
  %sums = stablehlo.broadcast_in_dim %sum, dims = [0, 1] : (!Rows) -> !S
  %weights = stablehlo.divide %powers, %sums : !S
  %narrow = stablehlo.convert %weights : (!S) -> !P
  %mixed = stablehlo.dot_general %v, %narrow, batching_dims = [1] x [0], contracting_dims = [0] x [2] : (!K, !P) -> !Y
  %y = stablehlo.transpose %mixed, dims = [2, 0, 1] : (!Y) -> !Q
  return %y : !Q
}
