"""Puts graphcc's custom ops into a JAX or TensorFlow graph, for export.

Call an op's function under jax.jit or tf.function. Only that framework is imported.
"""

# The names here start with an underscore, as no op's name does.

from __future__ import annotations

import ast as _ast
import operator as _operator
import re as _re
import sys as _sys
import typing as _typing
from collections import abc as _abc

_Any = _typing.Any
_Tensor = _Any  # Of either framework.
_Tensors = _abc.Sequence[_Tensor]
_Values = dict[str, _Any]
# An element type and a shape. A size may be symbolic in JAX. In TensorFlow it may be None, and so
# may the shape.
_Type = tuple[str, _Any]


class _Port(_typing.NamedTuple):
    name: str
    element: str  # As NumPy names it. Empty where `variable` stands for it.
    variable: str
    shape: tuple[str, ...] | None  # "n", "2*n" or "batch...". None takes any.


class _Op(_typing.NamedTuple):
    name: str
    call_target: str
    tensorflow_op: str
    inputs: tuple[_Port, ...]
    outputs: tuple[_Port, ...]
    attributes: dict[str, str]  # "int", "list(float)"
    defaults: _Values
    has_effects: bool
    gradient: str  # The name of another op, or empty.


_OPS: dict[str, _Op] = {}

# The attributes of a TensorFlow node that have its inputs' and its outputs' types.
_TYPE_LISTS = ("graphcc_input_types", "graphcc_output_types")


def _checked(value: _Any, kind: str) -> _Any:
    """An attribute as a plain Python value, or a tuple of them."""
    if kind.startswith("list("):
        if isinstance(value, str):
            raise TypeError
        return tuple(_checked(item, kind[5:-1]) for item in value)
    if (kind == "string") != isinstance(value, str) or (kind == "bool" and value not in (0, 1)):
        raise TypeError
    conversions: _Values = {"int": _operator.index, "float": float, "bool": bool, "string": str}
    return conversions[kind](value)


def _extreme(name: str, x: _Any, y: _Any) -> _Any:
    if isinstance(x, int) and isinstance(y, int):
        return sorted([x, y])[name == "max"]
    return getattr(_sys.modules["jax"].core, name + "_dim")(x, y)


_OPERATORS: _Values = {
    "Add": _operator.add,
    "Sub": _operator.sub,
    "Mult": _operator.mul,
    "Pow": _operator.pow,
    "UAdd": _operator.pos,
    "USub": _operator.neg,
    "_floordiv": _operator.floordiv,
    "_mod": _operator.mod,
    "_max": lambda x, y: _extreme("max", x, y),
    "_min": lambda x, y: _extreme("min", x, y),
}


def _evaluate(expression: str, sizes: _Values) -> _Any:
    def visit(node: _Any) -> _Any:
        if isinstance(node, _ast.Name):
            word = node.id[1:]
            return int(word) if word.isdigit() else sizes.get(word)
        if isinstance(node, _ast.Call):
            name, operands = _ast.unparse(node.func), node.args
        else:
            name = type(node.op).__name__
            operands = [node.left, node.right] if isinstance(node, _ast.BinOp) else [node.operand]
        values = [visit(operand) for operand in operands]
        return None if any(value is None for value in values) else _OPERATORS[name](*values)

    # With an underscore, no word is a keyword of Python.
    python = _re.sub(r"\w+", r"_\g<0>", expression).replace("^", "**")
    return visit(_ast.parse(python, mode="eval").body)


def _bind_shape(items: tuple[str, ...], shape: tuple[_Any, ...], sizes: _Values) -> bool:
    """Gives sizes to the names among `items`, and tells whether `shape` fits."""
    rest = next((i for i, item in enumerate(items) if item.endswith("...")), None)
    if rest is not None:
        end = len(shape) - (len(items) - rest - 1)
        if end < rest:
            return False
        shape = (*shape[:rest], shape[rest:end], *shape[end:])
    if len(items) != len(shape):
        return False
    for item, size in zip(items, shape, strict=True):
        name = item.removesuffix("...")
        if name.isidentifier() or not name:
            if sizes.get(name) is None:
                sizes[name] = size
            elif isinstance(size, int) and isinstance(sizes[name], int) and sizes[name] != size:
                return False
    return True


