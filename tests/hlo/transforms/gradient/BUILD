load("//build_tools:cc.bzl", "graphcc_cc_binary")
load("//build_tools:python.bzl", "python_test")

package(default_visibility = ["//visibility:private"])

graphcc_cc_binary(
    name = "list_rules",
    srcs = ["list_rules.cc"],
    deps = [
        "//hlo/transforms/gradient",
        "@toolchain//:mlir",
    ],
)

python_test(
    name = "rules_test",
    srcs = glob(["*.py"]) + ["//tests/hlo/transforms/expand/algorithms:programs.py"],
    main = "rules_test.py",
    tools = [
        ":list_rules",
        "//tools:graphcc",
    ],
)
