"""NumPy's files survive `graphcc run` on a model that returns its inputs."""

import pathlib
import subprocess
import tempfile
import unittest
import zipfile

import numpy as np

NUMBERS = {
    "i1": "?", "i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8",
    "ui8": "u1", "ui16": "u2", "ui32": "u4", "ui64": "u8",
    "f16": "f2", "f32": "f4", "f64": "f8", "complex<f32>": "c8", "complex<f64>": "c16",
}  # fmt: skip


def sample(dtype: str) -> np.ndarray:
    values = np.arange(24).reshape(2, 3, 4)
    if dtype == "?":
        return np.asarray(values % 5 == 0)
    return (values + 0.5j if dtype.startswith("c") else values).astype(dtype)


class ArraysTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.inputs = self.folder / "in.npz"
        self.files = [self.inputs]

    def run_identity(self, types: list[str]) -> subprocess.CompletedProcess[str]:
        tensors = [f"tensor<{type_}>" for type_ in types]
        arguments = ", ".join(f'%x{i}: {t} loc("x[{i}]")' for i, t in enumerate(tensors))
        values = ", ".join(f"%x{i}" for i in range(len(types)))
        results = ", ".join(tensors)
        model = f"func.func @f({arguments}) -> ({results}) {{ return {values} : {results} }}"
        command = ["graphcc", "run", "-", "--backend=interpreter", "--outputs=out.npz"]
        return subprocess.run(
            [*command, *(f"--inputs={file}" for file in self.files)],
            input=model, cwd=self.folder, capture_output=True, text=True, check=False,
        )  # fmt: skip

    def check(self, types: list[str], expected: list[np.ndarray]) -> None:
        done = self.run_identity(types)
        self.assertEqual(done.returncode, 0, done.stderr)
        with np.load(self.folder / "out.npz") as outputs:
            self.assertEqual(outputs.files, [f"result{i}" for i in range(len(types))])
            for key, array in zip(outputs.files, expected, strict=True):
                np.testing.assert_array_equal(outputs[key], array, strict=True)

    def check_refused(self, types: list[str], message: str) -> None:
        done = self.run_identity(types)
        self.assertEqual(done.returncode, 1)
        self.assertIn(message, done.stderr)
        self.assertFalse((self.folder / "out.npz").exists())

    def test_every_type_in_every_layout(self) -> None:
        types = [f"2x3x4x{element}" for element in NUMBERS]
        arrays = [sample(dtype) for dtype in NUMBERS.values()]
        np.savez(self.inputs, *arrays)
        self.check(types, arrays)
        np.savez_compressed(self.inputs, *[np.asfortranarray(array) for array in arrays])
        self.check(types, arrays)
        np.savez(self.inputs, *[array.astype(array.dtype.newbyteorder(">")) for array in arrays])
        self.check(types, arrays)

    def test_types_that_numpy_lacks(self) -> None:
        arrays = [
            np.array([0x3F80, 0xC000], "u2").view("V2"),
            np.array([0x38, 0xC0], "u1").view("V1"),
            np.array([-8, 7], "i1"),
            np.array([0, 15], "u1"),
        ]
        np.savez(self.inputs, *arrays, np.array([0x0F, 0x07], "u1").view("V1"))
        expected = [*arrays, np.array([-1, 7], "i1")]
        self.check(["2xbf16", "2xf8E4M3FN", "2xi4", "2xui4", "2xi4"], expected)

    def test_scalar_and_empty_arrays(self) -> None:
        arrays = [np.array(2.5), np.zeros((3, 0), "i4")]
        np.savez(self.inputs, *arrays)
        self.check(["f64", "3x0xi32"], arrays)

    def test_keys_are_names_identifiers_or_positions(self) -> None:
        arrays = [np.array(value) for value in (1.0, 2.0, 3.0)]
        named = {"arr_2": arrays[2], "x_1": arrays[1], "other": np.array("a"), "x[0]": arrays[0]}
        np.savez(self.inputs, allow_pickle=False, **named)
        self.check(["f64"] * 3, arrays)

    def test_lone_npy_file_with_a_long_header(self) -> None:
        with self.inputs.open("wb") as file:
            np.lib.format.write_array(file, sample("f4"), version=(2, 0))
        self.check(["2x3x4xf32"], [sample("f4")])

    def save_each(self, **values: float) -> None:
        self.files = [self.folder / f"{name}.npy" for name in values]
        for file, value in zip(self.files, values.values(), strict=True):
            np.save(file, value)

    def test_npy_files_count_by_name_or_else_by_place(self) -> None:
        expected = [np.array(1.0), np.array(2.0)]
        self.save_each(b=1.0, a=2.0)
        self.check(["f64"] * 2, expected)
        self.save_each(x_1=2.0, x_0=1.0)
        self.check(["f64"] * 2, expected)
        self.save_each(arr_1=2.0, arr_0=1.0)
        self.check(["f64"] * 2, expected)
        self.save_each(arr_1=1.0)
        self.check(["f64"], expected[:1])

    def test_no_file_serves_two_inputs_and_no_input_has_two_files(self) -> None:
        self.save_each(x_1=2.0, other=1.0)
        self.check_refused(["f64"] * 2, "no array for input 'x[0]'")
        self.files[1] = self.files[0]
        self.check_refused(["f64"] * 2, "x_1.npy': an earlier file has x_1 too")
        self.save_each(other=1.0, x_0=1.0)
        self.check_refused(["f64"] * 2, "two files have an array for input 'x[0]'")
        self.check_refused(["f64"], "there are 2 files, but the model takes only 1")

    def test_lfs_pointer(self) -> None:
        self.inputs.write_text("version https://git-lfs.github.com/spec/v1\n")
        self.check_refused(["f64"], "git lfs pull")

    def test_wrong_type_or_shape_shows_both(self) -> None:
        np.savez(self.inputs, np.zeros((2, 3)))
        self.check_refused(
            ["2x3xf32"], "input 'x[0]' is float64[2,3], but the model takes f32[2,3]"
        )
        self.check_refused(
            ["3x2xf64"], "input 'x[0]' is float64[2,3], but the model takes f64[3,2]"
        )

    def test_value_beyond_four_bits(self) -> None:
        np.savez(self.inputs, np.array([8], "i1"))
        self.check_refused(["1xi4"], "does not fit in 4 bits")

    def test_too_few_or_too_many_arrays(self) -> None:
        np.savez(self.inputs, 1.0, 2.0)
        self.check_refused(["f64"] * 3, "no array for input 'x[2]'")
        self.check_refused(["f64"], "the file has arr_1, but the model takes only 1")

    def test_damaged_files(self) -> None:
        np.savez(self.inputs, np.zeros(4))
        whole = self.inputs.read_bytes()
        with zipfile.ZipFile(self.inputs) as archive:
            array = archive.read("arr_0.npy")
        self.inputs.write_bytes(whole[:-30])
        self.check_refused(["4xf64"], "not a valid .npz or .npy file")
        self.inputs.write_bytes(b"")
        self.check_refused(["4xf64"], "the file is empty")
        self.inputs.write_bytes(array[:-1])
        self.check_refused(["4xf64"], "has 31 bytes of data, not 32")
        self.inputs.write_bytes(array[:40])
        self.check_refused(["4xf64"], "is not in NumPy's .npy format")

    def test_damage_to_the_last_byte_of_a_member(self) -> None:
        np.savez(self.inputs, np.append(np.zeros(50_000, "u1"), np.frombuffer(b"last", "u1")))
        self.inputs.write_bytes(self.inputs.read_bytes().replace(b"last", b"lasT"))
        self.check_refused(["50004xui8"], "input 'x[0]' is damaged: CRC error")

    def test_members_are_unpacked_only_as_far_as_needed(self) -> None:
        """Their checksums are wrong, which would be reported if either were read to its end."""
        np.save(self.folder / "x.npy", np.ones(4))
        array = (self.folder / "x.npy").read_bytes()
        for key, wanted in ("other", None), ("x[0]", "has more than its 32 bytes of data"):
            with zipfile.ZipFile(self.inputs, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("arr_0.npy", array)
                archive.writestr(f"{key}.npy", array + bytes(1 << 20))
                checksum = archive.getinfo(f"{key}.npy").CRC.to_bytes(4, "little")
            self.inputs.write_bytes(self.inputs.read_bytes().replace(checksum, bytes(4)))
            if wanted:
                self.check_refused(["4xf64"], wanted)
            else:
                self.check(["4xf64"], [np.ones(4)])
                (self.folder / "out.npz").unlink()


if __name__ == "__main__":
    unittest.main()
