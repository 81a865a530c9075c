"""Ops that move, multiply, reduce and index tensors."""

import itertools

import numpy as np

from tests.hlo.transforms.gradient.harness import case, region


def f64(shape):
    return f"f64[{','.join(map(str, shape))}]"


def one(line, result, prefix="", **inputs):
    """`line` is an op, up to the arrow before its result's type."""
    return case(f"{prefix}\n%r = {line} -> {f64(result)}\nreturn %r : {f64(result)}", **inputs)


def convolution(x, k, result, window="", groups=(1, 1), dims="[b, 0, f]x[0, i, o]->[b, 0, f]"):
    return one(
        f"$convolution(%x, %k) dim_numbers = {dims}, window = {{{window}}} {{feature_group_count"
        f" = {groups[0]}, batch_group_count = {groups[1]}}} : ({f64(x)}, {f64(k)})",
        result,
        x=x,
        k=k,
    )


def reduce(op, x, init):
    return one(
        f"$reduce(%x init: %i) applies ${op} across dimensions = [2, 0] : (f64[2,3,4], f64[])",
        [3],
        x=x,
        i=init,
    )


def window(op, result, size, padding, x=(7, 2), **steps):
    init = {"add": "0.0", "multiply": "1.0", "maximum": "-9.0", "minimum": "9.0"}[op]
    attributes = "".join(f", {name} = array<i64: {value}, 1>" for name, value in steps.items())
    return one(
        f'"$reduce_window"(%x, %i) {region(op)} {{window_dimensions = array<i64: {size}, 1>,'
        f" padding = dense<[{padding}, [0, 0]]> : i64[2,2]{attributes}}} : (f64[7,2], f64[])",
        [result, 2],
        f"%i = $constant dense<{init}> : f64[]",
        x=x,
    )


def scatter(op, starts, updates=(5, 2), flags=""):
    return one(
        f'"$scatter"(%x, %n, %u) {region(op)} {{{flags} scatter_dimension_numbers = #$scatter<'
        "update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims ="
        " [0, 1], index_vector_dim = 1>} : (f64[4,3], i32[5,2], f64[5,2])",
        [4, 3],
        x=(4, 3),
        n=np.int32(starts),
        u=updates,
    )


def through_complex(line, shapes, result, **inputs):
    """`line` reads a complex %zNAME for each of `shapes`."""
    lines = []
    for name, shape in shapes.items():
        lines.append(f"%z{name} = $complex %{name}, %i{name} : {f64(shape).replace('f64', 'c128')}")
        inputs = {name: shape, f"i{name}": shape} | inputs
    real, full = f64(result), f64(result).replace("f64", "c128")
    lines += [f"%r = {line} -> {full}"]
    lines += [f"%{part} = ${part} %r : ({full}) -> {real}" for part in ("real", "imag")]
    return case("\n".join([*lines, f"return %real, %imag : {real}, {real}"]), **inputs)


def with_zeros(shape, *places):
    x = np.random.default_rng(2).normal(size=shape)
    x.flat[list(places)] = 0
    return x


DOMINANT = np.random.default_rng(3).normal(size=(2, 3, 3)) + 8 * np.eye(3)
OVERLAPPING = [[1, 0], [1, 1], [1, 0], [3, 2], [-1, 0]]  # The last two are dropped.

SHAPES = {
    "broadcast": one(
        "$broadcast_in_dim %x, dims = [3, 1, 0, 2] : (f64[2,1,3,4])",
        [3, 5, 4, 2, 2],
        x=(2, 1, 3, 4),
    ),
    "reshape": one("$reshape %x : (f64[2,6])", [3, 4], x=(2, 6)),
    "transpose": one("$transpose %x, dims = [2, 0, 1] : (f64[2,3,4])", [4, 2, 3], x=(2, 3, 4)),
    "reverse": one("$reverse %x, dims = [1] : (f64[2,3])", [2, 3], x=(2, 3)),
    "slice": one("$slice %x [1:7:2, 1:2:5] : (f64[8,3])", [3, 1], x=(8, 3)),
    "split": case(
        """%a = $slice %x [0:2, 3:5] : (f64[2,5]) -> f64[2,2]
        %b = $slice %x [0:2, 0:3] : (f64[2,5]) -> f64[2,3]
        %c = $slice %x [0:2, 3:5] : (f64[2,5]) -> f64[2,2]
        return %a, %b, %c : f64[2,2], f64[2,3], f64[2,2]""",
        x=(2, 5),
    ),
    "concatenate": one(
        "$concatenate %x, %y, %x, dim = 1 : (f64[2,3], f64[2,1], f64[2,3])",
        [2, 7],
        x=(2, 3),
        y=(2, 1),
    ),
    "pad": one(
        "$pad %x, %v, low = [-1, 2], high = [2, -1], interior = [2, 0] : (f64[3,4], f64[])",
        [8, 5],
        x=(3, 4),
        v=0.5,
    ),
    "dynamic_slice": one(
        "$dynamic_slice %x, %i, %j, sizes = [2, 2] : (f64[4,5], i64[], i64[])",
        [2, 2],
        x=(4, 5),
        i=7,
        j=1,
    ),
    "dynamic_update_slice": one(
        "$dynamic_update_slice %x, %u, %i, %j : (f64[4,5], f64[2,2], i64[], i64[])",
        [4, 5],
        x=(4, 5),
        u=(2, 2),
        i=-3,
        j=2,
    ),
}

