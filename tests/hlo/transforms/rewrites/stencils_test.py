"""However a stencil treats its edges, no step copies the grid."""

import unittest
from collections.abc import Callable

import numpy as np

from tests.hlo.transforms.rewrites.graph import Graph, Tensor

PASSES = "--hlo-inline-shifts --hlo-alternate-buffers"


def neighbours(u: Tensor) -> Tensor:
    return (u[:-2, 1:-1] + u[2:, 1:-1] * 0.5 + u[1:-1, :-2] - u[1:-1, 2:] * 0.7) * 0.4


def fixed(u: Tensor) -> Tensor:
    return u.scatter(neighbours(u), [1, 1])


def increased(u: Tensor) -> Tensor:
    return u.scatter(neighbours(u), [2, 0], add=True)


def rolled(u: Tensor) -> Tensor:
    return u[-1:, :].concatenate(0, u[:-1, :]) * 0.3 + u[:, 3:].concatenate(1, u[:, :3])


def padded(u: Tensor) -> Tensor:
    return neighbours(u.pad([1, 1], [1, 1], 2))


def wrapped(u: Tensor) -> Tensor:
    u = u[-1:, :].concatenate(0, u, u[:1, :])
    return neighbours(u[:, -1:].concatenate(1, u, u[:, :1]))


def simulate(g: Graph, step: Callable[[Tensor], Tensor], steps: int, *shape: int) -> Tensor:
    return g.input(*shape).iterate(steps, lambda _, u: step(u))


class StencilsTest(unittest.TestCase):
    def test_edges_become_pads(self) -> None:
        for step in (fixed, increased, rolled, padded, wrapped):
            with self.subTest(step=step.__name__):
                g = Graph()
                rewritten = g.rewrite(PASSES, simulate(g, step, 4, 17, 45))
                for op in ("concatenate", "dynamic_update_slice", "scatter"):
                    self.assertNotIn(op, rewritten.text)
                self.assertLessEqual(set(rewritten.shapes("pad")), {"17x45"})

    def test_rows_of_a_few_vectors(self) -> None:
        for step in (fixed, rolled, wrapped):
            with self.subTest(step=step.__name__):
                g = Graph()
                rewritten = g.rewrite(PASSES, simulate(g, step, 4, 15, 19))
                for op in ("concatenate", "dynamic_update_slice"):
                    self.assertNotIn(op, rewritten.text)

    def test_two_steps_at_a_time(self) -> None:
        for steps, copies in ((3, 1), (6, 2), (7, 3)):
            g = Graph()
            rewritten = g.rewrite(PASSES, simulate(g, fixed, steps, 16, 64))
            self.assertEqual(len(rewritten.shapes("subtract")), copies)

    def test_long_rows_and_wide_margins(self) -> None:
        g = Graph()
        u = g.input(2, 33_000)
        shifted = u[:, 50:].concatenate(1, u[:, :50]) + u[:, :-37].pad([0, 37], [0, 0], 1)
        self.assertNotIn("concatenate", g.rewrite(PASSES, shifted).text)

    def test_border_keeps_its_bits(self) -> None:
        bits = np.full((16, 64), 0x7F80_0001, np.uint32)  # A signalling NaN.
        g = Graph()
        (u,) = g.run(fixed(g.feed(bits.view(np.float32))))
        np.testing.assert_array_equal(u.view(np.uint32)[:, [0, -1]], bits[:, [0, -1]])

    def test_window_that_does_not_fit_is_skipped(self) -> None:
        g = Graph()
        u = g.input(4, 5)
        results = u.scatter(g.input(2, 2), [3, 0]), u.scatter(g.input(2, 2), [0, -1])
        self.assertNotIn("dynamic_update_slice", g.rewrite("", *results).text)


if __name__ == "__main__":
    unittest.main()
