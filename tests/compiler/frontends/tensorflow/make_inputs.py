"""Writes inputs/, but for gradients/, with the tensorflow-cpu package. Last: 2.19.1."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
INPUTS = Path(__file__).with_name("inputs")


class Counter(tf.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        self.scale = tf.Variable([2.0, 3.0], name="scale")
        self.total = tf.Variable([10.0, 20.0], name="total")

    def serve(self, b: Any, z: Any) -> dict[str, Any]:
        return {"scaled": b * self.scale, "Sum": b + z}

    def count(self, x: Any) -> dict[str, Any]:
        return {"total": self.total.assign_add(x * self.scale)}


def save_counter() -> None:
    module = Counter()
    pair = [tf.TensorSpec([None, 2], name=name) for name in ["b", "Z"]]
    signatures = {
        "serving_default": tf.function(module.serve, pair),
        "count": tf.function(module.count, [tf.TensorSpec([2], name="x")]),
    }
    tf.saved_model.save(module, str(INPUTS / "counter"), signatures)
    (INPUTS / "counter/fingerprint.pb").unlink()
    (INPUTS / "counter/assets").rmdir()


def build_table(parts: int) -> tuple[Any, Any]:
    """A table of 140 rows, so that a part's start and length take two bytes of its key."""
    initial = np.arange(280, dtype=np.int32).reshape(140, 2)

    def initializer(shape: list[int], dtype: Any, partition_info: Any = None) -> Any:
        start = partition_info.var_offset[0] if partition_info else 0
        return initial[start : start + shape[0]]

    partitioner = v1.fixed_size_partitioner(parts) if parts > 1 else None
    table = v1.get_variable(
        "table", [140, 2], tf.int32, initializer, partitioner=partitioner, use_resource=False
    )
    with tf.device("/cpu:1"):  # This one goes into a shard of its own.
        offset = v1.get_variable("offset", initializer=1000, use_resource=True)
    x = v1.placeholder(tf.int32, [], "x")
    return x, tf.add(tf.convert_to_tensor(table) + offset, x, "y")


def session() -> Any:
    result = v1.Session(config=v1.ConfigProto(device_count={"CPU": 2}))
    result.run(v1.global_variables_initializer())
    return result


def save_table() -> None:
    builder = v1.saved_model.Builder(str(INPUTS / "table"))
    for parts, tags in [(2, ["serve"]), (3, ["thirds", "cpu"]), (1, ["whole"])]:
        with tf.Graph().as_default():
            x, y = build_table(parts)
            signature = {"predict": v1.saved_model.predict_signature_def({"x": x}, {"y": y})}
            options = {"signature_def_map": signature, "strip_default_attrs": True}
            if tags == ["serve"]:
                builder.add_meta_graph_and_variables(session(), tags, **options)
            else:
                builder.add_meta_graph(tags, **options)
    builder.save()


def save_training_checkpoint() -> None:
    with tf.Graph().as_default():
        weight = v1.Variable([1.0, 2.0], name="weight", use_resource=False)
        y = tf.multiply(v1.placeholder(tf.float32, [2], "x"), weight, "y")
        v1.summary.histogram("log", y)
        saver = v1.train.Saver({"another_name": weight})
        saver.save(session(), str(INPUTS / "training/model"), write_state=False)


if __name__ == "__main__":
    for name in ["counter", "table", "training"]:
        shutil.rmtree(INPUTS / name, ignore_errors=True)
    save_counter()
    v1.disable_eager_execution()
    save_table()
    save_training_checkpoint()
