"""Graphs of any size, as StableHLO text, each hard on a different part of the compiler."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce


@dataclass(frozen=True)
class Value:
    name: str
    shape: tuple[int, ...]

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}f32>"


class Graph:
    def __init__(self) -> None:
        self.inputs: list[Value] = []
        self.ops: list[str] = []

    def input(self, *shape: int) -> Value:
        self.inputs.append(Value(f"%arg{len(self.inputs)}", shape))
        return self.inputs[-1]

    def op(self, text: str, operands: list[Value], shape: tuple[int, ...]) -> Value:
        result = Value(f"%{len(self.ops)}", shape)
        types = ", ".join(operand.type for operand in operands)
        text = text.format(*(operand.name for operand in operands))
        self.ops.append(f"{result.name} = stablehlo.{text} : ({types}) -> {result.type}")
        return result

    def map(self, name: str, *operands: Value) -> Value:
        return self.op(
            f"{name} {', '.join(['{}'] * len(operands))}", [*operands], operands[0].shape
        )

    def constant(self, *shape: int) -> Value:
        """Each has a value of its own, so that the kernels that use them differ."""
        result = Value(f"%{len(self.ops)}", shape)
        value = 0.5 + len(self.ops) / 2**20
        self.ops.append(f"{result.name} = stablehlo.constant dense<{value}> : {result.type}")
        return result

    def scale(self, x: Value) -> Value:
        return self.map("multiply", x, self.constant(*x.shape))

    def dot(self, x: Value, w: Value) -> Value:
        text = "dot_general {}, {}, contracting_dims = [1] x [0]"
        return self.op(text, [x, w], (x.shape[0], w.shape[1]))

    def center(self, x: Value) -> Value:
        """Subtracts from each row about its sum."""
        text = "reduce({} init: {}) applies stablehlo.add across dimensions = [1]"
        sums = self.op(text, [x, self.constant()], x.shape[:1])
        return self.map("subtract", x, self.op("broadcast_in_dim {}, dims = [0]", [sums], x.shape))

    def rows(self, x: Value, first: int, count: int) -> Value:
        text = f"slice {{}} [{first}:{first + count}, 0:{x.shape[1]}]"
        return self.op(text, [x], (count, x.shape[1]))

    def stack(self, pieces: list[Value]) -> Value:
        shape = (sum(piece.shape[0] for piece in pieces), pieces[0].shape[1])
        return self.op(f"concatenate {'{}, ' * len(pieces)}dim = 0", pieces, shape)

    def text(self, outputs: list[Value]) -> str:
        inputs = ", ".join(f"{value.name}: {value.type}" for value in self.inputs)
        names = ", ".join(value.name for value in outputs)
        types = ", ".join(value.type for value in outputs)
        lines = [f"func.func @main({inputs}) -> ({types}) {{", *self.ops]
        return "\n  ".join([*lines, f"return {names} : {types}"]) + "\n}\n"


def _gate(g: Graph, x: Value, y: Value) -> Value:
    return g.map("maximum", g.map("add", g.scale(x), y), g.scale(y))


def layers(ops: int) -> str:
    """Residual layers with a product and a reduction. Every layer has kernels of its own."""
    g = Graph()
    x, w = g.input(32, 32), g.input(32, 32)
    while len(g.ops) < ops:
        y = _gate(g, g.dot(x, w), x)
        x = _gate(g, g.center(_gate(g, y, x)), y)
    return g.text([x])


def elementwise(ops: int) -> str:
    """One chain, with nothing to cut it but the limit on a kernel's size."""
    g = Graph()
    x, y = g.input(64, 64), g.input(64, 64)
    while len(g.ops) < ops:
        x = g.map("add", g.scale(g.map("abs", x)), y)
    return g.text([x])


def branches(ops: int) -> str:
    """Each branch has an input and an output of its own, and all read one value."""
    g = Graph()
    shared = g.center(g.input(64, 64))
    outputs = []
    while len(g.ops) < ops:
        outputs.append(g.center(_gate(g, g.input(64, 64), shared)))
    return g.text(outputs)


def total(ops: int) -> str:
    """Many branches read one value, and then one chain adds up all their results."""
    g = Graph()
    x = g.input(64, 64)
    terms = [g.center(g.scale(x)) for _ in range(ops // 7)]
    return g.text([reduce(partial(g.map, "add"), terms)])


def ports(ops: int) -> str:
    """Each op has an input and an output of its own, so the interface is as large as the graph."""
    g = Graph()
    return g.text([g.map("abs", g.input(64, 64)) for _ in range(ops)])


def skips(ops: int) -> str:
    """As in a U-Net or a gradient, the second half reads every value of the first."""
    g = Graph()
    kept = [g.input(64, 64)]
    while len(g.ops) < ops // 2:
        kept.append(g.center(g.map("abs", kept[-1])))
    x = kept.pop()
    for earlier in reversed(kept):
        x = g.center(g.map("maximum", x, earlier))
    return g.text([x])


def recurrence(ops: int) -> str:
    """An unrolled RNN: each step slices one sequence, and all their states are concatenated."""
    g = Graph()
    steps, batch = ops // 10, 16
    sequence, w, states = g.input(steps * batch, 32), g.input(32, 32), [g.input(batch, 32)]
    for step in range(steps):
        x = g.rows(sequence, step * batch, batch)
        update = g.map("tanh", g.map("add", g.dot(states[-1], w), x))
        gate = g.map("logistic", g.map("multiply", update, x))
        change = g.map("multiply", gate, g.map("subtract", update, states[-1]))
        states.append(g.map("abs", g.map("add", states[-1], change)))
    return g.text([g.stack(states)])


def pendulum(ops: int) -> str:
    """An unrolled integrator, on tensors so small that they stay in registers."""
    g = Graph()
    position, speed = g.input(2), g.input(2)
    while len(g.ops) < ops:
        force = g.map("multiply", position, g.map("abs", position))
        speed = g.map("subtract", speed, g.scale(force))
        position = g.map("add", position, g.scale(speed))
    return g.text([position, speed])


def dense(count: int, width: int) -> str:
    """Dense layers, whose matrices are the inputs after the first."""
    g = Graph()
    x = g.input(8, width)
    for _ in range(count):
        x = g.map("tanh", g.dot(x, g.input(width, width)))
    return g.text([x])


GRAPHS: dict[str, Callable[[int], str]] = {
    "Chain of layers": layers,
    "Chain of elementwise ops": elementwise,
    "Wide: branches": branches,
    "Wide: sum of branches": total,
    "Wide: inputs and outputs": ports,
    "Wide: skip connections": skips,
    "Unrolled RNN": recurrence,
    "Unrolled integrator": pendulum,
}
