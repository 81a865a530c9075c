"""Tests written in Python."""

load("//build_tools/testing:script_test.bzl", "script_test")

def python_test(name, srcs, main = None, data = [], tools = [], **kwargs):
    """Runs a script with the toolchain's Python, which has NumPy.

    Args:
      name: The test.
      srcs: Python files. They import each other from the repository root.
      main: The script to run. By default the only one of `srcs`, or their only *_test.py.
      data: Other files that it reads, by their paths from the repository root.
      tools: Programs to put on PATH, as for lit_tests.
      **kwargs: Attributes common to all tests.
    """
    scripts = [main] if main else [src for src in srcs if len(srcs) == 1 or src.endswith("_test.py")]
    if len(scripts) != 1:
        fail(name + " needs `main`")
    script_test(
        name = name,
        command = ["python"],
        srcs = [scripts[0]],
        data = srcs + data,
        tools = tools,
        **kwargs
    )
