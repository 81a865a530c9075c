// RUN: python %S/like_cpu.py %s

// No load runs past the end of its buffer, though alignment would make a wider one harmless.
func.func @main(%x: tensor<3xi16>, %y: tensor<7xi8>, %x2: tensor<3xi16>, %y2: tensor<7xi8>, %n: tensor<i32>)
    -> (tensor<3xi16>, tensor<7xi8>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last:3 = stablehlo.while(%i = %one, %a = %x, %b = %y) : tensor<i32>, tensor<3xi16>, tensor<7xi8>
  cond {
    %goes_on = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %x2, %y2 : tensor<i32>, tensor<3xi16>, tensor<7xi8>
  }
  return %last#1, %last#2 : tensor<3xi16>, tensor<7xi8>
}
