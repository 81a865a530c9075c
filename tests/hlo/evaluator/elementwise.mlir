// RUN: graphcc-opt %s --hlo-fold-constants | FileCheck %s

// CHECK-LABEL: func @signed_division_never_traps
// CHECK-NEXT:    dense<[-2, -2, -1, -9223372036854775808]>
// CHECK-NEXT:    dense<[-1, 1, 5, 0]>
// CHECK-NEXT:    return
func.func @signed_division_never_traps() -> (tensor<4xi64>, tensor<4xi64>) {
  %x = stablehlo.constant dense<[-7, 7, 5, -9223372036854775808]> : tensor<4xi64>
  %y = stablehlo.constant dense<[3, -3, 0, -1]> : tensor<4xi64>
  %0 = stablehlo.divide %x, %y : tensor<4xi64>
  %1 = stablehlo.remainder %x, %y : tensor<4xi64>
  return %0, %1 : tensor<4xi64>, tensor<4xi64>
}

// CHECK-LABEL: func @unsigned_values_are_never_negative
// CHECK-NEXT:    dense<[66, 255]>
// CHECK-NEXT:    dense<[200, 5]>
// CHECK-NEXT:    dense<[56, 251]>
// CHECK-NEXT:    return
func.func @unsigned_values_are_never_negative() -> (tensor<2xui8>, tensor<2xui8>, tensor<2xui8>) {
  %x = stablehlo.constant dense<[200, 5]> : tensor<2xui8>
  %y = stablehlo.constant dense<[3, 0]> : tensor<2xui8>
  %0 = stablehlo.divide %x, %y : tensor<2xui8>
  %1 = stablehlo.maximum %x, %y : tensor<2xui8>
  %2 = stablehlo.negate %x : tensor<2xui8>
  return %0, %1, %2 : tensor<2xui8>, tensor<2xui8>, tensor<2xui8>
}

// CHECK-LABEL: func @negative_powers_truncate
// CHECK-NEXT:    dense<[-8, 1, 1, -1, 1, 0, 0, -13]>
// CHECK-NEXT:    return
func.func @negative_powers_truncate() -> tensor<8xi8> {
  %x = stablehlo.constant dense<[-2, 0, 1, -1, -1, 2, 0, 3]> : tensor<8xi8>
  %y = stablehlo.constant dense<[3, 0, -5, -3, -128, -1, -1, 5]> : tensor<8xi8>
  %0 = stablehlo.power %x, %y : tensor<8xi8>
  return %0 : tensor<8xi8>
}

// CHECK-LABEL: func @wide_shifts_move_every_bit_out
// CHECK-NEXT:    dense<[-12, 0, 0, 0]>
// CHECK-NEXT:    dense<[125, 0, 0, 0]>
// CHECK-NEXT:    dense<[-3, -1, -1, 0]>
// CHECK-NEXT:    return
func.func @wide_shifts_move_every_bit_out() -> (tensor<4xi8>, tensor<4xi8>, tensor<4xi8>) {
  %x = stablehlo.constant dense<[-6, -6, -6, 6]> : tensor<4xi8>
  %y = stablehlo.constant dense<[1, 8, -1, 64]> : tensor<4xi8>
  %0 = stablehlo.shift_left %x, %y : tensor<4xi8>
  %1 = stablehlo.shift_right_logical %x, %y : tensor<4xi8>
  %2 = stablehlo.shift_right_arithmetic %x, %y : tensor<4xi8>
  return %0, %1, %2 : tensor<4xi8>, tensor<4xi8>, tensor<4xi8>
}

// CHECK-LABEL: func @four_bit_integers_have_four_bits
// CHECK-NEXT:    dense<[0, -2, 0, 6]>
// CHECK-NEXT:    dense<[-8, 1, 0, 3]>
// CHECK-NEXT:    dense<[0, 0, 4, 2]>
// CHECK-NEXT:    dense<[1, 4, 0, 2]>
// CHECK-NEXT:    dense<[-8, -1, 0, 3]> : tensor<4xi32>
// CHECK-NEXT:    return
func.func @four_bit_integers_have_four_bits()
    -> (tensor<4xi4>, tensor<4xi4>, tensor<4xi4>, tensor<4xi4>, tensor<4xi32>) {
  %x = stablehlo.constant dense<[-8, -1, 0, 3]> : tensor<4xi4>
  %0 = stablehlo.add %x, %x : tensor<4xi4>
  %1 = stablehlo.abs %x : tensor<4xi4>
  %2 = stablehlo.count_leading_zeros %x : tensor<4xi4>
  %3 = stablehlo.popcnt %x : tensor<4xi4>
  %4 = stablehlo.convert %x : (tensor<4xi4>) -> tensor<4xi32>
  return %0, %1, %2, %3, %4 : tensor<4xi4>, tensor<4xi4>, tensor<4xi4>, tensor<4xi4>, tensor<4xi32>
}

