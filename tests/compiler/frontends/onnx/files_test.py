"""The binary format: how tensors are stored, external data, and damage."""

import unittest

import numpy as np

from tests.compiler.frontends.harness import FileTest
from tests.compiler.frontends.onnx.harness import OnnxTest, sample
from tests.compiler.frontends.wire import field

FLOAT, INT8, INT64, BOOL, FLOAT16, DOUBLE, UINT32, COMPLEX64, INT4 = 1, 3, 7, 9, 10, 11, 12, 14, 22
FLOAT_DATA, INT32_DATA, INT64_DATA, RAW_DATA, DOUBLE_DATA, UINT64_DATA = 4, 5, 7, 9, 10, 11


def tensor(element: int, shape: list[int], data: bytes) -> bytes:
    return b"".join(field(1, size) for size in shape) + field(2, element) + field(8, "w") + data


def external(location: str, **numbers: int | str) -> bytes:
    entries = {"location": location, **numbers}.items()
    data = b"".join(field(13, field(1, key), field(2, str(value))) for key, value in entries)
    return tensor(FLOAT, [2], data + field(14, 1))


def model_of(weights: bytes, is_sparse: bool = False, node: bytes = b"") -> bytes:
    """A model whose output is its one initializer, or else what `node` makes of that."""
    node = field(1, "w") + field(2, "y") + (node or field(4, "Identity"))
    graph = field(1, node) + field(15 if is_sparse else 5, weights) + field(12, field(1, "y"))
    return field(1, 10) + field(7, graph) + field(8, field(2, 21))


def sparse(indices: list[int], index_shape: list[int]) -> bytes:
    values = tensor(FLOAT, [2], field(RAW_DATA, sample(2).tobytes()))
    places = tensor(INT64, index_shape, field(INT64_DATA, *indices))
    return model_of(field(1, values) + field(2, places) + field(3, 2, 3), is_sparse=True)


class StorageTest(OnnxTest):
    def test_every_field(self) -> None:
        large = sample(3, 1000)
        for element, data, expected in [
            (FLOAT, field(RAW_DATA, large.tobytes()), large),
            (FLOAT, field(FLOAT_DATA, large.tobytes()), large),
            (COMPLEX64, field(FLOAT_DATA, sample(2).tobytes()), np.array([1 + 2j], np.complex64)),
            (DOUBLE, field(DOUBLE_DATA, np.float64(0.1).tobytes()), np.array(0.1)),
            (FLOAT16, field(INT32_DATA, 0x3C00, 0xC000), np.array([1, -2], np.float16)),
            (INT8, field(INT32_DATA, -1, 5), np.array([-1, 5], np.int8)),
            (INT64, field(INT64_DATA, -1, 2**40), np.array([-1, 2**40])),
            (UINT32, field(UINT64_DATA, 2**32 - 1, 0), np.array([2**32 - 1, 0], np.uint32)),
            (BOOL, field(RAW_DATA, b"\0\2"), np.array([False, True])),
            (INT4, field(RAW_DATA, b"\xf7\x08"), np.array([7, -1, -8], np.int8)),
            (INT4, field(INT32_DATA, 0xF7, 0x08), np.array([7, -1, -8], np.int8)),
        ]:
            self.check(model_of(tensor(element, list(expected.shape), data)), [], [expected])

    def test_sparse(self) -> None:
        expected = np.array([[0, 1, 0], [0, 0, 2]], np.float32)
        self.check(sparse([1, 5], [2]), [], [expected])
        self.check(sparse([0, 1, 1, 2], [2, 2]), [], [expected])
        self.check_refused(sparse([0, 3, 1, 2], [2, 2]), "has the index 3 for a size of 3")

    def test_bad_sizes(self) -> None:
        data = field(RAW_DATA, b"1234")
        self.check_refused(
            model_of(tensor(FLOAT, [2], data)), "'w' has 4 bytes of data, but f32[2]"
        )
        self.check_refused(model_of(tensor(FLOAT, [-1], data)), "has the shape [-1]")
        self.check_refused(model_of(tensor(FLOAT, [2**62, 4], data)), "which is not supported")
        self.check_refused(model_of(tensor(99, [1], data)), "has the element type number 99")

    def test_truncated_file(self) -> None:
        whole = model_of(tensor(FLOAT, [2000], field(RAW_DATA, sample(2000).tobytes())))
        for length in (20, 5000, len(whole) - 1):
            self.check_refused(whole[:length], "the ONNX file is truncated or damaged")

    def test_pytorch_metadata_locates_a_node(self) -> None:
        trace = 'File "net.py", line 12, in forward\nFile "/lib/torch/nn.py", line 9, in f'
        node = field(3, "view_1") + field(4, "Reshape")
        for key, value in {"name_scopes": "['', 'fc.0', 'view']", "stack_trace": trace}.items():
            node += field(9, field(1, f"pkg.torch.onnx.{key}"), field(2, value))
        content = model_of(tensor(FLOAT, [0], b""), node=node)
        self.check_refused(content, "node 'fc.0/view_1' (Reshape)", "made at net.py:12")


