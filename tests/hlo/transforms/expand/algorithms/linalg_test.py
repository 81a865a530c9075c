"""Decompositions and solves, by their residuals and invariants and against NumPy's LAPACK."""

import itertools
import unittest
from functools import partial

import numpy as np
from numpy.testing import assert_array_equal

from tests.hlo.transforms.expand.algorithms.programs import Array, Program, assert_close, normal

assert_matrices_close = partial(assert_close, axes=(-2, -1))


def lapack(routine: str, a: Array) -> str:
    precision = {"f": "s", "d": "d", "F": "c", "D": "z"}[a.dtype.char]
    return f"lapack_{precision}{routine}_ffi"


def letters(**options: str) -> str:
    return ", ".join(f"{name} = {ord(letter)} : ui8" for name, letter in options.items())


def flags(**options: bool) -> str:
    return ", ".join(f"{name} = {str(flag).lower()}" for name, flag in options.items())


def per_matrix(a: Array, *shape: int, dtype: np.typing.DTypeLike | None = None) -> Array:
    return np.zeros((*a.shape[:-2], *shape), dtype or a.dtype)


def integers(a: Array, *shape: int) -> Array:
    return per_matrix(a, *shape, dtype=np.int32)


def adjoint(a: Array) -> Array:
    return a.conj().mT


def wide(a: Array) -> Array:
    return a.astype(np.result_type(a, np.float64))


def in_triangle(a: Array, lower: bool) -> Array:
    """Puts NaN where a routine must not read."""
    mask = np.tri(a.shape[-1], dtype=bool)
    return np.where(mask if lower else mask.T, a, np.nan)


def awkward_batch(m: int, n: int, dtype: np.typing.DTypeLike) -> Array:
    """Ordinary, huge, tiny, rank-one, graded, zero and identity matrices."""
    a = normal([7, m, n], dtype)
    limit = np.finfo(a.dtype).max ** 0.8
    a[1] *= limit
    a[2] /= limit
    a[3] = a[3, :, :1] * a[3, :1, :]
    a[4] *= 0.01 ** np.arange(n)
    a[5] = 0
    a[6] = np.eye(m, n)
    return a


def assert_orthonormal(q: Array) -> None:
    assert_close(adjoint(q) @ q, per_matrix(q, 1, 1) + np.eye(q.shape[-1]))


def q_of(packed: Array, taus: Array) -> Array:
    m = packed.shape[-2]
    q = per_matrix(wide(packed), 1, 1) + np.eye(m)
    for j in range(taus.shape[-1]):
        v = (np.tril(packed, -1) + np.eye(*packed.shape[-2:]))[..., j : j + 1]
        q = q - taus[..., j, None, None] * (q @ v) @ adjoint(v)
    return q


