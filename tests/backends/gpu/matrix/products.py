"""Writes dots and convolutions of small integers, whose results are exact in any order."""

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Array, run


def tensor(shape: tuple[int, ...], element: str) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


class Products:
    def __init__(self, element: str, accumulator: str = "f32") -> None:
        self._element = element
        self._accumulator = accumulator
        self._random = np.random.default_rng(0)
        self._inputs: list[Array] = []
        self._lines: list[str] = []
        self._results: list[tuple[str, str, Array]] = []

    def _add(self, text: str) -> str:
        self._lines.append(f"%{len(self._lines)} = stablehlo.{text}")
        return f"%{len(self._lines) - 1}"

    def _convert(self, name: str, shape: tuple[int, ...], source: str, target: str) -> str:
        return self._add(f"convert {name} : ({tensor(shape, source)}) -> {tensor(shape, target)}")

    def _operand(self, shape: tuple[int, ...], element: str, weight: bool) -> tuple[str, Array]:
        array = self._random.integers(-3, 4, shape).astype(np.float64)
        if weight:
            digits = array.astype(np.int8).tobytes().hex()
            name = self._add(f'constant dense<"0x{digits}"> : {tensor(shape, "i8")}')
            return self._convert(name, shape, "i8", element), array
        self._inputs.append(array)
        return self._convert(f"%arg{len(self._inputs) - 1}", shape, "f64", element), array

    def _finish(self, op: str, x: Array, y: Array, expected: Array, case: str) -> None:
        """Adds a bias along the last dimension."""
        result = tensor(expected.shape, self._accumulator)
        operands = f"{tensor(x.shape, self._element)}, {tensor(y.shape, self._element)}"
        product = self._add(f"{op} : ({operands}) -> {result}")
        name, bias = self._operand(expected.shape[-1:], self._accumulator, weight=True)
        spread = self._add(
            f"broadcast_in_dim {name}, dims = [{expected.ndim - 1}]"
            f" : ({tensor(bias.shape, self._accumulator)}) -> {result}"
        )
        total = self._add(f"add {product}, {spread} : {result}")
        name = self._convert(total, expected.shape, self._accumulator, "f32")
        self._results.append((name, case, (expected + bias).astype(np.float32)))

    def dot(self, left: str, right: str, weight: bool = False, **sizes: int) -> None:
        """Letters name dimensions, as in einsum. Those in both operands are summed, but for b."""
        (x_name, x), (y_name, y) = (
            self._operand(tuple(sizes[c] for c in letters), self._element, is_weight)
            for letters, is_weight in ((left, False), (right, weight))
        )
        batch = "b" if "b" in left else ""
        summed = [c for c in left if c in right and c != "b"]
        free = "".join(c for c in left + right if c not in (*summed, "b"))
        batching, contracting = (
            " x ".join(str([side.index(c) for c in letters]) for side in (left, right))
            for letters in (batch, summed)
        )
        op = f"dot_general {x_name}, {y_name}, batching_dims = {batching}"
        formula = f"{left},{right}->{batch}{free}"
        expected = np.einsum(formula, x, y, optimize=True)
        self._finish(
            f"{op}, contracting_dims = {contracting}", x, y, expected, f"{formula} {sizes}"
        )

    def convolution(
        self, image: tuple[int, ...], kernel: tuple[int, ...], stride: int = 1, dilation: int = 1
    ) -> None:
        """NHWC by HWIO. The image is dilated, and then padded unevenly."""
        x_name, x = self._operand(image, self._element, weight=False)
        y_name, y = self._operand(kernel, self._element, weight=True)
        height, width = ((size - 1) * dilation + 1 for size in image[1:3])
        dilated = np.zeros((image[0], height, width, image[3]))
        dilated[:, ::dilation, ::dilation] = x
        padded = np.pad(dilated, [(0, 0), (1, 2), (1, 0), (0, 0)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, kernel[:2], (1, 2))
        groups = image[3] // kernel[2]
        parts = zip(
            np.split(windows[:, ::stride, ::stride], groups, 3), np.split(y, groups, 3), strict=True
        )
        expected = np.concatenate(
            [np.tensordot(*part, ([4, 5, 3], [0, 1, 2])) for part in parts], 3
        )
        op = (
            f"convolution({x_name}, {y_name})"
            " dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],"
            f" window = {{stride = {[stride] * 2}, pad = [[1, 2], [1, 0]],"
            f" lhs_dilate = {[dilation] * 2}}}"
            f" {{batch_group_count = 1 : i64, feature_group_count = {groups} : i64}}"
        )
        self._finish(op, x, y, expected, f"{image} by {kernel}")

    def text(self) -> str:
        arguments = (f"%arg{i}: {tensor(x.shape, 'f64')}" for i, x in enumerate(self._inputs))
        types = ", ".join(tensor(expected.shape, "f32") for _, _, expected in self._results)
        header = f"func.func @main({', '.join(arguments)}) -> ({types}) {{"
        ending = f"return {', '.join(name for name, _, _ in self._results)} : {types}"
        return "\n".join([header, *self._lines, ending, "}"])

    def check(self, flags: str = "") -> None:
        outputs = run(self.text(), self._inputs, f"cuda --ptxas none {flags}")
        for actual, (_, case, expected) in zip(outputs, self._results, strict=True):
            np.testing.assert_array_equal(actual, expected, case)
