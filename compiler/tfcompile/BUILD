load("//build_tools:cc.bzl", "graphcc_cc_library")
load("//build_tools:embed.bzl", "embedded_bytes")

embedded_bytes(
    name = "base_class",
    src = "//tensorflow_aot:include/tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h",
)

embedded_bytes(
    name = "basic_types",
    src = "//tensorflow_aot:include/tensorflow/core/platform/types.h",
)

embedded_bytes(
    name = "eigen_tensor",
    src = "//tensorflow_aot:include/third_party/eigen3/unsupported/Eigen/CXX11/Tensor",
)

graphcc_cc_library(
    name = "tfcompile",
    srcs = [
        "base_class.inc",
        "basic_types.inc",
        "class_header.cc",
        "cpp_class.cc",
        "eigen_tensor.inc",
        "make_support.cc",
        "make_support.h",
        "target_features.cc",
        "tfcompile.cc",
    ],
    hdrs = [
        "class_header.h",
        "cpp_class.h",
        "target_features.h",
        "tfcompile.h",
    ],
    pch = "mlir",
    visibility = ["//tools:__pkg__"],
    deps = [
        "//backends/common/llvm:machine_code",
        "//compiler:compile",
        "//compiler:diagnostics",
        "//compiler:element_types",
        "//compiler:output_files",
        "//compiler/frontends:model",
        "//compiler/frontends/tensorflow:options",
        "//compiler/interface",
        "//compiler/interface:header",
        "//compiler/loading:input_shapes",
        "//hlo/ir",
        "//hlo/literal",
        "@toolchain//:mlir",
    ],
)
