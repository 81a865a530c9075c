"""Ops on shapes, and those that rearrange, repeat or pad a whole tensor."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, complexes, floats, ints

ops = tf.raw_ops


@case(floats(2, 1, 3), floats(0, 4))
def shapes(x, empty):
    return (
        ops.Shape(input=x),
        ops.ShapeN(input=[x, empty], out_type=tf.int64),
        ops.Size(input=x, out_type=tf.int64),
        ops.Rank(input=empty),
        ops.BroadcastArgs(s0=ops.Shape(input=x), s1=[5, 1]),
        ops.BroadcastGradientArgs(s0=ops.Shape(input=x), s1=[5, 1, 1, 1]),
        ops.BroadcastGradientArgs(s0=ops.Shape(input=x), s1=[2, 1, 3]),
        ops.ConcatOffset(concat_dim=-1, shape=[[2, 3], [2, 5], [2, 1]]),
    )


@case(floats(2, 1, 3), floats(0, 4))
def reshapes(x, empty):
    return (
        tf.reshape(x, [3, -1]),
        tf.reshape(empty, [-1, 2]),
        tf.reshape(empty, [0, 2, -1]),
        tf.squeeze(x),
        tf.squeeze(tf.expand_dims(x, -1), [1, -3]),
        tf.broadcast_to(x, [2, 2, 4, 3]),
    )


@case(floats(), np.int32(5))
def made_from_numbers(value, i):
    def progression(start, limit, delta):
        return ops.Range(start=start, limit=limit, delta=delta)

    return (
        tf.fill([2, 3], value),
        ops.Empty(shape=[3, 2], dtype=tf.int32, init=True),
        progression(2, 9, 3),
        progression(np.int64(4), np.int64(-3), np.int64(-2)),
        progression(3, 3, 1),
        progression(i, i + 3, 1),
        [progression(0.0, limit, 0.1) for limit in (0.3, 0.6, 0.7, 1.0)],
        progression(1.1, 1.4, 0.1),
        ops.LinSpace(start=value, stop=3.0, num=5),
        ops.LinSpace(start=value, stop=3.0, num=1),
    )


@case(np.array([2, 0, 3, 1], np.int32), ints(4, 2), ints(3, low=0, high=24))
def axes(order, pairs, flat):
    return (
        tf.math.invert_permutation(order),
        ops.DataFormatDimMap(x=order - 2),
        ops.DataFormatVecPermute(x=pairs),
        ops.DataFormatVecPermute(x=order[:2], src_format="NHWC", dst_format="CWNH"),
        tf.unravel_index(flat, [2, 3, 4]),
        tf.unravel_index(flat[0], [4, 6]),
    )


@case(floats(2, 3, 4), complexes(2, 3), np.array([3, 0, 2], np.int64), np.int32(-7))
def orders(x, z, lengths, shift):
    return (
        tf.transpose(x, [2, 0, 1]),
        ops.ConjugateTranspose(x=z, perm=[1, 0]),
        ops.Reverse(tensor=x, dims=[True, False, True]),
        tf.reverse(x, [-2]),
        tf.reverse_sequence(x, lengths, seq_axis=2, batch_axis=1),
        tf.roll(x, [1, -5, 1], [1, 2, -2]),
        tf.roll(x, shift, 2),
        tf.tile(x, [2, 1, 2]),
        tf.tile(z, [0, 2]),
    )


@case(floats(2, 3))
def padding(x):
    def mirrored(amounts, mode):
        y = tf.pad(x, amounts, mode)
        return y, ops.MirrorPadGrad(input=y, paddings=amounts, mode=mode)

    return (
        tf.pad(x, [[1, 0], [2, 1]]),
        tf.pad(x, [[0, 2], [0, 1]], constant_values=x[0, 0]),
        mirrored([[1, 0], [2, 1]], "REFLECT"),
        mirrored([[1, 2], [0, 3]], "SYMMETRIC"),
    )


@case(floats(1, 4, 6, 2), floats(4, 1, 2, 8))
def blocks(wide, deep):
    return (
        tf.nn.space_to_depth(wide, 2),
        tf.nn.depth_to_space(deep, 2),
        ops.SpaceToBatch(input=wide, paddings=[[1, 1], [0, 2]], block_size=2),
        ops.BatchToSpace(input=deep, crops=[[0, 1], [1, 0]], block_size=2),
        tf.space_to_batch(wide, [3, 2], [[0, 2], [1, 1]]),
        tf.batch_to_space(deep, [2], [[1, 0]]),
    )


@case(floats(1, 8, 2, 4), xla=True)
def blocks_with_channels_first(x):
    return tf.nn.space_to_depth(x, 2, "NCHW"), tf.nn.depth_to_space(x, 2, "NCHW")


@case(floats(2, 3), np.array([4, -1], np.int32), refused="cannot reshape f32[2,3] to [4, -1]")
def reshape_that_does_not_divide(x, shape):
    return tf.reshape(x, shape)


@case(np.int32(0), refused="has a delta that never leads from its start to its limit")
def endless_range(delta):
    return tf.range(0, 4, delta)


@case(floats(3), np.array([[3, 0]], np.int32), refused="cannot mirror 3 elements")
def mirror_that_is_too_wide(x, amounts):
    return tf.pad(x, amounts, "REFLECT")
