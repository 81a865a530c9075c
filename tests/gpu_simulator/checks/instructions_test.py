"""Single instructions, on every combination of awkward values. This also runs on a real GPU.

The answers for floats come from exact fractions, and must match to the bit, but for which NaN.
"""

import itertools
import math
import operator
import unittest
from fractions import Fraction

import numpy as np

from tests.gpu_simulator.checks.device import HEADER, Device

# The bits of the exponent and of the fraction.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
INTEGERS = ["s16", "u16", "s32", "u32", "s64", "u64"]
ROUNDINGS = {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}
COMPARISONS = {name: getattr(operator, name) for name in ["eq", "ne", "lt", "le", "gt", "ge"]}


def width(kind):
    return int(kind.lstrip("bfsu"))


def rounded(x, kind, mode="rn"):
    """The value of `kind` that a number rounds to."""
    if x == 0 or x != x or abs(x) == math.inf:
        return float(x)
    x, (exponent, fraction) = Fraction(x), FLOATS[kind]
    bias, sign = 2 ** (exponent - 1) - 1, 1 if x > 0 else -1
    power = abs(x.numerator).bit_length() - x.denominator.bit_length()  # The divisor is 2 ** n.
    unit = Fraction(2) ** (max(power, 1 - bias) - fraction)
    size, largest = abs(ROUNDINGS[mode](x / unit) * unit), (2 - 2.0**-fraction) * 2.0**bias
    if size > largest:
        size = math.inf if mode in ("rn", "rp" if sign > 0 else "rm") else largest
    return sign * float(size)


def encode(x, kind):
    if kind not in FLOATS:
        return int(x) % 2 ** width(kind)
    if kind == "bf16":
        return encode(x, "f32") >> 16
    return int.from_bytes(np.array(x, f"<f{width(kind) // 8}").tobytes(), "little")


def decode(bits, kind):
    if kind == "bf16":
        return decode(bits << 16, "f32")
    code = {"f": "f", "s": "i"}.get(kind[0], "u")
    return np.frombuffer(bits.to_bytes(8, "little"), f"<{code}{width(kind) // 8}")[0].item()


def samples(kind):
    if kind not in FLOATS:
        top = 2 ** (width(kind) - 1)
        values = [0, 1, 7, 31, 32, 70, 2049, 2**24 + 3, 0x9E3779B97F4A7C15, top - 1, top, -7, -1]
        return [decode(encode(x, kind), kind) for x in values]
    step, tiny = 2.0 ** -FLOATS[kind][1], decode(3, kind)
    values = [0.0, -0.0, 1 + step, -1.5, 2.5, 1 / 3, 1 + 2**-8 + 2**-40, -65519, 2**31, 1e19]
    extremes = [tiny, -tiny, rounded(2**1024, kind, "rz"), math.inf, -math.inf, math.nan]
    return [rounded(x, kind) for x in values] + extremes


def exactly(function, kind, mode):
    """Computes with fractions, and with floats where those cannot: infinities, and zero's sign."""

    def compute(*values):
        if not all(map(math.isfinite, values)):
            return function(*(math.copysign(1, x) if 0 < abs(x) < math.inf else x for x in values))
        if exact := function(*map(Fraction, values)):
            return rounded(exact, kind, mode)
        return None if mode == "rm" else function(*values)

    return compute


def to_integer(x, source, target, mode):
    bits, is_signed = width(target), target[0] == "s"
    if math.isnan(x):
        return 2 ** (bits - 1) if 64 in (bits, width(source)) else 0
    low = -(2 ** (bits - 1)) * is_signed
    return ROUNDINGS[mode](max(low, min(x, low + 2**bits - 1)))


def extreme(choose, keeps_nan):
    def compute(a, b):
        if math.isnan(a) or math.isnan(b):
            return math.nan if keeps_nan else a if math.isnan(b) else b
        return choose(a, b, key=lambda x: (x, math.copysign(1, x)))

    return compute


def extract(a, start, length, kind):
    start, length = start % 256, length % 256
    field = (a >> start) % 2**length
    return field - 2**length if kind[0] == "s" and length and field >> (length - 1) else field


