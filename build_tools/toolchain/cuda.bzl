"""@cuda: ptxas, and the GPU generations that the tests assemble for. Only tests need it."""

def _cuda_repository_impl(ctx):
    toolkit = ctx.getenv("GRAPHCC_CUDA_TOOLKIT")
    if not toolkit or not ctx.path(toolkit + "/bin/ptxas").exists:
        fail("ptxas is not installed: run ./configure.py, or use ./bazelw.")
    ctx.symlink(toolkit + "/bin/ptxas", "ptxas")
    architectures = ctx.getenv("GRAPHCC_CUDA_ARCHITECTURES").split(",")
    ctx.file("architectures.bzl", "ARCHITECTURES = %r\n" % architectures)
    ctx.file("BUILD", 'exports_files(["ptxas"])\n')

cuda_repository = repository_rule(implementation = _cuda_repository_impl)