PRODUCTS = {
    "dot": one("$dot %x, %y : (f64[2,3], f64[3,4])", [2, 4], x=(2, 3), y=(3, 4)),
    "dot_general": one(
        "$dot_general %x, %y, batching_dims = [1] x [3], contracting_dims = [3, 0] x [0, 2]"
        " : (f64[2,3,4,5], f64[5,6,2,3])",
        [3, 4, 6],
        x=(2, 3, 4, 5),
        y=(5, 6, 2, 3),
    ),
    "complex dot": through_complex(
        "$dot %zx, %zy : (c128[2,3], c128[3])", {"x": (2, 3), "y": (3,)}, [2]
    ),
    "strided": convolution((2, 9, 3), (3, 3, 4), [2, 4, 4], "stride = [2], pad = [[1, 0]]"),
    "dilated": convolution(
        (2, 5, 3),
        (3, 3, 4),
        [2, 3, 4],
        "stride = [2], pad = [[-1, 2]], lhs_dilate = [3], rhs_dilate = [4], reverse = [true]",
    ),
    "cropped": convolution((1, 9, 2), (2, 2, 3), [1, 2, 3], "stride = [3], pad = [[3, -5]]"),
    "feature groups": convolution((2, 5, 6), (2, 3, 8), [2, 4, 8], groups=(2, 1)),
    "depthwise": convolution((2, 5, 3), (2, 1, 3), [2, 4, 3], groups=(3, 1)),
    "batch groups": convolution((6, 5, 2), (2, 2, 4), [3, 4, 4], groups=(1, 2)),
    "layouts": convolution(
        (4, 5, 2, 6),
        (6, 3, 2, 2),
        [4, 6, 2, 4],
        groups=(2, 1),
        dims="[f, 0, b, 1]x[o, 1, i, 0]->[1, f, b, 0]",
    ),
}

REDUCTIONS = {
    "sum": reduce("add", (2, 3, 4), 0.5),
    "maximum": reduce("maximum", (2, 3, 4), 0.5),
    "minimum": reduce("minimum", (2, 3, 4), -1.0),
    "product": reduce("multiply", with_zeros((2, 3, 4), 0, 4, 5), 0.5),
    "tiled sums": window("add", 2, 3, [1, 0], window_strides=3),
    "sliding sums": window(
        "add", 4, 3, [2, -1], window_strides=3, base_dilations=2, window_dilations=2
    ),
    "running sums": window("add", 7, 7, [6, 0]),
    "max pool": window("maximum", 4, 3, [1, 1], window_strides=2),
    "dilated min pool": window("minimum", 10, 3, [0, 1], base_dilations=2, window_dilations=2),
    "running maximum": window("maximum", 7, 7, [0, 6]),
    "running product": window("multiply", 7, 7, [6, 0], x=with_zeros((7, 2), 6)),
    "reversed product": window("multiply", 7, 7, [0, 6]),
    "select_and_scatter": one(
        '"$select_and_scatter"(%x, %u, %i) ({^bb0(%a: f64[], %b: f64[]):'
        "%ge = $compare GE, %a, %b : (f64[], f64[]) -> i1[]\n$return %ge : i1[]}, "
        f"{region('add')[1:]} {{window_dimensions = array<i64: 3>}} : (f64[6], f64[4], f64[])",
        [6],
        x=(6,),
        u=(4,),
        i=0.0,
    ),
    "batch_norm_training": case(
        """%r:3 = "$batch_norm_training"(%x, %s, %o) {epsilon = 0.01 : f32, feature_index = 1}
            : (f64[4,3], f64[3], f64[3]) -> (f64[4,3], f64[3], f64[3])
        %y = "$batch_norm_inference"(%x, %o, %s, %r#1, %r#2) {epsilon = 0.01 : f32,
            feature_index = 1} : (f64[4,3], f64[3], f64[3], f64[3], f64[3]) -> f64[4,3]
        return %r#0, %y : f64[4,3], f64[4,3]""",
        x=(4, 3),
        s=(3,),
        o=(3,),
    ),
}

