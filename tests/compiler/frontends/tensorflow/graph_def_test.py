"""GraphDefs: how tensors are stored, and how inputs and outputs are chosen."""

import unittest
import zipfile
from typing import Any

import numpy as np

from tests.compiler.frontends.tensorflow.harness import TensorFlowTest, f32
from tests.compiler.frontends.tensorflow.nodes import constant, dims, node, placeholder


def add(name: str, *inputs: str) -> str:
    return node(name, "AddN", *inputs, T="type: DT_FLOAT")


class TensorsTest(TensorFlowTest):
    def test_encodings(self) -> None:
        cases: list[tuple[str, str, Any]] = [
            ("DT_FLOAT", "float_val: [1, 2]", f32([1, 2, 2, 2])),
            ("DT_FLOAT", "float_val: 7", f32([[7, 7], [7, 7]])),
            ("DT_FLOAT", "", f32([0, 0])),
            ("DT_FLOAT", "float_val: 1", f32([])),
            ("DT_DOUBLE", "double_val: 0.1", np.array(0.1, np.float64)),
            ("DT_HALF", "half_val: [15360, 49152]", np.array([1, -2], np.float16)),
            (
                "DT_BFLOAT16",
                "half_val: [16256, 49152]",
                np.array([16256, 49152], np.uint16).view("V2"),
            ),
            ("DT_INT8", "int_val: [-1, 2]", np.array([-1, 2], np.int8)),
            ("DT_UINT16", "int_val: [65535, 2]", np.array([65535, 2], np.uint16)),
            ("DT_UINT32", "uint32_val: 4294967295", np.array(2**32 - 1, np.uint32)),
            ("DT_INT64", "int64_val: [-5000000000, 1]", np.array([-5000000000, 1], np.int64)),
            ("DT_UINT64", f"uint64_val: {2**64 - 1}", np.array(2**64 - 1, np.uint64)),
            ("DT_BOOL", "bool_val: [false, true]", np.array([False, True, True])),
            ("DT_BOOL", r'tensor_content: "\000\002"', np.array([False, True])),
            ("DT_INT16", r'tensor_content: "\001\000\000\001"', np.array([1, 256], np.int16)),
            (
                "DT_COMPLEX64",
                "scomplex_val: [1, 2, 3, 4]",
                np.array([1 + 2j, 3 + 4j, 3 + 4j], np.complex64),
            ),
            ("DT_COMPLEX128", "dcomplex_val: [1, 2]", np.array([1 + 2j, 1 + 2j], np.complex128)),
        ]
        nodes = [
            constant(f"c{i}", dtype, list(value.shape), data) + node(f"y{i}", "Identity", f"c{i}")
            for i, (dtype, data, value) in enumerate(cases)
        ]
        self.write("g", "".join(nodes))
        self.check("g", {}, {f"y{i}": value for i, (_, _, value) in enumerate(cases)})

    def test_splat_is_not_expanded(self) -> None:
        self.write("g", constant("c", "DT_FLOAT", [100000, 100000], "float_val: 1"))
        self.assertIn("dense<1.0", self.graphcc("compile g --fetch c --emit stablehlo -o -"))

    def test_vast_sizes_are_not_listed(self) -> None:
        def ints(name: str, *values: int) -> str:
            return constant(name, "DT_INT64", [len(values)], f"int64_val: {list(values)}")

        vast = 2**40
        self.write(
            "g",
            constant("places", "DT_INT64", [0, 1], "")
            + constant("none", "DT_FLOAT", [0], "")
            + constant("empty_rows", "DT_FLOAT", [vast, 0], "")
            + constant("zero", "DT_FLOAT", [], "")
            + ints("vast", vast)
            + ints("axis", 0)
            + placeholder("x", vast, dtype="DT_INT64")
            + node("fill", "SparseFillEmptyRows", "places", "none", "vast", "zero")
            + node("unique", "UniqueV2", "empty_rows", "axis")
            + node("offset", "ConcatOffset", "axis", "x"),
        )
        for fetch in ("fill", "unique"):
            self.check_refused(f"g --fetch {fetch}", f"would list {vast} entries")
        self.check_refused("g --fetch offset", "needs its input 1 at compile time")

    def test_bad_tensor_matters_only_if_needed(self) -> None:
        for dtype, shape, data, reason in [
            ("DT_FLOAT", [2], 'tensor_content: "abc"', "has 3 bytes of data, but f32[2] needs 8"),
            ("DT_FLOAT", [-1], "", "has the shape [-1]"),
            ("DT_QINT8", [], "", "has the type DT_QINT8"),
            ("DT_COMPLEX64", [2], "scomplex_val: 1", "ends in half"),
            ("DT_FLOAT", [100000, 100000], "float_val: [1, 2]", "is too large"),
            ("DT_FLOAT", [2], "float_val: [1, 2, 3]", "has 3 values, too many for f32[2]"),
        ]:
            self.write("g", constant("c", dtype, shape, data) + placeholder("x") + add("y", "x"))
            self.check_refused("g --fetch c", "node 'c' (Const) has a value that " + reason)
            self.check_shown("g", "y: f32[]")


