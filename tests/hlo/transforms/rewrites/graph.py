"""Writes float graphs briefly, to see what passes make of them and that their values hold."""

from __future__ import annotations

import math
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from tests.hlo.transforms.expand.algorithms.programs import Array, run

type Ints = Sequence[int]


def type_of(shape: Ints, element: str = "f32") -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def array(values: Ints) -> str:
    return f"array<i64: {', '.join(map(str, values))}>"


def scalar_region(op: str | None) -> str:
    """Applies `op` to two scalars, or else returns the second."""
    body = f"%c = stablehlo.{op} %a, %b : tensor<f32>" if op else ""
    return f"""({{ ^bb0(%a: tensor<f32>, %b: tensor<f32>): {body}
        stablehlo.return {"%c" if op else "%b"} : tensor<f32> }})"""


@dataclass(frozen=True)
class Tensor:
    graph: Graph
    name: str
    shape: tuple[int, ...]
    element: str = "f32"

    @property
    def type(self) -> str:
        return type_of(self.shape, self.element)

    def apply(self, op: str, *others: Tensor | Array | float) -> Tensor:
        """An element-wise op. The other operands are broadcast as in NumPy."""
        tensors = [x if isinstance(x, Tensor) else self.graph.constant(x) for x in others]
        shape = np.broadcast_shapes(self.shape, *(x.shape for x in tensors))
        return self.graph.op(op, [x.broadcast(shape) for x in (self, *tensors)], shape)

    def __add__(self, other: Tensor | Array | float) -> Tensor:
        return self.apply("add", other)

    def __sub__(self, other: Tensor | Array | float) -> Tensor:
        return self.apply("subtract", other)

    def __mul__(self, other: Tensor | Array | float) -> Tensor:
        return self.apply("multiply", other)

    def __truediv__(self, other: Tensor | Array | float) -> Tensor:
        return self.apply("divide", other)

    def __getitem__(self, key: Any) -> Tensor:
        """Takes one slice for each dimension."""
        ranges = [part.indices(size) for part, size in zip(key, self.shape, strict=True)]
        starts, limits, strides = map(array, zip(*ranges, strict=True))
        attributes = f"start_indices = {starts}, limit_indices = {limits}, strides = {strides}"
        return self.graph.op("slice", [self], [len(range(*r)) for r in ranges], attributes)

    def broadcast(self, shape: Ints) -> Tensor:
        if tuple(shape) == self.shape:
            return self
        places = range(len(shape) - len(self.shape), len(shape))
        dimensions = array(places) if places else "array<i64>"
        attributes = f"broadcast_dimensions = {dimensions}"
        return self.graph.op("broadcast_in_dim", [self], shape, attributes)

    def reshape(self, *shape: int) -> Tensor:
        return self.graph.op("reshape", [self], np.empty(self.shape).reshape(shape).shape)

    def transpose(self, *order: int) -> Tensor:
        shape = [self.shape[d] for d in order]
        return self.graph.op("transpose", [self], shape, f"permutation = {array(order)}")

    def reverse(self, *dimensions: int) -> Tensor:
        return self.graph.op("reverse", [self], self.shape, f"dimensions = {array(dimensions)}")

    def pad(self, low: Ints, high: Ints, value: float = 0) -> Tensor:
        attributes = (
            f"edge_padding_low = {array(low)}, edge_padding_high = {array(high)}, "
            f"interior_padding = {array([0] * len(low))}"
        )
        shape = [sum(sizes) for sizes in zip(self.shape, low, high, strict=True)]
        return self.graph.op("pad", [self, self.graph.constant(value)], shape, attributes)

    def concatenate(self, dimension: int, *others: Tensor) -> Tensor:
        shape = list(self.shape)
        shape[dimension] += sum(x.shape[dimension] for x in others)
        return self.graph.op("concatenate", [self, *others], shape, f"dimension = {dimension}")

    def dynamic_slice(self, starts: Sequence[Tensor], shape: Ints) -> Tensor:
        attributes = f"slice_sizes = {array(shape)}"
        return self.graph.op("dynamic_slice", [self, *starts], shape, attributes)

    def update(self, piece: Tensor, starts: Sequence[Tensor]) -> Tensor:
        return self.graph.op("dynamic_update_slice", [self, piece, *starts], self.shape)

    def scatter(self, window: Tensor, corner: Ints, add: bool = False) -> Tensor:
        """Sets or increases one window, as `x.at[...]` does in JAX."""
        every = list(range(len(self.shape)))
        attributes = (
            f"scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = {every}, "
            f"scatter_dims_to_operand_dims = {every}>"
        )
        operands = [self, self.graph.constant(corner, "i32"), window]
        region = scalar_region("add" if add else None)
        return self.graph.op("scatter", operands, self.shape, attributes, region)

    def put(self, rows: Ints, update: Tensor) -> Tensor:
        attributes = (
            "scatter_dimension_numbers = #stablehlo.scatter<"
            f"update_window_dims = {list(range(1, len(self.shape)))}, inserted_window_dims = [0], "
            "scatter_dims_to_operand_dims = [0], index_vector_dim = 1>"
        )
        operands = [self, self.graph.constant(rows, "i32"), update]
        return self.graph.op("scatter", operands, self.shape, attributes, scalar_region(None))

    def take(self, indices: Ints, axis: int) -> Tensor:
        before, after = self.shape[:axis], self.shape[axis + 1 :]
        attributes = (
            f"slice_sizes = {array([*before, 1, *after])}, dimension_numbers = #stablehlo.gather<"
            f"offset_dims = {[d for d in range(len(self.shape)) if d != axis]}, "
            f"collapsed_slice_dims = [{axis}], start_index_map = [{axis}], index_vector_dim = 1>"
        )
        operands = [self, self.graph.constant(indices, "i32")]
        return self.graph.op("gather", operands, [*before, len(indices), *after], attributes)

    def _fold(self, op: str, reducer: str, shape: Ints, attributes: str) -> Tensor:
        initial = self.graph.constant(0 if reducer == "add" else -math.inf)
        return self.graph.op(op, [self, initial], shape, attributes, scalar_region(reducer))

    def reduce(self, reducer: str, *dimensions: int, keep: bool = False) -> Tensor:
        shape = [size for d, size in enumerate(self.shape) if d not in dimensions]
        result = self._fold("reduce", reducer, shape, f"dimensions = {array(dimensions)}")
        kept = [1 if d in dimensions else size for d, size in enumerate(self.shape)]
        return result.reshape(*kept) if keep else result

    def pool(self, reducer: str, window: Ints) -> Tensor:
        shape = [size // step for size, step in zip(self.shape, window, strict=True)]
        attributes = f"window_dimensions = {array(window)}, window_strides = {array(window)}"
        return self._fold("reduce_window", reducer, shape, attributes)

    def softmax(self) -> Tensor:
        last = len(self.shape) - 1
        powers = (self - self.reduce("maximum", last, keep=True)).apply("exponential")
        return powers / powers.reduce("add", last, keep=True)

    def convolve(self, kernel: Tensor) -> Tensor:
        """With features first, as in PyTorch, and without padding."""
        taps = kernel.shape[2:]
        axes = ", ".join(map(str, range(len(taps))))
        attributes = (
            f"dimension_numbers = #stablehlo.conv<[b, f, {axes}]x[o, i, {axes}]->[b, f, {axes}]>, "
            f"feature_group_count = {self.shape[1] // kernel.shape[1]}, batch_group_count = 1"
        )
        image = [size - count + 1 for size, count in zip(self.shape[2:], taps, strict=True)]
        shape = [self.shape[0], kernel.shape[0], *image]
        return self.graph.op("convolution", [self, kernel], shape, attributes)

    def __matmul__(self, other: Tensor) -> Tensor:
        batch = list(range(len(other.shape) - 2))
        attributes = (
            f"dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = {batch}, "
            f"rhs_batching_dimensions = {batch}, "
            f"lhs_contracting_dimensions = [{len(self.shape) - 1}], "
            f"rhs_contracting_dimensions = [{len(batch)}]>"
        )
        shape = [*self.shape[:-1], other.shape[-1]]
        return self.graph.op("dot_general", [self, other], shape, attributes)

    def iterate(self, count: int, step: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        """Applies `step` to the counter and the state, `count` times."""
        graph = self.graph
        zero, one, limit = (graph.constant(value, "i32") for value in (0, 1, count))
        i, state = Tensor(graph, graph.name(), (), "i32"), Tensor(graph, graph.name(), self.shape)
        loop, types = graph.name(), f"{i.type}, {self.type}"
        graph.lines.append(f"""{loop}:2 = stablehlo.while({i.name} = {zero.name},
            {state.name} = {self.name}) : {types} cond {{
            %go = stablehlo.compare LT, {i.name}, {limit.name} : ({i.type}, {i.type}) -> tensor<i1>
            stablehlo.return %go : tensor<i1> }} do {{""")
        after = step(i, state)
        graph.lines.append(f"stablehlo.return {(i + one).name}, {after.name} : {types} }}")
        return Tensor(graph, f"{loop}#1", self.shape)


class Graph:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._inputs: list[Array] = []
        self._names = 0
        self._random = np.random.default_rng(0)

    def name(self) -> str:
        self._names += 1
        return f"%v{self._names}"

    def normal(self, *shape: int) -> Array:
        return self._random.standard_normal(shape, np.float32)

    def input(self, *shape: int) -> Tensor:
        return self.feed(self.normal(*shape))

    def feed(self, value: Array) -> Tensor:
        self._inputs.append(value)
        return Tensor(self, f"%arg{len(self._inputs) - 1}", value.shape)

    def weights(self, *shape: int) -> Tensor:
        return self.constant(self.normal(*shape) / 4)

    def constant(self, value: npt.ArrayLike, element: str = "f32") -> Tensor:
        data = np.asarray(value, np.float32 if element == "f32" else np.int32)
        x = Tensor(self, self.name(), data.shape, element)
        literal = f'dense<"0x{data.tobytes().hex()}">'
        self.lines.append(f"{x.name} = stablehlo.constant {literal} : {x.type}")
        return x

    def op(
        self, op: str, operands: list[Tensor], shape: Ints, attributes: str = "", region: str = ""
    ) -> Tensor:
        result = Tensor(self, self.name(), tuple(shape), operands[0].element)
        names, types = ", ".join(x.name for x in operands), ", ".join(x.type for x in operands)
        self.lines.append(
            f'{result.name} = "stablehlo.{op}"({names}) {region} {{{attributes}}}'
            f" : ({types}) -> {result.type}"
        )
        return result

    def text(self, results: Sequence[Tensor]) -> str:
        arguments = ", ".join(f"%arg{i}: {type_of(x.shape)}" for i, x in enumerate(self._inputs))
        types = ", ".join(x.type for x in results)
        ending = f"return {', '.join(x.name for x in results)} : {types}"
        header = f"func.func @main({arguments}) -> ({types}) {{"
        return "\n".join([header, *self.lines, ending, "}"])

    def run(self, *results: Tensor, backend: str = "cpu") -> list[Array]:
        return run(self.text(results), self._inputs, backend)

    def rewrite(self, passes: str, *results: Tensor) -> Rewritten:
        """Checks the compiled values against the interpreter's, and shows what `passes` leave."""
        expected = self.run(*results, backend="interpreter")
        for got, wanted in zip(self.run(*results), expected, strict=True):
            scale = np.max(np.abs(wanted), where=np.isfinite(wanted), initial=0)
            np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-5 * scale)
        tidy = ["--hlo-simplify", "--cse", "--hlo-fold-constants"] * 2
        command = ["graphcc-opt", *tidy, *passes.split(), *tidy]
        text = self.text(results)
        done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
        return Rewritten(done.stdout)


@dataclass(frozen=True)
class Rewritten:
    text: str

    def shapes(self, op: str) -> list[str]:
        """The result of each op of this name, such as "2x3"."""
        return re.findall(rf"= stablehlo\.{op}\b.*tensor<([\dx]*?)x?f32>$", self.text, re.MULTILINE)
