workspace(name = "graphcc")

load("//build_tools/lint:repository.bzl", "clang_tidy_repository")
load("//build_tools/toolchain:cuda.bzl", "cuda_repository")
load("//build_tools/toolchain:repositories.bzl", "graphcc_repositories")

graphcc_repositories()

clang_tidy_repository(name = "clang_tidy")

cuda_repository(name = "cuda")

register_toolchains("@toolchain//:cc_toolchain")
