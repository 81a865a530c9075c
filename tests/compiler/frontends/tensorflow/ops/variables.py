"""Reading and writing variables, as resources and as TensorFlow 1's references."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import Variable, case, floats, ints

raw = tf.raw_ops

REPEATED_ROWS = np.array([[3, 0], [3, 1]], np.int32)
POINTS = np.array([[0, 2], [3, 1], [0, 2]], np.int64)
ROW_OPS = ["Add", "Sub", "Mul", "Div", "Min", "Max"]
POINT_OPS = ["Add", "Sub", "Min", "Max"]


def tables(count, is_reference=False):
    return [Variable(floats(4, 3, seed=i), is_reference) for i in range(count)]


@case(Variable(floats(2, 4, 3)), REPEATED_ROWS, POINTS % 2)
def reads(v, rows, points):
    raw.DisableCopyOnRead(resource=v.handle)
    return [
        v.read_value(),
        raw.VariableShape(input=v.handle),
        raw.VariableShape(input=v.handle, out_type=tf.int64),
        raw.VarIsInitializedOp(resource=v.handle),
        v.sparse_read(rows % 2),
        raw.ResourceGather(resource=v.handle, indices=rows, dtype=v.dtype, batch_dims=1),
        v.gather_nd(points),
    ]


@case(Variable(floats(2)), Variable(ints(3)), v1=True)
def reads_of_several(v, w):
    graph, types = tf.compat.v1.get_default_graph(), [v.dtype, w.dtype]
    attributes = {
        "N": tf.compat.v1.AttrValue(i=2),
        "dtypes": tf.compat.v1.AttrValue(list={"type": [t.as_datatype_enum for t in types]}),
    }
    return graph.create_op(
        "_ReadVariablesOp", [v.handle, w.handle], types, attrs=attributes
    ).outputs


@case(Variable(floats(3)), Variable(floats(3, seed=1)), Variable(ints()), floats(3, seed=2))
def writes_in_order(v, w, count, x):
    old = v.read_value()
    v.assign(w)
    w.assign(old)
    v.assign_add(x)
    middle = v.read_value()
    v.assign_sub(w * 2)
    return old, middle, count.assign_add(3)


@case(Variable(floats(4, 5)), floats(2, 2), floats(5), np.int32(2))
def slices(v, block, row, i):
    v[::-2, 1:3].assign(block)
    return v[i].assign(row)


@case(REPEATED_ROWS, floats(2, 2, 3, low=0.5), *tables(len(ROW_OPS)))
def rows(indices, updates, *variables):
    for name, v in zip(ROW_OPS, variables, strict=True):
        getattr(raw, "ResourceScatter" + name)(resource=v.handle, indices=indices, updates=updates)
    return indices


@case(POINTS, floats(3), *tables(len(POINT_OPS)))
def points(indices, updates, *variables):
    for name, v in zip(POINT_OPS, variables, strict=True):
        getattr(raw, "ResourceScatterNd" + name)(ref=v.handle, indices=indices, updates=updates)
    return indices


@case(Variable(ints(4, 3)), Variable(ints(4, 3) > 0), np.array([2, 0], np.int32), POINTS[:2])
def replacements(numbers, flags, indices, places):
    raw.ResourceScatterUpdate(resource=numbers.handle, indices=indices, updates=7)
    raw.ResourceScatterDiv(resource=numbers.handle, indices=indices + 1, updates=-2)
    return flags.scatter_nd_update(places, [True, False])


@case(floats(4, 3, seed=9), floats(2, 3), *tables(4, is_reference=True), v1=True)
def references(x, block, a, b, c, d):
    return [
        raw.IsVariableInitialized(ref=a._ref()),
        raw.AssignAdd(ref=raw.Assign(ref=a._ref(), value=x), value=x * x),
        raw.AssignSub(ref=b._ref(), value=x),
        c[1:3].assign(block),
        raw.ScatterUpdate(ref=d._ref(), indices=[3, 1], updates=block),
    ]


@case(REPEATED_ROWS, floats(2, 2, 3, low=0.5), *tables(len(ROW_OPS), is_reference=True), v1=True)
def reference_rows(indices, updates, *variables):
    return [
        getattr(raw, "Scatter" + name)(ref=v._ref(), indices=indices, updates=updates)
        for name, v in zip(ROW_OPS, variables, strict=True)
    ]


@case(POINTS[:2], floats(2), *tables(len(POINT_OPS) + 1, is_reference=True), v1=True)
def reference_points(indices, updates, *variables):
    return [
        getattr(raw, "ScatterNd" + name)(ref=v._ref(), indices=indices, updates=updates)
        for name, v in zip([*POINT_OPS, "Update"], variables, strict=True)
    ]


@case(floats(3), v1=True)
def temporary(x):
    total = raw.Assign(ref=raw.TemporaryVariable(shape=[3], dtype=x.dtype, var_name="t"), value=x)
    return raw.DestroyTemporaryVariable(ref=raw.AssignAdd(ref=total, value=x), var_name="t")


def of_unknown_shape(x):
    return tf.compat.v1.placeholder_with_default(x, None)


@case(Variable(floats(3)), floats(2), refused="updates a variable of f32[3] with f32[2]")
def sum_of_another_shape(v, x):
    raw.AssignAddVariableOp(resource=v.handle, value=of_unknown_shape(x))
    return x


@case(Variable(floats(3)), floats(2), refused="writes f32[2] to a variable of f32[3]")
def value_of_another_shape(v, x):
    raw.AssignVariableOp(resource=v.handle, value=of_unknown_shape(x))
    return x
