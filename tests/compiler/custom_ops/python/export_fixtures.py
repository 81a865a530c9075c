"""Writes fixtures/ through the wrappers of ops.pbtxt, which must be on the path as ops.py.

Run it as `export_fixtures.py jax` and as `export_fixtures.py tensorflow`. The tests need neither
package. Last: 0.10.2 and 2.19.1.
"""

import importlib
import shutil
import sys
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).with_name("fixtures")
ops = importlib.import_module("ops")


def describe() -> None:
    ops.Describe(count=1)
    lists = {"counts": [], "rates": [1, -2.5], "flags": [True], "labels": []}
    ops.Describe(count=-(2**40), rate=3, flag=False, label="\u00e9", **lists)


def export_jax() -> None:
    import jax
    from jaxlib.mlir.dialects import stablehlo

    def loss(x: Any) -> Any:
        y, size = ops.Repeat(x, times=2)
        return (y * y).sum() + size

    def model(x: Any) -> Any:
        describe()
        return jax.value_and_grad(loss)(x)

    jax.config.update("jax_traceback_in_locations_limit", 0)
    x = jax.ShapeDtypeStruct((2, 3), "float32")
    lowered = jax.jit(model).lower(x)
    (FIXTURES / "model.mlir").write_text(lowered.as_text())
    portable = stablehlo.serialize_portable_artifact_str(lowered.as_text(), "1.15.0")
    (FIXTURES / "model.mlirbc").write_bytes(portable)
    computation = lowered.compiler_ir("hlo")
    (FIXTURES / "model.hlo").write_text(computation.as_hlo_text())
    (FIXTURES / "model.hlo.pb").write_bytes(computation.as_serialized_hlo_module_proto())

    targets = ["Describe", "Repeat", "RepeatGradient"]
    unchecked = [jax.export.DisabledSafetyCheck.custom_call(target) for target in targets]
    symbolic = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, n"), "float32")
    exported = jax.export.export(jax.jit(model), disabled_checks=unchecked)(symbolic)
    (FIXTURES / "model.jaxexport").write_bytes(exported.serialize())


def export_tensorflow() -> None:
    import tensorflow as tf

    def model(x: Any) -> Any:
        tf.function(describe)()
        with tf.GradientTape() as tape:
            tape.watch(x)
            y, size = ops.Repeat(x, times=2)
            loss = tf.reduce_sum(y * y) + tf.cast(size, tf.float32)
        return loss, tape.gradient(loss, x)

    folder = FIXTURES / "saved_model"
    shutil.rmtree(folder, ignore_errors=True)
    tf.saved_model.save(tf.Module(), str(folder), tf.function(model, [tf.TensorSpec([None, 3])]))
    (folder / "saved_model.pb").rename(FIXTURES / "saved_model.pb")
    shutil.rmtree(folder)


if __name__ == "__main__":
    FIXTURES.mkdir(exist_ok=True)
    {"jax": export_jax, "tensorflow": export_tensorflow}[sys.argv[1]]()
