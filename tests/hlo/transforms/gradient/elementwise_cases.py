"""Element-wise ops, on real and on complex numbers."""

import numpy as np

from tests.hlo.transforms.gradient.harness import case

INSIDE_ONE = np.array([-0.8, -0.3, 0.2, 0.7])
POSITIVE = np.array([0.3, 1.1, 2.6, 9.5])
SIGNED = np.array([-2.2, -0.4, 0.6, 1.9])

DOMAINS = {
    **dict.fromkeys(["$abs", "$negate", "$cbrt", "$cosine", "$sine", "$tan", "$tanh"], SIGNED),
    **dict.fromkeys(["$exponential", "$exponential_minus_one", "$logistic"], SIGNED),
    **dict.fromkeys(["$log", "$log_plus_one", "$sqrt", "$rsqrt"], POSITIVE),
    **dict.fromkeys(["chlo.asin", "chlo.acos", "chlo.atanh", "chlo.erf_inv"], INSIDE_ONE),
    **dict.fromkeys(["chlo.atan", "chlo.asinh", "chlo.sinh", "chlo.cosh", "chlo.tan"], SIGNED),
    **dict.fromkeys(["chlo.erf", "chlo.erfc", "chlo.lgamma", "chlo.digamma"], SIGNED),
    "chlo.square": SIGNED,
    "chlo.acosh": POSITIVE + 1,
    "chlo.bessel_i1e": np.array([-20.0, -0.5, 0.0, 3.0]),
}
COMPLEX_UNARY = [
    *("$negate", "$sign", "$sine", "$cosine", "$tan", "$tanh", "$exponential", "$logistic"),
    *("$log", "$log_plus_one", "$sqrt", "$rsqrt", "chlo.conj", "chlo.asin", "chlo.acos"),
    *("chlo.atan", "chlo.asinh", "chlo.acosh", "chlo.atanh", "chlo.sinh", "chlo.cosh"),
]
ARITHMETIC = ["$add", "$subtract", "$multiply", "$divide", "$power"]


def real(op, **inputs):
    operands = ", ".join(f"%{name}" for name in inputs)
    types = ", ".join(["f64[4]"] * len(inputs))
    return case(f'%r = "{op}"({operands}) : ({types}) -> f64[4]\nreturn %r : f64[4]', **inputs)


def of_complex(line):
    """`line` makes %r from %z and %w."""
    return case(
        f"""%z = $complex %x, %y : c128[4]
        %w = $complex %y, %u : c128[4]
        %r = {line}
        %re = $real %r : (c128[4]) -> f64[4]
        %im = $imag %r : (c128[4]) -> f64[4]
        %abs = $abs %r : (c128[4]) -> f64[4]
        return %re, %im, %abs : f64[4], f64[4], f64[4]""",
        x=SIGNED,
        y=INSIDE_ONE[::-1],
        u=POSITIVE / 4,
    )


def with_constant_first(op, constant):
    return case(
        f"""%c = $constant dense<{constant}> : f64[4]
        %r = "{op}"(%c, %x) : (f64[4], f64[4]) -> f64[4]
        return %r : f64[4]""",
        x=POSITIVE,
    )


CASES = {
    **{op: real(op, x=x) for op, x in DOMAINS.items()},
    **{
        op: real(op, x=POSITIVE, y=SIGNED[::-1])
        for op in [*ARITHMETIC, "$remainder", "$atan2", "$maximum", "$minimum", "chlo.next_after"]
    },
    **{f"complex {op}": of_complex(f'"{op}"(%z) : (c128[4]) -> c128[4]') for op in COMPLEX_UNARY},
    **{f"complex {op}": of_complex(f"{op} %z, %w : c128[4]") for op in ARITHMETIC},
    "convert": of_complex("$convert %x : (f64[4]) -> c128[4]"),
    "polygamma": with_constant_first("chlo.polygamma", 2.0),
    "zeta": with_constant_first("chlo.zeta", 2.5),
    "clamp": real(
        "$clamp", low=[0.0, 0.0, 0.0, 3.0], x=[-1.0, 0.5, 2.0, 0.0], high=[1.0, 1.0, 1.0, 2.0]
    ),
    "scalar clamp": case(
        "%r = $clamp %low, %x, %high : (f64[], f64[4], f64[]) -> f64[4]\nreturn %r : f64[4]",
        low=-1.0,
        x=SIGNED,
        high=1.0,
    ),
    "reduce_precision": case(
        "%r = $reduce_precision %x, format = e10m51 : f64[4]\nreturn %r : f64[4]", x=SIGNED
    ),
    "steps": case(
        """%f = $floor %x : f64[4]
        %s = $sign %x : f64[4]
        %n = $convert %x : (f64[4]) -> i32[4]
        %t = $convert %n : (i32[4]) -> f64[4]
        %a = $add %f, %s : f64[4]
        %b = $add %a, %t : f64[4]
        %r = $multiply %b, %x : f64[4]
        return %r : f64[4]""",
        x=SIGNED,
    ),
    "guarded domain": case(
        """%zero = $constant dense<0.0> : f64[4]
        %root = $sqrt %x : f64[4]
        %y = $multiply %root, %root : f64[4]
        %p = $compare GT, %x, %zero : (f64[4], f64[4]) -> i1[4]
        %r = $select %p, %y, %x : i1[4], f64[4]
        return %r : f64[4]""",
        x=SIGNED,
    ),
    "sigmoid that overflows": case(
        """%one = $constant dense<1.0> : f64[4]
        %n = $negate %x : f64[4]
        %e = $exponential %n : f64[4]
        %s = $add %one, %e : f64[4]
        %r = $divide %one, %s : f64[4]
        return %r : f64[4]""",
        x=[-1000.0, -1.0, 0.5, 1000.0],
    ),
    "softplus at zero": case(
        """%zero = $constant dense<0.0> : f64[4]
        %m = $maximum %x, %zero : f64[4]
        %a = $abs %x : f64[4]
        %n = $negate %a : f64[4]
        %e = $exponential %n : f64[4]
        %l = $log_plus_one %e : f64[4]
        %r = $add %m, %l : f64[4]
        return %r : f64[4]""",
        x=[-1.0, 0.0, 0.0, 2.0],
    ),
}
