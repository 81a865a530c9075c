"""Runs files of cases in TensorFlow, and saves each graph with its results for replay_test.py.

    python -m tests.compiler.frontends.tensorflow.ops.record FAMILY...

It needs TensorFlow, which the tests themselves do not. The recordings are of 2.19.1.
"""

import importlib
import json
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import meta_graph

from tests.compiler.frontends.tensorflow.ops.cases import Case, Variable

v1 = tf.compat.v1


def storable(array):
    array = np.asarray(array)
    return array.view("V2") if array.dtype.name == "bfloat16" else array


def declare(argument):
    if isinstance(argument, Variable):
        return v1.Variable(argument.initial, use_resource=not argument.is_reference)
    argument = np.asarray(argument)
    return v1.placeholder(argument.dtype, argument.shape)


def build(case, tensors):
    if case.options["v1"]:
        v1.disable_control_flow_v2()
        results = case.function(*tensors)
    else:
        v1.enable_control_flow_v2()
        # This keeps variables out of the signature, as a model's are.
        fed = [t for t in tensors if not isinstance(t, tf.Variable)]

        def call(*arguments):
            rest = iter(arguments)
            return case.function(
                *(t if isinstance(t, tf.Variable) else next(rest) for t in tensors)
            )

        results = tf.function(call, autograph=False, jit_compile=case.options["xla"])(*fed)
    return [tf.identity(result) for result in tf.nest.flatten(results)]


def record_case(name, case, arrays):
    with tf.Graph().as_default() as graph, tf.name_scope(name):
        tensors = [declare(argument) for argument in case.arguments]
        results = build(case, tensors)
        variables = [t for t in tensors if isinstance(t, tf.Variable)]
        feeds = {
            t: a for t, a in zip(tensors, case.arguments, strict=True) if isinstance(t, tf.Tensor)
        }
        saved = v1.MetaGraphDef(graph_def=graph.as_graph_def())
        initial = [a.initial for a in case.arguments if isinstance(a, Variable)]
        for i, array in enumerate([*feeds.values(), *initial]):
            arrays[f"{name}/input{i}"] = storable(array)
        if not case.options["refused"]:
            # Grappler would change what some ops compute.
            config = v1.ConfigProto()
            config.graph_options.rewrite_options.disable_meta_optimizer = True
            with v1.Session(config=config) as session:
                session.run([variable.initializer for variable in variables])
                for i, array in enumerate(session.run(results, feeds) + session.run(variables)):
                    arrays[f"{name}/output{i}"] = storable(array)
    meta_graph.strip_graph_default_valued_attrs(saved)

    def describe(tensor):
        node = tensor.name.split(":")[0]
        return [node, tensor.dtype.base_dtype.as_datatype_enum, tensor.shape.as_list()]

    return saved.graph_def, {
        **case.options,
        "feeds": [describe(tensor) for tensor in feeds],
        "variables": [describe(variable) for variable in variables],
        "fetches": [result.op.name for result in results],
    }


def record(family):
    module = importlib.import_module(f"{__package__}.{family}")
    arrays, manifest, graph = {}, {}, v1.GraphDef()
    for name, case in vars(module).items():
        if isinstance(case, Case):
            part, manifest[name] = record_case(name, case, arrays)
            graph.node.extend(part.node)
            known = {function.signature.name for function in graph.library.function}
            graph.library.function.extend(
                function
                for function in part.library.function
                if function.signature.name not in known
            )
    graph_bytes = np.frombuffer(graph.SerializeToString(deterministic=True), np.uint8)
    path = Path(__file__).with_name("recordings") / f"{family}.npz"
    np.savez_compressed(path, graph=graph_bytes, manifest=json.dumps(manifest), **arrays)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        record(argument)
