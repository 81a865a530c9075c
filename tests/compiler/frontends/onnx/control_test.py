"""Branches, loops, sequences, optionals and local functions."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample

_FUNCTION = '<domain: "local", opset_import: ["" : 21, "local" : 1]>'


def _branches(otherwise: str, condition: str = "c") -> str:
    return model(f"""(float[2] x, bool c) => (float[?] y) {{
        n = Size(x)
        is_empty = Less(n, n)
        y = If({condition}) <
            then_branch = a () => (float t) {{ t = Neg(x) }},
            else_branch = b () => (float e) {{ e = {otherwise} }}>
    }}""")


def _loop(limit: str, go_on: str, step: str, outputs: str = "y") -> str:
    declared = ", ".join(f"float {name}" for name in outputs.split(","))
    rows = ", float row" if "," in outputs else ""
    return model(f"""(float[1] x, int64 n) => ({declared})
        <float ten = {{10}}, int64 three = {{3}}> {{
        {outputs} = Loop({limit}, "", x) <
            body = b (int64 i, bool c, float s) => (bool go, float next{rows}) {{
                next = {step}
                go = {go_on}
                row = Cast<to = 1>(i)
            }}>
    }}""")


class BranchTest(OnnxTest):
    def test_equal_shapes_are_chosen_at_run_time(self) -> None:
        self.assertIn("stablehlo.if", self.imported(_branches("Identity(x)")))
        self.check(_branches("Identity(x)"), [sample(2), True], [-sample(2)])
        self.check(_branches("Identity(x)"), [sample(2), False], [sample(2)])

    def test_different_shapes_need_the_condition(self) -> None:
        twice = np.tile(sample(2), 2)
        self.check(_branches("Concat<axis = 0>(x, x)"), [sample(2), False], [twice])
        self.assertIn(
            "tensor<4xf32>", self.imported(_branches("Concat<axis = 0>(x, x)", "is_empty"))
        )
        self.check_refused(
            _branches("Concat<axis = 0>(x, x)"),
            "give f32[2] and f32[4]",
            "add --constant c=FILE.npy",
        )


class LoopTest(OnnxTest):
    def test_stops_on_its_data(self) -> None:
        loop = _loop('""', "Less(next, ten)", "Add(s, s)")
        self.assertIn("stablehlo.while", self.imported(loop))
        self.check(loop, [sample(1), 0], [sample(1) * 16])

    def test_counted_loop_stacks_its_rows(self) -> None:
        self.assertIn("while", self.imported(_loop("three", "Identity(c)", "Add(s, s)", "y,z")))
        for count in (0, 4):
            expected = [sample(1) * 2**count, np.arange(count, dtype=np.float32)]
            self.check(_loop("n", "Identity(c)", "Add(s, s)", "y,z"), [sample(1), count], expected)

    def test_growing_state_is_unrolled(self) -> None:
        loop = _loop("three", "Identity(c)", "Concat<axis = 0>(s, x)")
        self.assertNotIn("while", self.imported(loop))
        self.check(loop, [sample(1), 0], [np.ones(4, np.float32)])
        endless = _loop('""', "Identity(c)", "Concat<axis = 0>(s, x)")
        self.check_refused(endless, "more than 4096 steps", "changes from f32[1] to f32[2]")

    def test_rows_of_a_loop_that_stops_early(self) -> None:
        loop = _loop("three", "Less(next, ten)", "Add(s, s)", "y,z")
        self.check(loop, [sample(1) * 3, 0], [sample(1) * 12, np.arange(2, dtype=np.float32)])
        self.check_refused(loop, "depends on when it stops", "--constant x=")

    def test_scan_with_axes_and_directions(self) -> None:
        graph = """(float[2] s, float[2,3] x) => (float last, float all) {
            last, all = Scan(s, x) <
                num_scan_inputs = 1, scan_input_axes = [-1], scan_input_directions = [1],
                scan_output_axes = [1], scan_output_directions = [1],
                body = b (float a, float v) => (float sum, float row) {
                    sum = Add(a, v)
                    row = Identity(sum)
                }>
        }"""
        sums = sample(2)[:, None] + np.cumsum(sample(2, 3)[:, ::-1], 1)[:, ::-1]
        self.check(model(graph), [sample(2), sample(2, 3)], [sums[:, 0], sums])


class SequenceTest(OnnxTest):
    def test_list_built_in_a_loop(self) -> None:
        graph = """(float[3,2] x) => (float y) <int64 zero = {0}> {
            rows = SplitToSequence<keepdims = 0>(x)
            negated = SequenceMap(rows) <body = m (float r) => (float n) { n = Neg(r) }>
            count = SequenceLength(rows)
            empty = SequenceEmpty()
            reversed = Loop(count, "", empty) <
                body = b (int64 i, bool c, seq(float) s) => (bool c, seq(float) next) {
                    row = SequenceAt(negated, i)
                    next = SequenceInsert(s, row, zero)
                }>
            two = SequenceErase(reversed)
            y = ConcatFromSequence<axis = 1, new_axis = 1>(two)
        }"""
        self.check(model(graph), [sample(3, 2)], [-sample(3, 2)[:0:-1].T])

    def test_optionals(self) -> None:
        graph = """(float[2] x) => (bool a, bool b, float y) {
            some = Optional(x)
            none = Optional<type = float[2]>()
            a = OptionalHasElement(some)
            b = OptionalHasElement(none)
            y = OptionalGetElement(some)
        }"""
        self.check(model(graph), [sample(2)], [True, False, sample(2)])


class FunctionTest(OnnxTest):
    def test_attributes_defaults_and_optional_inputs(self) -> None:
        graph = f"""(float[2,3] x, float v) => (float a, float b) <int64[4] p = {{0, 0, 0, 1}}> {{
            a = local.padded(x, p, v)
            b = local.padded<how = "edge">(x, p)
        }}
        {_FUNCTION} padded <how: string = "constant"> (x, pads, value) => (y) {{
            y = Pad<mode: string = @how>(x, pads, value)
        }}"""
        x, pads = sample(2, 3), [(0, 0), (0, 1)]
        expected = [np.pad(x, pads, constant_values=9), np.pad(x, pads, "edge")]
        self.check(model(graph), [x, np.float32(9)], expected)

    def test_recursion_is_refused(self) -> None:
        graph = f"""(float x) => (float y) {{ y = local.f(x) }}
        {_FUNCTION} f (x) => (y) {{ y = local.g(x) }}
        {_FUNCTION} g (x) => (y) {{ y = local.f(x) }}"""
        self.check_refused(model(graph), "the function 'f' calls itself")

    def test_endless_expansion_is_refused(self) -> None:
        functions = "".join(
            f"{_FUNCTION} f{i} (x) => (y) {{ t = local.f{i + 1}(x)\n y = local.f{i + 1}(t) }}"
            for i in range(40)
        )
        last = f"{_FUNCTION} f40 (x) => (y) {{ y = Identity(x) }}"
        graph = f"(float x) => (float y) {{ y = local.f0(x) }} {functions} {last}"
        self.check_refused(model(graph), "expand to more than")

    def test_few_nodes_that_make_too_many_ops_are_refused(self) -> None:
        functions = "".join(
            f"{_FUNCTION} f{i} (x) => (y) {{ t = local.f{i + 1}(x)\n y = local.f{i + 1}(t) }}"
            for i in range(16)
        )
        body = "a = Softmax(x)\n b = Softmax(a)\n y = Softmax(b)"
        last = f"{_FUNCTION} f16 (x) => (y) {{ {body} }}"
        graph = f"(float[2, 3] x) => (float[2, 3] y) {{ y = local.f0(x) }} {functions} {last}"
        self.check_refused(model(graph), "1000000 ops")


if __name__ == "__main__":
    unittest.main()
