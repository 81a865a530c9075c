"""Writes the SavedModel in recorder/. It needs TensorFlow, which the tests themselves do not."""

from pathlib import Path

import tensorflow as tf


class Recorder(tf.Module):
    def __init__(self):
        self.scale = tf.Variable(2.0)  # Only read, so no part of the state.
        self.calls = tf.Variable(0)
        self.total = tf.Variable([100.0, 200.0, 300.0])
        self.previous = tf.Variable([1.0, 1.0, 1.0])
        self.history = tf.Variable(tf.zeros([1000, 3]))

    @tf.function(input_signature=[tf.TensorSpec([3], name="x")], autograph=False)
    def record(self, x):
        before = self.previous.read_value()
        self.previous.assign(self.total)
        self.total.assign_add(x * self.scale)
        self.history[self.calls].assign(x)
        return {
            "before": before,
            "calls": self.calls.assign_add(1),
            "first": self.history[0],
            "total": self.total.read_value(),
        }

    @tf.function(input_signature=[], autograph=False)
    def grow(self):
        return tf.range(self.calls.assign_add(1))


if __name__ == "__main__":
    folder = Path(__file__).with_name("recorder")
    model = Recorder()
    tf.saved_model.save(
        model, folder, signatures={"serving_default": model.record, "grow": model.grow}
    )
    (folder / "fingerprint.pb").unlink()
    (folder / "assets").rmdir()
