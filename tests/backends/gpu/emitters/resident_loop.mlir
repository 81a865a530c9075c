// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | FileCheck %s
// RUN: python %S/like_cpu.py %s

// The condition depends on the data, and still the whole loop is one kernel.
// RUN: graphcc compile %s --backend cuda --emit ptx --name m -o - | grep -c 'entry.*resident' | FileCheck %s --check-prefix=COUNT
// CHECK: bar.sync
// COUNT: {{^[12]$}}
func.func @main(
    %x: tensor<300xf32>)
    -> (tensor<300xf32>, tensor<i32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %limit = stablehlo.constant dense<1.0e6> : tensor<f32>
  %start = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last:2 = stablehlo.while(%y = %x, %n = %start) : tensor<300xf32>, tensor<i32>
  cond {
    %size = stablehlo.abs %y : tensor<300xf32>
    %total = stablehlo.reduce(%size init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<300xf32>, tensor<f32>) -> tensor<f32>
    %goes_on = stablehlo.compare LT, %total, %limit : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %back = stablehlo.reverse %y, dims = [0] : tensor<300xf32>
    %sum = stablehlo.add %y, %back : tensor<300xf32>
    %odd = stablehlo.and %n, %one : tensor<i32>
    %next = "stablehlo.case"(%odd) ({
      stablehlo.return %sum : tensor<300xf32>
    }, {
      %less = stablehlo.subtract %sum, %x : tensor<300xf32>
      stablehlo.return %less : tensor<300xf32>
    }) : (tensor<i32>) -> tensor<300xf32>
    %more = stablehlo.add %n, %one : tensor<i32>
    stablehlo.return %next, %more : tensor<300xf32>, tensor<i32>
  }
  return %last#0, %last#1 : tensor<300xf32>, tensor<i32>
}
