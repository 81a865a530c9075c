"""Element-wise ops: arithmetic, comparisons, casts, activations and special functions."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, complexes, floats, ints

raw = tf.raw_ops
CORNERS = np.float32([np.nan, np.inf, -np.inf, 0, -0.0, 0.5, 1.5, 2.5, -2.5, 6, -7])


def each(names, *arguments):
    """Applies ops to positional arguments."""
    return [getattr(raw, name).__wrapped__(*arguments) for name in names.split()]


DIVISIONS = "Div FloorDiv FloorMod TruncateDiv"
ORDERS = "Equal NotEqual Less LessEqual Greater GreaterEqual Maximum Minimum"
GUARDED = "DivNoNan MulNoNan Xdivy Xlogy Xlog1py"
ELEMENTARY = "Exp Expm1 Log Log1p Sqrt Rsqrt Sin Cos Tan Sinh Cosh Tanh Sigmoid Inv Reciprocal"
GRADIENTS = "TanhGrad SigmoidGrad SqrtGrad RsqrtGrad ReciprocalGrad InvGrad"
ACTIVATIONS = "Relu Relu6 LeakyRelu Elu Selu Softplus Softsign"


@case(floats(2, 1, 3), floats(4, 1))
def broadcasting(x, y):
    names = "Add AddV2 Sub Mul RealDiv Mod TruncateMod Atan2 SquaredDifference Complex"
    return each(f"{names} {DIVISIONS}", x, y), tf.abs(x) ** y, x**3, y**2


@case(CORNERS[:, None], CORNERS)
def binary_corners(x, y):
    return each(f"{ORDERS} DivNoNan MulNoNan Xdivy FloorMod", x, y)


@case(np.float32([0, 0, 2, 3]), np.float32([0, -1, 0, 5]), rtol=0, atol=0)
def neighbours(x, y):
    return tf.math.nextafter(x[2:], y[2:]), each("Xlogy Xlog1py", x[:3], y[:3] * 1e-30)


@case(np.int32([[7], [-7], [6], [0]]), np.int32([2, -2, 3, -1]), np.uint8([200, 7, 1]))
def integers(x, y, u):
    return (
        each(f"{DIVISIONS} {ORDERS} Mod TruncateMod SquaredDifference", x, y),
        each("Abs Sign Neg Square OnesLike Relu Relu6", x),
        each("FloorDiv FloorMod Less Maximum", u, u[::-1]),
        x ** tf.abs(y),
    )


@case(ints(5, 1, low=-99, high=99), np.int32([-1, 0, 3, 31, 40]), np.uint8([255, 9, 3]))
def bits(x, y, u):
    return (
        each("BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift", x, y),
        each("LeftShift RightShift", u, u[::-1]),
        each("Invert PopulationCount", x),
    )


@case(floats(7, low=0.1, high=0.9), CORNERS)
def unary(x, corners):
    return (
        each(f"{ELEMENTARY} Asin Acos Atan Asinh Atanh", x),
        tf.acosh(x + 1),
        each("Abs Sign Floor Ceil Round Rint IsNan IsInf IsFinite", corners),
        raw.AccumulateNV2(inputs=[x, x, x * x], shape=[7]),
    )


@case(complexes(5), complexes(5, seed=1))
def complex_numbers(x, y):
    return (
        each(f"{ELEMENTARY} Angle ComplexAbs Conj Real Imag Sign Square Neg OnesLike", x),
        each(f"Mul RealDiv Pow SquaredDifference Equal {GUARDED} {GRADIENTS}", x, y),
    )


@case(floats(2, 11, low=-8, high=8), CORNERS, floats(11))
def activations(x, corners, dy):
    gradients = " ".join(f"{name}Grad" for name in ACTIVATIONS.split())
    return (
        each(f"{ACTIVATIONS} Softmax LogSoftmax", x),
        each(ACTIVATIONS, corners),
        each(gradients, dy, x[0]),
        each("ReluGrad Relu6Grad LeakyReluGrad", dy, corners),
        each(GRADIENTS, x[0], dy),
        tf.nn.leaky_relu(x, 3.0),
    )


@case(floats(2, 5, dtype=np.float16), rtol=4e-3, atol=1e-3)
def halves(x):
    return each(f"{ACTIVATIONS} Softmax Sigmoid Erf IsInf", x), each("FloorDiv Mul", x, x[0])


@case(floats(3, 3), floats(3, 3, seed=1), np.array([True, False, True]))
def selection(x, y, flags):
    return (
        [raw.Select(condition=c, x=x, y=y) for c in (flags, flags[1], x > y)],
        tf.where(flags, x[:, :1], 7.0),
        each("LogicalAnd LogicalOr Equal", flags, flags[:, None]),
        ~flags,
        [raw.ClipByValue(t=x, clip_value_min=a, clip_value_max=b) for a, b in [(y, -y), (0, 1)]],
        each("Equal NotEqual", x, y[:, :2], False),
        raw.ApproximateEqual(x=x, y=y, tolerance=1.0),
        raw.ApproximateEqual(x=x, y=x + 1e-6),
        tf.linalg.cross(x, y),
    )


@case(CORNERS, ints(2, 3))
def buckets(x, n):
    return [raw.Bucketize(input=t, boundaries=b) for t in (x, n) for b in ([-2.5, 0, 0, 6], [])]


@case(floats(2, 4, low=-99, high=99), complexes(3), ints(4, low=-999, high=999), rtol=0, atol=0)
def casts(x, z, n):
    wide = tf.cast(x, tf.float64) / 7
    narrowed = [(x, tf.bfloat16), (x, tf.float16), (wide, tf.float32)]
    return (
        [tf.cast(x, t) for t in (tf.int32, tf.bool, tf.complex64)],
        [tf.cast(n, t) for t in (tf.uint8, tf.int64, tf.bool, tf.float32)],
        [raw.Cast(x=z, DstT=t) for t in (tf.float32, tf.complex128)],
        [raw.Cast(x=v, DstT=t, Truncate=cut) for v, t in narrowed for cut in (False, True)],
        [tf.bitcast(z, t) for t in (tf.int64, tf.uint16, tf.float32)],
        [tf.bitcast(x, tf.int32), tf.bitcast(x, tf.uint8), tf.bitcast(x, tf.complex128)],
        [tf.bitcast(x[:, :2], t) for t in (tf.int64, tf.complex64)],
    )


def _special_functions(x, p):
    a = x[:, None]
    return (
        each("Erf Erfc Lgamma Digamma BesselI0e BesselI1e", tf.concat([x, 0.3 - x], 0)),
        each("Igamma Igammac", a, tf.concat([x, [0, -1]], 0)),
        tf.math.ndtri(p),
        tf.math.erfinv(p[3:6] - 0.5),
        tf.math.zeta(a[:3] + 1, x),
        tf.math.polygamma(tf.constant([[1], [2]], x.dtype), x),
        tf.math.betainc(x, x[::-1], p[:7]),
        tf.math.betainc(x[2], x[3], p),
    )


_POINTS = np.array([0.01, 0.7, 2.25, 5, 19.5, 21, 60]), np.array([0, 1e-30, 9e-4, 0.2, 0.5, 0.9, 1])
special_f32 = case(*map(np.float32, _POINTS), rtol=1e-4)(_special_functions)
special_f64 = case(*_POINTS, rtol=1e-11, atol=1e-300)(_special_functions)


@case(floats(5), v1=True)
def composition(x):
    attributes = {"T": tf.compat.v1.AttrValue(type=1), "op_names": tf.compat.v1.AttrValue()}
    attributes["op_names"].list.s.extend([b"Relu", b"Sqrt", b"Neg"])
    return x.graph.create_op("_UnaryOpsComposition", [x], attrs=attributes).outputs
