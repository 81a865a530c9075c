"""One step of each optimiser, on resources and on TensorFlow 1's references."""

import inspect
import itertools

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import Variable, case, floats

SCALARS = {
    "alpha": 0.3,
    "beta": 0.75,
    "beta1": 0.8,
    "beta1_power": 0.64,
    "beta2": 0.9,
    "beta2_power": 0.81,
    "epsilon": 0.05,
    "l1": 0.9,
    "l2": 0.2,
    "l2_shrinkage": 0.15,
    "logbase": 0.7,
    "lr": 0.25,
    "lr_power": -0.4,
    "momentum": 0.6,
    "rho": 0.85,
    "sign_decay": 0.55,
}

# Each op's number of variables, and a flag to try too.
OPTIMIZERS = {
    "AdaMax": (3, {}),
    "Adadelta": (3, {}),
    "Adagrad": (2, {"update_slots": False}),
    "AdagradV2": (2, {"update_slots": False}),
    "Adam": (3, {"use_nesterov": True}),
    "AdamWithAmsgrad": (4, {}),
    "AddSign": (2, {}),
    "CenteredRMSProp": (4, {}),
    "Ftrl": (3, {"multiply_linear_by_lr": True}),
    "FtrlV2": (3, {"multiply_linear_by_lr": True}),
    "GradientDescent": (1, {}),
    "KerasMomentum": (2, {"use_nesterov": True}),
    "Momentum": (2, {"use_nesterov": True}),
    "PowerSign": (2, {}),
    "ProximalAdagrad": (2, {}),
    "ProximalGradientDescent": (1, {}),
    "RMSProp": (3, {}),
}


def step(op, count, flags, is_reference):
    names = list(inspect.signature(op).parameters)
    rows = [np.int32([5, 0, 5, 2])] if "indices" in names else []
    # Slots are positive, and the mean of CenteredRMSProp is small enough for its squares.
    slots = [floats(7, low=0.5 * i, high=0.5 * i + 0.8, seed=i) + 0.1 for i in range(count - 1)]
    variables = [Variable(x, is_reference) for x in [floats(7, low=-1, high=1), *slots]]

    @case(floats(4 if rows else 7, seed=9), *variables, *rows, v1=is_reference)
    def apply(gradient, *rest):
        held, indices = rest[:count], rest[count:]
        handles = [v._ref() if is_reference else v.handle for v in held]
        result = op(
            **dict(zip(names, handles, strict=False)),
            **{name: np.float32(SCALARS[name]) for name in names if name in SCALARS},
            **{"grad" if "grad" in names else "delta": gradient},
            **dict(zip(["indices"], indices, strict=False)),
            **flags,
        )
        return result if is_reference else gradient

    return apply


for kind, (method, (count, flags)) in itertools.product(["", "Sparse"], OPTIMIZERS.items()):
    name = kind + method
    on_resources = getattr(tf.raw_ops, f"Resource{kind}Apply{method}", None)
    on_references = getattr(tf.raw_ops, f"{kind}Apply{method}", None)
    if not on_resources:
        continue
    globals()[name] = step(on_resources, count, {}, is_reference=False)
    if on_references or flags:
        twin = step(on_references or on_resources, count, flags, on_references is not None)
        globals()[name + "_twin"] = twin
del twin


@case(Variable(floats(3)), floats(2), refused="has a gradient of f32[2], but input 0 holds f32[3]")
def gradient_of_another_shape(v, gradient):
    delta = tf.compat.v1.placeholder_with_default(gradient, None)
    tf.raw_ops.ResourceApplyGradientDescent(var=v.handle, alpha=0.5, delta=delta)
    return gradient