INDEXING = {
    "gather": one(
        '"$gather"(%x, %n) {slice_sizes = array<i64: 1, 2>, dimension_numbers = #$gather<'
        "offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [1, 0],"
        " index_vector_dim = 1>} : (f64[4,3], i8[5,2])",
        [2, 5],
        x=(4, 3),
        n=np.int8(OVERLAPPING),
    ),
    "batched gather": one(
        '"$gather"(%x, %n) {slice_sizes = array<i64: 1, 1>, dimension_numbers = #$gather<'
        "collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims ="
        " [1], start_index_map = [1], index_vector_dim = 2>} : (f64[2,300], ui8[3,2])",
        [3, 2],
        x=(2, 300),
        n=np.uint8([[0, 255], [0, 200], [7, 255]]),
    ),
    **{
        f"scatter {op}": scatter(op, OVERLAPPING)
        for op in ["set", "add", "subtract", "multiply", "maximum", "minimum"]
    },
    "scatter zeros": scatter("multiply", OVERLAPPING, with_zeros((5, 2), 0, 1, 2)),
    "scatter unique": scatter(
        "set", [[0, 0], [2, 1], [1, 0], [3, 1], [4, 0]], flags="unique_indices = true,"
    ),
    "sort": case(
        """%r:2 = "$sort"(%x, %y) ({^bb0(%a: f64[], %b: f64[], %c: f64[], %d: f64[]):
          %lt = $compare LT, %a, %b : (f64[], f64[]) -> i1[]
          $return %lt : i1[]
        }) {dimension = 0} : (f64[5,2], f64[5,2]) -> (f64[5,2], f64[5,2])
        return %r#0, %r#1 : f64[5,2], f64[5,2]""",
        x=(5, 2),
        y=(5, 2),
    ),
    "top_k": case(
        "%r, %n = chlo.top_k(%x, k = 2) : f64[3,5] -> (f64[3,2], i32[3,2])\nreturn %r : f64[3,2]",
        x=(3, 5),
    ),
}

NUMERICS = {
    **{
        kind: through_complex(
            f"$fft %zx, type = {kind}, length = [3, 4] : (c128[2,3,4])", {"x": (2, 3, 4)}, [2, 3, 4]
        )
        for kind in ("FFT", "IFFT")
    },
    **{
        f"RFFT {n}": through_complex(
            f"$fft %x, type = RFFT, length = [3, {n}] : (f64[3,{n}])", {}, [3, 3], x=(3, n)
        )
        for n in (4, 5)
    },
    **{
        f"IRFFT {n}": one(
            f"$fft %z, type = IRFFT, length = [3, {n}] : (c128[3,3])",
            [3, n],
            "%z = $complex %x, %y : c128[3,3]",
            x=(3, 3),
            y=(3, 3),
        )
        for n in (4, 5)
    },
    "cholesky": one("$cholesky %a, lower = true : (f64[2,3,3])", [2, 3, 3], a=DOMINANT),
    **{
        f"complex cholesky {lower}": through_complex(
            f"$cholesky %za, lower = {lower} : (c128[2,3,3])",
            {"a": (2, 3, 3)},
            [2, 3, 3],
            a=DOMINANT,
        )
        for lower in ("true", "false")
    },
    **{
        f"solve {left} {lower} {kind}": through_complex(
            f'"$triangular_solve"(%za, %zb) {{left_side = {left}, lower = {lower}, unit_diagonal ='
            f" {str(left == lower).lower()}, transpose_a = #stablehlo<transpose {kind}>}}"
            " : (c128[2,3,3], c128[2,3,3])",
            {"a": (2, 3, 3), "b": (2, 3, 3)},
            [2, 3, 3],
            a=DOMINANT,
        )
        for left, lower, kind in itertools.product(
            ("true", "false"), ("true", "false"), ("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")
        )
    },
    "LAPACK's QR": case(
        """%r:2 = $custom_call @lapack_dgeqrf_ffi(%a) : (f64[4,4]) -> (f64[4,4], f64[4])
        %q = $custom_call @lapack_dorgqr_ffi(%r#0, %r#1) : (f64[4,4], f64[4]) -> f64[4,4]
        return %q, %r#0 : f64[4,4], f64[4,4]""",
        a=(4, 4),
    ),
    "LAPACK's LU": case(
        """%r:3 = $custom_call @lapack_dgetrf_ffi(%a) : (f64[4,4]) -> (f64[4,4], i32[4], i32[])
        return %r#0 : f64[4,4]""",
        a=(4, 4),
    ),
}

CASES = SHAPES | PRODUCTS | REDUCTIONS | INDEXING | NUMERICS
