"""Normalization, losses, fake quantization and recurrent cells."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, floats

ops = tf.raw_ops


def _normalize(op, x, rows, **options):
    scale, offset, mean, variance = tf.unstack(rows)
    outputs = op(x=x, scale=scale, offset=offset, mean=mean, variance=variance, **options)
    # Inference leaves the reserved outputs undefined.
    defined = outputs[:5] if options.get("is_training", True) else outputs[:3]
    return defined, tf.gradients(outputs[0], [x, scale, offset], x * x)


@case(floats(2, 3, 2, 3), floats(4, 3, low=0.5), atol=2e-5)
def batch_norm(x, rows):
    return (
        _normalize(ops.FusedBatchNorm, x, rows),
        _normalize(ops.FusedBatchNormV2, x, rows, is_training=False, epsilon=0.1),
        _normalize(ops.FusedBatchNormV3, x, rows, exponential_avg_factor=0.25, data_format="NCHW"),
        _normalize(ops.FusedBatchNormV3, x[None], rows, is_training=False, data_format="NDHWC"),
    )


@case(floats(2, 2, 2, 3, dtype=np.float16), floats(4, 3, low=0.5), rtol=2e-3, atol=2e-3)
def half_batch_norm(x, rows):
    return tf.compat.v1.nn.fused_batch_norm(x, rows[0], rows[1])


@case(floats(1, 2, 2, 3), floats(4, 3, low=0.5), v1=True)
def retired_ops(x, rows):
    # This makes the graph old enough to have them.
    tf.import_graph_def(tf.compat.v1.GraphDef(versions={"producer": 8}))
    mean, variance, beta, gamma = (tf.gather(rows, i) for i in range(4))
    inputs = {"t": x, "m": mean, "v": variance, "beta": beta, "gamma": gamma}
    return ops.QuantizeAndDequantize(input=x, num_bits=4), [
        ops.BatchNormWithGlobalNormalization(
            **inputs, variance_epsilon=0.1, scale_after_normalization=scales
        )
        for scales in [False, True]
    ]


@case(floats(1, 2, 2, 7))
def local_response(x):
    results = [tf.nn.lrn(x), tf.nn.lrn(x, 2, bias=2, alpha=0.1, beta=0.75)]
    return results, [tf.gradients(y, x, x) for y in results]


@case(floats(3, 5) * 20, floats(3, 5, low=0, high=1), np.array([4, 0, 2]), atol=1e-5)
def cross_entropy(logits, weights, labels):
    return (
        ops.SoftmaxCrossEntropyWithLogits(features=logits, labels=weights),
        ops.SoftmaxCrossEntropyWithLogits(features=logits, labels=weights[:1]),
        ops.SparseSoftmaxCrossEntropyWithLogits(features=logits, labels=labels),
    )


@case(floats(3, 4), np.array([-1, 1, 4], np.int32), xla=True)
def labels_out_of_range(logits, labels):
    return ops.SparseSoftmaxCrossEntropyWithLogits(features=logits, labels=labels)


@case(floats(6, 3), np.float32([-1.1, 0, 0.2]), np.float32([0.9, 0, 1.5]))
def fake_quantization(x, low, high):
    q = tf.quantization
    first, last = low[0], high[0]
    results = [
        (q.fake_quant_with_min_max_args(x), [x]),
        (q.fake_quant_with_min_max_args(x, -1, 0.7, num_bits=3, narrow_range=True), [x]),
        (q.fake_quant_with_min_max_vars(x, first, last, num_bits=4), [x, first, last]),
        (q.fake_quant_with_min_max_vars_per_channel(x, low, high), [x, low, high]),
    ]
    return [(y, tf.gradients(y, arguments, x)) for y, arguments in results]


@case(floats(3, 6), np.float32([-1.1, -3, 0]), np.float32([0.9, 1, 1.5]))
def quantize_and_dequantize(x, low, high):
    scalars = {"input": x, "input_min": low[0], "input_max": high[0]}
    rows = {"input": x, "input_min": low, "input_max": high, "axis": 0}
    halves = {"input": tf.round(x * 2) / 2, "input_min": -8.0, "input_max": 7.0, "num_bits": 4}
    clipped = ops.QuantizeAndDequantizeV4(**scalars, range_given=True, narrow_range=True)
    return (
        ops.QuantizeAndDequantizeV2(**scalars),
        ops.QuantizeAndDequantizeV2(**rows, num_bits=3),
        ops.QuantizeAndDequantizeV2(**halves, range_given=True),
        ops.QuantizeAndDequantizeV2(**halves, range_given=True, round_mode="HALF_UP"),
        ops.QuantizeAndDequantizeV3(**scalars, num_bits=5, signed_input=False),
        ops.QuantizeAndDequantizeV3(**rows, num_bits=6),
        clipped,
        ops.QuantizeAndDequantizeV4Grad(gradients=x, **scalars),
    )


@case(floats(4, 2, 5), floats(2, 2, 3), floats(8, 12), floats(3, 3), floats(12), np.int64(3))
def lstm(x, state, w, peepholes, b, steps):
    wci, wcf, wco = tf.unstack(peepholes)
    shared = {"cs_prev": state[0], "h_prev": state[1], "w": w, "b": b}
    shared |= {"wci": wci, "wcf": wcf, "wco": wco}
    short = ops.BlockLSTM(seq_len_max=steps, x=x, **shared)
    return (
        ops.LSTMBlockCell(x=x[0], use_peephole=True, cell_clip=0.8, forget_bias=0.5, **shared),
        ops.BlockLSTMV2(seq_len_max=4, x=x, use_peephole=True, **shared),
        short.cs,
        short.h,
    )


@case(floats(2, 4), floats(2, 3), floats(7, 6), floats(7, 3), floats(6), floats(3))
def gru(x, h, w_ru, w_c, b_ru, b_c):
    return ops.GRUBlockCell(x=x, h_prev=h, w_ru=w_ru, w_c=w_c, b_ru=b_ru, b_c=b_c)
