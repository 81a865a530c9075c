load("//build_tools:cc.bzl", "graphcc_cc_test")
load("//build_tools:python.bzl", "python_test")

[
    genrule(
        name = name,
        srcs = [
            name + ".cu",
            "prelude.cuh",
        ],
        outs = [name + ".ptx"],
        cmd = " ".join([
            "$(location @toolchain//:clang) -x cuda --cuda-device-only --cuda-gpu-arch=sm_80",
            "--cuda-feature=+ptx81 --cuda-path=/nonexistent -nocudainc -nocudalib -O2 -S",
            "$(location %s.cu) -o $@" % name,
        ]),
        tools = ["@toolchain//:clang"],
    )
    for name in [
        "calibration",
        "faults",
    ]
]

SIMULATOR = ["//tests/gpu_simulator:libcuda.so.1"]

python_test(
    name = "calibration_test",
    size = "small",
    srcs = [
        "calibration_test.py",
        "device.py",
    ],
    args = ["$(rootpath calibration.ptx)"],
    data = ["calibration.ptx"],
    libraries = SIMULATOR,
)

python_test(
    name = "instructions_test",
    size = "small",
    srcs = [
        "device.py",
        "instructions_test.py",
    ],
    libraries = SIMULATOR,
)

python_test(
    name = "reports_test",
    size = "small",
    srcs = [
        "device.py",
        "reports_test.py",
    ],
    data = ["faults.ptx"],
    libraries = SIMULATOR,
)

python_test(
    name = "deletions_test",
    size = "small",
    srcs = [
        "deletions_test.py",
        "device.py",
    ],
    libraries = SIMULATOR,
    tools = ["//tools:graphcc"],
)

python_test(
    name = "driver_test",
    size = "small",
    srcs = [
        "device.py",
        "driver_test.py",
    ],
    libraries = SIMULATOR,
)

graphcc_cc_test(
    name = "fragments_test",
    size = "small",
    srcs = ["fragments_test.cc"],
    deps = [
        "//tests/gpu_simulator:fragments",
        "@toolchain//:gtest",
    ],
)
