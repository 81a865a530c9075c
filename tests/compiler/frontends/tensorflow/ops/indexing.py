"""Gathers, scatters, searches, and ops whose result has a size that depends on data."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, floats, ints

ops = tf.raw_ops


@case(floats(2, 4, 3), ints(2, 5, low=0, high=3), ints(3, 2, low=0, high=2, dtype=np.int64))
def gathers(x, indices, pairs):
    return (
        ops.Gather(params=x, indices=pairs),
        ops.GatherV2(params=x, indices=indices, axis=-1),
        ops.GatherV2(params=x, indices=indices, axis=2, batch_dims=1),
        ops.GatherV2(params=x, indices=indices, axis=1, batch_dims=-1),
        tf.gather(x, [1, 2], axis=1),
        tf.gather(x, indices[0, 0], axis=1),
        tf.gather(x, indices[0, :0]),
        tf.gather_nd(x, pairs),
        tf.gather_nd(x, pairs[0]),
        tf.gather_nd(x, pairs[:, :0]),
        ops.GatherNd(params=x, indices=[[1, 3], [0, 4], [-1, 0]], bad_indices_policy="IGNORE"),
    )


@case(ints(2, 3, low=-1, high=6), np.array([200, 3], np.uint8))
def one_hot(indices, small):
    return (
        tf.one_hot(indices, 4),
        tf.one_hot(indices, 4, True, False, axis=1),
        tf.one_hot(small, 201, 5, -1, axis=0),
    )


@case(floats(3, 2, 4), np.array([[2, 1], [0, 0], [2, 1]], np.int32), floats(3, 4))
def scatters(x, pairs, rows):
    return (
        tf.scatter_nd(pairs, rows, [3, 2, 4]),
        tf.tensor_scatter_nd_update(x, pairs, rows),
        tf.tensor_scatter_nd_add(x, pairs, rows),
        tf.tensor_scatter_nd_sub(x, pairs, rows),
        tf.tensor_scatter_nd_min(x, pairs, rows),
        tf.tensor_scatter_nd_max(x, pairs, rows),
        tf.tensor_scatter_nd_add(x, pairs[:0], rows[:0]),
        ops.ScatterNdNonAliasingAdd(input=x * 2, indices=pairs, updates=rows),
    )


@case(floats(4, 3), np.array([2, -1], np.int32), floats(2, 3))
def rows_in_place(x, i, rows):
    updates = ops.InplaceUpdate, ops.InplaceAdd, ops.InplaceSub
    return [update(x=x * (2.0 + n), i=i, v=rows) for n, update in enumerate(updates)]


@case(floats(2, 2, 3), floats(3))
def stitches(x, row):
    return (
        tf.dynamic_stitch([[[3, 0], [1, 2]], 1], [x, row]),
        ops.ParallelDynamicStitch(indices=[2, [1, 0]], data=[row, x[0]]),
        tf.dynamic_partition(x, [[2, 0], [0, 2]], 3),
    )


@case(np.sort(ints(2, 45)), np.sort(floats(1, 5)), ints(2, 12, low=-11, high=12), floats(1, 7))
def searches(many, few, values, reals):
    return [
        (
            tf.searchsorted(many, values, side),
            tf.searchsorted(few, tf.concat([reals, few], 1), side, tf.int64),
        )
        for side in ("left", "right")
    ]


@case(ints(2, 6, low=0, high=6), floats(2, 6))
def counts(bins, weights):
    none = tf.zeros([0], tf.int32)
    return (
        ops.Bincount(arr=bins, size=4, weights=none),
        ops.Bincount(arr=bins, size=7, weights=weights),
        ops.DenseBincount(input=bins, size=5, weights=weights),
        ops.DenseBincount(input=bins[0], size=7, weights=none, binary_output=True),
        tf.histogram_fixed_width(weights, [-1.0, 1.5], 4),
        tf.histogram_fixed_width(bins, [1, 5], 3, tf.int64),
    )


@case(floats(2, 3))
def selections_by_known_data(x):
    values = tf.constant([2.0, np.nan, -0.0, 2.0, 0.0, np.nan, -1.0])
    matrix = tf.constant([[1, 0, 1], [4, 2, 4]])
    return (
        tf.where(matrix - 1),
        tf.boolean_mask(x, matrix > 1),
        tf.unique(values),
        tf.unique_with_counts(values, tf.int64),
        ops.UniqueV2(x=matrix, axis=[1]),
        ops.UniqueWithCountsV2(x=matrix[0], axis=tf.zeros([0], tf.int32)),
        ops.ListDiff(x=[5, 1, 3, 5, 2], y=[3, 7, 1]),
    )


@case(floats(3), np.int32(2), refused="(Where) needs its input 0 at compile time")
def selection_by_too_much_data(x, count):
    return tf.where(x > tf.reduce_sum(tf.fill([5000, 1000], tf.cast(count, x.dtype))))
