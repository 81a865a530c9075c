// RUN: graphcc-opt %s --cpu-fuse --hlo-assign-buffers | FileCheck %s --implicit-check-not=hlo.copy

// Each step reads its input backwards, so none can work in place.
// CHECK-LABEL: func @dead_buffers_are_reused
// CHECK-SAME:    hlo.workspace_bytes = 128
// CHECK:         [#hlo.workspace<0>]
// CHECK:         [#hlo.workspace<64>]
// CHECK:         [#hlo.workspace<0>]
// CHECK:         [#hlo.output<0>]
func.func @dead_buffers_are_reused(%x: tensor<16xf32>) -> tensor<16xf32> {
  %a = stablehlo.negate %x : tensor<16xf32>
  %ra = stablehlo.reverse %a, dims = [0] : tensor<16xf32>
  %b = stablehlo.add %a, %ra : tensor<16xf32>
  %rb = stablehlo.reverse %b, dims = [0] : tensor<16xf32>
  %c = stablehlo.add %b, %rb : tensor<16xf32>
  %rc = stablehlo.reverse %c, dims = [0] : tensor<16xf32>
  %d = stablehlo.add %c, %rc : tensor<16xf32>
  return %d : tensor<16xf32>
}

// CHECK-LABEL: func @elementwise_kernel_overwrites_its_dead_operand
// CHECK-SAME:    hlo.workspace_bytes = 4
// CHECK:         [#hlo.workspace<0>, #hlo.output<0>]
// CHECK:           stablehlo.exponential
// CHECK:         [#hlo.output<0>]
func.func @elementwise_kernel_overwrites_its_dead_operand(%x: tensor<16xf32>, %zero: tensor<f32>) -> tensor<16xf32> {
  %e = stablehlo.exponential %x : tensor<16xf32>
  %s = stablehlo.reduce(%e init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<16xf32>, tensor<f32>) -> tensor<f32>
  %b = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<16xf32>
  %y = stablehlo.divide %e, %b : tensor<16xf32>
  return %y : tensor<16xf32>
}

