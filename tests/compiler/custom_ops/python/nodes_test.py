"""TensorFlow's and ONNX's nodes of defined ops."""

import unittest
from pathlib import Path

import numpy as np

from tests.compiler.custom_ops.python.harness import HERE, CustomOpsTest
from tests.compiler.frontends.tensorflow.nodes import node, placeholder

X = np.array([1, 2], np.float32)
ONNX = '<ir_version: 10, opset_import: ["" : 21, "custom" : 1, "local" : 1]>\nmain '


class NodesTest(CustomOpsTest):
    def model(self, text: str) -> Path:
        (self.folder / "model").write_text(text)
        return self.folder / "model"

    def counts(self, text: str, *inputs: np.ndarray) -> list[int]:
        """Those that Describe is called with."""
        return [int(line.split()[0]) for line in self.run_model(self.model(text), *inputs)[0]]

    def test_tensorflow_function_names_outputs(self) -> None:
        body = node("r", "Repeat", "x", times="i: 2").replace("node", "node_def", 1)
        graph = placeholder("x", 2) + node("y", "f", "x")
        graph += f"""library {{ function {{
            signature {{ name: "f" input_arg {{ name: "x" }} output_arg {{ name: "size" }} }}
            {body} ret {{ key: "size" value: "r:size:0" }} }} }}"""
        self.assertEqual(self.run_model(self.model(graph), X)[1], [4])

    def test_tensorflow_effects_follow_control_inputs_and_switches(self) -> None:
        graph = placeholder("p", dtype="DT_BOOL") + node("switch", "Switch", "p", "p")
        graph += node("second", "Describe", "^first", count="i: 2")
        graph += node("first", "Describe", count="i: 1")
        graph += node("taken", "Identity", "switch:1")
        graph += node("third", "Describe", "^second", "^taken", count="i: 3")
        graph += node("after", "Identity", "taken", "^third")
        graph += node("y", "Merge", "switch:0", "after")
        self.assertEqual(self.counts(graph, np.array(True)), [1, 2, 3])
        self.assertEqual(self.counts(graph, np.array(False)), [1, 2])

    def test_onnx_definition_wins_over_a_local_function(self) -> None:
        text = """(float[2] x) => (float[6] y, int32 n) { y, n = custom.Repeat<times = 3>(x) }
            <domain: "custom", opset_import: ["" : 21]>
            Repeat <times> (x) => (y, n) { y = Neg(x) n = Neg(x) }"""
        self.assertEqual(self.run_model(self.model(ONNX + text), X)[1], [[1, 1, 1, 2, 2, 2], 6])

    def test_onnx_effects_run_in_the_files_order(self) -> None:
        text = """(float[2] x) => (float[2] y) <int64 twice = {2}> {
                "" = custom.Describe<count = 1>()
                unused = Loop(twice, "", x) <body = body (int64 i, bool go, float[2] a)
                                                     => (bool on, float[2] b) {
                    on = Identity(go)
                    b = local.Tell(a)
                }>
                "" = custom.Describe<count = 3>()
                y = Neg(x)
            }
            <domain: "local", opset_import: ["" : 21, "custom" : 1]>
            Tell (a) => (b) { "" = custom.Describe<count = 2>() b = Identity(a) }"""
        self.assertEqual(self.counts(ONNX + text, X), [1, 2, 2, 3])

    def test_refusals_name_the_node(self) -> None:
        for text in [
            placeholder("x", 2) + node("y", "Repeat", "x"),
            ONNX + "(float[2] x) => (float[6] y) { y = custom.Repeat(x) }",
        ]:
            words = ["graphcc", "compile", str(self.model(text)), "-o", "model.o"]
            self.assertIn("--ops", self.call(*words, status=1))
            message = self.call(*words, f"--ops={HERE / 'ops.pbtxt'}", status=1)
            self.assertRegex(message, r"node 'y' \(Repeat\).*times")


if __name__ == "__main__":
    unittest.main()
