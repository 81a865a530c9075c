load("//build_tools:lit.bzl", "lit_tests")

lit_tests(
    name = "tfcompile",
    srcs = glob(["*.test"]),
    data = glob([
        "models/**",
        "programs/*",
    ]) + [
        "//tensorflow_aot:files",
        "//tests/compiler/interface:programs/check.h",
        "//tests/compiler/interface:recorder",
    ],
    tools = [
        "//tests/tools:exits",
        "//tools:graphcc",
    ],
)