// CHECK-LABEL: func @booleans_add_as_or
// CHECK-NEXT:    dense<[false, true, true, true]>
// CHECK-NEXT:    dense<[true, true, false, false]>
// CHECK-NEXT:    dense<[false, true, false, false]>
// CHECK-NEXT:    return
func.func @booleans_add_as_or() -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %x = stablehlo.constant dense<[false, false, true, true]> : tensor<4xi1>
  %y = stablehlo.constant dense<[false, true, false, true]> : tensor<4xi1>
  %0 = stablehlo.add %x, %y : tensor<4xi1>
  %1 = stablehlo.not %x : tensor<4xi1>
  %2 = stablehlo.compare LT, %x, %y : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  return %0, %1, %2 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: func @extrema_keep_nans_and_order_zeros
// CHECK-NEXT:    dense<[0x7FC00000, 0x7FC00000, 0.000000e+00, 0.000000e+00]>
// CHECK-NEXT:    dense<[0x7FC00000, 0x7FC00000, -0.000000e+00, -0.000000e+00]>
// CHECK-NEXT:    return
func.func @extrema_keep_nans_and_order_zeros() -> (tensor<4xf32>, tensor<4xf32>) {
  %x = stablehlo.constant dense<[0x7FC00000, 1.0, -0.0, 0.0]> : tensor<4xf32>
  %y = stablehlo.constant dense<[1.0, 0x7FC00000, 0.0, -0.0]> : tensor<4xf32>
  %0 = stablehlo.maximum %x, %y : tensor<4xf32>
  %1 = stablehlo.minimum %x, %y : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func @total_order_ranks_nans_and_zeros
// CHECK-NEXT:    dense<[false, false, false, true, false]>
// CHECK-NEXT:    dense<[true, true, true, true, false]>
// CHECK-NEXT:    dense<[true, false, true, true, true]>
// CHECK-NEXT:    return
func.func @total_order_ranks_nans_and_zeros() -> (tensor<5xi1>, tensor<5xi1>, tensor<5xi1>) {
  %x = stablehlo.constant dense<[0xFE00, -0.0, 0x7C00, -2.0, 0x7E00]> : tensor<5xf16>
  %y = stablehlo.constant dense<[0xFC00, 0.0, 0x7E00, -1.0, 0x7E00]> : tensor<5xf16>
  %0 = stablehlo.compare LT, %x, %y, FLOAT : (tensor<5xf16>, tensor<5xf16>) -> tensor<5xi1>
  %1 = stablehlo.compare LT, %x, %y, TOTALORDER : (tensor<5xf16>, tensor<5xf16>) -> tensor<5xi1>
  %2 = stablehlo.compare NE, %x, %y, FLOAT : (tensor<5xf16>, tensor<5xf16>) -> tensor<5xi1>
  return %0, %1, %2 : tensor<5xi1>, tensor<5xi1>, tensor<5xi1>
}

// CHECK-LABEL: func @total_order_puts_the_only_nan_first
// CHECK-NEXT:    dense<[true, true, false]>
// CHECK-NEXT:    return
func.func @total_order_puts_the_only_nan_first() -> tensor<3xi1> {
  %x = stablehlo.constant dense<[0x80, 0x80, 0x80]> : tensor<3xf8E4M3FNUZ>
  %y = stablehlo.constant dense<[-240.0, 0.0, 0x80]> : tensor<3xf8E4M3FNUZ>
  %0 = stablehlo.compare LT, %x, %y, TOTALORDER
      : (tensor<3xf8E4M3FNUZ>, tensor<3xf8E4M3FNUZ>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

// CHECK-LABEL: func @ties_round_as_the_op_says
// CHECK-NEXT:    dense<[-1.000000e+00, 2.000000e+00, 3.000000e+00]>
// CHECK-NEXT:    dense<[-0.000000e+00, 2.000000e+00, 2.000000e+00]>
// CHECK-NEXT:    return
func.func @ties_round_as_the_op_says() -> (tensor<3xf64>, tensor<3xf64>) {
  %x = stablehlo.constant dense<[-0.5, 1.5, 2.5]> : tensor<3xf64>
  %0 = stablehlo.round_nearest_afz %x : tensor<3xf64>
  %1 = stablehlo.round_nearest_even %x : tensor<3xf64>
  return %0, %1 : tensor<3xf64>, tensor<3xf64>
}

// CHECK-LABEL: func @each_narrow_op_rounds
// CHECK-NEXT:    dense<[2.560000e+02, 4.000000e+00]>
// CHECK-NEXT:    return
func.func @each_narrow_op_rounds() -> tensor<2xbf16> {
  %x = stablehlo.constant dense<[256.0, 2.0]> : tensor<2xbf16>
  %one = stablehlo.constant dense<1.0> : tensor<2xbf16>
  %0 = stablehlo.add %x, %one : tensor<2xbf16>
  %1 = stablehlo.add %0, %one : tensor<2xbf16>
  return %1 : tensor<2xbf16>
}

// CHECK-LABEL: func @scalar_operands_apply_everywhere
// CHECK-NEXT:    dense<[0, 3, 5]>
// CHECK-NEXT:    dense<[-4, 3, 9]>
// CHECK-NEXT:    return
func.func @scalar_operands_apply_everywhere() -> (tensor<3xi32>, tensor<3xi32>) {
  %x = stablehlo.constant dense<[-4, 3, 9]> : tensor<3xi32>
  %low = stablehlo.constant dense<0> : tensor<i32>
  %high = stablehlo.constant dense<5> : tensor<i32>
  %no = stablehlo.constant dense<false> : tensor<i1>
  %0 = stablehlo.clamp %low, %x, %high : (tensor<i32>, tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  %1 = stablehlo.select %no, %0, %x : tensor<i1>, tensor<3xi32>
  return %0, %1 : tensor<3xi32>, tensor<3xi32>
}

// CHECK-LABEL: func @complex_numbers
// CHECK-NEXT:    dense<(-7.000000e+00,2.400000e+01)>
// CHECK-NEXT:    dense<(2.000000e+00,1.000000e+00)>
// CHECK-NEXT:    dense<5.000000e+00>
// CHECK-NEXT:    dense<(6.000000e-01,8.000000e-01)>
// CHECK-NEXT:    dense<true>
// CHECK-NEXT:    return
!c64 = tensor<complex<f32>>
func.func @complex_numbers() -> (!c64, !c64, tensor<f32>, !c64, tensor<i1>) {
  %z = stablehlo.constant dense<(3.0, 4.0)> : !c64
  %w = stablehlo.constant dense<(3.0, 5.0)> : !c64
  %0 = stablehlo.multiply %z, %z : !c64
  %1 = stablehlo.sqrt %z : !c64
  %2 = stablehlo.abs %z : (!c64) -> tensor<f32>
  %3 = stablehlo.sign %z : !c64
  %4 = stablehlo.compare NE, %z, %w : (!c64, !c64) -> tensor<i1>
  return %0, %1, %2, %3, %4 : !c64, !c64, tensor<f32>, !c64, tensor<i1>
}

// CHECK-LABEL: func @complex_functions_keep_tiny_arguments
// CHECK-NEXT:    dense<(2.000000e-20,4.000000e-20)>
// CHECK-NEXT:    dense<(2.000000e-20,4.000000e-20)>
// CHECK-NEXT:    return
!c128 = tensor<complex<f64>>
func.func @complex_functions_keep_tiny_arguments() -> (!c128, !c128) {
  %z = stablehlo.constant dense<(2.0e-20, 4.0e-20)> : !c128
  %0 = stablehlo.exponential_minus_one %z : !c128
  %1 = stablehlo.log_plus_one %z : !c128
  return %0, %1 : !c128, !c128
}
