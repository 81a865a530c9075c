"""What the files of cases are written with. Only record.py imports those, and TensorFlow."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Variable:
    """An argument that is a variable. What it holds afterwards is compared too."""

    initial: np.ndarray
    is_reference: bool = False


@dataclass
class Case:
    function: object
    arguments: tuple
    options: dict = field(default_factory=dict)


def case(*arguments, rtol=1e-5, atol=1e-6, v1=False, xla=False, refused=None):
    """Makes a case of a function from tensors to any nest of tensors.

    The arguments are arrays, which are fed at run time, or Variables.
    v1: build it in the graph itself, with TensorFlow 1's control flow, and not in a function.
    xla: take the expected values from TensorFlow's XLA kernels, where it has no others.
    refused: a part of the error that graphcc must give. TensorFlow does not run it.
    """
    options = {"rtol": rtol, "atol": atol, "v1": v1, "xla": xla, "refused": refused}
    return lambda function: Case(function, arguments, options)


def _generator(shape, seed):
    return np.random.default_rng([seed, *shape])


def floats(*shape, low=-2.0, high=2.0, dtype=np.float32, seed=0):
    """Equal shapes and seeds give equal numbers."""
    return np.asarray(_generator(shape, seed).uniform(low, high, shape), dtype)


def complexes(*shape, dtype=np.complex64, seed=0):
    return (floats(*shape, seed=seed) + 1j * floats(*shape, seed=seed + 1000)).astype(dtype)


def ints(*shape, low=-9, high=10, dtype=np.int32, seed=0):
    return np.asarray(_generator(shape, seed).integers(low, high, shape), dtype)