// CHECK-LABEL: func @inputs_and_repeated_results_are_copied
// CHECK-DAG:     hlo.copy %arg0 {hlo.buffers = [#hlo.output<0>]}
// CHECK-DAG:     hlo.fusion(%arg0) {hlo.buffers = [#hlo.output<1>]}
// CHECK-DAG:     hlo.copy %{{.+}} {hlo.buffers = [#hlo.output<2>]}
func.func @inputs_and_repeated_results_are_copied(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %y = stablehlo.negate %x : tensor<3xf32>
  return %x, %y, %y : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

// The one copy is skipped when the caller passes one buffer for both.
// CHECK-LABEL: func @donated_input_is_updated_in_its_output
// CHECK-SAME:    hlo.workspace_bytes = 0
// CHECK:         %[[C:.+]] = hlo.copy %arg0 {hlo.buffers = [#hlo.output<0>]}
// CHECK:         hlo.fusion(%[[C]], %arg1, %arg2) {hlo.buffers = [#hlo.output<0>]}
func.func @donated_input_is_updated_in_its_output(%x: tensor<9xf32> {tf.aliasing_output = 0 : i32}, %u: tensor<3xf32>, %i: tensor<i32>) -> tensor<9xf32> {
  %y = stablehlo.dynamic_update_slice %x, %u, %i : (tensor<9xf32>, tensor<3xf32>, tensor<i32>) -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func @donated_input_is_not_overwritten_while_it_is_read
// CHECK:         hlo.fusion(%arg0) {hlo.buffers = [#hlo.workspace<0>]}
// CHECK:         hlo.copy %{{.+}} {hlo.buffers = [#hlo.output<0>]}
func.func @donated_input_is_not_overwritten_while_it_is_read(%x: tensor<9xf32> {tf.aliasing_output = 0 : i32}) -> tensor<9xf32> {
  %y = stablehlo.reverse %x, dims = [0] : tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func @loop_state_is_updated_in_place
// CHECK-SAME:    hlo.workspace_bytes = 0
// CHECK:         hlo.copy %arg0 {hlo.buffers = [#hlo.output<0>]}
// CHECK:         stablehlo.while
// CHECK:           hlo.fusion({{.+}}) {hlo.buffers = [#hlo.output<0>]}
func.func @loop_state_is_updated_in_place(%x: tensor<9xf32>, %u: tensor<3xf32>, %i: tensor<i32>, %go: tensor<i1>) -> tensor<9xf32> {
  %y = stablehlo.while(%s = %x) : tensor<9xf32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %n = stablehlo.dynamic_update_slice %s, %u, %i : (tensor<9xf32>, tensor<3xf32>, tensor<i32>) -> tensor<9xf32>
    stablehlo.return %n : tensor<9xf32>
  }
  return %y : tensor<9xf32>
}

// CHECK-LABEL: func @swap_goes_through_a_third_buffer
// CHECK-COUNT-2: hlo.copy
// CHECK:         stablehlo.while
// CHECK:           hlo.copy %{{.+}} {hlo.buffers = [#hlo.workspace<0>]}
// CHECK-NEXT:      hlo.copy %{{.+}} {hlo.buffers = [#hlo.output<0>]}
// CHECK-NEXT:      hlo.copy %{{.+}} {hlo.buffers = [#hlo.output<1>]}
func.func @swap_goes_through_a_third_buffer(%x: tensor<3xf32>, %y: tensor<3xf32>, %go: tensor<i1>) -> (tensor<3xf32>, tensor<3xf32>) {
  %r:2 = stablehlo.while(%a = %x, %b = %y) : tensor<3xf32>, tensor<3xf32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    stablehlo.return %b, %a : tensor<3xf32>, tensor<3xf32>
  }
  return %r#0, %r#1 : tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func @two_elements_swap_in_place
// CHECK-SAME:    hlo.workspace_bytes = 8
// CHECK:         hlo.copy %arg0 {hlo.buffers = [#hlo.output<0>]}
func.func @two_elements_swap_in_place(%x: tensor<99xf32> {tf.aliasing_output = 0 : i32}, %i: tensor<i32>, %j: tensor<i32>) -> tensor<99xf32> {
  %a = stablehlo.dynamic_slice %x, %i, sizes = [1] : (tensor<99xf32>, tensor<i32>) -> tensor<1xf32>
  %b = stablehlo.dynamic_slice %x, %j, sizes = [1] : (tensor<99xf32>, tensor<i32>) -> tensor<1xf32>
  %y = stablehlo.dynamic_update_slice %x, %b, %i : (tensor<99xf32>, tensor<1xf32>, tensor<i32>) -> tensor<99xf32>
  %z = stablehlo.dynamic_update_slice %y, %a, %j : (tensor<99xf32>, tensor<1xf32>, tensor<i32>) -> tensor<99xf32>
  return %z : tensor<99xf32>
}

// CHECK-LABEL: func @temporaries_borrow_an_output_that_is_written_later
// CHECK-SAME:    hlo.workspace_bytes = 4 :
// CHECK:         {{\[}}[#hlo.output<0>, 0]]
func.func @temporaries_borrow_an_output_that_is_written_later(%x: tensor<128xf32>, %zero: tensor<f32>) -> tensor<256xf32> {
  %a = stablehlo.negate %x : tensor<128xf32>
  %ra = stablehlo.reverse %a, dims = [0] : tensor<128xf32>
  %b = stablehlo.add %a, %ra : tensor<128xf32>
  %s = stablehlo.reduce(%b init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<128xf32>, tensor<f32>) -> tensor<f32>
  %y = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<256xf32>
  return %y : tensor<256xf32>
}

// CHECK-LABEL: func @output_that_may_hold_a_live_input_is_not_borrowed
// CHECK-SAME:    hlo.workspace_bytes = 51{{[0-9]}} :
func.func @output_that_may_hold_a_live_input_is_not_borrowed(%x: tensor<128xf32> {tf.aliasing_output = 0 : i32}, %zero: tensor<f32>) -> tensor<128xf32> {
  %a = stablehlo.negate %x : tensor<128xf32>
  %ra = stablehlo.reverse %a, dims = [0] : tensor<128xf32>
  %b = stablehlo.add %a, %ra : tensor<128xf32>
  %s = stablehlo.reduce(%b init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<128xf32>, tensor<f32>) -> tensor<f32>
  %spread = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<128xf32>
  %y = stablehlo.add %spread, %x : tensor<128xf32>
  return %y : tensor<128xf32>
}

// CHECK-LABEL: func @output_of_narrower_elements_is_not_borrowed
// CHECK-SAME:    hlo.workspace_bytes = 51{{[0-9]}} :
func.func @output_of_narrower_elements_is_not_borrowed(%x: tensor<128xf32>, %zero: tensor<f32>) -> tensor<1024xi8> {
  %a = stablehlo.negate %x : tensor<128xf32>
  %ra = stablehlo.reverse %a, dims = [0] : tensor<128xf32>
  %b = stablehlo.add %a, %ra : tensor<128xf32>
  %s = stablehlo.reduce(%b init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<128xf32>, tensor<f32>) -> tensor<f32>
  %byte = stablehlo.convert %s : (tensor<f32>) -> tensor<i8>
  %y = stablehlo.broadcast_in_dim %byte, dims = [] : (tensor<i8>) -> tensor<1024xi8>
  return %y : tensor<1024xi8>
}
