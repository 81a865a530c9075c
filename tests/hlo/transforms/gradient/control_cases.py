"""Branches, loops and markers."""

import numpy as np

from tests.hlo.transforms.gradient.harness import Case, case, spell_out

CONSTANTS = "\n".join(f"%c{n} = $constant dense<{n}> : i32[]" for n in range(6))


def loop(name, state, body, first=0, test="LT", last=4, step="add"):
    """`state` maps names to first values and types. `body` sets NAME_next from %iNAME and them."""
    i = f"%i{name}"
    types = ", ".join(["i32[]", *(type for _, type in state.values())])
    firsts = ", ".join(f"%{key} = %{value}" for key, (value, _) in state.items())
    return f"""%{name}:{len(state) + 1} = $while({i} = %c{first}, {firsts}) : {types} cond {{
      %go = $compare {test}, {i}, %c{last} : (i32[], i32[]) -> i1[]
      $return %go : i1[]
    }} do {{
      {body}
      {i}_next = ${step} {i}, %c1 : i32[]
      $return {i}_next, {", ".join(f"%{key}_next" for key in state)} : {types}
    }}"""


def scan(zeros="%zeros = $constant dense<0.0> : f64[4,3]", **counting):
    body = """%row = $dynamic_slice %xs, %ir, %c0, sizes = [1, 3]
          : (f64[4,3], i32[], i32[]) -> f64[1,3]
      %p = $dot %h, %w : (f64[1,3], f64[3,3]) -> f64[1,3]
      %s = $add %p, %row : f64[1,3]
      %h_next = $tanh %s : f64[1,3]
      %ys_next = $dynamic_update_slice %ys, %h_next, %ir, %c0
          : (f64[4,3], f64[1,3], i32[], i32[]) -> f64[4,3]"""
    steps = loop("r", {"h": ("h0", "f64[1,3]"), "ys": ("zeros", "f64[4,3]")}, body, **counting)
    return case(
        f"{CONSTANTS}\n{zeros}\n{steps}\nreturn %r#1, %r#2 : f64[1,3], f64[4,3]",
        xs=(4, 3),
        w=(3, 3),
        h0=(1, 3),
    )


def branches(index, x="x"):
    return f"""%b = "$case"({index}) ({{
      %e = $exponential %{x} : f64[3]
      %m = $multiply %e, %y : f64[3]
      $return %m : f64[3]
    }}, {{
      $return %y : f64[3]
    }}, {{
      %s = $sine %{x} : f64[3]
      %t = $tanh %s : f64[3]
      $return %t : f64[3]
    }}) : (i32[]) -> f64[3]"""


def of_vectors(lines, result, **inputs):
    return case(f"{CONSTANTS}\n{lines}\nreturn {result} : f64[3]", x=(3,), y=(3,), **inputs)


class Overridden(Case):
    """Differentiates a sine that only its override connects with the input."""

    def function(self, name):
        if name != "main":
            return super().function(name)
        return spell_out("""func.func @main(%x: f64[3]) -> f64[3] {
          %fixed = $custom_call @graphcc.stop_gradient(%x) : (f64[3]) -> f64[3]
          %y = $sine %fixed : f64[3]
          %r = $custom_call @graphcc.override_gradient(%y, %x) {api_version = 4 : i32,
              backend_config = {name = "Sine", inputs = 1}, called_computations = [@of_sine]}
              : (f64[3], f64[3]) -> f64[3]
          return %r : f64[3]
        }
        func.func private @of_sine(%x: f64[3], %g: f64[3]) -> f64[3] {
          %c = $cosine %x : f64[3]
          %r = $multiply %g, %c : f64[3]
          return %r : f64[3]
        }""")


INNER = loop(
    "inner",
    {"v": ("u", "f64[3]")},
    "%m = $multiply %v, %w : f64[3]\n%a = $add %m, %y : f64[3]\n%v_next = $sine %a : f64[3]",
    last=3,
)
SWAP = "%u_next = $multiply %v, %y : f64[3]\n%v_next = $cosine %u : f64[3]"

CASES = {
    "scan": scan(),
    "scan over old rows": scan("%zeros = $sine %xs : f64[4,3]", last=3),
    "scan that writes a row twice": scan(last=5),
    "scan downward": scan(first=3, test="GE", last=0, step="subtract"),
    "scan of no steps": scan(first=2, last=1),
    "exchanged state": of_vectors(
        loop("r", {"u": ("x", "f64[3]"), "v": ("x", "f64[3]")}, SWAP, last=3), "%r#1"
    ),
    "nested loops": of_vectors(
        loop(
            "r",
            {"u": ("x", "f64[3]")},
            f"%w = $cosine %u : f64[3]\n{INNER}\n%u_next = $multiply %inner#1, %u : f64[3]",
        ),
        "%r#1",
    ),
    **{f"case {n}": of_vectors(branches("%n"), "%b", n=np.int32(n)) for n in (0, 1, -1)},
    "case in a loop": of_vectors(
        loop(
            "r", {"u": ("x", "f64[3]")}, branches("%ir", "u") + "\n%u_next = $add %b, %u : f64[3]"
        ),
        "%r#1",
    ),
    "loop in an if": of_vectors(
        f"""%p = $convert %n : (i32[]) -> i1[]
        %b = "$if"(%p) ({{
          %u = $sine %x : f64[3]
          %w = $cosine %x : f64[3]
          {INNER}
          $return %inner#1 : f64[3]
        }}, {{
          $return %x : f64[3]
        }}) : (i1[]) -> f64[3]""",
        "%b",
        n=np.int32(1),
    ),
    "custom call": case(
        """%y = $sine %x : f64[3]
        %r = $custom_call @Sharding(%y) : (f64[3]) -> f64[3]
        %e = $custom_call @mhlo.erf(%r) : (f64[3]) -> f64[3]
        return %e : f64[3]""",
        x=(3,),
    ),
    "override": Overridden("%y = $sine %x : f64[3]\nreturn %y : f64[3]", {"x": np.arange(3.0)}),
}
