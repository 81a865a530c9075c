# One library of each kind. The test gives this file its name, and `models` a space.

load("@graphcc//:defs.bzl", "graphcc_library")

graphcc_library(
    name = "scale",
    data = ["my models/scale.onnx.data"],
    model = "my models/scale.onnx",
)

filegroup(
    name = "saved_model",
    srcs = glob(["my models/counter/**"]),
)

graphcc_library(
    name = "counter",
    cpus = ["x86-64"],
    flags = ["--dim=batch=1"],
    model = ":saved_model",
)

graphcc_library(
    name = "shift",
    data = ["my models/y.npy"],
    flags = ["--constant=y=$(location my models/y.npy)"],
    model = "my models/sum.mlir",
    prefix = "plus",
)

graphcc_library(
    name = "steps",
    data = ["my models/scale.onnx.data"],
    entries = {
        "add": "my models/sum.mlir",
        "again": "my models/sum.mlir",
        "scale": "my models/scale.onnx",
    },
    weights = "steps.weights",
)

genrule(
    name = "kernel_header",
    srcs = ["my models/ops.pbtxt"],
    outs = ["ops.h"],
    cmd = "$(location @graphcc) gen-ops --ops '$<' --header $@",
    tools = ["@graphcc"],
)

cc_library(
    name = "kernels",
    srcs = [
        "kernels.c",
        "ops.h",
    ],
)

graphcc_library(
    name = "reverse",
    model = "my models/reverse.mlir",
    ops = ["my models/ops.pbtxt"],
    deps = [":kernels"],
)

graphcc_library(
    name = "gpu",
    backend = "cuda",
    model = "my models/sum.mlir",
)

graphcc_library(
    name = "gpu_with_cubins",
    backend = "cuda",
    model = "my models/sum.mlir",
    ptxas = "ptxas",
)

cc_binary(
    name = "main",
    srcs = ["main.c"],
    deps = [
        ":counter",
        ":gpu",
        ":reverse",
        ":scale",
        ":shift",
        ":steps",
    ],
)

platform(
    name = "arm",
    constraint_values = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
)