def _output_shape(items: tuple[str, ...], sizes: _Values) -> list[_Any] | None:
    shape: list[_Any] = []
    for item in items:
        if not item.endswith("..."):
            shape.append(_evaluate(item, sizes))
        elif item[:-3] in sizes:
            shape += sizes[item[:-3]]
        else:
            return None
    return shape


def _output_types(op: _Op, inputs: list[_Type], attributes: _Values) -> list[_Type]:
    """Refuses the plainest mistakes. graphcc checks all else when it compiles the call."""
    sizes = dict(attributes)
    variables: dict[str, str] = {}
    for port, (element, shape) in zip(op.inputs, inputs, strict=True):
        wanted = port.element or variables.setdefault(port.variable, element)
        if element != wanted:
            raise TypeError(f"{op.name} needs {wanted} for '{port.name}', but has {element}")
        if port.shape is None or shape is None or _bind_shape(port.shape, tuple(shape), sizes):
            continue
        needed = ", ".join(port.shape)
        raise ValueError(f"{op.name} needs [{needed}] for '{port.name}', but has {list(shape)}")
    return [
        (port.element or variables[port.variable], _output_shape(port.shape or (), sizes))
        for port in op.outputs
    ]


def _is_inexact(element: str) -> bool:
    return "float" in element or "complex" in element


def _cotangents(
    op: _Op, inputs: _Tensors, cotangents: _Tensors, attributes: _Values, build: _Any
) -> list[_Any]:
    """Calls the gradient's op. `cotangents` are those of the float and complex outputs."""
    gradient = _OPS[op.gradient]
    shared = {name: value for name, value in attributes.items() if name in gradient.attributes}
    results = iter(build(gradient, [*inputs, *cotangents], gradient.defaults | shared))
    return [next(results) if _is_inexact(x.dtype.name) else None for x in inputs]


def _jax_attribute(value: _Any, kind: str) -> _Any:
    import numpy as np

    element = {"int": np.int64, "float": np.float64}.get(kind.removeprefix("list(").rstrip(")"))
    return value if element is None else np.array(value, element)[()]


def _in_jax(op: _Op, inputs: _Tensors, attributes: _Values) -> _Tensors:
    import jax

    inputs = [
        jax.numpy.asarray(x, None if hasattr(x, "dtype") else port.element or None)
        for port, x in zip(op.inputs, inputs, strict=True)
    ]
    types = _output_types(op, [(x.dtype.name, x.shape) for x in inputs], attributes)
    ffi_call = jax.ffi.ffi_call(
        op.call_target,
        [jax.ShapeDtypeStruct(shape, jax.numpy.dtype(element)) for element, shape in types],
        has_side_effect=op.has_effects,
        vmap_method="sequential",
    )
    typed = {name: _jax_attribute(attributes[name], kind) for name, kind in op.attributes.items()}

    def call(*operands: _Tensor) -> _Tensors:
        return list(ffi_call(*operands, **typed))

    def backward(operands: _Tensors, cotangents: _Tensors) -> _Tensors:
        used = [
            x for x, (element, _) in zip(cotangents, types, strict=True) if _is_inexact(element)
        ]
        return tuple(_cotangents(op, operands, used, attributes, _in_jax))

    if not op.gradient:
        return call(*inputs)
    differentiable = jax.custom_vjp(call)
    differentiable.defvjp(lambda *operands: (call(*operands), operands), backward)
    return list(differentiable(*inputs))


def _tensorflow_attribute(value: _Any, kind: str) -> _Any:
    import tensorflow as tf

    fields = {"int": "i", "float": "f", "bool": "b", "string": "s", "type": "type"}
    field = fields[kind.removeprefix("list(").rstrip(")")]
    is_list = kind.startswith("list(")
    if field == "s":
        value = [text.encode() for text in value] if is_list else value.encode()
    return tf.compat.v1.AttrValue(**({"list": {field: value}} if is_list else {field: value}))


def _tensorflow_gradient(op: _Op, node: _Any, cotangents: _Tensors) -> list[_Any]:
    import tensorflow as tf

    used = [
        tf.zeros_like(output) if cotangent is None else cotangent
        for output, cotangent in zip(node.outputs, cotangents, strict=True)
        if _is_inexact(output.dtype.name)
    ]
    attributes = {
        name: tf.nest.map_structure(
            lambda x: x.decode() if isinstance(x, bytes) else x, node.get_attr(name)
        )
        for name in op.attributes
    }
    # TensorFlow's complex cotangents are the conjugates of JAX's and graphcc's.
    conjugates = [tf.math.conj(x) for x in used]
    results = _cotangents(op, node.inputs, conjugates, attributes, _in_tensorflow)
    return [None if x is None else tf.math.conj(x) for x in results]


