"""Prints a chain of kernels that each read 100 inputs. Five of them fill a row group."""

# RUN: python %s | graphcc-opt --cpu-group-rows | grep '^    %' | FileCheck %s
# CHECK-COUNT-2: hlo.fusion({{.*}}row_blocks
# CHECK-NOT:     hlo.fusion

KERNELS, READS = 10, 100
T = "tensor<512x64xf32>"

inputs = [[f"%x{k}_{i}" for i in range(READS)] for k in range(KERNELS)]
types = ", ".join([T] * (READS + 1))
parameters = ", ".join(f"{name}: {T}" for names in inputs for name in names)
print(f"func.func @main(%y0: {T}, {parameters}) -> {T} {{")
for k, names in enumerate(inputs):
    print(f"%y{k + 1} = hlo.fusion(%y{k}, {', '.join(names)}) : ({types}) -> {T} {{")
    print(f"^bb0(%s0: {T}, {', '.join(f'%a{i}: {T}' for i in range(READS))}):")
    for i in range(READS):
        print(f"%s{i + 1} = stablehlo.add %s{i}, %a{i} : {T}")
    print(f"hlo.yield %s{READS} : {T} }}")
print(f"return %y{KERNELS} : {T} }}")
