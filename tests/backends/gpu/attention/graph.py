"""Writes StableHLO for tensors whose dimensions are named by letters, as in einsum."""

import dataclasses

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Array


@dataclasses.dataclass(frozen=True)
class Tensor:
    name: str
    letters: str
    element: str
    type: str


class Graph:
    def __init__(self, **sizes: int) -> None:
        self.sizes = sizes
        self.inputs: list[Array] = []
        self._arguments: list[str] = []
        self._lines: list[str] = []

    def shape(self, letters: str) -> list[int]:
        return [self.sizes[letter] for letter in letters]

    def _tensor(self, name: str, letters: str, element: str) -> Tensor:
        sizes = "".join(f"{size}x" for size in self.shape(letters))
        return Tensor(name, letters, element, f"tensor<{sizes}{element}>")

    def _add(self, text: str, letters: str, element: str, *operands: Tensor) -> Tensor:
        result = self._tensor(f"%{len(self._lines)}", letters, element)
        types = f"({', '.join(x.type for x in operands)}) -> " if operands else ""
        self._lines.append(f"{result.name} = stablehlo.{text} : {types}{result.type}")
        return result

    def input(self, array: Array, letters: str) -> Tensor:
        x = self._tensor(f"%arg{len(self.inputs)}", letters, "f32")
        self.inputs.append(array.astype(np.float32))
        self._arguments.append(f"{x.name}: {x.type}")
        return x

    def splat(self, value: float, letters: str, element: str) -> Tensor:
        bits = np.float32(value).view(np.uint32)
        return self.convert(self._add(f"constant dense<0x{bits:08X}>", letters, "f32"), element)

    def iota(self, letter: str) -> Tensor:
        return self._add("iota dim = 0", letter, "i32")

    def convert(self, x: Tensor, element: str) -> Tensor:
        return self._add(f"convert {x.name}", x.letters, element, x)

    def reshape(self, x: Tensor, letters: str) -> Tensor:
        return self._add(f"reshape {x.name}", letters, x.element, x)

    def spread(self, x: Tensor, letters: str) -> Tensor:
        """Broadcasts and transposes."""
        dims = [letters.index(letter) for letter in x.letters]
        return self._add(f"broadcast_in_dim {x.name}, dims = {dims}", letters, x.element, x)

    def map(self, op: str, *operands: Tensor | float) -> Tensor:
        """The first operand gives the dimensions, and the last tensor the element type."""
        tensors = [x for x in operands if isinstance(x, Tensor)]
        letters, element = tensors[0].letters, tensors[-1].element
        alike = [
            self.spread(x, letters) if isinstance(x, Tensor) else self.splat(x, letters, element)
            for x in operands
        ]
        text = f"{op} {', '.join(x.name for x in alike)}"
        return self._add(text, letters, "i1" if op.startswith("compare") else element, *alike)

    def reduce(self, op: str, x: Tensor, letter: str, start: float) -> Tensor:
        init = self.splat(start, "", x.element)
        text = f"reduce({x.name} init: {init.name}) applies stablehlo.{op}"
        text += f" across dimensions = [{x.letters.index(letter)}]"
        return self._add(text, x.letters.replace(letter, ""), x.element, x, init)

    def dot(self, x: Tensor, y: Tensor, summed: str) -> Tensor:
        def pairs(letters: str) -> str:
            return " x ".join(str([z.letters.index(c) for c in letters]) for z in (x, y))

        batch = "".join(c for c in x.letters if c in y.letters and c != summed)
        free = "".join(c for c in x.letters + y.letters if c not in batch + summed)
        text = f"dot_general {x.name}, {y.name}, batching_dims = {pairs(batch)}"
        text += f", contracting_dims = {pairs(summed)}"
        return self._add(text, batch + free, x.element, x, y)

    def softmax(self, x: Tensor, letter: str) -> Tensor:
        maxima = self.reduce("maximum", x, letter, -np.inf)
        powers = self.map("exponential", self.map("subtract", x, maxima))
        return self.map("divide", powers, self.reduce("add", powers, letter, 0))

    def text(self, *results: Tensor) -> str:
        types = ", ".join(x.type for x in results)
        ending = f"return {', '.join(x.name for x in results)} : {types}"
        header = f"func.func @main({', '.join(self._arguments)}) -> ({types}) {{"
        return "\n".join([header, *self._lines, ending, "}"])
