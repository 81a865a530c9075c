// RUN: graphcc-opt %s --hlo-expand-ops --split-input-file --verify-diagnostics | FileCheck %s

!v = tensor<4xf32>

// CHECK-LABEL: func @hints_tuples_and_futures_vanish
// CHECK-NEXT:    %[[Y:.+]] = stablehlo.negate %arg1
// CHECK-NEXT:    return %[[Y]]
func.func @hints_tuples_and_futures_vanish(%x: !v, %y: !v) -> !v {
  %0 = stablehlo.custom_call @MoveToHost(%y) : (!v) -> !v
  %1 = stablehlo.tuple %x, %0 : tuple<!v, !v>
  %2 = stablehlo.get_tuple_element %1[1] : (tuple<!v, !v>) -> !v
  %3 = "stablehlo.async_start"(%2) ({
  ^bb0(%a: !v):
    %b = stablehlo.negate %a : !v
    stablehlo.return %b : !v
  }) : (!v) -> !stablehlo.future<!v>
  %4 = "stablehlo.async_done"(%3) : (!stablehlo.future<!v>) -> !v
  return %4 : !v
}

// Without it, --allow-tf32 would round their operands.
// CHECK-LABEL: func @products_keep_their_precision
// CHECK-NEXT:    stablehlo.dot_general {{.*}}, precision = [HIGHEST, DEFAULT]
// CHECK:         stablehlo.dot_general {{.*}}, precision = [HIGH, HIGHEST]
func.func @products_keep_their_precision(%x: tensor<7x5xf32>, %w: tensor<5x4xf32>, %experts: tensor<2x4x3xf32>, %sizes: tensor<2xi32>) -> tensor<7x3xf32> {
  %0 = stablehlo.dot %x, %w, precision = [HIGHEST, DEFAULT] : (tensor<7x5xf32>, tensor<5x4xf32>) -> tensor<7x4xf32>
  %1 = "chlo.ragged_dot"(%0, %experts, %sizes) <{
    precision_config = [#chlo<precision HIGH>, #chlo<precision HIGHEST>],
    ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>
  }> : (tensor<7x4xf32>, tensor<2x4x3xf32>, tensor<2xi32>) -> tensor<7x3xf32>
  return %1 : tensor<7x3xf32>
}

// CHECK-LABEL: func @empty_buffers_are_zeros
// CHECK-NEXT:    %[[Y:.+]] = stablehlo.constant dense<0.000000e+00> : tensor<4xf32>
// CHECK-NEXT:    return %[[Y]]
func.func @empty_buffers_are_zeros() -> !v {
  %0 = stablehlo.custom_call @AllocateBuffer() : () -> !v
  return %0 : !v
}

// CHECK-LABEL: func @unknown_calls_and_other_replicas_stay
// CHECK-NEXT:    stablehlo.custom_call @my_kernel
// CHECK-NEXT:    stablehlo.collective_broadcast
func.func @unknown_calls_and_other_replicas_stay(%x: !v) -> !v {
  %0 = stablehlo.custom_call @my_kernel(%x) : (!v) -> !v
  %1 = "stablehlo.collective_broadcast"(%0) {replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>}
      : (!v) -> !v
  return %1 : !v
}

// CHECK-LABEL: func @tokens_become_booleans
// CHECK-NOT:     !stablehlo.token
// CHECK:         stablehlo.while{{.*}} : tensor<i1>, tensor<i1>
// CHECK-NOT:     !stablehlo.token
// CHECK:         return
func.func @tokens_become_booleans(%p: tensor<i1>) -> tensor<i1> {
  %t = stablehlo.create_token : !stablehlo.token
  %0:2 = stablehlo.while(%u = %t, %q = %p) : !stablehlo.token, tensor<i1> cond {
    stablehlo.return %q : tensor<i1>
  } do {
    %v = stablehlo.after_all %u, %t : !stablehlo.token
    %r = stablehlo.not %q : tensor<i1>
    stablehlo.return %v, %r : !stablehlo.token, tensor<i1>
  }
  return %0#1 : tensor<i1>
}

// -----

func.func @real_shard(%x: tensor<4xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{@SPMDFullToShardShape changes the type of its operand}}
  %0 = stablehlo.custom_call @SPMDFullToShardShape(%x) : (tensor<4xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @more_than_there_are(%x: tensor<4xf32>) -> tensor<5xf32> {
  // expected-error @+1 {{@mhlo.topk cannot take its results from dimension 0 of f32[4]}}
  %0:2 = stablehlo.custom_call @mhlo.topk(%x) : (tensor<4xf32>) -> (tensor<5xf32>, tensor<5xi32>)
  return %0#0 : tensor<5xf32>
}

// -----

func.func @wrong_index_type(%x: tensor<4xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{is declared to return (f32[2], i8[2]), but returns (f32[2], i32[2])}}
  %0:2 = stablehlo.custom_call @TopK(%x) : (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi8>)
  return %0#0 : tensor<2xf32>
}
