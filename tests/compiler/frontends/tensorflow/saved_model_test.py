"""Signatures, tags, variables and checkpoints, in the files that make_inputs.py wrote."""

import shutil
import unittest

import numpy as np

from tests.compiler.frontends.tensorflow.harness import TensorFlowTest, f32

TABLE = np.arange(280, dtype=np.int32).reshape(140, 2)
DATA = "counter/variables/variables.data-00000-of-00001"
INDEX = "counter/variables/variables.index"
SERVE = "counter --dim batch=1"


class SignatureTest(TensorFlowTest):
    def test_ports_are_sorted_bytewise(self) -> None:
        inputs = {"arr_0": f32([[100, 200]]), "arr_1": f32([[1, 2]])}
        for model in ["counter", "counter/", "counter/saved_model.pb"]:
            self.check(model, inputs, {"Sum": f32([[101, 202]]), "scaled": f32([[2, 6]])})

    def test_batch_size(self) -> None:
        self.check_refused("counter", "input 'Z' is f32[batch,2]: add --dim batch=N")
        self.check_shown("counter --dim batch=5", "0  Z: f32[5,2]", "1  scaled: f32[5,2]")

    def test_one_output_of_a_signature(self) -> None:
        inputs = {"b": f32([[1, 2]]), "Z": f32([[0, 0]])}
        self.check("counter --fetch scaled", inputs, {"scaled": f32([[2, 6]])})

    def test_wrong_choices(self) -> None:
        self.check_refused("counter --signature no", "are count, serving_default\n")
        self.check_refused("table --tags cpu", "are 'serve', 'cpu,thirds', 'whole'")
        self.check_refused("counter --variables no", "names 'no'", "scale, total")
        self.check_refused("training", "has no saved_model.pb")

    def test_text(self) -> None:
        (self.folder / "text").mkdir()
        self.write(
            "text/saved_model.pbtxt",
            """saved_model_schema_version: 1
            meta_graphs {
              meta_info_def { tags: "serve" any_info { [type.googleapis.com/a.B] { c: 1 } } }
              graph_def { node { name: "p" op: "Placeholder" } }
              signature_def { key: "only" value {
                inputs { key: "x" value { name: "p:0" dtype: DT_FLOAT tensor_shape {} } }
                outputs { key: "y" value { name: "p:0" } }
              } }
            }""",
        )
        self.check("text", {"x": f32(3)}, {"y": f32(3)})


class VariablesTest(TensorFlowTest):
    def test_written_variable_is_state(self) -> None:
        self.check("counter --signature count", {"x": f32([1, 1])}, {"total": f32([12, 23])})
        self.check_shown("counter --signature count", "state:\n     0  f32[2]\nops")

    def test_variables_as_inputs(self) -> None:
        shutil.rmtree(self.folder / "counter/variables")
        inputs = {"x": f32([1, 2]), "scale": f32([5, 5]), "total": f32([1, 1])}
        words = "counter --signature count --variables all"
        self.check(words, inputs, {"total": f32([6, 11]), "total_2": f32([6, 11])})
        self.check_shown(words, "1  scale: f32[2]\n", "2  total: f32[2], paired with total_2")

    def test_the_rest_stay_frozen(self) -> None:
        inputs = {"x": f32([1, 2]), "total": f32([1, 1])}
        expected = {"total": f32([3, 7]), "total_2": f32([3, 7])}
        self.check("counter --signature count --variables total", inputs, expected)

    def test_shards_and_partitions(self) -> None:
        for tags in ["", "--tags cpu,thirds", "--tags whole"]:
            self.check(f"table {tags}", {"x": np.int32(5)}, {"y": TABLE + 1005})

    def test_training_checkpoint(self) -> None:
        self.check("training/model.meta", {"x": f32([3, 3])}, {"y": f32([3, 6])})
        (self.folder / "training/model.meta").rename(self.folder / "graph")
        self.check_refused("graph", "has no value", "--checkpoint")
        self.check("graph --checkpoint training/model", {"x": f32([3, 3])}, {"y": f32([3, 6])})
        self.check_refused("graph --checkpoint table/variables/variables", "'another_name' is miss")


class DamageTest(TensorFlowTest):
    def test_only_what_is_read_is_verified(self) -> None:
        data = (self.folder / DATA).read_bytes()
        self.write(DATA, data.replace(f32(20).tobytes(), f32(21).tobytes()))
        self.check_shown(SERVE, "weights")
        self.check_refused("counter --signature count", "'total/", "fails its checksum")

    def test_data_is_short_or_absent(self) -> None:
        self.write(DATA, b"abc")
        self.check_refused(SERVE, DATA, "truncated")
        (self.folder / DATA).unlink()
        self.check_refused(SERVE, DATA, "No such file")

    def test_index(self) -> None:
        index = (self.folder / INDEX).read_bytes()
        self.write(INDEX, index.replace(b"scale", b"scalp"))
        self.check_refused(SERVE, INDEX, "damaged")
        for damaged in [b"", index[:-1], index[-8:], index[40:]]:
            self.write(INDEX, damaged)
            self.check_refused(SERVE, INDEX)
        self.write(INDEX, b"version https://git-lfs.github.com/spec/v1\n")
        self.check_refused(SERVE, INDEX, "git lfs pull")

    def test_truncated_graph(self) -> None:
        graph = (self.folder / "counter/saved_model.pb").read_bytes()
        for size in [100, len(graph) // 2, len(graph) - 1]:
            self.write("counter/saved_model.pb", graph[:size])
            self.check_refused(SERVE, "truncated or damaged")


if __name__ == "__main__":
    unittest.main()
