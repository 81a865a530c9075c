"""Prints a model that multiplies floor(x) by a weight, which is large enough to be a blob."""

weight = [float(i % 7) for i in range(3000)]
print(f"""
!t = tensor<3000xf32>
func.func @main(%x: !t) -> !t {{
  %w = stablehlo.constant dense<{weight}> : !t
  %0 = stablehlo.floor %x : !t
  %1 = stablehlo.multiply %0, %w : !t
  return %1 : !t
}}
""")
