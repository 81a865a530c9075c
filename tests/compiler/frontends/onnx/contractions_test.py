"""Matrix products and determinants."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import OnnxTest, model, sample


def product(node: str, *shapes: list[int]) -> str:
    inputs = ", ".join(f"float{shape} x{i}" for i, shape in enumerate(shapes))
    names = ", ".join(f"x{i}" for i in range(len(shapes)))
    return model(f"({inputs}) => (float y) {{ y = {node}({names}) }}")


class ContractionsTest(OnnxTest):
    def test_matmul_follows_numpy_without_broadcasting_an_operand(self) -> None:
        for left, right in [([5, 2, 3], [3, 4]), ([6, 1, 2, 3], [5, 3, 4]), ([3], [2, 3, 4])]:
            text, x, y = product("MatMul", left, right), sample(*left), sample(*right)
            self.check(text, [x, y], [x @ y])
            self.assertNotIn("broadcast", self.imported(text))

    def test_gemm(self) -> None:
        text = product("Gemm<transA = 1, transB = 1, alpha = 0.5, beta = 2.0>", [3, 2], [4, 3], [4])
        a, b, c = sample(3, 2), sample(4, 3), sample(4)
        self.check(text, [a, b, c], [0.5 * a.T @ b.T + 2 * c])

    def test_einsum(self) -> None:
        for equation, shapes in [
            ("iji, j -> i", [[2, 3, 2], [3]]),
            ("b...i, ...iA", [[2, 5, 1, 3], [4, 3, 6]]),
            ("ab, cd, bc -> da", [[2, 3], [4, 5], [3, 4]]),
        ]:
            inputs = [sample(*shape) for shape in shapes]
            text = product(f'Einsum<equation = "{equation}">', *shapes)
            self.check(text, inputs, [np.einsum(equation, *inputs)])

    def test_det_counts_row_exchanges(self) -> None:
        x = np.array([[[0, 2], [4, 1]], [[4, 1], [0, 2]], [[1, 2], [2, 4]]], np.float32)
        self.check(product("Det", [3, 2, 2]), [x], [np.array([-8, 8, 0], np.float32)])

    def test_zero_points_for_each_row_and_column(self) -> None:
        graph = """(uint8[2,2] a, int8[2,2] b, uint8[2] rows, int8[2] columns) => (int32 y) {
            y = MatMulInteger(a, b, rows, columns)
        }"""
        a, rows = np.array([[0, 255], [7, 9]], np.uint8), np.array([255, 1], np.uint8)
        b, columns = np.array([[127, 2], [-128, 3]], np.int8), np.array([-128, 5], np.int8)
        y = (a.astype(np.int32) - rows[:, None]) @ (b.astype(np.int32) - columns)
        self.check(model(graph), [a, b, rows, columns], [y])

    def test_refusals(self) -> None:
        for node, phrase in [
            ("MatMul", "cannot multiply f32[2,3] by f32[4,5]"),
            ("Gemm<transA = 1>", "the contracted dimensions differ: 2 and 4"),
            ('Einsum<equation = "ij,jk">', "sizes 3 and 4 for 'j'"),
            ('Einsum<equation = "ijk,ab">', "'ijk' does not describe f32[2,3]"),
            ('Einsum<equation = "ij,ab->ii">', "distinct letters"),
        ]:
            self.check_refused(product(node, [2, 3], [4, 5]), phrase)


if __name__ == "__main__":
    unittest.main()
