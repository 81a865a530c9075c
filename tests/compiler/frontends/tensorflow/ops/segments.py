"""Segments, and sparse tensors."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, complexes, floats, ints

ops = tf.raw_ops


@case(floats(2, 3, 2), ints(2, 3), np.array([[3, 0, -1], [0, 3, 1]], np.int64))
def unsorted(x, n, ids):
    names = "Sum", "Prod", "Min", "Max"
    return [
        getattr(ops, "UnsortedSegment" + name)(data=data, segment_ids=ids, num_segments=5)
        for name in names
        for data in (x, n)
    ]


@case(floats(5, 2), ints(5))
def sorted_with_gaps(x, n):
    return [
        getattr(ops, "Segment" + name)(data=data, segment_ids=[1, 1, 3, 3, 3])
        for name in ("Sum", "Mean", "Prod", "Min", "Max")
        for data in (x, n)
    ]


@case(floats(4, 2), np.array([0, 0, 2, 2], np.int32), xla=True)
def sorted_with_a_count(x, ids):
    return [
        getattr(ops, f"Segment{name}V2")(data=x, segment_ids=ids, num_segments=4)
        for name in ("Sum", "Prod", "Min", "Max")
    ]


@case(floats(4, 3), np.array([3, 0, 3, 1, 0], np.int32), np.array([0, 0, 2, 2, 2], np.int32))
def sparse_segments(x, indices, ids):
    def forms(name):
        def op(suffix, **arguments):
            defaults = {"indices": indices, "segment_ids": ids}
            return getattr(ops, f"SparseSegment{name}{suffix}")(**(defaults | arguments))

        return (
            op("", data=x, segment_ids=[0, 0, 0, 3, 3]),
            op("WithNumSegments", data=x, num_segments=4),
            op("Grad", grad=x[:3], output_dim0=5),
            op("GradV2", grad=x[:3], indices=[4, 1, 4, 0, 1], dense_output_dim0=6),
        )

    return [forms(name) for name in ("Sum", "Mean", "SqrtN")]


ENTRIES = np.array([[2, 1], [0, 3], [2, 0], [0, 1]], np.int64)


@case(ENTRIES, floats(4), complexes(4))
def sparse_reductions(indices, real, z):
    def reduce(op, values, axes, keep_dims=False):
        return op(
            input_indices=indices,
            input_values=values,
            input_shape=[3, 5],
            reduction_axes=tf.constant(axes, tf.int32),
            keep_dims=keep_dims,
        )

    return [
        (reduce(op, values, 0), reduce(op, values, [-1, 1], True), reduce(op, values, [1, 0]))
        for op, values in [(ops.SparseReduceSum, z), (ops.SparseReduceMax, real - 2)]
    ]


@case(ENTRIES, floats(4), floats(3, 5), complexes(4), complexes(2, 3))
def sparse_with_dense(indices, values, dense, z, dense_z):
    def to_dense(places, shape, entries):
        return ops.SparseToDense(
            sparse_indices=places,
            output_shape=tf.constant(shape, tf.int64),
            sparse_values=entries,
            default_value=-1.0,
            validate_indices=False,
        )

    def with_entries(op, operand):
        return op(sp_indices=indices, sp_values=values, sp_shape=[3, 5], dense=operand)

    sparse = tf.SparseTensor(indices, values, [3, 5])
    return (
        to_dense(indices, [3, 5], values),
        to_dense(indices[:2, 1], [4], 8.0),
        to_dense(indices[0, 0], [4], values[0]),
        tf.sparse.add(sparse, dense),
        tf.sparse.sparse_dense_matmul(sparse, tf.transpose(dense)),
        tf.sparse.sparse_dense_matmul(sparse.with_values(z), dense_z, True, True),
        with_entries(ops.SparseDenseCwiseAdd, dense),
        with_entries(ops.SparseDenseCwiseMul, dense[:, :1]),
        with_entries(ops.SparseDenseCwiseDiv, dense[0]),
    )


@case(floats(3), np.array([0, 2, 1], np.int32), refused="rise from 0, but has 1 after 2")
def ids_that_are_not_sorted(x, ids):
    return tf.math.segment_sum(x, ids)
