"""Pooling and its gradients."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, floats, ints

ops = tf.raw_ops

WINDOWS = [(2, 2, "VALID"), (2, 2, "SAME"), ([3, 2], [2, 1], "SAME"), ([1, 2], 3, "VALID")]


def _with_gradient(y, x):
    return y, tf.gradients(y, x, y)


@case(floats(2, 5, 7, 2))
def planes(x):
    pools = [tf.nn.max_pool2d, tf.nn.avg_pool2d]
    return [_with_gradient(pool(x, *window), x) for pool in pools for window in WINDOWS]


@case(floats(1, 2, 5, 4), xla=True)
def channels_first(x):
    pools = [tf.nn.max_pool2d, tf.nn.avg_pool2d]
    return [_with_gradient(pool(x, [3, 2], 2, "SAME", "NCHW"), x) for pool in pools]


@case(floats(1, 3, 4, 5, 2))
def volumes(x):
    pools = [tf.nn.max_pool3d, tf.nn.avg_pool3d]
    return [_with_gradient(pool(x, [2, 2, 3], [1, 2, 2], "SAME"), x) for pool in pools]


@case(ints(2, 4, 5, 2, low=0, high=3).astype(np.float32), floats(2, 4, 5, 2))
def ties_and_second_gradients(x, direction):
    options = {"ksize": [1, 2, 3, 1], "strides": [1, 1, 2, 1], "padding": "SAME"}
    results = []
    for pool in [ops.MaxPool, ops.MaxPoolV2]:
        y = pool(input=x, **options)
        seed = y + 1
        gradient = tf.gradients(y, x, seed)
        results += [y, gradient, tf.gradients(gradient, seed, direction)]
    return results


@case(floats(1, 3, 2, 4, 1), floats(1, 3, 2, 4, 1, seed=1), xla=True, rtol=1e-4)
def second_gradient_of_volumes(x, direction):
    options = {"ksize": [1, 2, 2, 2, 1], "strides": [1, 1, 2, 2, 1], "padding": "VALID"}
    y = ops.MaxPool3D(input=x, **options)
    return ops.MaxPool3DGradGrad(orig_input=x, orig_output=y, grad=direction, **options)


@case(floats(2, 4, 5, 2))
def places_of_maxima(x):
    results = []
    for whole in [False, True]:
        y, places = tf.nn.max_pool_with_argmax(x, 3, 2, "SAME", include_batch_in_index=whole)
        results += [places, _with_gradient(y, x)]
    return results


@case(ints(1, 3, 4, 4), floats(1, 3, 4, 4))
def explicit_padding_and_maxout(whole, x):
    return (
        tf.nn.max_pool2d(whole, 3, 2, [[0, 0], [2, 1], [0, 2], [0, 0]]),
        ops.MaxPool(input=x, ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID"),
    )


@case(floats(1, 4, 4, 1), refused="for the window's shape, but has [1, 0, 2, 1]")
def empty_window(x):
    sizes = tf.compat.v1.placeholder_with_default([1, 0, 2, 1], None)
    return ops.MaxPoolV2(input=x, ksize=sizes, strides=[1, 1, 1, 1], padding="VALID")
