"""Expanded ops give NumPy's values, in the interpreter and compiled."""

import itertools
import unittest
from collections.abc import Sequence
from typing import Any

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import BACKENDS, Array, run, type_of

RANDOM = np.random.default_rng(0)


def types_of(arrays: Sequence[Array]) -> str:
    return ", ".join(map(type_of, arrays))


def floats(*shape: int) -> Array:
    return RANDOM.standard_normal(shape).astype(np.float32)


def integers(*shape: int) -> Array:
    return RANDOM.integers(-4, 5, shape, dtype=np.int32)


def region(element: str, op: str) -> str:
    scalar = f"tensor<{element}>"
    result = "tensor<i1>" if "compare" in op else scalar
    return f"""{{ ^bb0(%a: {scalar}, %b: {scalar}):
        %r = stablehlo.{op} %a, %b : ({scalar}, {scalar}) -> {result}
        stablehlo.return %r : {result} }}"""


def scalar(value: float, dtype: Any = np.float32) -> Array:
    return np.array(value, dtype)


class Model:
    """Independent ops side by side, so that they are compiled at once."""

    def __init__(self, functions: str = "") -> None:
        self.functions = functions
        self.inputs: list[Array] = []
        self.expected: list[Array] = []
        self.lines: list[str] = []
        self.results: list[str] = []

    def add(self, op: str, inputs: Sequence[Array], rest: str, expected: Sequence[Array]) -> None:
        operands = ", ".join(f"%x{len(self.inputs) + i}" for i in range(len(inputs)))
        name = f"%y{len(self.lines)}"
        self.lines.append(
            f'{name}:{len(expected)} = "{op}"({operands}) {rest}'
            f" : ({types_of(inputs)}) -> ({types_of(expected)})"
        )
        self.inputs += inputs
        self.expected += expected
        self.results += [f"{name}#{i}" for i in range(len(expected))]

    def text(self) -> str:
        arguments = ", ".join(f"%x{i}: {type_of(x)}" for i, x in enumerate(self.inputs))
        head = f"func.func @main({arguments}) -> ({types_of(self.expected)}) {{"
        tail = f"return {', '.join(self.results)} : {types_of(self.expected)} }}"
        return "\n".join([head, *self.lines, tail, self.functions])

    def check(self, backends: Sequence[str] = BACKENDS) -> None:
        for backend in backends:
            outputs = run(self.text(), self.inputs, backend)
            for name, got, want in zip(self.results, outputs, self.expected, strict=True):
                where = f"{name} on {backend}"
                if want.dtype.kind in "fc":
                    np.testing.assert_allclose(got, want, 1e-5, 1e-5, err_msg=where)
                else:
                    np.testing.assert_array_equal(got, want, err_msg=where)


def dims(values: Sequence[int]) -> str:
    return f"array<i64: {', '.join(map(str, values))}>"


def window(sizes: Sequence[int], padding: list[list[int]]) -> str:
    return (
        f"window_dimensions = {dims(sizes)}, "
        f"padding = dense<{padding}> : tensor<{len(sizes)}x2xi64>"
    )


def cumulative_window(shape: Sequence[int], axis: int, reverse: bool) -> str:
    sizes = [size if d == axis else 1 for d, size in enumerate(shape)]
    return "{" + window(sizes, [[0, n - 1] if reverse else [n - 1, 0] for n in sizes]) + "}"


def pooling_gradient(x: Array, source: Array, size: int, stride: int, low: int) -> Array:
    result = np.zeros_like(x)
    for i, j in np.ndindex(source.shape):
        taps = itertools.product(
            *(range(p * stride - low, p * stride - low + size) for p in (i, j))
        )
        inside = [(r, c) for r, c in taps if 0 <= r < x.shape[0] and 0 <= c < x.shape[1]]
        if inside:
            result[max(inside, key=lambda at: x[at])] += source[i, j]  # The first of equals.
    return result