def _register_in_tensorflow(op: _Op) -> None:
    """An op needs no kernel, and so no library, to be traced and saved."""
    import tensorflow as tf
    from tensorflow.lite.python.convert import register_custom_opdefs
    from tensorflow.python.framework import op_def_registry

    kinds = dict.fromkeys(_TYPE_LISTS, "list(type)") | op.attributes
    if known := op_def_registry.get(op.tensorflow_op):
        if ({a.name: a.type for a in known.attr}, known.is_stateful) != (kinds, op.has_effects):
            raise ValueError(f"TensorFlow already has another definition of {op.name}")
        return
    if not _re.fullmatch(r"\w+(>[A-Z]\w*)*", op.tensorflow_op):
        raise ValueError(f"TensorFlow does not allow the tensorflow_op of {op.name}")
    fields = [
        f'name: "{op.tensorflow_op}" is_stateful: {str(op.has_effects).lower()}',
        f'input_arg {{ name: "graphcc_inputs" type_list_attr: "{_TYPE_LISTS[0]}" }}',
        f'output_arg {{ name: "graphcc_outputs" type_list_attr: "{_TYPE_LISTS[1]}" }}',
    ]
    for name, kind in kinds.items():
        may_be_empty = "has_minimum: true" if name in _TYPE_LISTS else ""
        fields.append(f'attr {{ name: "{name}" type: "{kind}" {may_be_empty} }}')
    register_custom_opdefs([" ".join(fields)])
    if op.gradient:
        register = tf.RegisterGradient(op.tensorflow_op)
        register(lambda node, *cotangents: _tensorflow_gradient(op, node, cotangents))


def _in_tensorflow(op: _Op, inputs: _Tensors, attributes: _Values) -> _Tensors:
    import tensorflow as tf
    from tensorflow.python.eager import execute

    _register_in_tensorflow(op)
    inputs = [
        tf.convert_to_tensor(x, dtype_hint=port.element or None)
        for port, x in zip(op.inputs, inputs, strict=True)
    ]
    known = [(x.dtype.name, None if x.shape.rank is None else x.shape.as_list()) for x in inputs]
    types = _output_types(op, known, attributes)
    typed = {name: _tensorflow_attribute(attributes[name], k) for name, k in op.attributes.items()}
    for name, ports in zip(_TYPE_LISTS, [known, types], strict=True):
        codes = [tf.as_dtype(element).as_datatype_enum for element, _ in ports]
        typed[name] = _tensorflow_attribute(codes, "list(type)")
    graph = tf.compat.v1.get_default_graph()
    node = graph.create_op(op.tensorflow_op, inputs, name=op.name, attrs=typed)
    for output, (_, shape) in zip(node.outputs, types, strict=True):
        output.set_shape(shape)
    if op.gradient:  # Tells any tf.GradientTape.
        pairs = tuple(item for name in typed for item in (name, node.get_attr(name)))
        execute.record_gradient(op.tensorflow_op, node.inputs, pairs, node.outputs)
    return list(node.outputs)


def _call(name: str, inputs: _Tensors, values: _abc.Sequence[_Any]) -> _Any:
    op = _OPS[name]
    attributes = {}
    for (key, kind), value in zip(op.attributes.items(), values, strict=True):
        try:
            attributes[key] = _checked(value, kind)
        except TypeError:
            raise TypeError(f"{name} needs {kind} for '{key}', but has {value!r}") from None
    # JAX comes first, since jax2tf traces inside a tf.function.
    jax, tf = _sys.modules.get("jax"), _sys.modules.get("tensorflow")
    if jax and isinstance(jax.lax.add(0, 0), jax.core.Tracer):
        outputs = _in_jax(op, inputs, attributes)
    elif tf and not tf.executing_eagerly():
        outputs = _in_tensorflow(op, inputs, attributes)
    else:
        raise RuntimeError(f"only graphcc can run {name}: call it under jax.jit or tf.function")
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None
