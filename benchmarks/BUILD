# The scripts of the hardware bundle, whose checking half a test runs on the simulator.
filegroup(
    name = "gpu",
    srcs = glob([
        "*.py",
        "gpu/*.py",
        "workloads/*.py",
    ]) + [
        "//build_tools:configure",
        "//tools/python:package",
    ],
    visibility = ["//tests/benchmarks:__pkg__"],
)

exports_files(
    ["scale_graphs.py"],
    visibility = ["//tests/benchmarks:__pkg__"],
)
