load("//backends/common/runtime:bitcode.bzl", "BITCODE_INCLUDES", "runtime_bitcode")
load("//build_tools:cc.bzl", "graphcc_cc_library")

runtime_bitcode(
    name = "bitcode",
    srcs = [
        "device.cc",
        "driver.cc",
        "launcher.cc",
        "loaded_model.cc",
        "runtime.cc",
    ],
    hdrs = [
        "device.h",
        "driver.h",
        "host_memory.h",
        "launcher.h",
        "loaded_model.h",
        "tables.h",
    ],
)

graphcc_cc_library(
    name = "link",
    srcs = ["link.cc"] + BITCODE_INCLUDES,
    hdrs = ["link.h"],
    visibility = ["//compiler:__pkg__"],
    deps = ["//backends/common/runtime:link"],
)

graphcc_cc_library(
    name = "tables",
    hdrs = ["tables.h"],
    visibility = ["//backends/gpu:__pkg__"],
    deps = ["//backends/common/runtime:kernel_host"],
)

# graphcc itself needs the driver too, to copy the arrays of `run` and `bench`.
graphcc_cc_library(
    name = "device",
    srcs = [
        "device.cc",
        "driver.cc",
    ],
    hdrs = [
        "device.h",
        "driver.h",
    ],
    linkopts = ["-ldl"],
    visibility = ["//backends/gpu:__pkg__"],
    deps = ["//backends/common/abi"],
)