class EndpointsTest(TensorFlowTest):
    def test_defaults(self) -> None:
        self.write(
            "g",
            "# A comment.\n"
            + add("sum", "b", "a", "extra")
            + placeholder("b", 2)
            + placeholder("a", 2)
            + placeholder("unused")
            + placeholder("unused_control_flow_input_1")
            + placeholder("file", dtype="DT_STRING")
            + constant("ones", "DT_FLOAT", [2], "float_val: 1")
            + node("extra", "PlaceholderWithDefault", "ones", dtype="type: DT_FLOAT")
            + node("pair", "IdentityN", "a", "b", T="list { type: [DT_FLOAT, DT_FLOAT] }")
            + node("log", "HistogramSummary", "file", "sum")
            + node("w", "VariableV2")
            + node("w/read", "Identity", "w")
            + node("w/Assign", "Assign", "w", "ones")
            + node("init", "NoOp", "^w/Assign"),
        )
        a, b = f32([1, 2]), f32([10, 20])
        inputs = {"arr_0": b, "arr_1": a, "arr_2": f32(0)}
        self.check("g", inputs, {"sum": a + b + 1, "pair": a, "pair:1": b})
        self.check("g --fetch pair:1", {"a": a, "b": b}, {"pair:1": b})
        self.check(
            "g --feed a,b --feed extra --fetch sum",
            {"a": a, "b": b, "extra": a},
            {"sum": 2 * a + b},
        )
        self.check_refused("g --feed a --fetch sum", "node 'b' (Placeholder) is needed")
        self.check_refused("g --feed a,a:0", "'a:0' is fed twice")
        self.check_refused("g --feed a:1", "has no output 1")
        self.check_refused("g --fetch nobody", "no node 'nobody'")
        self.check_refused("g --fetch file", "the input 'file' has the type DT_STRING")

    def test_unknown_rank(self) -> None:
        self.write("g", node("x", "Placeholder", dtype="type: DT_FLOAT") + add("y", "x", "x"))
        for x in [f32(1), f32([[1, 2, 3]])]:
            self.check("g", {"x": x}, {"y": x + x})
        self.check_refused("g", "input 'x' is f32[...]: add --shape x=")
        self.check_shown("g --shape x=2x3 --alias x=y", "y: f32[2,3], paired with x")
        self.check_shown("g --shape x=scalar", "y: f32[]")

    def test_feed_cuts_off_unknown_ops(self) -> None:
        raw = node("raw", "DecodeRaw", "text", out_type="type: DT_FLOAT")
        self.write("g", node("text", "Mystery") + raw + add("y", "raw", "raw"))
        self.check_refused("g --fetch y", "DecodeRaw: 'raw'", "Mystery: 'text'")
        self.check("g --feed raw --fetch y", {"raw": f32([1])}, {"y": f32([2])})
        self.check_refused("g --feed text --fetch text", "no evident type")

    def test_config(self) -> None:
        variable = {"dtype": "type: DT_FLOAT", "shape": f"shape {dims(2)}"}
        self.write(
            "g",
            node("x", "Mystery")
            + node("v", "VarHandleOp", **variable)
            + node("w", "VarHandleOp", shared_name='s: "shared"', **variable)
            + node("read", "ReadVariableOp", "v", dtype="type: DT_FLOAT")
            + add("y", "x:1", "read", "^write")
            + node("write", "AssignVariableOp", "w", "x:1", dtype="type: DT_FLOAT"),
        )
        config = f"""
            feed {{ id {{ node_name: "x" output_index: 1 }} name: "in" type: DT_FLOAT
                    shape {dims(2)} }}
            fetch {{ id {{ node_name: "y" }} name: "out" }}
            variable {{ node_name: "v" readonly: true }}
            variable {{ node_name: "shared" }}"""
        self.write("c", config)
        x, v = f32([1, 2]), f32([10, 20])
        self.check("g --config c", {"in": x, "v": v, "shared": v}, {"out": x + v, "shared": x})
        self.check_shown("g --config c", "2  shared: f32[2], paired with shared")
        for text, reason in [
            (config.replace('"shared"', '"w" readonly: true'), "'w' is readonly in the config"),
            (config.replace('"shared"', '"y"'), "no variable 'y'"),
            (config.replace("readonly", "read_only"), "'c': line 5"),
            ("", "no fetch"),
        ]:
            self.write("c", text)
            self.check_refused("g --config c", reason)
        self.graphcc("inspect g --config c --fetch y", status=2)

    def test_handles_with_one_shared_name_are_one_variable(self) -> None:
        variable = {"dtype": "type: DT_FLOAT", "shape": "shape {}", "shared_name": 's: "v"'}
        self.write(
            "g",
            placeholder("x")
            + node("first", "VarHandleOp", **variable)
            + node("second", "VarHandleOp", **variable)
            + node("write", "AssignVariableOp", "second", "x", dtype="type: DT_FLOAT")
            + node("y", "ReadVariableOp", "first", "^write", dtype="type: DT_FLOAT"),
        )
        self.check("g --fetch y", {"x": f32(3)}, {"y": f32(3)})

    def test_string_variable_that_is_only_printed(self) -> None:
        text = {"dtype": "type: DT_STRING"}
        read = node("v", "VarHandleOp", **text) + node("read", "ReadVariableOp", "v", **text)
        self.write("g", read + placeholder("x") + add("y", "x", "^read"))
        self.check("g", {"x": f32(1)}, {"y": f32(1)})

    def test_binary_config(self) -> None:
        self.write("g", constant("c", "DT_FLOAT", [], "float_val: 4"))
        self.write("c", b"\x12\x05\x0a\x03\x0a\x01c")
        self.check("g --config c", {}, {"c": f32(4)})


class FilesTest(TensorFlowTest):
    def test_syntax_errors(self) -> None:
        self.write("g", placeholder("x") + "node { name: 3 }")
        self.check_refused("g", "line 2, column 14")
        self.write("g", "node { " + "unknown { " * 100000)
        self.check_refused("g", "too deep")

    def test_near_misses(self) -> None:
        with zipfile.ZipFile(self.folder / "m.keras", "w") as archive:
            archive.writestr("metadata.json", '{"keras_version": "3.0.0"}')
        self.check_refused("m.keras", "a Keras archive", "model.export")
        self.write("m.h5", b"\x89HDF\r\n\x1a\n\0")
        self.check_refused("m.h5", "HDF5", "model.export")
        self.write("m.tflite", b"\x1c\0\0\0TFL3")
        self.check_refused("m.tflite", "TensorFlow Lite")

    def test_flag_for_another_format(self) -> None:
        self.write("m.mlir", "func.func @main() { return }")
        self.check_refused("m.mlir --signature s", "a flag for TensorFlow", "StableHLO text")


if __name__ == "__main__":
    unittest.main()
