"""graphcc gives what TensorFlow gave. Arguments: a file from record.py, and perhaps some cases."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np


def shape_text(shape):
    return "shape { " + " ".join(f"dim {{ size: {size} }}" for size in shape) + " }"


def config_text(cases):
    lines = []
    for case in cases.values():
        for node, _, shape in case["feeds"]:
            lines.append(f'feed {{ id {{ node_name: "{node}" }} {shape_text(shape)} }}')
        lines += [f'fetch {{ id {{ node_name: "{node}" }} }}' for node in case["fetches"]]
        for node, code, shape in case["variables"]:
            lines.append(
                f'variable {{ node_name: "{node}" name: "v{len(lines)}" type: {code} '
                f"{shape_text(shape)} }}"
            )
    return "\n".join(lines)


def keys(cases, direction, first):
    """A config puts the variables of all the cases after all their feeds or fetches."""
    own = [(name, i) for name, case in cases.items() for i in range(len(case[first]))]
    variables = [
        (name, len(case[first]) + i)
        for name, case in cases.items()
        for i in range(len(case["variables"]))
    ]
    return [f"{name}/{direction}{i}" for name, i in own + variables]


def run(recording, cases, folder, *flags):
    (folder / "graph.pb").write_bytes(recording["graph"].tobytes())
    (folder / "config.pbtxt").write_text(config_text(cases))
    np.savez(folder / "in.npz", *(recording[key] for key in keys(cases, "input", "feeds")))
    command = ["graphcc", "run", "graph.pb", "--config", "config.pbtxt", *flags]
    command += ["--inputs", "in.npz", "--outputs", "out.npz"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def widened(array):
    if array.dtype.kind != "V":
        return array
    return (array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)


def compare(actual, expected, case):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), (
        f"{actual.dtype}{actual.shape} should be {expected.dtype}{expected.shape}"
    )
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
    else:
        np.testing.assert_allclose(widened(actual), widened(expected), case["rtol"], case["atol"])


def check_results(recording, cases, folder, backend):
    process = run(recording, cases, folder, "--backend", backend)
    if process.returncode != 0:
        yield f"{backend}: exit {process.returncode}\n{process.stderr}"
        return
    outputs = np.load(folder / "out.npz").values()
    for key, actual in zip(keys(cases, "output", "fetches"), outputs, strict=True):
        try:
            compare(actual, recording[key], cases[key.split("/")[0]])
        except AssertionError as error:
            yield f"{backend}: {key}: {error}"


def check_refusal(recording, name, case, folder):
    process = run(recording, {name: case}, folder)
    if process.returncode != 1 or case["refused"] not in process.stderr:
        yield f"{name}: exit {process.returncode} without '{case['refused']}'\n{process.stderr}"


def main():
    recording = np.load(sys.argv[1])
    manifest = json.loads(str(recording["manifest"]))
    chosen = {name: manifest[name] for name in sys.argv[2:] or manifest}
    accepted = {name: case for name, case in chosen.items() if not case["refused"]}
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        for backend in ["interpreter", "cpu"] if accepted else []:
            failures += check_results(recording, accepted, Path(folder), backend)
        for name in chosen.keys() - accepted.keys():
            failures += check_refusal(recording, name, chosen[name], Path(folder))
    print(*failures, f"{len(chosen)} cases, {len(failures)} failures", sep="\n")
    return 1 if failures or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
