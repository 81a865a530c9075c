"""Compiles models with the graphcc program, and calls them with NumPy arrays.

graphcc.compile("model.onnx", "model.so")
scores = graphcc.load("model.so")(image)
"""

import importlib

from ._errors import CompileError, Error, ModelError

__all__ = ["CompileError", "Entry", "Error", "Model", "ModelError", "Tensor", "compile", "load"]

# The rest is imported on first use, or the `graphcc` command would wait for NumPy and `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._compile import compile
    from ._model import Entry, Model, load
    from ._tensor import Tensor
else:
    _MODULES = {
        "compile": "._compile",
        "Entry": "._model",
        "Model": "._model",
        "load": "._model",
        "Tensor": "._tensor",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
