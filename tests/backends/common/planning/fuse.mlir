// RUN: graphcc-opt %s --cpu-fuse | FileCheck %s --implicit-check-not=hlo.fusion

// CHECK-LABEL: func @chain_and_broadcast_are_one_kernel
// CHECK:         hlo.fusion
// CHECK:           stablehlo.broadcast_in_dim
// CHECK-NEXT:      stablehlo.add
// CHECK-NEXT:      stablehlo.tanh
func.func @chain_and_broadcast_are_one_kernel(%x: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.add %x, %0 : tensor<2x3xf32>
  %2 = stablehlo.tanh %1 : tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: func @work_under_a_broadcast_is_done_once
// CHECK:         %[[E:.+]] = hlo.fusion
// CHECK:           stablehlo.exponential
// CHECK:         hlo.fusion(%[[E]]
func.func @work_under_a_broadcast_is_done_once(%x: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.exponential %x : tensor<3xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func @value_read_twice_at_one_place_is_fused
// CHECK:         hlo.fusion
func.func @value_read_twice_at_one_place_is_fused(%x: tensor<5xf32>) -> tensor<5xf32> {
  %0 = stablehlo.exponential %x : tensor<5xf32>
  %1 = stablehlo.negate %0 : tensor<5xf32>
  %2 = stablehlo.multiply %0, %1 : tensor<5xf32>
  return %2 : tensor<5xf32>
}

// CHECK-LABEL: func @value_read_at_two_places_is_stored
// CHECK:         %[[E:.+]] = hlo.fusion
// CHECK:         hlo.fusion(%[[E]])
// CHECK:           stablehlo.reverse
func.func @value_read_at_two_places_is_stored(%x: tensor<5xf32>) -> tensor<5xf32> {
  %0 = stablehlo.exponential %x : tensor<5xf32>
  %1 = stablehlo.reverse %0, dims = [0] : tensor<5xf32>
  %2 = stablehlo.multiply %0, %1 : tensor<5xf32>
  return %2 : tensor<5xf32>
}

// CHECK-LABEL: func @reduction_takes_producers_and_consumers
// CHECK:         hlo.fusion
// CHECK:           stablehlo.multiply
// CHECK-NEXT:      stablehlo.reduce
// CHECK-NEXT:      stablehlo.sqrt
func.func @reduction_takes_producers_and_consumers(%x: tensor<2x3xf32>, %zero: tensor<f32>) -> tensor<2xf32> {
  %0 = stablehlo.multiply %x, %x : tensor<2x3xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %2 = stablehlo.sqrt %1 : tensor<2xf32>
  return %2 : tensor<2xf32>
}

// CHECK-LABEL: func @dot_takes_its_activation_but_not_its_input
// CHECK:         hlo.fusion
// CHECK:           stablehlo.exponential
// CHECK:         hlo.fusion
// CHECK:           hlo.packed_dot
// CHECK-NEXT:      stablehlo.tanh
func.func @dot_takes_its_activation_but_not_its_input(%x: tensor<2x3xf32>, %w: tensor<1x3x8xf32>) -> tensor<2x5xf32> {
  %0 = stablehlo.exponential %x : tensor<2x3xf32>
  %1 = hlo.packed_dot %0, %w batch [] contract [1] : (tensor<2x3xf32>, tensor<1x3x8xf32>) -> tensor<2x5xf32>
  %2 = stablehlo.tanh %1 : tensor<2x5xf32>
  return %2 : tensor<2x5xf32>
}

// CHECK-LABEL: func @last_reshape_is_a_view
// CHECK:         %[[E:.+]] = hlo.fusion
// CHECK:         stablehlo.reshape %[[E]]
// CHECK-NEXT:    return
func.func @last_reshape_is_a_view(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.exponential %x : tensor<6xf32>
  %1 = stablehlo.reshape %0 : (tensor<6xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: func @update_does_not_read_its_destination
// CHECK:         %[[PIECE:.+]] = hlo.fusion
// CHECK:           stablehlo.slice
// CHECK:         hlo.fusion(%arg0, %[[PIECE]], %arg1)
// CHECK:           stablehlo.negate
// CHECK-NEXT:      stablehlo.dynamic_update_slice
func.func @update_does_not_read_its_destination(%x: tensor<9xf32>, %i: tensor<i32>) -> tensor<9xf32> {
  %0 = stablehlo.slice %x [1:4] : (tensor<9xf32>) -> tensor<3xf32>
  %1 = stablehlo.negate %0 : tensor<3xf32>
  %2 = stablehlo.dynamic_update_slice %x, %1, %i : (tensor<9xf32>, tensor<3xf32>, tensor<i32>) -> tensor<9xf32>
  return %2 : tensor<9xf32>
}

// CHECK-LABEL: func @work_stays_out_of_loops
// CHECK:         hlo.fusion
// CHECK:           stablehlo.exponential
// CHECK:         stablehlo.while
// CHECK:           hlo.fusion
func.func @work_stays_out_of_loops(%x: tensor<3xf32>, %go: tensor<i1>) -> tensor<3xf32> {
  %0 = stablehlo.exponential %x : tensor<3xf32>
  %1 = stablehlo.while(%s = %x) : tensor<3xf32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %2 = stablehlo.add %s, %0 : tensor<3xf32>
    stablehlo.return %2 : tensor<3xf32>
  }
  return %1 : tensor<3xf32>
}

// Each pad would compute the exponential under a condition of its own, so a chain of these would
// double the code at every link.
// CHECK-LABEL: func @pads_do_not_share_their_operand
// CHECK:         hlo.fusion
// CHECK:           stablehlo.exponential
// CHECK-NEXT:      hlo.yield
// CHECK:         hlo.fusion
func.func @pads_do_not_share_their_operand(%x: tensor<9xf32>, %p: tensor<f32>, %q: tensor<f32>) -> tensor<10xf32> {
  %e = stablehlo.exponential %x : tensor<9xf32>
  %a = stablehlo.pad %e, %p, low = [1], high = [0], interior = [0] : (tensor<9xf32>, tensor<f32>) -> tensor<10xf32>
  %b = stablehlo.pad %e, %q, low = [1], high = [0], interior = [0] : (tensor<9xf32>, tensor<f32>) -> tensor<10xf32>
  %y = stablehlo.add %a, %b : tensor<10xf32>
  return %y : tensor<10xf32>
}

// CHECK-LABEL: func @value_that_is_also_an_output_is_a_side_result
// CHECK:         %[[R:.+]]:2 = hlo.fusion
// CHECK:           %[[E:.+]] = stablehlo.exponential
// CHECK-NEXT:      %[[N:.+]] = stablehlo.negate
// CHECK-NEXT:      hlo.yield %[[N]], %[[E]]
// CHECK:         %[[VIEW:.+]] = stablehlo.reshape %[[R]]#1
// CHECK:         return %[[VIEW]], %[[R]]#0
func.func @value_that_is_also_an_output_is_a_side_result(%x: tensor<6xf32>) -> (tensor<2x3xf32>, tensor<6xf32>) {
  %e = stablehlo.exponential %x : tensor<6xf32>
  %view = stablehlo.reshape %e : (tensor<6xf32>) -> tensor<2x3xf32>
  %n = stablehlo.negate %e : tensor<6xf32>
  return %view, %n : tensor<2x3xf32>, tensor<6xf32>
}

// The slice reads the exponential first, and does not compute all of it.
// CHECK-LABEL: func @only_the_first_reader_can_store_a_side_result
// CHECK:         %[[E:.+]] = hlo.fusion
// CHECK:           stablehlo.exponential
// CHECK-NEXT:      hlo.yield
// CHECK:         hlo.fusion(%[[E]])
// CHECK:         hlo.fusion(%[[E]])
func.func @only_the_first_reader_can_store_a_side_result(%x: tensor<6xf32>) -> (tensor<2xf32>, tensor<6xf32>) {
  %e = stablehlo.exponential %x : tensor<6xf32>
  %s = stablehlo.slice %e [1:3] : (tensor<6xf32>) -> tensor<2xf32>
  %n = stablehlo.negate %e : tensor<6xf32>
  return %s, %n : tensor<2xf32>, tensor<6xf32>
}

// CHECK-LABEL: func @pieces_of_one_shape_share_their_work
// CHECK:         hlo.fusion
// CHECK:           stablehlo.exponential
// CHECK:           stablehlo.concatenate
func.func @pieces_of_one_shape_share_their_work(%x: tensor<1x9xf32>) -> tensor<2x9xf32> {
  %e = stablehlo.exponential %x : tensor<1x9xf32>
  %sum = stablehlo.add %x, %e : tensor<1x9xf32>
  %difference = stablehlo.subtract %x, %e : tensor<1x9xf32>
  %y = stablehlo.concatenate %sum, %difference, dim = 0 : (tensor<1x9xf32>, tensor<1x9xf32>) -> tensor<2x9xf32>
  return %y : tensor<2x9xf32>
}

// CHECK-LABEL: func @stencil_stores_its_update_and_not_each_slice
// CHECK:         hlo.fusion
// CHECK:           stablehlo.slice
// CHECK-NEXT:      stablehlo.slice
// CHECK-NEXT:      stablehlo.add
// CHECK:         hlo.fusion
// CHECK:           stablehlo.dynamic_update_slice
func.func @stencil_stores_its_update_and_not_each_slice(%u: tensor<9xf32>, %at: tensor<i32>) -> tensor<9xf32> {
  %left = stablehlo.slice %u [0:7] : (tensor<9xf32>) -> tensor<7xf32>
  %right = stablehlo.slice %u [2:9] : (tensor<9xf32>) -> tensor<7xf32>
  %sum = stablehlo.add %left, %right : tensor<7xf32>
  %y = stablehlo.dynamic_update_slice %u, %sum, %at : (tensor<9xf32>, tensor<7xf32>, tensor<i32>) -> tensor<9xf32>
  return %y : tensor<9xf32>
}
