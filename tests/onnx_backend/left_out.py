"""The cases that no correct compiler need pass."""

from fnmatch import fnmatch

_ONE_RANDOM_STREAM = "expects the numbers of NumPy's random generator"

_REASONS = {
    "bernoulli*": _ONE_RANDOM_STREAM,
    "training_dropout": _ONE_RANDOM_STREAM,
    "training_dropout_default": _ONE_RANDOM_STREAM,
    "training_dropout_default_mask": _ONE_RANDOM_STREAM,
    "training_dropout_mask": _ONE_RANDOM_STREAM,
}


def reason(case: str) -> str | None:
    return next((why for pattern, why in _REASONS.items() if fnmatch(case, pattern)), None)
