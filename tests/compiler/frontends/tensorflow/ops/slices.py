"""Slices, pieces and diagonals."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, complexes, floats, ints

ops = tf.raw_ops


@case(floats(2, 6), floats(2, 1), floats(2, 0))
def joins_and_splits(x, column, empty):
    return (
        tf.concat([x, empty, column], -1),
        ops.Concat(concat_dim=0, values=[x, -x]),
        ops.ParallelConcat(values=[x[:1], x[1:] * 2], shape=[2, 6]),
        tf.stack([x, -x], -2),
        tf.unstack(x),
        tf.split(x, 3, 1),
        tf.split(x, [1, -1, 0, 2], -1),
    )


@case(floats(3, 4, 5))
def known_slices(x):
    return (
        x[1],
        x[-1, :, -1],
        x[..., 1:-1],
        x[None, 1:, ..., None, ::2],
        x[::-1, 3:0:-2, -9:9],
        x[2:1],
        x[:, :-9:-3, ...],
        tf.slice(x, [1, 0, 2], [-1, 2, 3]),
    )


@case(floats(6, 7), np.int32(3))
def slices_that_move_with_a_loop(x, count):
    def parts(i):
        return (
            x[i],
            x[:, -1 - i],
            x[i : i + 2, 1:],
            x[2 * i : 2 * (i + 1), i],
            x[1, i : i + 5 : 2],
            x[i + 3 : i : -2],
            tf.slice(x, [i, 2], [2, -1]),
        )

    def step(i, sums):
        # TensorFlow itself does not know these shapes.
        return i + 1, [2 * s + tf.reshape(p, s.shape) for s, p in zip(sums, parts(i), strict=True)]

    shapes = [[7], [6], [2, 6], [2], [3], [2, 7], [2, 5]]
    return tf.while_loop(lambda i, _: i < count, step, (0, [tf.zeros(s) for s in shapes]))[1]


@case(floats(4, 5), floats(2, 3), np.int32(1))
def slice_gradients_and_updates(x, part, i):
    def update(begin, end, strides, value, **masks):
        return ops.TensorStridedSliceUpdate(
            input=x, begin=begin, end=end, strides=strides, value=value, **masks
        )

    slices = x[1:, ::-2], x[None, 2, 1:4], x[i], x[i : i + 3 : 2], x[3:1]
    return (
        [tf.gradients(part_of_x * part_of_x, x) for part_of_x in slices],
        update([1, 0], [3, 3], [1, 1], part),
        update([3, 0], [0, 0], [-2, 2], part, end_mask=2),
        update([i, 1], [i + 1, 4], [1, 1], part[0], shrink_axis_mask=1),
        update([0], [2], [1], part[0, 0]),
    )


def _bands(x, k, **align):
    suffix = "V3" if align else "V2"
    packed = getattr(ops, "MatrixDiagPart" + suffix)(input=x, k=k, padding_value=9, **align)
    return (
        packed,
        getattr(ops, "MatrixSetDiag" + suffix)(input=x, diagonal=-packed, k=k, **align),
        getattr(ops, "MatrixDiag" + suffix)(
            diagonal=packed, k=k, num_rows=3, num_cols=4, padding_value=7, **align
        ),
    )


@case(floats(2, 3, 4), np.int64(1))
def diagonals(x, count):
    return (
        _bands(x, [-2, 2]),
        _bands(x, -1),
        _bands(x, 2, align="RIGHT_LEFT"),
        _bands(x, [-1, 3], align="RIGHT_LEFT"),
        _bands(x, [-2, -1], align="LEFT_RIGHT"),
        _bands(x, [1, 2], align="RIGHT_RIGHT"),
        tf.linalg.diag(x[0], k=1),
        ops.MatrixDiag(diagonal=x[0]),
        ops.MatrixDiagPart(input=x),
        ops.MatrixSetDiag(input=x, diagonal=x[..., 0]),
        tf.linalg.band_part(x, count, -count),
        tf.linalg.band_part(x, 0, 2),
    )


@case(complexes(2, 3), ints(2, 3, 2, 3))
def diagonals_of_tensors(z, square):
    return ops.Diag(diagonal=z), ops.DiagPart(input=square)


@case(floats(5), np.array([4], np.int32), refused="cannot take 4 elements from 2 on")
def slice_that_is_too_long(x, size):
    return tf.slice(x, [2], size)


@case(floats(5), np.array([2, 2], np.int32), refused="cannot split axis 0 of f32[5] into [2, 2]")
def sizes_that_do_not_add_up(x, sizes):
    return tf.split(x, sizes)