def permute(a, b, selector):
    chosen = [((b << 32 | a) >> 8 * (selector >> 4 * i & 7) & 255, i) for i in range(4)]
    return sum((x // 128 * 255 if selector >> 4 * i & 8 else x) << 8 * i for x, i in chosen)


class InstructionsTest(unittest.TestCase):
    def setUp(self):
        self.device = self.enterContext(Device())

    def execute(self, code, kinds, columns):
        """`code` sets %d from %a, %b and %c. Gives the bits of each thread's %d."""
        sizes = [max(width(kind), 16) for kind in kinds]
        lines = [f".reg .b{size} %{name};" for name, size in zip("dabc", sizes, strict=False)]
        for i, (name, size) in enumerate(zip("abc", sizes[1:], strict=False)):
            lines.append(f"ld.global.b{size} %{name}, [%place+{8 * i}];")
        ptx = f"""{HEADER} .entry one(.param .u64 table) {{
            .reg .b64 %place; .reg .b32 %i, %j, %k; .reg .b16 %x, %y; .reg .pred %p;
            mov.u32 %i, %ctaid.x; mov.u32 %j, %tid.x; mad.lo.u32 %i, %i, 40, %j;
            ld.param.u64 %place, [table]; mad.wide.u32 %place, %i, 32, %place;
            {" ".join(lines)} {code}; st.global.b{sizes[0]} [%place+24], %d; ret; }}"""
        # A block has a full warp and a partial one.
        table = np.zeros((-(-len(columns) // 40) * 40, 4), np.uint64)
        table[: len(columns), : len(kinds) - 1] = np.array(columns, np.uint64)
        function = self.device.function(self.device.load(ptx), "one")
        self.device.run(function, table, grid=(len(table) // 40,), block=(40,))
        return table[: len(columns), 3].tolist()

    def check(self, code, kinds, reference):
        """`kinds` has the result's type first. Where `reference` gives None, anything goes."""
        result, *sources = kinds
        if "%" not in code:
            code += " " + ", ".join(["%d", "%a", "%b", "%c"][: len(kinds)])
        cases = list(itertools.product(*map(samples, sources)))
        columns = [list(map(encode, case, sources)) for case in cases]
        with self.subTest(code):
            for case, bits in zip(cases, self.execute(code, kinds, columns), strict=True):
                if (expected := reference(*case)) is not None:
                    expected = decode(encode(expected, result), result)
                    self.assertEqual(repr(decode(bits, result)), repr(expected), case)

    def test_integer_arithmetic(self):
        for t in INTEGERS:
            for name, reference in {
                "add": operator.add,
                "sub": operator.sub,
                "mul.lo": operator.mul,
                "mul.hi": lambda a, b, t=t: a * b >> width(t),
                "div": lambda a, b: math.trunc(Fraction(a, b)) if b else None,
                "rem": lambda a, b: a - b * math.trunc(Fraction(a, b)) if b else None,
                "min": min,
                "max": max,
            }.items():
                self.check(f"{name}.{t}", [t] * 3, reference)
            for name, reference in COMPARISONS.items():
                code = f"setp.{name}.{t} %p, %a, %b; selp.u32 %d, 1, 0, %p"
                self.check(code, ["u32", t, t], reference)
            self.check(f"shr.{t}", [t, t, "u32"], operator.rshift)
        self.check("mad.wide.s32", ["s64", "s32", "s32", "s64"], lambda a, b, c: a * b + c)
        self.check("mul.wide.u16", ["u32", "u16", "u16"], operator.mul)
        self.check("abs.s16", ["s16"] * 2, abs)
        self.check("neg.s64", ["s64"] * 2, operator.neg)

    def test_carries(self):
        add = "add.cc.u32 %i, %a, %b; addc.u32 %d, %c, 0"
        self.check(add, ["u32"] * 4, lambda a, b, c: c + (a + b >> 32))
        subtract = "sub.cc.u64 %a, %a, %b; subc.cc.u64 %a, %c, 0; subc.u64 %d, 0, 0"
        self.check(subtract, ["u64"] * 4, lambda a, b, c: -(c < (a < b)))

    def test_bits(self):
        for n in (32, 64):
            t = f"u{n}"
            self.check(f"shl.b{n}", [t, t, "u32"], lambda a, b: a << min(b, 64))
            self.check(f"popc.b{n}", ["u32", t], lambda a: a.bit_count())
            self.check(f"clz.b{n}", ["u32", t], lambda a, n=n: n - a.bit_length())
            self.check(f"brev.b{n}", [t, t], lambda a, n=n: int(f"{a:0{n}b}"[::-1], 2))
            self.check(f"bfind.s{n}", ["u32", f"s{n}"], lambda a: max(a, ~a).bit_length() - 1)
        for t in ("u32", "s32"):
            self.check(f"bfe.{t}", [t, t, "u32", "u32"], lambda *x, t=t: extract(*x, t))
        self.check("bfe.s64 %d, %a, 28, 9", ["s64"] * 2, lambda a: extract(a, 28, 9, "s64"))
        for code, reference in {
            "bfi.b32 %d, %a, %b, 4, 9": lambda a, b, _: b & ~0x1FF0 | a << 4 & 0x1FF0,
            "lop3.b32 %d, %a, %b, %c, 0xCA": lambda a, b, c: a & b | ~a & c,
            "shf.l.wrap.b32": lambda a, b, c: (b << 32 | a) << c % 32 >> 32,
            "shf.r.clamp.b32": lambda a, b, c: (b << 32 | a) >> min(c, 32),
            "prmt.b32": permute,
            "mov.b32 {%x, %y}, %a; mov.b32 %d, {%y, %x}": lambda a, *_: a << 16 | a >> 16,
        }.items():
            self.check(code, ["u32"] * 4, reference)

    def test_float_arithmetic(self):
        for t in FLOATS:
            for mode in ROUNDINGS if width(t) > 16 else ["rn"]:
                if t != "bf16":
                    self.check(f"sub.{mode}.{t}", [t] * 3, exactly(operator.sub, t, mode))
                    self.check(f"mul.{mode}.{t}", [t] * 3, exactly(operator.mul, t, mode))
            self.check(f"fma.rn.{t}", [t] * 4, exactly(lambda a, b, c: a * b + c, t, "rn"))
            for choose, nan in itertools.product([min, max], ["", ".NaN"][: 1 + (t != "f64")]):
                self.check(f"{choose.__name__}{nan}.{t}", [t] * 3, extreme(choose, bool(nan)))
        with np.errstate(all="ignore"):
            for t, number in {"f32": np.float32, "f64": np.float64}.items():
                self.check(f"div.rn.{t}", [t] * 3, lambda a, b, n=number: n(a) / n(b))
                self.check(f"sqrt.rn.{t}", [t] * 2, lambda a, n=number: np.sqrt(n(a)))
                self.check(f"copysign.{t}", [t] * 3, lambda a, b: math.copysign(b, a))
        flush = "mul.rn.ftz.f32 %d, %a, 0f3F800000"
        self.check(flush, ["f32"] * 2, lambda a: a * 0 if abs(a) < 2**-126 else a)

    def test_pairs(self):
        code = "cvt.rn.f16x2.f32 %i, %a, %b; neg.f16x2 %i, %i; mov.b32 {%s}, %i"
        for halves, index in [("%d, %x", 1), ("%x, %d", 0)]:
            self.check(
                code.replace("%s", halves),
                ["f16", "f32", "f32"],
                lambda *x, index=index: -rounded(x[index], "f16"),
            )

    def test_float_comparisons(self):
        for t, (name, holds) in itertools.product(["f16", "f32", "f64"], COMPARISONS.items()):
            for suffix in ("", "u"):
                self.check(
                    f"setp.{name}{suffix}.{t} %p, %a, %b; selp.u32 %d, 1, 0, %p",
                    ["u32", t, t],
                    lambda a, b, h=holds, s=suffix: h(a, b) if a == a and b == b else s == "u",
                )

    def test_conversions(self):
        narrowings = [("f32", "f64"), ("f16", "f64"), ("f16", "f32"), ("bf16", "f32")]
        pairs = list(itertools.product(["f16", "f32", "f64"], INTEGERS))
        for mode in ROUNDINGS:
            for to, source in narrowings + pairs:
                code = f"cvt.{mode}.{to}.{source}"
                self.check(code, [to, source], lambda a, t=to, m=mode: rounded(a, t, m))
            for source, to in pairs:
                given = (source, to, mode)
                code = f"cvt.{mode}i.{to}.{source}"
                self.check(code, [to, source], lambda a, given=given: to_integer(a, *given))
        for to, source in itertools.permutations(INTEGERS, 2):
            self.check(f"cvt.{to}.{source}", [to, source], lambda a: a)
        self.check("cvt.s64.s8", ["s64", "s16"], lambda a: (a + 128) % 256 - 128)
        self.check("cvt.s16.s32", ["s64", "s32"], lambda a: (a + 2**15) % 2**16 - 2**15)
        self.check("cvt.sat.u16.s64", ["u16", "s64"], lambda a: max(0, min(a, 65535)))
        self.check("cvt.sat.f32.f32", ["f32"] * 2, lambda a: min(a, 1.0) if a > 0 else 0.0)
        for name, reference in {"rni": np.rint, "rmi": np.floor, "rpi": np.ceil}.items():
            self.check(f"cvt.{name}.f64.f64", ["f64"] * 2, reference)

    def test_tf32_rounds_ties_away_from_zero(self):
        given = [[0x3F800FFF], [0x3F801000], [0xBF801000], [0x7F800000]]
        self.assertEqual(
            self.execute("cvt.rna.tf32.f32 %d, %a", ["u32", "f32"], given),
            [0x3F800000, 0x3F802000, 0xBF802000, 0x7F800000],
        )


if __name__ == "__main__":
    unittest.main()
