"""Writes the binary files in inputs/. Needs `pip install jax flatbuffers`."""

import dataclasses
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import export
from jax._src import core, effects
from jax._src.interpreters import mlir
from jax.sharding import AbstractMesh, NamedSharding, PartitionSpec
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

INPUTS = Path(__file__).parent / "inputs"
VECTOR = np.ones(3, np.float32)

UNSUPPORTED_OPS = """
func.func @main(%t: !stablehlo.token, %x: tensor<f32>) {
  %0:2 = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  %1 = "stablehlo.outfeed"(%x, %t) : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}"""
BOOLEANS = """
func.func @main() {
  %0 = stablehlo.constant dense<[0, 0, 0, 0, 0, 0, 0, 0, 1]> : tensor<9xi1>
  return
}"""
QUANTIZED = "func.func @main(%x: tensor<!quant.uniform<i8:f32, 0.5>>) { return }"


def write_artifact(name: str, text: str, version: str) -> None:
    artifact = stablehlo.serialize_portable_artifact_str(text, version)
    (INPUTS / f"{name}.mlirbc").write_bytes(artifact)


def write_plain_bytecode() -> None:
    stream = io.BytesIO()
    with mlir.make_ir_context():
        ir.Module.parse(UNSUPPORTED_OPS).operation.write_bytecode(stream)
    (INPUTS / "plain.mlirbc").write_bytes(stream.getvalue())


def write_export(name: str, exported: export.Exported, bytecode_too: bool = False) -> None:
    (INPUTS / f"{name}.jaxexport").write_bytes(exported.serialize())
    if bytecode_too:
        (INPUTS / f"{name}.mlirbc").write_bytes(exported.mlir_module_serialized)


def unused(params: dict[str, Any], key: Any, x: Any, *, step: Any) -> Any:
    return params["layers"][1] * x


def weights(index: Any) -> Any:
    return jnp.asarray(np.arange(1100, dtype=np.float32))[index]


def symbolic(x: Any, pairs: Any) -> Any:
    return x + pairs.reshape(-1, 2).sum(axis=1)


def scripts(вход: dict[str, Any]) -> dict[str, Any]:
    return {"出力": -вход["入力"]}


def write_scripts() -> None:
    argument = {"入力": VECTOR}
    write_export("scripts", export.export(jax.jit(scripts))(argument), bytecode_too=True)
    lowered = jax.jit(scripts).lower(argument)
    (INPUTS / "scripts.mlir").write_text(lowered.as_text(debug_info=True))
    (INPUTS / "scripts.hlo").write_text(lowered.as_text("hlo", debug_info=True))
    proto = lowered.compiler_ir("hlo").as_serialized_hlo_module_proto()
    (INPUTS / "scripts.hlo.pb").write_bytes(proto)


def by_platform(x: Any) -> Any:
    return jax.lax.platform_dependent(x, cpu=lambda x: x + 1, cuda=lambda x: x + 2)


def sharded(devices: int) -> Callable[[Any], Any]:
    mesh = AbstractMesh((devices,), ("data",))
    spec = PartitionSpec("data")

    def double(x: Any) -> Any:
        x = jax.lax.with_sharding_constraint(x, NamedSharding(mesh, spec))
        return jax.shard_map(lambda shard: shard * 2, mesh=mesh, in_specs=spec, out_specs=spec)(x)

    return double


@dataclasses.dataclass(frozen=True)
class Ordered(effects.Effect):  # type: ignore[misc]
    """An effect that takes a token through the program, and does nothing."""


def with_ordered_effect() -> Callable[[Any, Any], Any]:
    effect = Ordered()
    for kind in (effects.lowerable_effects, effects.ordered_effects):
        kind.add_type(Ordered)
    primitive = core.Primitive("ordered")
    primitive.def_effectful_abstract_eval(lambda x: (x, {effect}))

    def lower(context: Any, x: Any) -> list[Any]:
        context.set_tokens_out(context.tokens_in)
        return [x]

    mlir.register_lowering(primitive, lower)
    return lambda step, state: primitive.bind(state) + 1


def write_exports() -> None:
    def exported(f: Any, *args: Any, platforms: Any = ("cpu",), **kwargs: Any) -> export.Exported:
        return export.export(jax.jit(f), platforms=platforms)(*args, **kwargs)

    params = {"bias": np.ones((2, 5), np.int8), "layers": [VECTOR, VECTOR]}
    write_export("unused", exported(unused, params, jax.random.key(0), VECTOR, step=np.int32(0)))
    write_export("weights", exported(weights, np.int32(0)))
    (b,) = export.symbolic_shape("b")
    shapes = [jax.ShapeDtypeStruct((size,), np.float32) for size in (b, 2 * b)]
    write_export("symbolic", exported(symbolic, *shapes))
    both = ("cuda", "cpu")
    write_export("platforms", exported(by_platform, VECTOR, platforms=both), bytecode_too=True)
    rules = exported(jnp.cumsum, VECTOR, platforms=both)
    (INPUTS / "rules.mlirbc").write_bytes(rules.mlir_module_serialized)
    write_export("no_cpu", exported(jnp.negative, VECTOR, platforms=("cuda", "tpu")))
    write_export("one_device", exported(sharded(1), VECTOR))
    write_export("narrow_shards", exported(sharded(1), VECTOR.astype(jnp.float8_e4m3fn)))
    write_export("three_devices", exported(sharded(3), VECTOR))
    effectful = jax.jit(with_ordered_effect(), donate_argnums=1)
    write_export("effect", export.export(effectful)(np.int32(0), VECTOR))


def main() -> None:
    jax.config.update("jax_traceback_in_locations_limit", 0)  # Keeps paths out of the files.
    first_ops = (INPUTS / "first_ops.mlir").read_text()
    for version in ("0.9.0", "1.0.0", "1.17.0"):
        write_artifact(f"first_ops_{version}", first_ops, version)
    write_artifact("later_ops", (INPUTS / "later_ops.mlir").read_text(), "1.17.0")
    write_artifact("unsupported_ops", UNSUPPORTED_OPS, "1.17.0")
    write_artifact("booleans", BOOLEANS, "1.17.0")
    write_artifact("quantized", QUANTIZED, "1.17.0")
    write_plain_bytecode()
    write_exports()
    write_scripts()


if __name__ == "__main__":
    main()
