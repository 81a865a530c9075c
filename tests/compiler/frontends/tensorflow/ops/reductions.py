"""Reductions, running totals and rankings."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, complexes, floats, ints

raw = tf.raw_ops
REDUCTIONS = [raw.Sum, raw.Mean, raw.Prod, raw.EuclideanNorm, raw.Max, raw.Min]
WITH_NAN = np.float32([[1, np.nan, 3, 3], [np.nan, 2, -1, -1], [np.nan] * 4, [-np.inf] * 4])


@case(floats(2, 3, 4))
def axes(x):
    choices = [([2, 0], False), (-2, True), ([], False)]
    return tf.nn.l2_loss(x), [
        op(input=x, axis=tf.constant(axis, tf.int32), keep_dims=keep)
        for op in REDUCTIONS
        for axis, keep in choices
    ]


@case(ints(3, 4), complexes(3, 4), floats(3, 4, dtype=np.float64), ints(3, 2) > 0)
def types(n, z, d, flags):
    return (
        [op(input=x, axis=1) for op in REDUCTIONS for x in (n, d)],
        [op(input=z, axis=0) for op in REDUCTIONS[:4]],
        [op(input=flags, axis=1) for op in (raw.All, raw.Any)],
        tf.argmax(flags, 1),
    )


@case(floats(3, 4, dtype=np.float16), rtol=4e-3, atol=2e-3)
def halves(x):
    return [op(input=x, axis=1) for op in REDUCTIONS], tf.cumsum(x)


@case(floats(2, 0), ints(2, 0), WITH_NAN)
def corners(x, n, with_nan):
    return [op(input=t, axis=1) for op in REDUCTIONS for t in (x, n, with_nan)], tf.cumsum(x, 1)


@case(floats(2, 20), ints(3, 2), complexes(18), np.float32([-np.inf, -np.inf, 1, 200]))
def running_totals(x, n, z, extremes):
    ops = [raw.Cumsum, raw.Cumprod, raw.CumulativeLogsumexp]
    flags = [(False, False), (True, False), (True, True)]
    return (
        [op(x=x, axis=-1, exclusive=e, reverse=r) for op in ops[:2] for e, r in flags],
        [raw.CumulativeLogsumexp(x=x, axis=1, exclusive=e, reverse=r) for e, r in flags],
        [op(x=t, axis=0) for op in ops[:2] for t in (n, z)],
        raw.CumulativeLogsumexp(x=extremes, axis=0),
    )


@case(ints(3, 9, low=0, high=4), floats(2, 7), WITH_NAN)
def rankings(ties, x, with_nan):
    return (
        [
            op(t, axis)
            for op in (tf.argmax, tf.argmin)
            for t in (ties, with_nan)
            for axis in (0, -1)
        ],
        tf.argmax(x, 1, tf.int32),
        [tf.math.top_k(t, k) for t in (ties, x) for k in (0, 1, 4)],
        tf.math.top_k(x, 7, index_type=tf.int64),
        [raw.NthElement(input=x, n=2, reverse=reverse) for reverse in (False, True)],
    )


@case(floats(4, 9), xla=True)
def approximate(x):
    return tf.math.approx_max_k(x, 3), tf.math.approx_min_k(x, 2, reduction_dimension=0)


@case(np.float32([[1, 2, 2]] * 4 + [[3, np.inf, 0]]), np.int32([0, 2, 3, -1, 0]), np.int32(2))
def in_top_k(scores, targets, k):
    return (
        raw.InTopK(predictions=scores, targets=targets, k=1),
        raw.InTopKV2(predictions=scores, targets=targets, k=k + 1),
    )


@case(floats(2, 3), refused="names the axis 1 twice")
def repeated_axis(x):
    return tf.reduce_sum(x, [1, -1])


@case(floats(2, 0), refused="searches the empty axis 1")
def nothing_to_find(x):
    return tf.argmax(x, 1)
