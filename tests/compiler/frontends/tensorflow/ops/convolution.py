"""Convolutions, biases, patches, and the layers that Grappler fuses."""

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_library, op_def_registry

from tests.compiler.frontends.tensorflow.ops.cases import case, floats, ints

ops = tf.raw_ops


def _with_gradients(y, *arguments):
    return y, tf.gradients(y, arguments, y)


@case(floats(2, 7, 6, 2), floats(3, 2, 2, 3), atol=1e-4)
def planar(x, w):
    edges = [[0, 0], [3, 0], [1, 2], [0, 0]]
    return [
        _with_gradients(tf.nn.conv2d(x, w, strides, padding), x, w)
        for strides, padding in [(1, "SAME"), ([2, 3], "SAME"), (3, "VALID"), (2, edges)]
    ]


@case(floats(2, 4, 7, 6), floats(3, 2, 2, 6), atol=1e-4, xla=True)
def dilated_groups_channels_first(x, w):
    y = tf.nn.conv2d(x, w, [1, 2], "SAME", "NCHW", [2, 3])
    options = {"strides": [1, 1, 1, 2], "dilations": [1, 1, 2, 3], "data_format": "NCHW"}
    return _with_gradients(y, x, w), ops.Conv2D(input=x, filter=w, padding="VALID", **options)


@case(floats(2, 5, 6, 2), floats(2, 3, 2, 3), atol=1e-4)
def depthwise(x, w):
    return [
        _with_gradients(ops.DepthwiseConv2dNative(input=x, filter=w, **options), x, w)
        for options in [
            {"strides": [1, 2, 2, 1], "padding": "SAME"},
            {"strides": [1, 1, 1, 1], "padding": "VALID"},
        ]
    ]


@case(floats(2, 2, 5, 6), floats(2, 3, 2, 2), atol=1e-4, xla=True)
def dilated_depthwise_channels_first(x, w):
    options = {"strides": [1, 1, 1, 1], "dilations": [1, 1, 2, 2], "data_format": "NCHW"}
    y = ops.DepthwiseConv2dNative(input=x, filter=w, padding="SAME", **options)
    return _with_gradients(y, x, w)


@case(floats(1, 5, 6, 2), floats(3, 2, 2, 2), atol=1e-4)
def dilated_through_the_batch(x, w):
    return _with_gradients(tf.nn.convolution(x, w, padding="SAME", dilations=2), x, w)


@case(floats(1, 3, 4, 5, 2), floats(2, 3, 2, 2, 3), atol=1e-4)
def volumes(x, w):
    return _with_gradients(tf.nn.conv3d(x, w, [1, 1, 2, 3, 1], "SAME"), x, w)


@case(floats(2, 2, 3, 5, 2), floats(2, 3, 2, 4), atol=1e-4, xla=True)
def two_batch_dimensions(x, w):
    return ops.Conv(input=x, filter=w, strides=[1, 1, 2, 1], padding="SAME", batch_dims=2)


@case(floats(1, 3, 2, 3), floats(4, 3, 2, 3), atol=1e-5)
def transposed(y, w):
    options = {"filter": w, "out_backprop": y, "strides": [1, 2, 2, 1], "padding": "SAME"}
    return ops.Conv2DBackpropInput(input_sizes=[6, 3], **options)


@case(ints(1, 4, 4, 2), ints(2, 2, 2, 1), floats(0, 4, 4, 2), floats(2, 2, 2, 1))
def integers_and_empty_batches(x, w, nothing, v):
    y = tf.nn.conv2d(nothing, v, 1, "SAME")
    return tf.nn.conv2d(x, w, 1, "SAME"), _with_gradients(y, nothing, v)


@case(floats(2, 3, 4), floats(3), floats(4))
def biases(x, first, last):
    return (
        _with_gradients(ops.BiasAdd(value=x, bias=first, data_format="NCHW"), first),
        _with_gradients(ops.BiasAdd(value=x, bias=last), last),
        ops.BiasAddV1(value=x, bias=last),
    )


@case(floats(1, 5, 6, 2), floats(2, 3, 2), ints(1, 3, 4, 2, 2))
def patches(x, w, volume):
    return (
        tf.image.extract_patches(x, [1, 2, 3, 1], [1, 2, 3, 1], [1, 1, 1, 1], "VALID"),
        tf.image.extract_patches(x, [1, 3, 2, 1], [1, 2, 2, 1], [1, 1, 2, 1], "SAME"),
        tf.extract_volume_patches(volume, [1, 2, 2, 1, 1], [1, 1, 2, 2, 1], "SAME"),
        tf.nn.dilation2d(x - 9, w, [1, 1, 2, 1], "SAME", "NHWC", [1, 2, 1, 1]),
    )


def _internal(op, inputs, **attributes):
    """Python has no functions for the ops that only Grappler makes."""
    declared = op_def_registry.get(op).attr
    defaults = {a.name: None for a in declared if a.HasField("default_value") and a.type != "int"}
    return op_def_library.apply_op(op, name="fused", **inputs, **(defaults | attributes))


@case(floats(1, 4, 3, 2), floats(2, 2, 2, 3), floats(4, 3, low=0.5), atol=1e-5)
def fused_convolutions(x, w, rows):
    def fuse(steps, *operands):
        inputs = {"input": x, "filter": w, "args": operands, "host_args": []}
        options = {"num_args": len(operands), "strides": [1, 1, 1, 1], "padding": "SAME"}
        return _internal("_FusedConv2D", inputs, fused_ops=steps, **options)

    biased = [fuse(["BiasAdd", step], rows[0]) for step in ["Relu", "Elu", "LeakyRelu"]]
    return biased, fuse(["FusedBatchNorm", "Relu6"], *tf.unstack(rows))


@case(floats(2, 4), floats(3, 4), floats(3), atol=1e-5)
def fused_products(x, w, bias):
    return [
        _internal(
            "_FusedMatMul", {"a": x, "b": w, "args": [bias]}, fused_ops=steps, transpose_b=True
        )
        for steps in [["BiasAdd"], ["BiasAdd", "Tanh"], ["BiasAdd", "Sigmoid"]]
    ]


@case(floats(1, 2, 3, 4), floats(4, 4, low=0.5), atol=1e-5, xla=True)
def fused_batch_norm(x, rows):
    inputs = dict(zip(["scale", "offset", "mean", "variance"], tf.unstack(rows), strict=True))
    inputs |= {"x": x, "side_input": [-x]}
    return _internal("_FusedBatchNormEx", inputs, activation_mode="Relu", is_training=False)[0]


def _unknown(x):
    """Hides a shape, so that TensorFlow builds a graph that cannot run."""
    return tf.compat.v1.placeholder_with_default(x, None)


@case(floats(1, 4, 4, 3), floats(2, 2, 2, 4), refused="3 input channels, which do not suit")
def wrong_channels(x, w):
    return ops.Conv2D(input=_unknown(x), filter=w, strides=[1, 1, 1, 1], padding="SAME")


@case(floats(1, 2, 2, 1), np.ones((5, 1, 1, 1), np.float32), refused="window that spans 5")
def large_window(x, w):
    return ops.Conv2D(input=_unknown(x), filter=w, strides=[1, 1, 1, 1], padding="VALID")
