"""Tests one node against a formula, to within rounding."""

import numpy as np

from tests.compiler.frontends.onnx.harness import Array, OnnxTest, model

_TYPE_NAMES = {"float32": "float", "float64": "double"}


def noise(*shape: int, seed: int = 0) -> Array:
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def floats(values: object) -> Array:
    return np.array(values, np.float32)


def softmax(x: Array, axis: int | tuple[int, ...] = -1) -> Array:
    powers = np.exp(x - x.max(axis, keepdims=True))
    return floats(powers / powers.sum(axis, keepdims=True))


def _type(x: Array) -> str:
    return _TYPE_NAMES.get(x.dtype.name, x.dtype.name)


def _node_model(
    op: str, inputs: list[Array | None], outputs: list[str], opset: int
) -> tuple[str, list[Array]]:
    """A model of one node, and its arguments."""
    given = {f"x{i}": x for i, x in enumerate(inputs) if x is not None}
    arguments = ", ".join(f"{_type(x)}{list(x.shape) or ''} {key}" for key, x in given.items())
    results = ", ".join(f"{element} y{i}" for i, element in enumerate(outputs))
    operands = ", ".join('""' if x is None else f"x{i}" for i, x in enumerate(inputs))
    names = ", ".join(f"y{i}" for i in range(len(outputs)))
    text = model(f"({arguments}) => ({results}) {{ {names} = {op}({operands}) }}", opset)
    return text, list(given.values())


class LayerTest(OnnxTest):
    """`op` is a name and its attributes, such as `Softmax<axis = 1>`. An input may be None."""

    def check_layer(
        self,
        op: str,
        inputs: list[Array | None],
        expected: list[Array],
        opset: int = 22,
        atol: float = 1e-5,
    ) -> None:
        outputs = self.outputs_of(*_node_model(op, inputs, [_type(y) for y in expected], opset))
        for actual, wanted in zip(outputs.values(), expected, strict=True):
            np.testing.assert_allclose(actual, wanted, 1e-5, atol, err_msg=op, strict=True)

    def check_layer_refused(
        self, op: str, inputs: list[Array | None], phrase: str, opset: int = 22
    ) -> None:
        result = self.run_model(*_node_model(op, inputs, ["float"], opset))
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(phrase, result.stderr)
