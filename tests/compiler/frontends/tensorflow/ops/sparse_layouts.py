"""Ops that rearrange the entries of a sparse tensor."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, floats

INDICES = np.int64([[3, 1], [0, 2], [3, 0], [0, 0], [1, 2]])


def parts(tensor):
    return tensor.indices, tensor.values, tensor.dense_shape


@case(INDICES, floats(5))
def rearranged(indices, values):
    x = tf.SparseTensor(indices, values, [4, 3])
    return (
        parts(tf.sparse.reorder(x)),
        parts(tf.sparse.transpose(x)),
        tf.raw_ops.SparseReshape(input_indices=indices, input_shape=[4, 3], new_shape=[2, -1, 2]),
        tf.sparse.softmax(x).values,
    )


@case(floats(5))
def empty_rows(values):
    return tf.raw_ops.SparseFillEmptyRows(
        indices=INDICES, values=values, dense_shape=[5, 3], default_value=7.0
    )


@case(floats(6, 2))
def safe_lookup(table):
    ids = tf.SparseTensor([[0, 0], [0, 1], [2, 0], [2, 2]], np.int64([4, -1, 2, 4]), [3, 3])
    return tf.nn.safe_embedding_lookup_sparse(table, ids)
