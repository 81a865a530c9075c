// RUN: graphcc-opt %s --cpu-outline-small | FileCheck %s

// CHECK-LABEL: func @small_products_share_a_kernel
// CHECK-NEXT:    %[[BOTH:.+]]:2 = hlo.fusion({{.+}}) {unrolled}
// CHECK-COUNT-2:   stablehlo.dot_general
// CHECK:         return %[[BOTH]]#1, %[[BOTH]]#0
func.func @small_products_share_a_kernel(%a: tensor<2x3xf32>, %b: tensor<3x5xf32>, %x: tensor<5xf32>) -> (tensor<2xf32>, tensor<2x5xf32>) {
  %c = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<2x5xf32>
  %y = stablehlo.dot_general %c, %x, contracting_dims = [1] x [0] : (tensor<2x5xf32>, tensor<5xf32>) -> tensor<2xf32>
  return %y, %c : tensor<2xf32>, tensor<2x5xf32>
}

// CHECK-LABEL: func @one_expression_is_left_to_ordinary_fusion
// CHECK-NOT:     hlo.fusion
// CHECK:         return
func.func @one_expression_is_left_to_ordinary_fusion(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.add %a, %b : tensor<3xf32>
  %1 = stablehlo.tanh %0 : tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: func @shared_values_of_a_few_vectors_are_unrolled
// CHECK:         hlo.fusion({{.+}}) {unrolled}
func.func @shared_values_of_a_few_vectors_are_unrolled(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.add %a, %b : tensor<8xf32>
  %1 = stablehlo.multiply %0, %0 : tensor<8xf32>
  %2 = stablehlo.multiply %1, %1 : tensor<8xf32>
  %3 = stablehlo.multiply %2, %2 : tensor<8xf32>
  %4 = stablehlo.multiply %3, %3 : tensor<8xf32>
  return %4 : tensor<8xf32>
}

// CHECK-LABEL: func @shared_values_of_many_vectors_stay_a_loop
// CHECK-NOT:     hlo.fusion
// CHECK:         return
func.func @shared_values_of_many_vectors_stay_a_loop(%a: tensor<256xf32>, %b: tensor<256xf32>) -> tensor<256xf32> {
  %0 = stablehlo.add %a, %b : tensor<256xf32>
  %1 = stablehlo.multiply %0, %0 : tensor<256xf32>
  %2 = stablehlo.multiply %1, %1 : tensor<256xf32>
  %3 = stablehlo.multiply %2, %2 : tensor<256xf32>
  %4 = stablehlo.multiply %3, %3 : tensor<256xf32>
  return %4 : tensor<256xf32>
}

// CHECK-LABEL: func @stacked_output_is_updated_in_place
// CHECK-SAME:    (%[[X:.+]]: tensor<1x3xf32>, %[[STACK:.+]]: tensor<500x3xf32>)
// CHECK:         hlo.fusion(%[[STACK]], %[[X]]) {unrolled} : {{.+}} -> (tensor<500x3xf32>, tensor<1x3xf32>)
// CHECK:           stablehlo.while{{.+}}hlo.destinations = 1
func.func @stacked_output_is_updated_in_place(%x0: tensor<1x3xf32>, %blank: tensor<500x3xf32>) -> (tensor<1x3xf32>, tensor<500x3xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %steps = stablehlo.constant dense<500> : tensor<i32>
  %r:3 = stablehlo.while(%i = %zero, %x = %x0, %ys = %blank) : tensor<i32>, tensor<1x3xf32>, tensor<500x3xf32> cond {
    %more = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %y = stablehlo.sine %x : tensor<1x3xf32>
    %written = stablehlo.dynamic_update_slice %ys, %y, %i, %zero : (tensor<500x3xf32>, tensor<1x3xf32>, tensor<i32>, tensor<i32>) -> tensor<500x3xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %y, %written : tensor<i32>, tensor<1x3xf32>, tensor<500x3xf32>
  }
  return %r#1, %r#2 : tensor<1x3xf32>, tensor<500x3xf32>
}

// CHECK-LABEL: func @reading_the_old_stack_keeps_the_loop_outside
// CHECK-NOT:     hlo.fusion
// CHECK:         stablehlo.while
func.func @reading_the_old_stack_keeps_the_loop_outside(%x0: tensor<1x3xf32>, %blank: tensor<500x3xf32>) -> (tensor<1x3xf32>, tensor<500x3xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %steps = stablehlo.constant dense<500> : tensor<i32>
  %r:3 = stablehlo.while(%i = %zero, %x = %x0, %ys = %blank) : tensor<i32>, tensor<1x3xf32>, tensor<500x3xf32> cond {
    %more = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %written = stablehlo.dynamic_update_slice %ys, %x, %i, %zero : (tensor<500x3xf32>, tensor<1x3xf32>, tensor<i32>, tensor<i32>) -> tensor<500x3xf32>
    %old = stablehlo.dynamic_slice %ys, %i, %zero, sizes = [1, 3] : (tensor<500x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x3xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %old, %written : tensor<i32>, tensor<1x3xf32>, tensor<500x3xf32>
  }
  return %r#1, %r#2 : tensor<1x3xf32>, tensor<500x3xf32>
}

// CHECK-LABEL: func @loop_that_indexes_its_registers_is_unrolled
// CHECK:         hlo.fusion({{.+}}) {unrolled}
// CHECK:           stablehlo.while{{.+}}hlo.steps = 5
func.func @loop_that_indexes_its_registers_is_unrolled(%x0: tensor<5xf32>) -> tensor<5xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %steps = stablehlo.constant dense<5> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %x = %x0) : tensor<i32>, tensor<5xf32> cond {
    %more = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %pivot = stablehlo.dynamic_slice %x, %i, sizes = [1] : (tensor<5xf32>, tensor<i32>) -> tensor<1xf32>
    %spread = stablehlo.broadcast_in_dim %pivot, dims = [0] : (tensor<1xf32>) -> tensor<5xf32>
    %y = stablehlo.divide %x, %spread : tensor<5xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %y : tensor<i32>, tensor<5xf32>
  }
  return %r#1 : tensor<5xf32>
}
