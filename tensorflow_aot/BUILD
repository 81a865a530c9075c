# What LLVM's build expects in TENSORFLOW_AOT_PATH. See docs/tfcompile.md.

package(default_visibility = ["//visibility:public"])

exports_files(glob(["include/**"]))

# All that the classes from `graphcc tfcompile` depend on.
cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    includes = ["include"],
)

filegroup(
    name = "files",
    srcs = glob([
        "include/**",
        "xla_aot_runtime_src/*",
    ]),
)