class ValuesTest(unittest.TestCase):
    def test_batch_norm(self) -> None:
        x, dy, scale, offset = floats(2, 3, 5), floats(2, 3, 5), floats(3), floats(3)
        mean, variance = x.mean((0, 2)), x.var((0, 2))

        def normalize(x: Array) -> Array:
            deviation = np.sqrt(x.var((0, 2), keepdims=True) + 0.25)
            return np.asarray((x - x.mean((0, 2), keepdims=True)) / deviation)

        dx = np.zeros_like(x)
        for at in np.ndindex(x.shape):
            step = np.zeros(x.shape)
            step[at] = 1e-6
            change = (normalize(x + step) - normalize(x - step)) * scale[:, None]
            dx[at] = (change * dy).sum() / 2e-6

        y = normalize(x) * scale[:, None] + offset[:, None]
        gradients = [dx, (dy * normalize(x)).sum((0, 2)), dy.sum((0, 2))]
        options = "{epsilon = 0.25 : f32, feature_index = 1 : i64}"
        model = Model()
        model.add(
            "stablehlo.batch_norm_inference", [x, scale, offset, mean, variance], options, [y]
        )
        model.add("stablehlo.batch_norm_training", [x, scale, offset], options, [y, mean, variance])
        model.add("stablehlo.batch_norm_grad", [x, scale, mean, variance, dy], options, gradients)
        model.check()

    def test_products(self) -> None:
        model = Model()
        v, m, w = integers(3), integers(5, 3), integers(3, 4)
        for lhs, rhs in [(v, v), (m, v), (v, w), (m, w)]:
            model.add("stablehlo.dot", [lhs, rhs], "", [np.asarray(lhs @ rhs)])
        model.add(
            "stablehlo.broadcast", [v], f"{{broadcast_sizes = {dims([2])}}}", [np.stack([v, v])]
        )

        numbers = "{{ragged_dot_dimension_numbers = #chlo.ragged_dot<{}>}}".format
        sizes, experts, right = np.array([1, 0, 3], np.int32), integers(3, 3, 4), integers(5, 4)
        by_rows = np.concatenate([m[:1] @ experts[0], m[1:4] @ experts[2], 0 * right[:1]])
        free = numbers(
            "lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], "
            "lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]"
        )
        model.add("chlo.ragged_dot", [m, experts, sizes], free, [by_rows])
        sums = np.stack([m[a:b].T @ right[a:b] for a, b in [(0, 1), (1, 1), (1, 4)]])
        contracted = numbers(
            "lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0], "
            "lhs_ragged_dimensions = [0]"
        )
        model.add("chlo.ragged_dot", [m, right, sizes], contracted, [sums])
        model.check()

    def test_top_k(self) -> None:
        model = Model("""func.func @less(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>,
                                         %j: tensor<i32>) -> tensor<i1> {
            %r = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
            return %r : tensor<i1> }""")

        def taken(x: Array, indices: Any, axis: int) -> list[Array]:
            indices = np.array(indices, np.int32)
            return [np.take_along_axis(x, indices, axis), indices]

        x = np.array([[1, 7, np.nan, 7], [-0.0, -3, 0, -np.inf]], np.float32)
        model.add("chlo.top_k", [x], "{k = 3 : i64}", taken(x, [[2, 1, 3], [2, 0, 1]], 1))
        smallest = '{call_target_name = "mhlo.topk", mhlo.attributes = {k = 1, largest = false}}'
        model.add("stablehlo.custom_call", [x], smallest, taken(x, [[0], [3]], 1))
        y = floats(5, 2)
        rows = np.indices(y.shape, np.int32)[0]
        approximate = """{call_target_name = "ApproxTopK", called_computations = [@less],
                          mhlo.backend_config = {reduction_dim = 0, top_k = 2}}"""
        inputs = [y, rows, scalar(np.inf), scalar(-1, np.int32)]
        model.add("stablehlo.custom_call", inputs, approximate, taken(y, y.argsort(0)[:2], 0))
        model.check()

    def test_select_and_scatter(self) -> None:
        model = Model()
        regions = f"({region('i32', 'compare GE,')}, {region('i32', 'add')})"
        # Apart, overlapping, windows of nothing but padding, and a window that fills vectors.
        for size, stride, low, n in [(2, 2, 0, 7), (3, 1, 1, 6), (2, 2, 3, 5), (19, 9, 2, 33)]:
            x = integers(n, n + 1)
            source = integers(*((length + low - size) // stride + 1 for length in x.shape))
            options = f"{window([size] * 2, [[low, 0]] * 2)}, window_strides = {dims([stride] * 2)}"
            expected = pooling_gradient(x, source, size, stride, low) + 100
            inputs = [x, source, scalar(100, np.int32)]
            model.add(
                "stablehlo.select_and_scatter", inputs, f"{regions} {{{options}}}", [expected]
            )
        model.check()

    def test_bitcast_between_widths(self) -> None:
        model = Model()
        x = floats(3, 2)
        bits = np.unpackbits(x.view(np.uint8), bitorder="little").astype(bool).reshape(3, 2, 32)
        z = floats(3, 4).view(np.complex64)
        for wide, narrow in [
            (x, x.view(np.uint8).reshape(3, 2, 4)),
            (x.view(np.int32), x.view(np.int16).reshape(3, 2, 2)),
            (x.view(np.float64).reshape(3), x),
            (x, bits),
            (z.view(np.complex128).reshape(3), z),
        ]:
            model.add("stablehlo.bitcast_convert", [wide], "", [narrow])
            model.add("stablehlo.bitcast_convert", [narrow], "", [wide])
        model.check()

    def test_cumulative_sums(self) -> None:
        """The interpreter would take hours on the longest."""
        model = Model()
        for shape, axis, reverse in [
            ((1_000_003,), 0, False),
            ((3, 70, 2), 1, True),
            ((40, 100), 1, False),
            ((17,), 0, True),
        ]:
            x = integers(*shape)
            sums = np.flip(np.flip(x, axis).cumsum(axis), axis) if reverse else x.cumsum(axis)
            rest = f"({region('i32', 'add')}) {cumulative_window(shape, axis, reverse)}"
            inputs = [x, scalar(0, np.int32)]
            model.add("stablehlo.reduce_window", inputs, rest, [sums.astype(np.int32)])
        # Adding one to 2048 changes nothing in f16.
        rest = f"({region('f16', 'add')}) {cumulative_window([3000], 0, False)}"
        inputs = [np.ones(3000, np.float16), scalar(0, np.float16)]
        model.add("stablehlo.reduce_window", inputs, rest, [np.arange(1, 3001).astype(np.float16)])
        model.check(["cpu"])

    def test_cumulative_reducer_that_does_not_commute(self) -> None:
        compose = """({ ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
            %slope = stablehlo.multiply %a, %c : tensor<i32>
            %scaled = stablehlo.multiply %b, %c : tensor<i32>
            %offset = stablehlo.add %scaled, %d : tensor<i32>
            stablehlo.return %slope, %offset : tensor<i32>, tensor<i32> })"""
        slopes, offsets = np.sign(integers(90) | 1), integers(90)

        def composed(part: slice) -> tuple[int, int]:
            a, b = 1, 0
            for c, d in zip(slopes[part], offsets[part], strict=True):
                a, b = a * c, b * c + d
            return a, b

        model = Model()
        for reverse in (False, True):
            parts = [slice(i, None) if reverse else slice(i + 1) for i in range(90)]
            expected = list(np.array([composed(part) for part in parts], np.int32).T)
            inputs = [slopes, offsets, scalar(1, np.int32), scalar(0, np.int32)]
            rest = compose + cumulative_window([90], 0, reverse)
            model.add("stablehlo.reduce_window", inputs, rest, expected)
        model.check()

    def test_regions_with_more_than_scalar_arithmetic(self) -> None:
        model = Model("""
          func.func @greater(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
            %av = stablehlo.reshape %a : (tensor<i32>) -> tensor<1xi32>
            %bv = stablehlo.broadcast %b, sizes = [2] : (tensor<i32>) -> tensor<2xi32>
            %all = stablehlo.concatenate %av, %bv, dim = 0
                : (tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
            %handicaps = stablehlo.constant dense<[0, 50, 0]> : tensor<3xi32>
            %some = stablehlo.subtract %all, %handicaps : tensor<3xi32>
            %r = stablehlo.reduce(%some init: %a) applies stablehlo.maximum across dimensions = [0]
                : (tensor<3xi32>, tensor<i32>) -> tensor<i32>
            return %r : tensor<i32> }""")
        head = "({ ^bb0(%a: tensor<i32>, %b: tensor<i32>):"
        calls = f"""{head}
            %r = func.call @greater(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
            stablehlo.return %r : tensor<i32> }})"""
        branches = f"""{head}
            %r = "stablehlo.case"(%a) ({{ stablehlo.return %b : tensor<i32> }}, {{
              %n = stablehlo.negate %b : tensor<i32>
              stablehlo.return %n : tensor<i32> }}, {{
              %c = stablehlo.constant dense<9> : tensor<i32>
              stablehlo.return %c : tensor<i32> }}) : (tensor<i32>) -> tensor<i32>
            stablehlo.return %r : tensor<i32> }})"""
        loops = f"""{head}
            %r = stablehlo.while(%i = %a) : tensor<i32> cond {{
              %more = stablehlo.compare LT, %i, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
              stablehlo.return %more : tensor<i1> }} do {{
              %two = stablehlo.constant dense<2> : tensor<i32>
              %next = stablehlo.add %i, %two : tensor<i32>
              stablehlo.return %next : tensor<i32> }}
            stablehlo.return %r : tensor<i32> }})"""
        x, y = integers(7, 3), integers(7, 3)
        rest = f"{calls} {{dimensions = {dims([1])}}}"
        model.add("stablehlo.reduce", [x, scalar(-9, np.int32)], rest, [x.max(1)])
        # On even numbers the loop finds the maximum.
        evens, lowest = 2 * integers(3, 5, 2), scalar(-10, np.int32)
        for axes in [(1,), (2, 0), (0, 1, 2)]:
            rest = f"{loops} {{dimensions = {dims(axes)}}}"
            model.add("stablehlo.reduce", [evens, lowest], rest, [evens.max(axes)])
        for body, expected in [
            (calls, np.maximum(x, y)),
            (branches, np.where(x == 0, y, np.where(x == 1, -y, 9))),
            (loops, np.where(x < y, y + (y - x) % 2, x)),
        ]:
            model.add(
                "stablehlo.map", [x, y], f"{body} {{dimensions = {dims([0, 1])}}}", [expected]
            )
        model.check()

    def test_scan(self) -> None:
        x, start = integers(2, 5), integers(2)
        rest = """({ ^bb0(%a: tensor<2xi32>, %carry: tensor<2xi32>):
            %next = stablehlo.add %a, %carry : tensor<2xi32>
            stablehlo.return %carry, %next : tensor<2xi32>, tensor<2xi32> })
            {dimension = 1, is_reverse = true, operandSegmentSizes = array<i32: 1, 1>,
             resultSegmentSizes = array<i32: 1, 1>}"""
        totals = x[:, ::-1].cumsum(1, np.int32)[:, ::-1] + start[:, None]
        model = Model()
        model.add("chlo.scan", [x, start], rest, [totals - x, totals[:, 0]])
        model.check()

    def test_collectives_of_one_replica(self) -> None:
        x = floats(2, 3)
        alone = "replica_groups = dense<0> : tensor<1x1xi64>"
        add = f"({region('f32', 'add')})"
        exchange = "split_dimension = 0, concat_dimension = 1, split_count = 1"
        model = Model()
        for op, rest in {
            "all_gather": f"{{all_gather_dim = 0, {alone}}}",
            "all_reduce": f"{add} {{{alone}}}",
            "all_to_all": f"{{{exchange}, {alone}}}",
            "collective_broadcast": f"{{{alone}}}",
            "collective_permute": "{source_target_pairs = dense<0> : tensor<1x2xi64>}",
            "reduce_scatter": f"{add} {{scatter_dimension = 1, {alone}}}",
        }.items():
            model.add(f"stablehlo.{op}", [x], rest, [x])
        nobody = "{source_target_pairs = dense<> : tensor<0x2xi64>}"
        model.add("stablehlo.collective_permute", [x], nobody, [0 * x])
        model.add("stablehlo.replica_id", [], "", [scalar(0, np.uint32)])
        model.add("stablehlo.partition_id", [], "", [scalar(0, np.uint32)])
        model.check()


if __name__ == "__main__":
    unittest.main()
