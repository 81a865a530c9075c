"""A model gives the same result however it was saved or named, and a message if it is cut short."""

import json
import subprocess
import unittest

import numpy as np

from tests.compiler.frontends.harness import SAMPLES, FileTest

# Each negates its input "x". With it is what starts a comment.
TEXTS = {
    "hlo_text/negate.hlo": "//",
    "onnx/negate.onnxtxt": "#",
    "stablehlo/negate.mlir": "//",
    "tensorflow/negate.pbtxt": "#",
}
BINARIES = [
    "bytecode/first_ops_1.17.0.mlirbc",
    "hlo_proto/literals.hlo.pb",
    "jax_export/weights.jaxexport",
    "onnx/negate.onnx",
]


class RealFilesTest(FileTest):
    def check_negates(self, text: str, key: str = "x") -> None:
        np.savez(self.folder / "in.npz", allow_pickle=False, **{key: np.array([1, -2], "f4")})
        flags = ["--backend=interpreter", "--inputs=in.npz", "--outputs=out.npz"]
        self.graphcc("run", self.write(text), *flags)
        with np.load(self.folder / "out.npz") as outputs:
            self.assertEqual([array.tolist() for array in outputs.values()], [[-1, 2]])

    def test_line_ends_marks_and_comments(self) -> None:
        for sample, mark in TEXTS.items():
            text = (SAMPLES / sample).read_text()
            comment = f' {mark} 模型 (a "quote, 1 > 0 }}\n\n'
            commented = "\n" + comment * 200 + text.replace("\n", comment)
            with self.subTest(sample):
                self.check_negates(text.rstrip().replace("  ", "\t"))
                self.check_negates(commented)
                self.check_negates("\ufeff" + commented.replace("\n", "\r\n"))

    def test_names_in_any_script(self) -> None:
        for sample in TEXTS:
            with self.subTest(sample):
                text = (SAMPLES / sample).read_text().replace('"x"', '"вход_入力"')
                self.check_negates(text, key="вход_入力")

    def test_dimensions_in_any_script_stay_apart(self) -> None:
        text = (SAMPLES / "onnx/negate.onnxtxt").read_text()
        text = text.replace('float[2] "x"', 'float["n行"] "x", float["n列"] z')
        message = self.graphcc("compile", self.write(text), "--shape=x=2", "-om.o", status=1)
        self.assertIn("input 'z' is f32[n列]: add --dim n列=N", message)

    def test_names_stay_inert_in_the_header(self) -> None:
        name = json.dumps('*/ x(); "\\ ??/ #error %s /*')
        for sample in TEXTS:
            with self.subTest(sample):
                text = (SAMPLES / sample).read_text().replace('"x"', name)
                self.graphcc("compile", self.write(text), "-o", "m.o")
                command = ["cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", "-xc", "-"]
                subprocess.run(command, input=b'#include "m.h"', cwd=self.folder, check=True)

    def test_the_path_plays_no_part(self) -> None:
        (self.folder / "my models").mkdir()
        for sample in [*TEXTS, *BINARIES]:
            content = (SAMPLES / sample).read_bytes()
            with self.subTest(sample):
                expected = self.graphcc("inspect", str(SAMPLES / sample))
                self.assertEqual(self.graphcc("inspect", "-", stdin=content), expected)
                for name in ("my models/модель 2", "MODEL.PB"):
                    self.assertEqual(self.graphcc("inspect", self.write(content, name)), expected)

    def test_truncated_files(self) -> None:
        for sample in [*TEXTS, *BINARIES]:
            content = (SAMPLES / sample).read_bytes()
            for size in (3, len(content) // 3, len(content) // 2):
                with self.subTest(sample, size=size):
                    self.check_refused(content[:size], "error: ")


if __name__ == "__main__":
    unittest.main()
