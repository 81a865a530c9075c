"""XlaCallModule, with modules in the manner of jax2tf's."""

import numpy as np
import tensorflow as tf
from tensorflow.compiler.mlir.stablehlo import stablehlo
from tensorflow.compiler.tf2xla.ops import gen_xla_ops

from tests.compiler.frontends.tensorflow.ops.cases import case, floats, ints

FLATTEN = """
module attributes {jax.uses_shape_polymorphism = true} {
  func.func public @main(%x: tensor<?x3xf32>) -> tensor<?xf32> {
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
    %two = stablehlo.constant dense<2> : tensor<i32>
    %ok = stablehlo.compare GE, %n, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%ok, %n)
        {error_message = "n is only {0}", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
    %y = call @flatten(%n, %x) : (tensor<i32>, tensor<?x3xf32>) -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
  func.func private @flatten(%n: tensor<i32> {jax.global_constant = "n"}, %x: tensor<?x3xf32>)
      -> tensor<?xf32> {
    %three = stablehlo.constant dense<3> : tensor<i32>
    %size = stablehlo.multiply %n, %three : tensor<i32>
    %shape = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
    %y = stablehlo.dynamic_reshape %x, %shape : (tensor<?x3xf32>, tensor<1xi32>) -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
}"""

WEIGHTS = f"""
func.func public @main(%x: tensor<300xf32>, %i: tensor<2xi32>)
    -> (tensor<2xi32>, tensor<300xf32>) {{
  %w = stablehlo.constant dense<{np.arange(300.0).tolist()}> : tensor<300xf32>
  %y = stablehlo.multiply %x, %w : tensor<300xf32>
  return %i, %y : tensor<2xi32>, tensor<300xf32>
}}"""

ADD_PLATFORM = """
func.func public @main(%platform: tensor<i32>, %x: tensor<i32>) -> tensor<i32> {
  %y = stablehlo.add %x, %platform : tensor<i32>
  return %y : tensor<i32>
}"""

TOKEN = """
func.func public @main(%token: !stablehlo.token {jax.token = true}, %x: tensor<i32>)
    -> (!stablehlo.token {jax.token = true}, tensor<i32>) {
  %y = stablehlo.negate %x : tensor<i32>
  return %token, %y : !stablehlo.token, tensor<i32>
}"""

LARGEST = """
func.func public @main(%x: tensor<6xf32>) -> (tensor<2xf32>, tensor<2xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<6xi32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %none = stablehlo.constant dense<-1> : tensor<i32>
  %y:2 = stablehlo.custom_call @ApproxTopK(%x, %i, %low, %none) {called_computations = [@before],
      mhlo.backend_config = {aggregate_to_topk = true, recall_target = 0.95 : f32, top_k = 2,
                             reduction_dim = 0, reduction_input_size_override = -1}}
      : (tensor<6xf32>, tensor<6xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  return %y#0, %y#1 : tensor<2xf32>, tensor<2xi32>
}
func.func private @before(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>)
    -> tensor<i1> {
  %is_before = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %is_before : tensor<i1>
}"""


def call(module, inputs, types=None, **attributes):
    """The outputs have the inputs' element types, unless `types` gives others."""
    if isinstance(module, str):
        module = stablehlo.serialize_portable_artifact_str(module, "1.0.0")
    types = types or [x.dtype for x in inputs]
    attributes = {"version": 9, "platforms": ["CPU"], **attributes}
    return gen_xla_ops.xla_call_module(
        inputs, module=module, Tout=types, Sout=[None] * len(types), **attributes
    )


@case(floats(2, 3), floats(5, 3), xla=True)
def symbolic_shapes(x, y):
    (flat,) = call(FLATTEN, [x])
    return tf.shape(flat), flat, call(FLATTEN, [y])


@case(floats(300), ints(2), xla=True)
def constants(x, i):
    return call(WEIGHTS, [x, i], [tf.int32, tf.float32])


@case(ints(), xla=True)
def hidden_arguments(x):
    return [
        call(ADD_PLATFORM, [x], platforms=["TPU", "CUDA", "CPU"], version=6),
        call(ADD_PLATFORM, [x], platforms=["TPU", "CUDA"], disabled_checks=["platform"]),
        call(TOKEN, [x]),
    ]


@case(ints(), np.int32(4), xla=True)
def in_a_loop(x, count):
    def body(i, total):
        (total,) = call(ADD_PLATFORM, [total], platforms=["CUDA", "CPU"])
        return i + 1, tf.ensure_shape(total, [])

    return tf.while_loop(lambda i, _: i < count, body, (0, x))


@case(floats(6), xla=True)
def called_computations(x):
    types = [tf.float32, tf.int32]
    return call(LARGEST, [x], types), call(LARGEST.replace("GT", "LT"), [x], types)


@case(floats(1, 3), refused="a shape assertion failed: n is only 1")
def failed_assertion(x):
    return call(FLATTEN, [x])


@case(floats(2, 4), refused="needs f32[?,3] for input 0, but has f32[2,4]")
def wrong_shape(x):
    return call(FLATTEN, [x])


@case(ints(), refused="exported for tpu, cuda, but not for cpu")
def other_platforms(x):
    return call(ADD_PLATFORM, [x], platforms=["TPU", "CUDA"])


@case(ints(), refused="has version 99")
def new_version(x):
    return call(TOKEN, [x], version=99)


@case(ints(), refused="(XlaCallModule)")
def truncated(x):
    return call(stablehlo.serialize_portable_artifact_str(TOKEN, "1.0.0")[:60], [x])
