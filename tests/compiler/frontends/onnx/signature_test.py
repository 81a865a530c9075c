"""Names, open dimensions, inputs that shapes depend on, and what is refused outright."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample

_CACHE = model("""(float[batch,"past.length"] past, float[batch,?] "new/keys:0")
    => (float[?,?] "a b") {
    "a b" = Concat<axis = 1>(past, "new/keys:0")
}""")

_RESHAPE = model("(float[6] x, int64[2] shape) => (float[?,?] y) { [view] y = Reshape(x, shape) }")


class SignatureTest(OnnxTest):
    def test_open_dimensions(self) -> None:
        self.check_refused(_CACHE, "f32[batch,past_length]: add --dim batch=N --dim past_length=N")
        self.check_refused(_CACHE, "f32[batch,?]: add --shape new_keys_0=NxN")
        flags = ["--shape", "new_keys_0=2x1", "--dim", "past_length=4"]
        self.assertIn('tensor<2x5xf32> {graphcc.name = "a b"}', self.imported(_CACHE, *flags))
        self.check(_CACHE, [sample(1, 0), sample(1, 3)], [sample(1, 3)])

    def test_arithmetic_in_a_dimension(self) -> None:
        graph = '(float[n] a, float["n + 1"] b) => (float y) { y = Concat<axis = 0>(a, b) }'
        self.assertIn("tensor<7xf32>", self.imported(model(graph), "--dim", "n=3"))

    def test_inspect(self) -> None:
        self.assertIn("new/keys:0: f32[batch,?]", self.graphcc("inspect", _CACHE).stdout)
        result = self.graphcc("inspect", _CACHE, "--shape=past=1x2", "--shape=1=1x1")
        self.assertRegex(result.stdout, r"a b: f32\[1,3\]\nops:\n +1  stablehlo.concatenate\n")

    def test_input_that_a_shape_depends_on(self) -> None:
        self.check(_RESHAPE, [sample(6), [3, -1]], [sample(3, 2)])
        self.check_refused(
            _RESHAPE, "node 'view' (Reshape) needs the value of input 'shape'", "--constant shape="
        )
        np.save(self.folder / "shape.npy", [2, 3])
        self.assertIn("tensor<2x3xf32>", self.imported(_RESHAPE, "--constant=shape=shape.npy"))

    def test_shape_arithmetic_leaves_no_trace(self) -> None:
        graph = """(float[2,3,4] x, int64[1] rest = {-1}) => (float y) {
            first = Shape<end = 1>(x)
            shape = Concat<axis = 0>(first, rest)
            y = Reshape(x, shape)
        }"""
        text = self.imported(model(graph))
        self.assertEqual(text.count("stablehlo."), 1, text)
        self.assertIn("(tensor<2x3x4xf32>) -> tensor<2x12xf32>", text)

    def test_output_that_is_a_small_constant(self) -> None:
        graph = "(float[2,3,4] x) => (int64 y) { y = Shape(x) }"
        self.check(model(graph), [sample(2, 3, 4)], [np.array([2, 3, 4])])

    def test_order_and_unused_nodes_do_not_matter(self) -> None:
        graph = "(float[2] x) => (float y) { y = Identity(t)\n u = Frob(x)\n t = Identity(x) }"
        self.check(model(graph), [sample(2)], [sample(2)])

    def test_one_message_lists_all_that_is_unsupported(self) -> None:
        graph = """(string[2] s, seq(float) q, map(int64, float) m, float[2] x) => (float y) {
            [one] a = Frob(x)
            [two] b = Frob(a)
            [three] c = com.example.Gelu(b)
            d = StringConcat(s, s)
            y = Concat<axis = 0>(c, d)
        }"""
        self.check_refused(
            model(graph),
            "error: unsupported: string elements, sequence inputs and outputs, map inputs and "
            "outputs, Frob, com.example.Gelu, StringConcat\n",
            "note: input 's' has the element type string",
            "note: node 'one' (Frob) is not known in opset 21",
            "note: node 'two' (Frob)",
            "note: node 'three' (Gelu) is of the domain 'com.example'",
            "note: node 'd' (StringConcat) works on strings",
        )

    def test_the_list_has_casts_to_strings_and_selections_from_inputs(self) -> None:
        graph = """(float[2] x) => (float y, int64 fixed, int64 again) {
            text = Cast<to = 8>(x)
            y = Cast<to = 1>(text)
            shape = Shape(x)
            fixed = NonZero(shape)
            found = NonZero(x)
            again = Unique(found)
        }"""
        self.check_refused(
            model(graph),
            "error: unsupported: string elements, NonZero, Unique\n",
            "note: node 'text' (Cast) has the element type string\n  note: node 'found' (NonZero)",
            "note: node 'again' (Unique) has an output whose shape depends on an input's data",
        )

    def test_malformed_graphs(self) -> None:
        for nodes, message in {
            "y = Identity(t)\n t = Identity(y)": "depends on its own output 'y'",
            "y = Identity(t)": "reads 't', which is not defined",
            "t = Identity(x)": "the output 'y' is not defined",
            "y = Identity(x)\n y = Identity(x)": "defines 'y' a second time",
            "y = Shape(x)": "output 'y' is declared to hold 'f32', but is i64[1]",
            "y = SequenceConstruct(x)": "output 'y' is not a tensor",
            "y = Flatten<axis = 99999999999999999999999>(x)": "cannot read the model",
            "y = If(x) <g = g () => () {" * 9999: "nested too deeply",
        }.items():
            self.check_refused(model(f"(float[2] x) => (float y) {{ {nodes} }}"), message)

    def test_ops_of_onnx_runtime_that_became_standard(self) -> None:
        text = """<ir_version: 7, opset_import: ["" : 12, "com.microsoft" : 1]>
        main (float[2] x) => (float[2] y)
            <float[2] scale = {20, 20}, float step = {3}, uint16 zero = {1000}> {
            normal = LayerNormalization(x, scale)
            active = com.microsoft.Gelu(normal)
            q = com.microsoft.QuantizeLinear(active, step, zero)
            y = com.microsoft.DequantizeLinear(q, step, zero)
        }"""
        self.check(text, [sample(2)], [np.array([0, 21], np.float32)])

    def test_newer_opset_is_read_with_a_warning(self) -> None:
        result = self.graphcc("inspect", model("(float x) => (float y) { y = Identity(x) }", 99))
        self.assertEqual(result.returncode, 0)
        self.assertIn("warning: the model has opset 99", result.stderr)


if __name__ == "__main__":
    unittest.main()
