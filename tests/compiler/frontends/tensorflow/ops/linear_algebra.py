"""Products, decompositions, solves and Fourier transforms."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, complexes, floats, ints

raw = tf.raw_ops
la = tf.linalg
LOOSE = {"rtol": 1e-4, "atol": 2e-5}


@case(floats(2, 3), floats(3, 4), complexes(2, 3), ints(2, 2, 3, dtype=np.int8))
def products(a, b, z, small):
    batch = tf.stack([a, -a])
    return (
        a @ b,
        tf.matmul(b, a, transpose_a=True, transpose_b=True),
        raw.MatMul(a=z, b=z, transpose_b=True),
        raw.SparseMatMul(a=tf.cast(a, tf.bfloat16), b=b),
        raw.BatchMatMul(x=batch, y=batch, adj_x=True),
        raw.BatchMatMulV2(x=batch[:, None], y=tf.stack([b, b + 1, b * 2])),
        raw.BatchMatMulV2(x=z, y=z, adj_y=True),
        raw.BatchMatMulV3(x=small * 9, y=small, Tout=tf.int32, adj_y=True),
        a[:, :0] @ b[:0],
        raw.Einsum(inputs=[batch, b], equation="...ij,jk->k...i"),
        raw.Einsum(inputs=[batch], equation="iij->j"),
    )


def _solves(a, b):
    positive = tf.matmul(a, a, adjoint_b=True) + tf.eye(3, dtype=a.dtype)
    return (
        la.cholesky(positive),
        la.solve(a, b),
        la.inv(a, adjoint=True),
        la.triangular_solve(positive, b[0]),
        la.triangular_solve(positive[0], b, lower=False, adjoint=True),
        la.det(a),
        la.slogdet(a),
    )


real_solves = case(floats(2, 3, 3), floats(2, 3, 2), **LOOSE)(_solves)
complex_solves = case(complexes(2, 3, 3), complexes(2, 3, 2), **LOOSE)(_solves)


@case(floats(2, 2), floats(0, 0), floats(0, 2, 2))
def degenerate(a, empty, none):
    return (
        la.cholesky(-tf.abs(a))[:, 0],
        la.slogdet(a * 0),
        [op(x) for op in (la.det, la.inv, la.cholesky) for x in (empty, none)],
    )


# The signs of singular vectors and eigenvectors are arbitrary.
@case(floats(2, 4, 3), complexes(3, 3), **LOOSE)
def decompositions(a, z):
    s, u, v = la.svd(a)
    values, vectors = la.eigh(z)
    return (
        la.lu(a[:, :3], tf.int64),
        la.qr(a),
        la.qr(a[0], full_matrices=True),
        (s, tf.abs(u), tf.matmul(u * s[:, None], v, adjoint_b=True)),
        raw.Svd(input=z, compute_uv=False).s,
        (values, tf.abs(vectors), la.eigvalsh(a[0, :3])),
    )


@case(floats(4, 2), floats(4, 3), **LOOSE)
def least_squares(a, b):
    def solve(matrix, rhs, fast):
        return raw.MatrixSolveLs(matrix=matrix, rhs=rhs, l2_regularizer=0.5 * fast, fast=fast)

    return solve(a, b, True), solve(tf.transpose(a), b[:2], True), solve(a, b, False)


@case(floats(2, 3, 5), floats(2, 5, 2), **LOOSE)
def tridiagonal(bands, b):
    return la.tridiagonal_solve(bands, b), la.tridiagonal_matmul(bands, b)


@case(complexes(2, 3, 4), floats(2, 3, 5), **LOOSE)
def fourier(z, x):
    return (
        [op(input=z) for op in (raw.FFT, raw.FFT2D, raw.FFT3D, raw.IFFT, raw.IFFT2D, raw.IFFT3D)],
        [tf.signal.rfft(x, [n]) for n in (4, 8)],
        [tf.signal.irfft(z, [n]) for n in (3, 10)],
        tf.signal.rfft2d(x, [2, 5]),
        tf.signal.rfft3d(tf.cast(x, tf.float64)),
        tf.signal.irfft2d(tf.signal.rfft2d(x), [3, 5]),
        tf.signal.irfft3d(tf.signal.rfft3d(x[..., :4])),
    )
