"""Names in any script, in the binary formats that have to be written field by field."""

import subprocess
import unittest

import numpy as np

from tests.compiler.frontends.harness import FileTest
from tests.compiler.frontends.wire import field

FIRST, SECOND, OUTPUT, NODE, DIMENSION = (
    "вход",
    "入力😀",
    "выход_出力🙂",
    "узел/节点🚀",
    "партия批📦",
)
FLOAT = 1  # In both formats.


def onnx_model(op: str = "Sub", dimension: str | bytes = DIMENSION) -> bytes:
    def port(name: str) -> bytes:
        tensor = field(1, FLOAT) + field(2, field(1, field(2, dimension)))
        return field(1, name) + field(2, field(1, tensor))

    node = field(1, FIRST) + field(1, SECOND) + field(2, OUTPUT) + field(3, NODE) + field(4, op)
    graph = field(1, node) + field(11, port(FIRST)) + field(11, port(SECOND))
    return field(1, 10) + field(7, graph, field(12, port(OUTPUT))) + field(8, field(2, 21))


def graph_def(op: str = "Sub", feeds: tuple[str, str] = (FIRST, SECOND)) -> bytes:
    def node(name: str, op: str, *fields: bytes) -> bytes:
        return field(1, field(1, name), field(2, op), *fields)

    def attribute(key: str, value: bytes) -> bytes:
        return field(5, field(1, key), field(2, value))

    shape = attribute("shape", field(7, field(2, field(1, -1), field(2, DIMENSION))))
    inputs = [node(x, "Placeholder", attribute("dtype", field(6, FLOAT)), shape) for x in feeds]
    difference = node(NODE, op, *(field(3, x) for x in feeds))
    return b"".join([*inputs, difference, node(OUTPUT, "Identity", field(3, NODE))])


def saved_model(op: str = "Sub") -> bytes:
    def port(number: int, key: str, node: str) -> bytes:
        return field(number, field(1, key), field(2, field(1, f"{node}:0")))

    signature = port(1, FIRST, "甲") + port(1, SECOND, "乙") + port(2, OUTPUT, NODE)
    graph = field(1, field(4, "serve")) + field(2, graph_def(op, ("甲", "乙")))
    return field(1, 1) + field(2, graph, field(5, field(1, "подпись"), field(2, signature)))


class BinaryNamesTest(FileTest):
    def check_names(self, model: str, dimension: str, *flags: str) -> None:
        arrays = {SECOND: np.array([1, 2], "f4"), FIRST: np.array([5, 9], "f4")}
        np.savez(self.folder / "in.npz", allow_pickle=False, **arrays)
        self.graphcc("run", model, "--inputs=in.npz", "--outputs=out.npz", *flags)
        with np.load(self.folder / "out.npz") as outputs:
            self.assertEqual({name: y.tolist() for name, y in outputs.items()}, {OUTPUT: [4, 7]})

        shapes = [f"--shape={FIRST}=3", f"--shape={SECOND}=3"]
        for sizes in (shapes, [f"--dim={dimension}=3"]):
            shown = self.graphcc("inspect", model, *sizes, *flags)
            for name in (FIRST, SECOND, OUTPUT):
                self.assertIn(f"{name}: f32[3]", shown)

        self.graphcc("compile", model, f"--dim={dimension}=1,2", "-o", "m.o", *flags)
        command = ["cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", "-xc", "-"]
        subprocess.run(command, input=b'#include "m.h"', cwd=self.folder, check=True)

    def test_onnx(self) -> None:
        self.check_names(self.write(onnx_model()), DIMENSION)
        self.check_refused(onnx_model(), f"add --dim {DIMENSION}=N")
        self.check_refused(onnx_model("Frob"), f"node '{NODE}' (Frob)")

    def test_onnx_dimension_that_cannot_be_shown_has_no_name(self) -> None:
        for dimension in (b"n\xff", "n\u202e", "n\x9b"):
            self.check_refused(onnx_model(dimension=dimension), f"'{FIRST}' is f32[?]")

    def test_graph_def(self) -> None:
        model = self.write(graph_def())
        self.check_names(model, "batch")
        self.check_names(model, "batch", "--feed", FIRST, "--feed", SECOND, "--fetch", OUTPUT)
        self.check_refused(graph_def("Frob"), f"Frob: '{NODE}'")

    def test_saved_model(self) -> None:
        (self.folder / "模型").mkdir()
        self.write(saved_model(), "模型/saved_model.pb")
        self.check_names("模型", "batch", "--signature", "подпись")
        self.check_refused(saved_model("Frob"), f"Frob: '{NODE}'")


if __name__ == "__main__":
    unittest.main()
