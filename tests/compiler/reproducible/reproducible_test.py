"""The same model and flags give the same bytes, whatever else differs between two runs."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from dataclasses import dataclass
from pathlib import Path

MODEL_FOLDERS = ["tests/compiler/reproducible/models", "tests/rules/project/models"]
CPU = "--target=x86_64-linux-gnu --cpu=x86-64,x86-64-v3"
CUDA = "--target=x86_64-linux-gnu --backend=cuda --ptxas=none"
OTHER_TARGETS = [
    "aarch64-linux-gnu",
    "arm64-apple-macos",
    "thumbv7em-none-eabihf",
    "wasm32-unknown-unknown",
    "x86_64-windows-gnu",
]

# {in} and {out} stand for the folders of the models and of the outputs.
MODELS = [
    "{in}/layers.mlir",
    "{in}/weights.jaxexport",
    "{in}/rows.hlo",
    "{in}/counter --dim=batch=3",
    "{in}/scale.onnx",
]
COMMANDS = [
    *(
        f"{model} {backend} -o {{out}}/model.{extension}"
        for model in MODELS
        for backend in [CPU, CUDA]
        for extension in ["o", "a", "so"]
    ),
    f"{{in}}/reverse.mlir --ops={{in}}/ops.pbtxt {CPU} -o {{out}}/model.o",
    f"{{in}}/scale.onnx --grad=x --cotangents {CPU} -o {{out}}/model.o",
    *(
        f"a={{in}}/layers.mlir b={{in}}/counter --dim=batch=1,8 {backend} -o {{out}}/model.o"
        " --weights={out}/model.weights"
        for backend in [CPU, CUDA]
    ),
    *(f"{{in}}/layers.mlir --target={target} -o {{out}}/model.a" for target in OTHER_TARGETS),
    "{in}/layers.mlir --target=x86_64-linux-gnu --backend=cuda --ptxas={ptxas} -o {out}/model.o",
]

# The allocator's settings reorder addresses, which shows any table that is sorted by pointer.
UNUSUAL_ENVIRONMENT = {
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=256:glibc.malloc.perturb=165",
    "GRAPHCC_VERIFY": "1",
    "HOME": "/nowhere",
    "LC_ALL": "de_DE.UTF-8",
    "SOURCE_DATE_EPOCH": "86400",
    "TZ": "Pacific/Auckland",
    "USER": "another",
}


@dataclass(frozen=True)
class Setting:
    """Everything about a run that must not matter."""

    folder: Path
    is_absolute: bool  # Whether paths are.
    environment: dict[str, str]
    cores: set[int]

    def compile_all(self) -> list[dict[str, bytes]]:
        for models in MODEL_FOLDERS:
            shutil.copytree(
                models, self.folder / "in", copy_function=shutil.copyfile, dirs_exist_ok=True
            )
        (self.folder / "ptxas").symlink_to(shutil.which("ptxas") or "")
        return [self._compile(command) for command in COMMANDS]

    def _compile(self, command: str) -> dict[str, bytes]:
        outputs = Path(tempfile.mkdtemp(dir=self.folder))
        base = self.folder if self.is_absolute else "."
        paths = {"in": f"{base}/in", "out": f"{base}/{outputs.name}", "ptxas": f"{base}/ptxas"}
        words = [word.format_map(paths) for word in command.split()]
        subprocess.run(
            [shutil.which("graphcc") or "", "compile", *words],
            cwd="/" if self.is_absolute else self.folder,
            env=self.environment | {"TMPDIR": str(self.folder)},
            preexec_fn=lambda: os.sched_setaffinity(0, self.cores),
            check=True,
        )
        return {file.name: file.read_bytes() for file in outputs.iterdir()}


class ReproducibleTest(unittest.TestCase):
    def test_two_settings_agree(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        cores = os.sched_getaffinity(0)
        first = Setting(folder / "a", False, {}, cores).compile_all()
        time.sleep(1)  # A time stamp would differ.
        second = Setting(
            folder / "b c" / "d", True, UNUSUAL_ENVIRONMENT, {min(cores)}
        ).compile_all()
        for command, one, other in zip(COMMANDS, first, second, strict=True):
            with self.subTest(command):
                self.assertIn("model.h", one)
                self.assertGreater(len(one), 1)
                self.assertEqual([name for name in one | other if one[name] != other[name]], [])


if __name__ == "__main__":
    unittest.main()
