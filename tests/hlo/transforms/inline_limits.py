"""Call graphs too large to write out: f0 calls f1, which calls f2, and so on."""

# RUN: python %s chain | graphcc-opt --hlo-inline --mlir-print-debuginfo \
# RUN:   | FileCheck %s --check-prefix=CHAIN
# CHAIN-COUNT-20000: stablehlo.negate
# CHAIN-NOT: func

# RUN: python %s doubling | not graphcc-opt --hlo-inline 2>&1 | FileCheck %s --check-prefix=DOUBLE
# DOUBLE: error: inlining the calls in @f0 would add more than 4000000 ops

# An op with many operands counts as many ops.
# RUN: python %s wide | not graphcc-opt --hlo-inline 2>&1 | FileCheck %s --check-prefix=DOUBLE

# RUN: python %s nesting | not graphcc-opt --hlo-inline 2>&1 | FileCheck %s --check-prefix=NEST
# NEST: error: inlining the calls in @f0 would nest regions 301 deep; the limit is 256

import sys

T = "tensor<i32>"
CALL = f"func.call @NEXT(%x) : ({T}) -> {T}"
BRANCH = f"%a = {CALL} stablehlo.return %a : {T}"
WIDE = f"{', '.join(['%x'] * 2000)} : tuple<{', '.join([T] * 2000)}>"
GRAPHS = {
    "chain": (20000, f"%a = {CALL} %y = stablehlo.negate %a : {T}"),
    "doubling": (100, f"%a = {CALL} %y = {CALL}"),
    "wide": (16, f"%a = {CALL} %y = {CALL} %t = stablehlo.tuple {WIDE}"),
    "nesting": (300, f'%y = "stablehlo.case"(%x) ({{ {BRANCH} }}) : ({T}) -> {T}'),
}

length, body = GRAPHS[sys.argv[1]]
for i in range(length):
    print(f"func.func {'private' if i else ''} @f{i}(%x: {T}) -> {T} {{")
    print(body.replace("NEXT", f"f{i + 1}"), f"return %y : {T} }}")
print(f"func.func private @f{length}(%x: {T}) -> {T} {{ return %x : {T} }}")
