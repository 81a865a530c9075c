"""Small models that between them reach each kind of kernel and each type, with their inputs."""

from dataclasses import dataclass

import numpy as np

DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i64": np.int64}


@dataclass
class Model:
    name: str
    text: str
    inputs: list[np.ndarray]
    rtol: float = 0  # Without a tolerance, even the signs of zeros must agree.
    atol: float = 0


def random(element: str, *shape: int) -> np.ndarray:
    return np.random.default_rng(shape).standard_normal(shape).astype(DTYPES[element])


def type_of(array: np.ndarray) -> str:
    element = next(name for name, dtype in DTYPES.items() if dtype == array.dtype)
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}{element}>"


def constant(array: np.ndarray) -> str:
    return f'stablehlo.constant dense<"0x{array.tobytes().hex()}"> : {type_of(array)}'


def function(inputs: list[np.ndarray], body: str, results: dict[str, str]) -> str:
    """The inputs are %x0, %x1 and so on. `results` gives the type of each returned value."""
    parameters = ", ".join(f"%x{i}: {type_of(x)}" for i, x in enumerate(inputs))
    types = ", ".join(results.values())
    ending = f"return {', '.join(results)} : {types}"
    return f"func.func @main({parameters}) -> ({types}) {{\n{body}\n{ending}\n}}\n"


def dense_layer(element: str, tolerance: float, batch: int = 67) -> Model:
    """Large enough for threads, with weights, and with edges that fill no tile."""
    x, weights = random(element, batch, 130), random(element, 130, 203)
    wide, rows = f"tensor<{batch}x203x{element}>", f"tensor<{batch}x{element}>"
    reduced = f"across dimensions = [1] : ({wide}, tensor<{element}>) -> {rows}"
    body = f"""
      %w = {constant(weights / 8)}
      %zero = {constant(np.zeros((), x.dtype))}
      %y = stablehlo.dot_general %x0, %w, contracting_dims = [1] x [0]
          : ({type_of(x)}, {type_of(weights)}) -> {wide}
      %top = stablehlo.reduce(%y init: %zero) applies stablehlo.maximum {reduced}
      %e = stablehlo.exponential %y : {wide}
      %sum = stablehlo.reduce(%e init: %zero) applies stablehlo.add {reduced}"""
    text = function([x], body, {"%y": wide, "%top": rows, "%sum": rows})
    return Model(f"dense_{element}_{batch}", text, [x], tolerance, tolerance)


def convolution() -> Model:
    x, weights = random("f32", 1, 13, 11, 5), random("f32", 3, 3, 5, 19)
    result = "tensor<1x13x11x19xf32>"
    body = f"""
      %w = {constant(weights)}
      %y = stablehlo.convolution(%x0, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
          window = {{pad = [[1, 1], [1, 1]]}}
          {{batch_group_count = 1 : i64, feature_group_count = 1 : i64}}
          : ({type_of(x)}, {type_of(weights)}) -> {result}"""
    return Model("convolution", function([x], body, {"%y": result}), [x], 1e-5, 1e-5)


def hard_numbers(element: str) -> np.ndarray:
    """Special values, ordinary ones, and random bits, which cover every exponent."""
    info = np.finfo(DTYPES[element])
    edges = [0, 0.5, 1, 2.5, 4, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal]
    edges += [*np.nextafter(np.array([1, 4], info.dtype), 0), *(info.tiny * np.arange(1, 9) / 9)]
    bits = np.frombuffer(np.random.default_rng(0).bytes(400 * info.dtype.itemsize), info.dtype)
    specials = np.array(edges, info.dtype)
    return np.concatenate([specials, -specials, random(element, 101) * 4, bits])


def elementwise(name: str, x: np.ndarray, unary: str, binary: str, **tolerances) -> Model:
    inputs = [x, np.roll(x, 21)]
    calls = dict.fromkeys(unary.split(), "%x0") | dict.fromkeys(binary.split(), "%x0, %x1")
    body = "\n".join(f"%{op} = stablehlo.{op} {used} : {type_of(x)}" for op, used in calls.items())
    results = {f"%{op}": type_of(x) for op in calls}
    return Model(name, function(inputs, body, results), inputs, **tolerances)


def exact_math(element: str) -> Model:
    unary = "sqrt floor ceil round_nearest_even round_nearest_afz sign"
    binary = "add multiply divide remainder maximum minimum"
    return elementwise(f"exact_{element}", hard_numbers(element), unary, binary)


