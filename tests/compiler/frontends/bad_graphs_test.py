"""Cycles, recursion, and constants that do not match their shape are refused in each format."""

import unittest

from tests.compiler.frontends.harness import SAMPLES, FileTest

STABLEHLO = (SAMPLES / "stablehlo/negate.mlir").read_text()
HLO = (SAMPLES / "hlo_text/negate.hlo").read_text()
ONNX = (SAMPLES / "onnx/negate.onnxtxt").read_text()
TENSORFLOW = (SAMPLES / "tensorflow/negate.pbtxt").read_text()


def tensorflow_calls(callees: list[str]) -> str:
    """The graph calls f0, and each function fN calls the N-th of `callees`."""
    functions = "".join(
        f"""function {{
          signature {{ name: "f{i}" input_arg {{ name: "a" type: DT_FLOAT }}
                       output_arg {{ name: "output" type: DT_FLOAT }} }}
          node_def {{ name: "n" op: "{callee}" input: "a" }}
          ret {{ key: "output" value: "n:output:0" }}
        }}"""
        for i, callee in enumerate(callees)
    )
    return TENSORFLOW.replace('"Neg"', '"f0"') + f"library {{ {functions} }}"


def onnx_calls(callees: list[str]) -> str:
    imports = 'opset_import: ["" : 21, "local" : 1]'
    functions = "".join(
        f'<domain: "local", {imports}> f{i} (a) => (b) {{ b = {callee}(a) }}\n'
        for i, callee in enumerate(callees)
    )
    graph = ONNX.replace('opset_import: ["" : 21]', imports).replace("Neg", "local.f0")
    return graph + functions


class BadGraphsTest(FileTest):
    def test_cycles(self) -> None:
        self.check_refused(STABLEHLO.replace("negate %x", "negate %y"), "does not dominate")
        self.check_refused(HLO.replace("negate(x)", "negate(y)"), "depends on its own result")
        self.check_refused(ONNX.replace('Neg("x")', "Neg(y)"), "depends on its own output")
        loop = 'node { name: "a" op: "Neg" input: "b" } node { name: "b" op: "Neg" input: "a" }'
        self.check_refused(TENSORFLOW.replace('input: "x"', 'input: "a"') + loop, "a cycle")

    def test_recursion(self) -> None:
        call = "call @negate(%x) : (tensor<2xf32>) -> tensor<2xf32>"
        recursive = STABLEHLO.replace("stablehlo.negate %x : tensor<2xf32>", call)
        self.check_refused(recursive, "calls itself")
        self.check_refused(HLO.replace("negate(x)", "call(x), to_apply=main"), "calls itself")
        self.check_refused(onnx_calls(["local.f1", "local.f0"]), "calls itself")
        self.check_refused(tensorflow_calls(["f1", "f0"]), "calls itself")

    def test_depth_of_calls(self) -> None:
        for calls, prefix, last in (
            (onnx_calls, "local.f", "Neg"),
            (tensorflow_calls, "f", "Identity"),
        ):
            callees = [f"{prefix}{i + 1}" for i in range(200)]
            self.graphcc("compile", self.write(calls([*callees[:90], last])), "-o", "model.o")
            self.check_refused(calls([*callees, last]), "nested too deeply")

    def test_constants_that_do_not_match_their_shape(self) -> None:
        for value, message in ("[1.0, 2.0, 3.0]", "does not match"), ('"0x010203"', "size is"):
            self.check_refused(STABLEHLO.replace("negate %x", f"constant dense<{value}>"), message)
        self.check_refused(HLO.replace("negate(x)", "constant({1, 2, 3})"), "has 3 items")
        constant = "Constant<value = float[2] {1, 2, 3}>()"
        self.check_refused(ONNX.replace('Neg("x")', constant), "f32[2]")
        tensor = "dtype: DT_FLOAT tensor_shape { dim { size: 2 } } float_val: [1, 2, 3]"
        value = f'attr {{ key: "value" value {{ tensor {{ {tensor} }} }} }}'
        graph = TENSORFLOW.replace('input: "x"', 'input: "c"')
        self.check_refused(
            f'{graph} node {{ name: "c" op: "Const" {value} }}', "too many for f32[2]"
        )


if __name__ == "__main__":
    unittest.main()
