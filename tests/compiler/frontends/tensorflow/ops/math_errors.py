"""Shapes that TensorFlow only finds to be wrong when it runs the graph."""

import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, floats

raw = tf.raw_ops


def refusal(message, function, *shapes):
    def hide_shapes(*tensors):
        return function(*(raw.PlaceholderWithDefault(input=t, shape=None) for t in tensors))

    return case(*(floats(*shape) for shape in shapes), refused=message)(hide_shapes)


add = refusal("do not broadcast to one shape: f32[2], f32[3]", tf.add, [2], [3])
select = refusal(
    "needs the shape [2]", lambda c, x: raw.Select(condition=c > 0, x=x, y=x), [3], [2, 3]
)
cross = refusal("needs the shape [3]", tf.linalg.cross, [2], [2])
bitcast = refusal("needs a last dimension of 2", lambda x: tf.bitcast(x, tf.int64), [3])
softmax = refusal("needs rank 1 or more", lambda x: raw.Softmax(logits=x), [])
top_k = refusal("cannot take 4 of 3", lambda x: tf.math.top_k(x, 4), [3])
product = refusal("differ: 3 and 2", lambda a, b: raw.MatMul(a=a, b=b), [2, 3], [2, 3])
inverse = refusal("needs the shape [3, 3]", tf.linalg.inv, [2, 3])
solve = refusal("do not broadcast", tf.linalg.triangular_solve, [2, 2, 2], [3, 2, 2])
fourier = refusal("needs rank 2 or more", lambda x: raw.RFFT2D(input=x, fft_length=[2, 2]), [4])
