"""A file that is nearly a model is named for what it is, with the next step."""

import gzip
import io
import pickle
import unittest
import zipfile

from tests.compiler.frontends.harness import SAMPLES, FileTest


def archive_of(*members: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member in members:
            archive.writestr(member, bytes(2000))
    return content.getvalue()


class NearMissesTest(FileTest):
    def test_failed_downloads(self) -> None:
        pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
        self.check_refused(pointer, "a Git LFS pointer", "git lfs pull")
        self.check_refused("\n<!DOCTYPE html>\n<html>", "a web page", "raw file")

    def test_pytorch(self) -> None:
        export = "torch.onnx.export("
        self.check_refused(archive_of("m/data.pkl", "m/data/0"), "a PyTorch checkpoint", export)
        old = pickle.dumps(0x1950A86A20F9469CFC6C, protocol=2) + pickle.dumps(1001, protocol=2)
        self.check_refused(old, "a PyTorch checkpoint", export)
        self.check_refused(archive_of("m/data.pkl", "m/constants.pkl"), "TorchScript", export)
        for member in ("m/archive_format", "serialized_exported_program.json"):
            self.check_refused(archive_of("m/data/0", member), "from torch.export", export)

    def test_weights_without_a_graph(self) -> None:
        header = b'{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}'
        safetensors = len(header).to_bytes(8, "little") + header + bytes(4)
        self.check_refused(safetensors, "safetensors", "load the weights into their model")
        self.check_refused(b"GGUF\3\0\0\0", "GGUF")
        self.check_refused(archive_of("config.json", "model.weights.h5"), "Keras", "model.export")
        self.check_refused((SAMPLES / "arrays/fortran.npz").read_bytes(), "NumPy", "--inputs")

    def test_wrapped_models(self) -> None:
        text = (SAMPLES / "stablehlo/negate.mlir").read_text()
        self.check_refused(text.encode("utf-16"), "UTF-16", "save it as UTF-8")
        self.check_refused(gzip.compress(text.encode()), "gzip", "unpack it")
        self.check_refused(archive_of("model.onnx"), "a zip archive", "unpack it")

    def test_elided_constants(self) -> None:
        constant = "stablehlo.constant dense_resource<__elided__> : tensor<99xf32>"
        self.check_refused(f"func.func @f() {{ {constant} return }}", "large_elements_limit")
        self.check_refused("ENTRY e { c = f32[99] constant({...}) }", "print_large_constants")

    def test_bytecode_that_is_too_new(self) -> None:
        content = (SAMPLES / "bytecode/first_ops_1.17.0.mlirbc").read_bytes()
        self.check_refused(content.replace(b"_v1.17.0", b"_v2.17.0"), "2.17.0", "older version")
        format_version = bytes([2 * 7 + 1])
        self.check_refused(content[:4] + format_version + content[5:], "newer", "older version")


if __name__ == "__main__":
    unittest.main()