def rounded_math(element: str) -> Model:
    """Each side may be off by its budget of a few units in the last place."""
    unary = "exponential exponential_minus_one log log_plus_one logistic tanh sine cosine tan cbrt"
    info = np.finfo(DTYPES[element])
    tolerances = {"rtol": 8 * info.eps, "atol": 8 * info.smallest_subnormal}
    x = hard_numbers(element)
    return elementwise(f"math_{element}", x, f"{unary} rsqrt", "power atan2", **tolerances)


def integers() -> Model:
    edges = np.array([0, -1, 1, 63, 64, -(2**63), 2**63 - 1, 2**32, -(2**31)] * 5)
    generator = np.random.default_rng(0)
    x = np.frombuffer(generator.bytes(8 * 200), np.int64) >> generator.integers(0, 64, 200)
    binary = "multiply divide remainder shift_left shift_right_arithmetic shift_right_logical"
    unary = "popcnt count_leading_zeros abs"
    return elementwise("integers", np.concatenate([edges, x]), unary, binary)


def conversions() -> Model:
    """There and back again, through each type."""
    x = hard_numbers("f64")
    body, results = "", {}
    for element in ("f32", "f16", "bf16", "f8E4M3FN", "i64", "ui64", "i32", "i8"):
        narrow = f"tensor<{x.size}x{element}>"
        body += f"""
          %to_{element} = stablehlo.convert %x0 : ({type_of(x)}) -> {narrow}
          %square_{element} = stablehlo.multiply %to_{element}, %to_{element} : {narrow}
          %{element} = stablehlo.convert %square_{element} : ({narrow}) -> {type_of(x)}"""
        results[f"%{element}"] = type_of(x)
    return Model("conversions", function([x], body, results), [x])


def sorts() -> Model:
    x = random("f32", 3, 301)
    order = "tensor<3x301xi32>"
    less = """%less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
              stablehlo.return %less : tensor<i1>"""
    body = f"""
      %alone = "stablehlo.sort"(%x0) ({{^bb0(%a: tensor<f32>, %b: tensor<f32>): {less}}})
          {{dimension = 1}} : ({type_of(x)}) -> {type_of(x)}
      %i = stablehlo.iota dim = 1 : {order}
      %sorted, %order = "stablehlo.sort"(%x0, %i)
          ({{^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>, %d: tensor<i32>): {less}}})
          {{dimension = 1, is_stable = true}}
          : ({type_of(x)}, {order}) -> ({type_of(x)}, {order})"""
    return Model("sorts", function([x], body, {"%alone": type_of(x), "%order": order}), [x])


def loop() -> Model:
    """A recurrent step, as many times as an input says, on a row that it looks up."""
    inputs = [random("f32", 9, 48), random("f32", 48, 48) / 7, np.array(7, np.int64)]
    row, index = "tensor<1x48xf32>", "tensor<i64>"
    body = f"""
      %zero = stablehlo.constant dense<0> : {index}
      %one = stablehlo.constant dense<1> : {index}
      %start = stablehlo.constant dense<0.5> : {row}
      %count, %end = stablehlo.while(%i = %zero, %h = %start) : {index}, {row} cond {{
        %go = stablehlo.compare LT, %i, %x2 : ({index}, {index}) -> tensor<i1>
        stablehlo.return %go : tensor<i1>
      }} do {{
        %row = stablehlo.dynamic_slice %x0, %i, %zero, sizes = [1, 48]
            : ({type_of(inputs[0])}, {index}, {index}) -> {row}
        %y = stablehlo.dot_general %h, %x1, contracting_dims = [1] x [0]
            : ({row}, {type_of(inputs[1])}) -> {row}
        %sum = stablehlo.add %y, %row : {row}
        %next = stablehlo.tanh %sum : {row}
        %j = stablehlo.add %i, %one : {index}
        stablehlo.return %j, %next : {index}, {row}
      }}"""
    return Model("loop", function(inputs, body, {"%count": index, "%end": row}), inputs, 1e-5, 1e-5)


def entries() -> list[Model]:
    """The first two have the same weights, and those are most of all."""
    return [dense_layer("f32", 1e-5), dense_layer("f32", 1e-5, batch=1), convolution()]


def all_models() -> list[Model]:
    return [
        dense_layer("f32", 1e-5),
        dense_layer("f64", 1e-13),
        convolution(),
        *(exact_math(element) for element in ("f16", "f32", "f64")),
        *(rounded_math(element) for element in ("f32", "f64")),
        integers(),
        conversions(),
        sorts(),
        loop(),
    ]
