"""Gradients, above all those of loops, which keep what they need in stacks, lists and arrays."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import Variable, case, floats
from tests.compiler.frontends.tensorflow.ops.control import both

v1 = tf.compat.v1


@case(floats(3, 2), v1=True)
def writes_to_the_gradient_of_an_array_add_up(x):
    array = tf.TensorArray(x.dtype, 3, clear_after_read=False).unstack(x)
    y = [array.read(1) * array.read(1), tf.sin(array.stack()), array.gather([2, 0])]
    return tf.gradients(y, x), tf.gradients(y[0], x)


@case(floats(3, 2), floats(2), v1=True)
def gradient_of_scan_in_frames(x, w):
    return tf.gradients(tf.scan(lambda h, row: tf.tanh(w * h + row), x), [x, w])


def _gradient_of_nested_loops(x):
    def repeat(step, y):
        return tf.while_loop(lambda i, _: i < 2, lambda i, z: (i + 1, step(z)), (0, y))[1]

    return tf.gradients(repeat(lambda y: repeat(lambda z: tf.sin(z) * x, y), x), x)


nested_loops, nested_frames = both(floats(3))(_gradient_of_nested_loops)


def _gradient_of_branch_in_loop(x):
    def step(i, y):
        return i + 1, tf.cond(y[0] > 0, lambda: -tf.exp(y), lambda: y * y)

    return tf.gradients(tf.while_loop(lambda i, _: i < 3, step, (0, x))[1], x)


if_in_loop, switch_in_frame = both(floats(3))(_gradient_of_branch_in_loop)


@case(floats(2), v1=True)
def gradient_of_many_steps(x):
    step = lambda i, y: (i + 1, tf.sin(y))  # noqa: E731
    return tf.gradients(tf.while_loop(lambda i, _: i < 131, step, (0, x))[1], x)


@case(floats(2, 3), np.int32(3), Variable(floats(3)))
def gradient_that_needs_the_shapes_of_each_step(x, n, w):
    step = lambda i, y: (i + 1, tf.sin(y * w))  # noqa: E731
    shapes = (tf.TensorShape([]), tf.TensorShape([None, 3]))
    y = tf.while_loop(lambda i, _: i < n, step, (0, x), shapes, maximum_iterations=5)[1]
    return tf.gradients(y, [x, w])


@case(floats(5, low=-6, high=6))
def gradient_of_bessel_function(x):
    y = tf.math.bessel_i0(x)
    return y, tf.gradients(y, x)


def _noisy(x):
    return tf.nn.dropout(x, 0.5) + tf.random.normal([3])


def _unless_training(x):
    return tf.cond(v1.placeholder_with_default(False, []), lambda: _noisy(x), lambda: x + 1)


noise_in_if, noise_in_switch = both(floats(3))(_unless_training)
noise_that_runs = case(floats(3), refused="it has hidden state")(_noisy)
