// RUN: env GRAPHCC_VERIFY=1 python %S/like_cpu.py %s

// A kernel in a branch may repeat the conversion, but cannot store it for the other branch.
!X = tensor<5000xi32>
func.func @main(%which: tensor<i32>, %x: tensor<5000xi8>, %patch: tensor<9xi32>) -> !X {
  %wide = stablehlo.convert %x : (tensor<5000xi8>) -> !X
  %y = "stablehlo.case"(%which) ({
    %square = stablehlo.multiply %wide, %wide : !X
    stablehlo.return %square : !X
  }, {
    %patched = stablehlo.dynamic_update_slice %wide, %patch, %which : (!X, tensor<9xi32>, tensor<i32>) -> !X
    stablehlo.return %patched : !X
  }) : (tensor<i32>) -> !X
  return %y : !X
}
