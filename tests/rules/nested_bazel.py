"""A Bazel inside a test. It downloads nothing, and writes only in the folder that it is given."""

import shutil
import sys
from pathlib import Path

from tests.rules.harness import run

# What Bazel's built-in packages load from the modules that it would download.
_FORWARD = "def {0}(**kwargs): native.{0}(**kwargs)\n"
_IGNORE = "def {0}(**kwargs): pass\n"
_STAND_INS = {
    "apple_support": {},
    "bazel_skylib": {"bzl_library.bzl": _IGNORE.format("bzl_library")},
    "buildozer": {},
    "protobuf": {},
    "rules_cc": {
        "cc/defs.bzl": "".join(
            map(_FORWARD.format, ["cc_library", "cc_toolchain", "cc_toolchain_suite"])
        )
    },
    "rules_java": {},
    "rules_license": {"rules/license.bzl": _IGNORE.format("license")},
    "rules_proto": {},
    "rules_python": {"python/defs.bzl": "".join(map(_IGNORE.format, ["py_binary", "py_test"]))},
    "zlib": {},
}
_PLATFORMS_MODULE = """
module(name = "platforms")
bazel_dep(name = "rules_license")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""


def _write_stand_in(root: Path, files: dict[str, str]) -> None:
    for name, text in {"MODULE.bazel": f'module(name = "{root.name}")', **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        (root / name).with_name("BUILD").touch()


def _pinned_prefix() -> Path:
    """configure.py installs Bazel beside this Python."""
    toolchains = Path(sys.executable).resolve().parents[2]
    return max(toolchains.glob("bazel-*/.installed"), key=lambda file: file.stat().st_mtime).parent


def _write_modules(folder: Path, install_base: Path) -> dict[str, Path]:
    for name, files in _STAND_INS.items():
        _write_stand_in(folder / name, files)
    # Bazel carries this one within itself, but not as a module.
    shutil.copytree(install_base / "platforms", folder / "platforms", copy_function=shutil.copyfile)
    (folder / "platforms").chmod(0o755)
    (folder / "platforms/MODULE.bazel").write_text(_PLATFORMS_MODULE)
    return {module.name: module for module in folder.iterdir()}


class NestedBazel:
    def __init__(self, folder: Path, graphcc: Path, workspace: Path, bzlmod: bool) -> None:
        prefix = _pinned_prefix()
        # Conda's helper programs work only as that package has unpacked them.
        (install_base,) = prefix.glob("share/bazel/install/*/")
        self._workspace = workspace
        self._startup = [
            str(prefix / "bin/bazel-real"),
            "--ignore_all_rc_files",
            f"--install_base={install_base}",
            f"--output_user_root={folder}/outputs",
            f"--server_javabase={prefix}/lib/jvm",
            "--host_jvm_args=-XX:TieredStopAtLevel=1",
            "--max_idle_secs=60",
        ]
        modules = _write_modules(folder / "modules", install_base) | {"graphcc": graphcc}
        self._flags = ["--experimental_repository_disable_download", "--noshow_progress"]
        if bzlmod:
            del modules["bazel_skylib"]
            self._flags += ["--noenable_workspace", f"--registry=file://{folder}"]
            self._flags += [f"--override_module={name}={path}" for name, path in modules.items()]
        else:
            self._flags += ["--noenable_bzlmod"] + [
                f"--override_repository={name}={modules[name]}"
                for name in ["bazel_skylib", "graphcc", "rules_cc", "rules_python"]
            ]

    def run(self, command: str, *arguments: str) -> str:
        return run(*self._startup, command, *self._flags, *arguments, cwd=self._workspace)

    def close(self) -> None:
        """Stops the server, and removes its outputs."""
        self.run("clean", "--expunge")
