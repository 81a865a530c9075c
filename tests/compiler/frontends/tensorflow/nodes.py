"""The nodes of a GraphDef, as text."""


def node(name: str, op: str, *inputs: str, **attributes: str) -> str:
    fields = [f'input: "{tensor}"' for tensor in inputs]
    fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
    return f'node {{ name: "{name}" op: "{op}" device: "/cpu:0" {" ".join(fields)} }}\n'


def dims(*sizes: int) -> str:
    return "{ " + " ".join(f"dim {{ size: {size} }}" for size in sizes) + " }"


def constant(name: str, dtype: str, shape: list[int], data: str) -> str:
    tensor = f"tensor {{ dtype: {dtype} tensor_shape {dims(*shape)} {data} }}"
    return node(name, "Const", dtype=f"type: {dtype}", value=tensor)


def placeholder(name: str, *sizes: int, dtype: str = "DT_FLOAT") -> str:
    return node(name, "Placeholder", dtype=f"type: {dtype}", shape=f"shape {dims(*sizes)}")
