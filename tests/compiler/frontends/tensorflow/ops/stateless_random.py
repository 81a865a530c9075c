"""Stateless random ops draw the numbers that TensorFlow's CPU kernels draw."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import Variable, case, floats

raw = tf.raw_ops


@case(np.int32([7, -3]), np.int64([2**40, 5]), rtol=0, atol=0)
def uniform(seed, wide_seed):
    return (
        [
            tf.random.stateless_uniform([3, 3], seed, dtype=t)
            for t in ("half", "bfloat16", "double")
        ],
        tf.random.stateless_uniform([], wide_seed),
        tf.random.stateless_uniform([0, 2], seed),
        tf.random.stateless_uniform([7], seed, -5, 2**31 - 1, tf.int32),
        tf.random.stateless_uniform([3], seed, None, None, tf.uint32),
        raw.StatelessRandomUniform(shape=[5], seed=seed),
        raw.StatelessRandomUniformInt(shape=[5], seed=seed, minval=wide_seed[1], maxval=2**40),
        raw.StatelessRandomUniformFullInt(shape=[3], seed=seed),
        raw.StatelessRandomGetKeyCounterAlg(seed=wide_seed),
        raw.StatelessRandomGetAlg(),
    )


@case(np.int32([1, 2]))
def normal(seed):
    return (
        tf.random.stateless_normal([7], seed),
        raw.StatelessRandomNormal(shape=[3], seed=seed, dtype=tf.float64),
        tf.random.stateless_truncated_normal([9, 11], seed),
        raw.StatelessTruncatedNormal(shape=[51], seed=seed, dtype=tf.float64),
    )


@case(np.int32([3, 4]), floats(2, 5), np.float32([0, -np.inf, 0, 0, 1]))
def sampling(seed, x, mask):
    return (
        tf.nn.experimental.stateless_dropout(x, 0.4, seed),
        tf.random.stateless_categorical(x + mask, 7, seed),
    )


@case(Variable(np.int64([-300, 4, 99])))
def generator(state):
    stream = tf.random.Generator(state=state, alg="philox")
    return stream.normal([3]), stream.uniform([2, 2])


@case(np.int32([1, 2]), refused="only Philox is supported")
def threefry(seed):
    return tf.random.stateless_uniform([2], seed, alg="threefry")