class LinalgTest(unittest.TestCase):
    def setUp(self) -> None:
        self.program = Program()

    def add_cholesky(self, x: Array, lower: bool) -> None:
        a = x @ adjoint(x) + np.eye(x.shape[-1], dtype=x.dtype)
        expected = np.linalg.cholesky(wide(a), upper=not lower)
        a[-1, 2, 2] = -1

        def check_op(factor: Array) -> None:
            assert_close(factor[:-1], expected[:-1])
            self.assertTrue(np.isnan(factor[-1]).all())

        def check_call(factor: Array, info: Array) -> None:
            assert_close(factor[:-1], in_triangle(expected, lower)[:-1])
            assert_array_equal(info, [0, 0, 3])

        a = in_triangle(a, lower)
        self.program.op("cholesky", flags(lower=lower), [a], [a], check_op)
        options = letters(uplo="L" if lower else "U")
        self.program.call(lapack("potrf", a), options, [a], [a, integers(a)], check_call)

    def test_cholesky(self) -> None:
        self.add_cholesky(normal([3, 5, 5], np.float32), lower=True)
        self.add_cholesky(normal([3, 4, 4], np.complex128), lower=False)
        self.program.check()

    def test_triangular_solve(self) -> None:
        kinds = {"N": "NO_TRANSPOSE", "T": "TRANSPOSE", "C": "ADJOINT"}
        for i, (left, lower, kind) in enumerate(
            itertools.product([True, False], [True, False], kinds)
        ):
            unit = i % 5 == 0
            a = normal([2, 4, 4], np.complex64 if kind == "C" else np.float32, i) / 4
            a = in_triangle(a + np.eye(4, dtype=a.dtype), lower)
            b = normal([2, 4, 3] if left else [2, 3, 4], a.dtype)
            matrix = np.nan_to_num(wide(a))
            if unit:
                matrix[:, range(4), range(4)], a[:, range(4), range(4)] = 1, np.nan
            inverse = np.linalg.inv({"N": matrix, "T": matrix.mT, "C": adjoint(matrix)}[kind])
            check = partial(assert_close, expected=inverse @ b if left else b @ inverse)
            if i % 2 == 0:
                options = flags(left_side=left, lower=lower, unit_diagonal=unit)
                options += f", transpose_a = #stablehlo<transpose {kinds[kind]}>"
                self.program.op("triangular_solve", options, [a, b], [b], check)
            else:
                options = letters(side="RL"[left], uplo="UL"[lower], diag="NU"[unit], trans_x=kind)
                self.program.call(lapack("trsm", a), options, [a, b], [b], check)
        self.program.check()

    def add_lu(self, a: Array) -> None:
        m, n = a.shape[-2:]
        k = min(m, n)
        a[1, :, 1] = 0

        def check(lu: Array, pivots: Array, info: Array) -> None:
            swapped = a.copy()
            for i, j in np.ndindex(pivots.shape):
                swapped[i, [j, pivots[i, j] - 1]] = swapped[i, [pivots[i, j] - 1, j]]
            lower = np.tril(lu[..., :k], -1) + np.eye(m, k, dtype=a.dtype)
            assert_close(lower @ np.triu(lu[:, :k]), swapped)
            self.assertLessEqual(np.abs(lower).max(), 2**0.5 if np.iscomplexobj(a) else 1)
            assert_array_equal(info, [0, 2])

        self.program.call(lapack("getrf", a), "", [a], [a, integers(a, k), integers(a)], check)

    def test_lu(self) -> None:
        self.add_lu(normal([2, 7, 4], np.float32))
        self.add_lu(normal([2, 3, 5], np.complex128))
        pivots = np.array([[2, 2, 3], [0, 99, 2]], np.int32)
        order = np.array([[2, 0, 3, 1], [0, 1, 2, 3]], np.int32)
        check = partial(assert_array_equal, order)
        self.program.call("cu_lu_pivots_to_permutation", "", [pivots], [order], check)
        self.program.check()

    def test_large_matrices_are_done_in_blocks(self) -> None:
        self.add_lu(normal([2, 45, 37], np.float64))
        self.add_lu(normal([2, 18, 23], np.complex128))
        self.add_cholesky(normal([3, 35, 35], np.float64), lower=True)
        self.add_cholesky(normal([3, 19, 19], np.complex128), lower=False)
        b = normal([2, 35, 5], np.float64)
        for lower in [True, False]:
            a = in_triangle(normal([2, 35, 35], np.float64) / 9 + np.eye(35), lower)
            options = flags(left_side=True, lower=lower, unit_diagonal=False)
            options += ", transpose_a = #stablehlo<transpose NO_TRANSPOSE>"
            check = partial(assert_close, expected=np.linalg.solve(np.nan_to_num(a), b))
            self.program.op("triangular_solve", options, [a, b], [b], check)

        late = np.diag(np.arange(35.0) != 29)[None].astype(np.float64)
        results = [late, integers(late, 35), integers(late)]
        self.program.call(
            lapack("getrf", late), "", [late], results, lambda *y: assert_array_equal(y[2], [30])
        )
        self.program.check()

    def test_tridiagonal_solve_pivots(self) -> None:
        below, diagonal, above = normal([3, 6], np.float64)
        diagonal[0] = 0
        b = normal([6, 2], np.float64)
        a = np.diag(below[1:], -1) + np.diag(diagonal) + np.diag(above[:-1], 1)
        below[0] = above[-1] = np.nan
        check = partial(assert_close, expected=np.linalg.solve(a, b))
        self.program.call("cusparse_gtsv2_ffi", "", [below, diagonal, above, b], [b], check)
        self.program.check()

    def test_perturbed_tridiagonal_solve_finds_the_null_space(self) -> None:
        # The first matrix has the null vector (1, 0, -1), and the second is regular.
        ones = np.ones([2, 3], np.complex64)
        diagonal = ones * np.array([[0], [3]], np.complex64)
        b = normal([2, 3, 1], np.complex64)
        regular = 3 * np.eye(3) + np.eye(3, k=1) + np.eye(3, k=-1)

        def check(x: Array) -> None:
            np.testing.assert_allclose(x[0, :, 0] / x[0, 0, 0], [1, 0, -1], atol=1e-4)
            assert_close(x[1], np.linalg.solve(regular, b[1]))

        target = "tridiagonal_solve_perturbed_ffi"
        self.program.call(target, "", [ones, diagonal, ones, b], [b], check)
        self.program.check()

    def add_qr(self, a: Array) -> None:
        m, n = a.shape[-2:]
        k = min(m, n)
        transposed, expected_taus = np.linalg.qr(wide(a), "raw")

        def check(packed: Array, taus: Array) -> None:
            assert_matrices_close((q_of(packed, taus) @ np.triu(packed)).astype(a.dtype), a)
            assert_close(packed[[0, 5, 6]], transposed.mT[[0, 5, 6]])
            assert_close(taus[[0, 5, 6]], expected_taus[[0, 5, 6]])

        def check_pivoted(packed: Array, order: Array, taus: Array) -> None:
            product = (q_of(packed, taus) @ np.triu(packed)).astype(a.dtype)
            assert_matrices_close(product, np.take_along_axis(a, order[:, None] - 1, -1))
            self.assertEqual(order[0, 0], 3)
            self.assertTrue((np.diff(np.abs(packed[1:3].diagonal(0, 1, 2))) <= 0).all())

        taus, leading = per_matrix(a, k), integers(a, n)
        leading[0, 2] = 1
        self.program.call(lapack("geqrf", a), "", [a], [a, taus], check)
        self.program.call(lapack("geqp3", a), "", [a, leading], [a, leading, taus], check_pivoted)

    def test_qr_has_lapacks_signs(self) -> None:
        self.add_qr(awkward_batch(6, 4, np.float32))
        self.add_qr(awkward_batch(3, 5, np.complex128))
        self.program.check()

    def test_products_with_q(self) -> None:
        transposed, taus = np.linalg.qr(normal([5, 3], np.complex128), "raw")
        packed = np.ascontiguousarray(transposed.T)
        q = q_of(packed, taus)
        check = partial(assert_close, expected=q[:, :3])
        self.program.call("lapack_zungqr_ffi", "", [packed, taus], [packed], check)
        for left, transpose in itertools.product([True, False], repeat=2):
            c = normal([5, 2] if left else [2, 5], np.complex128)
            factor = adjoint(q) if transpose else q
            check = partial(assert_close, expected=factor @ c if left else c @ factor)
            options = flags(left=left, transpose=transpose)
            self.program.call("lapack_zunmqr_ffi", options, [packed, taus, c], [c], check)
        self.program.check()

    def add_eigh(self, x: Array, lower: bool) -> None:
        a = x + adjoint(x)
        given = in_triangle(np.concatenate([a, np.full_like(a[:1], np.inf)]), lower)

        def check(vectors: Array, values: Array, info: Array) -> None:
            assert_array_equal(info, [0] * len(a) + [1])
            vectors, values = vectors[:-1], values[:-1]
            assert_close(values, np.linalg.eigvalsh(wide(a)), axes=(-1,))
            assert_orthonormal(vectors)
            assert_matrices_close(vectors * values[:, None] @ adjoint(vectors), a)

        results = [given, per_matrix(given.real, a.shape[-1]), integers(given)]
        target = lapack("heevd" if np.iscomplexobj(a) else "syevd", a)
        self.program.call(target, letters(mode="V", uplo="UL"[lower]), [given], results, check)

    def test_eigh(self) -> None:
        self.add_eigh(awkward_batch(7, 7, np.float32), lower=True)
        self.add_eigh(awkward_batch(4, 4, np.complex128), lower=False)
        self.add_eigh(awkward_batch(1, 1, np.float64), lower=True)
        self.program.check()

    def add_svd(self, a: Array, mode: str, target: str = "", options: str = "") -> None:
        m, n = a.shape[-2:]
        k = min(m, n)
        given = np.concatenate([a, np.full_like(a[:1], np.nan)])
        u = per_matrix(given, m, m if mode == "A" else k)
        vh = per_matrix(given, n if mode == "A" else k, n)

        def check(_: Array, values: Array, u: Array, vh: Array, info: Array) -> None:
            assert_array_equal(info, [0] * len(a) + [1 if k else 0])
            if "transposed" in options:
                u, vh = vh, u
            if "gesvdj" in target:
                vh = adjoint(vh)
            values, u, vh = values[:-1], u[:-1], vh[:-1]
            assert_close(values, np.linalg.svd(wide(a), compute_uv=False), axes=(-1,))
            if mode != "N":
                assert_orthonormal(u)
                assert_orthonormal(adjoint(vh))
                assert_matrices_close(u[..., :k] * values[:, None] @ vh[:, :k], a)

        factors = [vh, u] if "transposed" in options else [u, vh.mT if "gesvdj" in target else vh]
        results = [given, per_matrix(given.real, k), *factors, integers(given)]
        options = options or letters(mode=mode)
        self.program.call(target or lapack("gesdd", a), options, [given], results, check)

    def test_svd(self) -> None:
        self.add_svd(awkward_batch(8, 5, np.float32), "A")
        self.add_svd(awkward_batch(3, 4, np.complex128), "S")
        self.add_svd(awkward_batch(6, 6, np.float64), "N")
        self.add_svd(normal([2, 3, 0], np.float32), "A")
        self.program.check()

    def test_svd_for_cuda(self) -> None:
        a = awkward_batch(2, 3, np.float32)
        thin = flags(compute_uv=True, full_matrices=False)
        self.add_svd(a, "S", "cusolver_gesvdj_ffi", thin)
        self.add_svd(a, "S", "cusolver_gesvd_ffi", f"{thin}, transposed = true")
        self.program.check()


if __name__ == "__main__":
    unittest.main()