class SparseLimitTest(FileTest):
    """A refusal has 1 GB of memory here."""

    @staticmethod
    def constant(output: str, floats: int) -> bytes:
        values = tensor(FLOAT, [1], field(RAW_DATA, sample(1).tobytes()))
        places = tensor(INT64, [1], field(INT64_DATA, 0))
        content = field(1, values) + field(2, places) + field(3, floats)
        attribute = field(1, "sparse_value") + field(22, content) + field(20, 11)
        return field(2, output) + field(4, "Constant") + field(5, attribute)

    @staticmethod
    def summed(terms: dict[str, bytes], last_op: str) -> bytes:
        total = b"".join(field(1, name) for name in terms) + field(2, "s") + field(4, "Sum")
        nodes = [*terms.values(), total, field(1, "s") + field(2, "y") + field(4, last_op)]
        graph = b"".join(field(1, node) for node in nodes) + field(12, field(1, "y"))
        return field(1, 10) + field(7, graph) + field(8, field(2, 21))

    def test_all_share_one_limit(self) -> None:
        for count, floats in [(1, 2**30 + 1), (5, 2**28), (1000, 2**21)]:
            terms = {f"c{i}": self.constant(f"c{i}", floats + i) for i in range(count)}
            content = self.summed(terms, "Identity")
            self.check_refused(content, "'w' is too large to be made dense", "past 4 GiB in all")

    def test_calls_share_a_functions_constant(self) -> None:
        function = field(1, "F") + field(5, "c") + field(7, self.constant("c", 2**22))
        calls = {f"c{i}": field(2, f"c{i}") + field(4, "F") for i in range(100)}
        self.check_refused(self.summed(calls, "Det") + field(25, function), "(Det) needs rank 2")


class ExternalDataTest(OnnxTest):
    def setUp(self) -> None:
        super().setUp()
        self.outside = self.folder / "outside.bin"
        self.outside.write_bytes(sample(2).tobytes())
        self.folder /= "model"
        (self.folder / "data").mkdir(parents=True)
        (self.folder / "data/w.bin").write_bytes(b"?" + sample(3).tobytes())

    def test_offset_and_length(self) -> None:
        self.check(model_of(external("data/w.bin", offset=5, length=8)), [], [sample(3)[1:]])
        self.check(model_of(external("data/w.bin", offset=1)), [], [sample(2)])
        for offset in (6, -1, 2**64 - 1, "x"):
            self.check_refused(
                model_of(external("data/w.bin", offset=offset, length=8)), "which has 13 bytes"
            )

    def test_must_lie_in_the_models_folder(self) -> None:
        (self.folder / "link.bin").symlink_to(self.outside)
        for location in ("../outside.bin", str(self.outside), "link.bin"):
            self.check_refused(model_of(external(location)), "outside the model's folder")
        for location in ("absent.bin", "data", ""):
            self.check_refused(model_of(external(location)), "is not a file in the model's folder")

    def test_lfs_pointer_is_not_read_as_weights(self) -> None:
        (self.folder / "data/w.bin").write_text("version https://git-lfs.github.com/spec/v1\n")
        self.check_refused(model_of(external("data/w.bin")), "git lfs pull")

    def test_model_and_data_linked_into_one_store(self) -> None:
        (self.folder / "model.onnx").symlink_to(self.outside.with_name("blob"))
        (self.folder / "link.bin").symlink_to(self.outside)
        self.check(model_of(external("link.bin")), [], [sample(2)])


if __name__ == "__main__":
    unittest.main()
