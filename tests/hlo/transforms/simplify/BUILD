load("//build_tools:lit.bzl", "lit_tests")
load("//build_tools:python.bzl", "python_test")

lit_tests(
    name = "rules",
    srcs = glob(["*.mlir"]),
    tools = ["//tools:graphcc-opt"],
)

python_test(
    name = "random_programs",
    srcs = [
        "random_programs.py",
        "random_programs_test.py",
        "//tests/hlo/transforms/expand/algorithms:programs.py",
    ],
    main = "random_programs_test.py",
    tools = [
        "//tools:graphcc",
        "//tools:graphcc-opt",
    ],
)
