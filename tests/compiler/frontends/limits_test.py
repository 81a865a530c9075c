"""Files past the limits in docs/limits.md are refused, within 1 GB."""

import unittest

from tests.compiler.frontends.harness import SAMPLES, FileTest


def identity(type_: str, aliases: str = "") -> str:
    return f"{aliases}\nfunc.func @main(%x: {type_}) -> {type_} {{ return %x : {type_} }}"


def chain(first: str, step: str, length: int) -> str:
    return "\n".join([first, *(step.format(new=i + 1, old=i) for i in range(length))])


def with_rank(rank: int) -> list[str]:
    sizes = ",".join("1" * rank)
    graph = (SAMPLES / "tensorflow/negate.pbtxt").read_text()
    return [
        identity(f"tensor<{'1x' * rank}f32>"),
        (SAMPLES / "hlo_text/negate.hlo").read_text().replace("[2]", f"[{sizes}]"),
        (SAMPLES / "onnx/negate.onnxtxt").read_text().replace("[2]", f"[{sizes}]"),
        graph.replace("dim { size: 2 }", "dim { size: 1 }" * rank),
    ]


def with_backend_config(value: str) -> str:
    return f"""ENTRY e {{ y = f32[] custom-call(), custom_call_target="kernel",
        api_version=API_VERSION_TYPED_FFI, backend_config={{a = {value}}} }}"""


class LimitsTest(FileTest):
    def test_rank(self) -> None:
        for text in with_rank(64):
            self.graphcc("compile", self.write(text), "-o", "model.o")
        for text in with_rank(65):
            self.check_refused(text, "has rank 65, and the limit is 64")
        for text in with_rank(100_000):
            self.check_refused(text, "error: ")

    def test_sizes_that_overflow(self) -> None:
        size = 2**32
        stablehlo, hlo, onnx, tensorflow = with_rank(2)
        self.check_refused(stablehlo.replace("1x", f"{size}x"), "supported element type and size")
        self.check_refused(hlo.replace("1,1", f"{size},{size}"), "too large")
        self.check_refused(onnx.replace("1,1", f"{size},{size}"), "supported element type and size")
        self.check_refused(tensorflow.replace("size: 1", f"size: {size}"), f"[{size}, {size}]")

    def test_tuples(self) -> None:
        first = "!t0 = tensor<f32>"
        deep = chain(first, "!t{new} = tuple<!t{old}>", 65)
        self.graphcc("inspect", self.write(identity("!t64", deep)))
        self.check_refused(identity("!t65", deep), "tuples are nested more than 64 deep")
        wide = chain(first, "!t{new} = tuple<!t{old}, !t{old}>", 17)
        self.check_refused(identity("!t17", wide), "a tuple has more than 100000 parts")
        many = ", ".join(f"%x{i}: !t15" for i in range(1000))
        self.check_refused(f"{wide} func.func @main({many}) {{ return }}", "100000 parts in all")

    def test_wide_tuples_that_are_used_often(self) -> None:
        wide = f"x = ({','.join(['f32[]'] * 30_000)}) parameter(0)"
        message = "tuples and calls pass to more than 4000000"
        self.check_refused(f"ENTRY e {{ {wide} y = () tuple({','.join('x' * 30_000)}) }}", message)
        maps = "".join(f"y{i} = f32[] map(), to_apply=f " for i in range(1000))
        self.check_refused(f"HloModule m f {{ {wide} }} ENTRY e {{ {maps} }}", message)

    def test_many_symbolic_inputs(self) -> None:
        values = [f"%x{i}" for i in range(15_000)]
        type_ = "tensor<?xf32>"
        symbolic = ",".join(f'{x}: {type_} {{graphcc.dimensions = ["b"]}}' for x in values)
        named = ",".join(f'{x}: {type_} loc("{x[1:]}")' for x in values)
        call = f"({','.join(values)}) : ({','.join([type_] * len(values))}) -> ()"
        text = f"""func.func @main({symbolic}) {{ call @_wrapped_jax_export_main{call} return }}
            func.func private @_wrapped_jax_export_main({named}) {{ return }}"""
        self.check_refused(text, "input 'x14999' is f32[b]: add --dim b=N")

    def test_mlir_inside_hlo_has_the_same_limits(self) -> None:
        self.check_refused(with_backend_config("array<index: 1>"), "'y'", "cannot hold index")
        self.check_refused(with_backend_config("array<i1: 1, 1>"), "true and false")
        self.check_refused(with_backend_config("nonsense"), "is not a dictionary")
        self.check_refused(with_backend_config("[" * 501 + "]" * 501), "more than 500 deep")
        negations = f"affine_map<(d) -> ({'- ' * 500_000}d)>"
        self.check_refused(with_backend_config(negations), "an affine map is")
        self.check_refused(with_backend_config(f"[{'[1], ' * 1000}[1]]"), "custom_call @kernel")

    def test_aliases_that_double(self) -> None:
        attributes = chain("#a0 = [1]", "#a{new} = [#a{old}, #a{old}]", 60)
        self.check_refused(attributes, "an alias stands for more than")
        locations = chain('#l0 = loc("f":1:1)', "#l{new} = loc(callsite(#l{old} at #l{old}))", 60)
        self.graphcc("inspect", self.write(identity("tensor<f32>", locations)))

    def test_an_alias_may_be_used_often(self) -> None:
        aliases = f'#a = "{"a" * 100_000}"\n#last = 1'
        module = f"{aliases}\nmodule attributes {{a.b = [{'#a, ' * 200}#last]}}"
        self.graphcc("inspect", self.write(f"{module} {{ {identity('tensor<f32>')} }}"))

    def test_depth_that_is_hidden(self) -> None:
        self.check_refused("#a = " + "[affine_set<():(1>=0)>," * 50_000, "more than 500 deep")
        self.check_refused("#a = [#b.c<//>," + "[" * 50_000, "more than 500 deep")
        self.check_refused(f"#a = affine_map<(d) -> ({'- ' * 500_000}d)>", "an affine map is")

    def test_vast_numbers(self) -> None:
        self.check_refused(f"#a = {'9' * 1_000_000} : i64", "longer than 2000 bytes")
        values = ",".join("1" * 2000)
        self.check_refused(f"#a = dense<[{values}]> : tensor<2000xi16777215>", "1000 bits or more")

    def test_numbers_that_the_parser_would_trust(self) -> None:
        self.check_refused("func.func @f() { return %x#4000000000 }", "has no result #4000000000")
        for element in ("i1", "ui1", "i0"):
            self.check_refused(f"#a = array<{element}: 1>", "true and false")
        for element in ("index", "!b"):
            self.check_refused(f"!b = i1 #a = array<{element}: 1>", f"cannot hold {element}")
        aliases = "#a = [array<i1: true>, 1, array<i1>, 1, array<i16: 1>]"
        self.graphcc("inspect", self.write(identity("tensor<f32>", aliases)))


if __name__ == "__main__":
    unittest.main()
