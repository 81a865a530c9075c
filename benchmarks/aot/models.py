"""Saves a model for aot_compile_cpu: python -m benchmarks.aot.models NAME FOLDER."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

Network = Callable[[Any, list[Any]], Any]


def _mlp(x: Any, weights: list[Any]) -> Any:
    w1, b1, w2, b2, w3, b3 = weights
    x = tf.nn.relu(x @ w1 + b1)
    x = tf.nn.relu(x @ w2 + b2)
    return tf.nn.softmax(x @ w3 + b3)


def _cnn(x: Any, weights: list[Any]) -> Any:
    k1, b1, k2, b2, w, b = weights
    for kernel, bias in ((k1, b1), (k2, b2)):
        x = tf.nn.relu(tf.nn.conv2d(x, kernel, strides=1, padding="SAME") + bias)
        x = tf.nn.max_pool2d(x, ksize=2, strides=2, padding="VALID")
    return tf.nn.softmax(tf.reshape(x, [x.shape[0], -1]) @ w + b)


_MLP_LAYERS = [[64, 128], [128, 64], [64, 10]]
_SMALL_MLP_LAYERS = [[32, 64], [64, 32], [32, 10]]
_CNN_LAYERS = [[3, 3, 1, 16], [3, 3, 16, 32], [7 * 7 * 32, 10]]
_MODELS: dict[str, tuple[Network, list[int], list[list[int]]]] = {
    "small_mlp_1": (_mlp, [1, 32], _SMALL_MLP_LAYERS),
    "mlp_1": (_mlp, [1, 64], _MLP_LAYERS),
    "mlp_32": (_mlp, [32, 64], _MLP_LAYERS),
    "cnn": (_cnn, [1, 28, 28, 1], _CNN_LAYERS),
}


def _save(name: str, folder: str) -> None:
    network, input_shape, layers = _MODELS[name]
    random = np.random.default_rng(0)
    module = tf.Module()
    module.weights = [
        tf.Variable(random.normal(0, np.prod(layer[:-1]) ** -0.5, shape).astype(np.float32))
        for layer in layers
        for shape in (layer, layer[-1:])
    ]
    function = tf.function(lambda x: {"y": network(x, module.weights)})
    signature = function.get_concrete_function(tf.TensorSpec(input_shape, name="x"))
    tf.saved_model.save(module, folder, signatures=signature)


if __name__ == "__main__":
    _save(*sys.argv[1:])
