"""What graphcc_library compiles for by default. It never depends on the machine that builds."""

_TRIPLES = {
    ("linux", "aarch64"): "aarch64-linux-gnu",
    ("linux", "x86_64"): "x86_64-linux-gnu",
    ("macos", "aarch64"): "arm64-apple-macos",
    ("none", "wasm32"): "wasm32-unknown-unknown",
    ("wasi", "wasm32"): "wasm32-wasi",
    ("windows", "x86_64"): "x86_64-windows-gnu",
}

# buildifier: disable=unnamed-macro
def platform_settings():
    for os, cpu in _TRIPLES:
        native.config_setting(
            name = "%s_%s" % (os, cpu),
            constraint_values = ["@platforms//os:" + os, "@platforms//cpu:" + cpu],
        )

def platform_triple():
    return select(
        {Label("//:%s_%s" % platform): triple for platform, triple in _TRIPLES.items()},
        no_match_error = "graphcc_library has no triple for this platform: set its `target`",
    )

def default_cpus(triple, backend):
    """Every x86-64 processor can run these, and one with AVX2 uses it. Others keep their baseline."""
    return ["x86-64", "x86-64-v3"] if triple.startswith("x86_64") and backend == "cpu" else []
