"""Constants, and the ops that rearrange, slice and pad."""

import itertools
import unittest
from typing import Any

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample


def ints(name: str, values: Any) -> str:
    return f"{name} = Constant<value = int64[{len(values)}] {{{str(list(values))[1:-1]}}}>()\n"


def outputs(count: int) -> str:
    return ", ".join(f"float y{i}" for i in range(count))


class ShapesTest(OnnxTest):
    def test_constants(self) -> None:
        graph = """(float[2,3,4] x) => (float a, int64 b, int32 c, int64 d, int64 e, float f) {
            a = Constant<value_floats = [1.5, -2.0]>()
            b = Shape<start = -2>(x)
            c = ConstantOfShape<value = int32[1] {7}>(b)
            n = Size(x)
            start = Constant<value_int = 40>()
            step = Constant<value_int = -5>()
            d = Range(start, n, step)
            e = Range(n, start, step)
            f = EyeLike<dtype = 1, k = 1>(c)
        }"""
        expected = [
            np.array([1.5, -2], np.float32),
            np.array([3, 4]),
            np.full((3, 4), 7, np.int32),
            np.arange(40, 24, -5),
            np.arange(0),
            np.eye(3, 4, 1, np.float32),
        ]
        self.check(model(graph), [sample(2, 3, 4)], expected)

    def test_rearranging(self) -> None:
        graph = f"""(float[2,3,4] x) => ({outputs(7)}) {{
            {ints("s", [0, -1, 2])} y0 = Reshape(x, s)
            y1 = Flatten<axis = -1>(x)
            {ints("a", [-1, 1])} y2 = Unsqueeze(x, a)
            y3 = Squeeze(y2)
            {ints("e", [5, 1, 1])} y4 = Expand(y1, e)
            {ints("r", [2, 1, 3])} y5 = Tile(x, r)
            t = Transpose<perm = [2, 0, 1]>(x)
            y6 = Concat<axis = -2>(t, t)
        }}"""
        x = sample(2, 3, 4)
        expected = [
            x.reshape(2, 6, 2),
            x.reshape(6, 4),
            x.reshape(2, 1, 3, 4, 1),
            x,
            np.broadcast_to(x.reshape(6, 4), (5, 6, 4)),
            np.tile(x, (2, 1, 3)),
            np.tile(x.transpose(2, 0, 1), (1, 2, 1)),
        ]
        self.check(model(graph), [x], expected)

    def test_depth_and_space(self) -> None:
        graph = f"""(float[1,8,3,5] x) => ({outputs(3)}) {{
            y0 = DepthToSpace<blocksize = 2>(x)
            y1 = DepthToSpace<blocksize = 2, mode = "CRD">(x)
            y2 = SpaceToDepth<blocksize = 2, mode = "CRD">(y1)
        }}"""
        x = sample(1, 8, 3, 5)
        dcr = x.reshape(2, 2, 2, 3, 5).transpose(2, 3, 0, 4, 1).reshape(1, 2, 6, 10)
        crd = x.reshape(2, 2, 2, 3, 5).transpose(0, 3, 1, 4, 2).reshape(1, 2, 6, 10)
        self.check(model(graph, opset=28), [x], [dcr, crd, x])

    def test_slices_are_pythons(self) -> None:
        ranges = list(
            itertools.product(
                [-7, -2, 0, 3, 99], [-(2**63) + 1, -1, 2, 2**63 - 1], [-3, -1, 2, 2**62]
            )
        )
        nodes = "".join(
            f"{ints(f'a{i}', [a])} {ints(f'b{i}', [b])} {ints(f'c{i}', [c])}"
            f"y{i} = Slice(x, a{i}, b{i}, axes, c{i})\n"
            for i, (a, b, c) in enumerate(ranges)
        )
        graph = f"(float[2,7] x) => ({outputs(len(ranges))}) {{ {ints('axes', [-1])} {nodes} }}"
        x = sample(2, 7)
        self.check(model(graph), [x], [x[:, a:b:c] for a, b, c in ranges])

    def test_padding_may_exceed_the_size(self) -> None:
        modes: list[Any] = ["constant", "edge", "reflect", "wrap"]
        nodes = "".join(f'y{i} = Pad<mode = "{mode}">(x, p)\n' for i, mode in enumerate(modes))
        graph = f"(float[4,3] x) => ({outputs(4)}) {{ {ints('p', [-1, 11, 1, 8])} {nodes} }}"
        x = sample(4, 3)
        self.check(model(graph), [x], [np.pad(x[1:], [(0, 1), (11, 8)], mode) for mode in modes])

    def test_uneven_split_and_triangle(self) -> None:
        graph = f"""(float[3,5] x, int64 k) => ({outputs(3)}) {{
            y0, y1 = Split<axis = 1, num_outputs = 2>(x)
            y2 = Trilu<upper = 0>(x, k)
        }}"""
        x = sample(3, 5)
        self.check(model(graph), [x, 1], [x[:, :3], x[:, 3:], np.tril(x, 1)])

    def test_old_opsets_use_attributes(self) -> None:
        graph = f"""(float[3,4] x) => ({outputs(2)}) {{
            a = Slice<starts = [1], ends = [3], axes = [1]>(x)
            b = Pad<pads = [0, 1, 0, 0], value = 9.0>(a)
            c = Unsqueeze<axes = [0]>(b)
            d = Dropout<ratio = 0.5>(c)
            y0, y1 = Split<axis = 2, split = [1, 2]>(d)
        }}"""
        x = sample(3, 4)
        self.check(model(graph, opset=9), [x], [np.full((1, 3, 1), 9, np.float32), x[None, :, 1:3]])

    def test_function_body(self) -> None:
        graph = f"(float[5,2] x) => (float y) {{ {ints('s', [3, 4])} y = CenterCropPad(x, s) }}"
        x = sample(5, 2)
        self.check(model(graph), [x], [np.pad(x[1:4], [(0, 0), (1, 1)])])

    def test_every_bad_node_is_reported(self) -> None:
        bad = {
            "Reshape(x, five)": "(Reshape) cannot reshape f32[2,3] to [5]",
            "Squeeze(x, five)": "has the axis 5, which is out of range for rank 2",
            "Expand(x, five)": "cannot expand f32[2,3] to [5]",
            "Transpose<perm = [1, 1]>(x)": "names the axis 1 twice in [1, 1]",
            "ConstantOfShape(huge)": "which is too large",
            "Tile(x, huge)": "cannot repeat f32[2,3]",
            "Pad(x, five)": "cannot pad the axes [0, 1] of f32[2,3] by [5]",
            "Split(x, five)": "cannot split axis 0 of f32[2,3] into [5]",
            "Slice(x, five, huge)": "cannot slice the axes [0] from [5]",
            "Concat<axis = 0>(x, five)": "must agree with the tensor(float) before it",
            "Flatten<axes = 1>(x)": "has the attribute 'axes', which is not known in opset 21",
            "Flatten<axis = 1.0>(x)": "has FLOAT for the attribute 'axis', which must be INT",
            "Concat(x, x)": "needs the attribute 'axis'",
            "Identity(x, x)": "has 2 inputs, but must have 1",
        }
        nodes = "".join(f"y{i} = {node}\n" for i, node in enumerate(bad))
        constants = ints("five", [5]) + ints("huge", [2**40, 2**40])
        graph = f"(float[2,3] x) => ({outputs(len(bad))}) {{ {constants} {nodes} }}"
        self.check_refused(model(graph), *bad.values())


if __name__ == "__main__":
    unittest.main()
