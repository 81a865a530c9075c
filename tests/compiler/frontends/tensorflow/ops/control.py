"""Branches, loops and lists, as TensorFlow 2 spells them and as TensorFlow 1 does."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import Variable, case, floats

v1 = tf.compat.v1


def both(*arguments, **options):
    return lambda f: (case(*arguments, **options)(f), case(*arguments, v1=True, **options)(f))


def _nested_branches(x, yes, no):
    def choose(p, q):
        return tf.cond(
            p, lambda: tf.cond(q, lambda: (x + 1, x), lambda: (x * 2, x)), lambda: (-x, x)
        )

    return [choose(p, q) for p in (yes, no) for q in (yes, no)]


nested_if, nested_switch = both(floats(2, 3), True, False)(_nested_branches)


def _known_branch(x):
    return tf.cond(tf.size(x) > 7, lambda: tf.reshape(x, [-1])[:2], lambda: x)


known_if, known_switch = both(floats(2, 3))(_known_branch)


def _loop_in_branch(x, yes, no):
    def forever_unless(p):
        def loop():
            return tf.while_loop(lambda i, y: (i < 3) | ~p, lambda i, y: (i + 1, y * x), (0, x))[1]

        return tf.cond(p, loop, lambda: x)

    return forever_unless(yes), forever_unless(no)


loop_in_if, loop_in_dead_branch = both(floats(3), True, False)(_loop_in_branch)


def _nested_loops(x, n):
    def outer(i, y):
        def inner(j, z):
            return j + 1, tf.cond(j % 2 > 0, lambda: z + x, lambda: z * 0.5)

        return i + 1, tf.while_loop(lambda j, _: j <= i, inner, (0, y))[1]

    return tf.while_loop(lambda i, _: i < n, outer, (0, x))


nested_whiles, nested_frames = both(floats(2, 3), np.int32(4))(_nested_loops)


def _shape_through_loop(x, n):
    shape = tf.identity([3, 2])

    def step(i, y, same):
        return i + 1, tf.reshape(tf.transpose(tf.reshape(y, same)), [2, 3]), same

    _, y, shape = tf.while_loop(lambda i, *_: i < n, step, (0, x, shape))
    return tf.reshape(y, shape)


invariant_shape, invariant_shape_in_frame = both(floats(2, 3), np.int32(2))(_shape_through_loop)


def _growing(x):
    return tf.while_loop(
        lambda i, _: i < 3,
        lambda i, y: (i + 1, tf.concat([y, y + 1], 0)),
        (0, x),
        shape_invariants=(tf.TensorShape([]), tf.TensorShape([None])),
    )


growing_state, growing_state_in_frame = both(floats(2))(_growing)


def _scan(x):
    return (
        tf.scan(lambda a, b: tf.tanh(a) + b, x),
        tf.map_fn(tf.reduce_sum, x),
        tf.foldr(tf.subtract, x),
    )


list_scan, array_scan = both(floats(5, 3))(_scan)


def _array_ops(x, index):
    array = tf.TensorArray(tf.float32, 4, clear_after_read=False).scatter([2, 0, 3], x)
    array = array.write(1, x[0] * 2)
    pieces = tf.TensorArray(tf.float32, 3).split(tf.reshape(x, [-1]), [2, 2, 2])
    return array.read(index), array.gather([3, 1]), array.concat(), array.size(), pieces.stack()


list_ops, array_ops = both(floats(3, 2), np.int32(3))(_array_ops)


def _dynamic_size(x):
    array = tf.TensorArray(tf.float32, 0, dynamic_size=True)
    step = lambda i, a: (i + 1, a.write(i, x * tf.cast(i, x.dtype)))  # noqa: E731
    return tf.while_loop(lambda i, _: i < 3, step, (0, array))[1].stack()


growing_list, growing_array = both(floats(2))(_dynamic_size)


def _writes(x, yes, no, count):
    def add_if(p):
        return tf.cond(p, lambda: tf.identity(count.assign_add(x)), lambda: x)

    with tf.control_dependencies([add_if(yes)]), tf.control_dependencies([add_if(no)]):
        return count.read_value()


write_in_if, write_in_switch = both(floats(2), True, False, Variable(floats(2, seed=1)))(_writes)
reference_in_switch = case(floats(2), True, False, Variable(floats(2), True), v1=True)(_writes)


def _writes_in_loop(n, total):
    def step(i):
        with tf.control_dependencies([total.assign_add(i * i)]):
            return (i + 1,)

    with tf.control_dependencies(tf.nest.flatten(tf.while_loop(lambda i: i < n, step, (0,)))):
        return total.read_value()


write_in_while, write_in_frame = both(np.int32(5), Variable(np.int32(7)))(_writes_in_loop)


@case(floats(3), np.array([0, 1, 2, 7, -1], np.int32))
def case_out_of_range_takes_the_last(x, indices):
    branches = [lambda: x, lambda: x * 2, lambda: x - 1]
    return [tf.switch_case(index, branches) for index in tf.unstack(indices)]


@case(floats(2), floats(2, seed=1))
def push_and_pop(x, y):
    ops = tf.raw_ops
    empty = ops.EmptyTensorList(element_shape=-1, max_num_elements=-1, element_dtype=x.dtype)
    two = ops.TensorListPushBack(
        input_handle=ops.TensorListPushBack(input_handle=empty, tensor=x), tensor=y
    )
    one, top = ops.TensorListPopBack(input_handle=two, element_shape=-1, element_dtype=x.dtype)
    longer = ops.TensorListResize(input_handle=one, size=3)
    return (
        top,
        ops.TensorListStack(input_handle=longer, element_shape=[2], element_dtype=x.dtype),
        ops.TensorListLength(input_handle=one),
    )


@case(floats(3), True, False)
def gradient_of_branch(x, yes, no):
    def gradient(p):
        return tf.gradients(tf.cond(p, lambda: tf.exp(x * x), lambda: tf.sin(x) * x), x)

    return gradient(yes), gradient(no)


@case(floats(4, 3), floats(3, 3))
def gradient_of_scan(x, w):
    return tf.gradients(tf.scan(lambda h, row: tf.tanh(tf.linalg.matvec(w, h) + row), x), [x, w])


@case(floats(3), np.int32(3))
def gradient_of_bounded_loop(x, n):
    step = lambda i, y: (i + 1, tf.sin(y) * x)  # noqa: E731
    return tf.gradients(tf.while_loop(lambda i, _: i < n, step, (0, x), maximum_iterations=9)[1], x)


@case(floats(2))
def assertions_and_prints_are_dropped(x):
    tf.print("x is", x)
    with tf.control_dependencies([tf.debugging.assert_less(x, 9.0, message="too large")]):
        return tf.debugging.check_numerics(x, "not finite")


@case(floats(2), refused="cannot choose its path at run time, because its state is both")
def growth_that_depends_on_data(x):
    # The bound is too large to be worth knowing, whatever the input.
    return tf.while_loop(
        lambda y: tf.reduce_sum(y * tf.reduce_sum(tf.sin(tf.ones([5000, 1000]) * y[0]))) < 9,
        lambda y: (tf.concat([y, y], 0),),
        (x,),
        shape_invariants=(tf.TensorShape([None]),),
    )


@case(floats(2), refused="AsString: 'unsupported_ops_are_listed_together/first'", v1=True)
def unsupported_ops_are_listed_together(x):
    return tf.strings.to_number(tf.as_string(x, name="first"))
