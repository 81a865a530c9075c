load("//backends/common/runtime:bitcode.bzl", "ALL_ABIS", "runtime_bitcode")
load("//build_tools:cc.bzl", "graphcc_cc_library")

SOURCES = [
    "runtime.cc",
    "system_linux.cc",
    "thread_pool.cc",
]

HEADERS = [
    "processor.h",
    "requirement.h",
    "system.h",
    "thread_pool.h",
]

runtime_bitcode(
    name = "bitcode",
    srcs = SOURCES + [
        "system_macos.cc",
        "system_windows.cc",
    ],
    hdrs = HEADERS,
    abis = ALL_ABIS,
)

graphcc_cc_library(
    name = "link",
    srcs = ["link.cc"] + [abi + ".inc" for abi in ALL_ABIS],
    hdrs = ["link.h"],
    visibility = ["//compiler:__pkg__"],
    deps = ["//backends/common/runtime:link"],
)

graphcc_cc_library(
    name = "requirement",
    hdrs = ["requirement.h"],
    visibility = ["//backends/cpu:__pkg__"],
)

# For a test that compiles the pool with a sanitizer.
filegroup(
    name = "sources",
    srcs = SOURCES + HEADERS + ["//backends/common/abi:types.h"],
    visibility = ["//tests/backends/cpu/runtime:__pkg__"],
)
