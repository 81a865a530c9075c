"""Writes inputs/gradients, with the tensorflow-cpu package. Last: 2.19.1.

Beside the SavedModel, each signature has its inputs, and what tf.GradientTape gives for them.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

FOLDER = Path(__file__).with_name("inputs") / "gradients"
CORNERS = [-100.0, -1.0, 0.0, 0.3, 1.0, 6.0, 100.0]
OTHERS = [0.0, 2.0, 0.0, 0.3, 0.0, 5.0, 1.0]
WEIGHTS = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]

UNARY = {
    "abs": tf.abs,
    "elu": tf.nn.elu,
    "fake_args": lambda x: tf.quantization.fake_quant_with_min_max_args(x, -2, 5),
    "leaky": tf.nn.leaky_relu,
    "log_softmax": lambda x: tf.nn.log_softmax(tf.stack([x, x, -x], axis=1))[:, 0],
    "quantize": lambda x: tf.raw_ops.QuantizeAndDequantizeV2(input=x, input_min=0, input_max=0),
    "quantize_in_range": lambda x: tf.quantization.quantize_and_dequantize_v2(
        x, -2, 5, range_given=True
    ),
    "relu": tf.nn.relu,
    "relu6": tf.nn.relu6,
    "selu": tf.nn.selu,
    "softplus": tf.nn.softplus,
    "softsign": tf.nn.softsign,
}
BINARY = {
    "clip": lambda x, y: tf.raw_ops.ClipByValue(t=x, clip_value_min=y, clip_value_max=y + 1),
    "cross_entropy": lambda x, y: tf.raw_ops.SoftmaxCrossEntropyWithLogits(
        features=x[None] / 100, labels=y[None]
    )[0],
    "div_no_nan": tf.math.divide_no_nan,
    "fake_vars": lambda x, y: tf.quantization.fake_quant_with_min_max_vars(x, -y[1], y[5]),
    "maximum": tf.maximum,
    "minimum": tf.minimum,
    "mul_no_nan": tf.math.multiply_no_nan,
    "xdivy": lambda x, y: tf.math.xdivy(x, tf.abs(x) + y),
    "xlogy": lambda x, y: tf.math.xlogy(x, tf.abs(x) + y),
}


def corners(**inputs: Any) -> Any:
    results = [op(inputs[name]) for name, op in UNARY.items()]
    results += [op(inputs[name], inputs[name + "_y"]) for name, op in BINARY.items()]
    return tf.reduce_sum(tf.add_n([result * WEIGHTS for result in results]))


class Model(tf.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        self.forward = tf.Variable([0.2, 0.3, 0.4], name="forward")
        self.backward = tf.Variable([5.0, 3.0, 4.0], name="backward", trainable=False)
        self.constant = tf.constant([0.5, 0.6, 0.7])

    def layer(self, x: Any, outer: Any) -> Any:
        def with_gradient(x: Any) -> Any:
            inner = tf.cos(x)
            unused = tf.exp(-x)

            def gradient(dy: Any, variables: Any) -> Any:
                scale = self.forward * self.backward * self.constant
                return dy * inner * unused * outer * scale, [dy * x]

            return inner * self.forward * self.constant, gradient

        return tf.custom_gradient(with_gradient)(x)

    def nested(self, x: Any) -> Any:
        outer = tf.sin(x) + 2
        called = tf.function(lambda y: self.layer(y, outer))(x)
        chosen = tf.cond(x[0] > 0, lambda: self.layer(called, outer), lambda: called)
        _, looped = tf.while_loop(
            lambda i, _: i < 2, lambda i, y: (i + 1, self.layer(y, outer)), [0, chosen]
        )
        return tf.reduce_sum(looped)


def partial(x: Any, y: Any) -> Any:
    """Two outputs, inputs that get no gradient, and a captured shape."""

    def with_gradient(count: Any, x: Any, y: Any) -> Any:
        shape = tf.shape(y) * count

        def gradient(first: Any, second: Any) -> Any:
            return None, None, first + 10 * second * tf.fill(shape, 2.0)

        return (x * y, x + y), gradient

    first, second = tf.custom_gradient(with_gradient)(tf.constant(1), x, y)
    return tf.reduce_sum(first * second + x)


def complex_square(x: Any, y: Any) -> Any:
    def with_gradient(z: Any) -> Any:
        return z * z, lambda dy: 2 * tf.math.conj(z) * dy

    square = tf.custom_gradient(with_gradient)(tf.complex(x, y))
    return tf.reduce_sum(tf.math.real(square) + 3 * tf.math.imag(square))


def unsupported(x: Any, y: Any) -> Any:
    def with_gradient(x: Any) -> Any:
        return x * x, lambda dy: tf.strings.to_number(tf.as_string(dy))

    return tf.reduce_sum(tf.custom_gradient(with_gradient)(x) * y)


def record(name: str, function: Callable[..., Any], **values: list[float]) -> Any:
    inputs = {key: tf.constant(value) for key, value in sorted(values.items())}
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        loss = function(**inputs)
    gradients = tape.gradient(loss, inputs)
    np.savez(FOLDER / f"{name}.inputs.npz", **inputs)
    np.savez(FOLDER / f"{name}.expected.npz", loss=loss, **gradients)
    specs = {key: tf.TensorSpec(x.shape, name=key) for key, x in inputs.items()}
    return tf.function(function).get_concrete_function(**specs)


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    model = Model()
    x, y = [0.5, -1.0, 2.0], [3.0, 4.0, -5.0]
    points = dict.fromkeys([*UNARY, *BINARY], CORNERS) | {name + "_y": OTHERS for name in BINARY}
    signatures = {
        "complex": record("complex", complex_square, x=x, y=y),
        "corners": record("corners", corners, **points),
        "nested": record("nested", model.nested, x=x),
        "partial": record("partial", partial, x=x, y=y),
        "unsupported": record("unsupported", unsupported, x=x, y=y),
    }
    tf.saved_model.save(model, str(FOLDER), signatures)
    (FOLDER / "fingerprint.pb").unlink()
    (FOLDER / "assets").rmdir()


if __name__ == "__main__":
    main()
