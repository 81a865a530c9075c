"""The cases that a correct compiler need not pass. They are still run, and must not crash."""

from fnmatch import fnmatch

_ONE_RANDOM_STREAM = "expects the numbers of NumPy's random generator"
_OUT_OF_RANGE = "expects 0 for a float that is out of range, which the specification leaves open"
_BELOW_ROUNDING = "allows an error of 1e-7 in an f32 transform whose results exceed 50"

_REASONS = {
    "attention_4d_causal_fp16_expanded": "expects f16 rounding errors that are larger than ours",
    "averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True": (
        "counts the overhang of ceil_mode as padding, unlike ONNX Runtime"
    ),
    "cast*_FLOAT*_to_INT4*": _OUT_OF_RANGE,
    "cast*_FLOAT*_to_UINT4*": _OUT_OF_RANGE,
    "dft": _BELOW_ROUNDING,
    "dft_axis*": _BELOW_ROUNDING,
    "dft_inverse*": _BELOW_ROUNDING,
    "dft_irfft*": _BELOW_ROUNDING,
    "dft_opset19": _BELOW_ROUNDING,
    "logsoftmax_small_log_probability_*_expanded*": (
        "expects more than its own nodes compute: they take the log of a sum that rounds to 1"
    ),
    "bernoulli*": _ONE_RANDOM_STREAM,
    "training_dropout": _ONE_RANDOM_STREAM,
    "training_dropout_default": _ONE_RANDOM_STREAM,
    "training_dropout_default_mask": _ONE_RANDOM_STREAM,
    "training_dropout_mask": _ONE_RANDOM_STREAM,
}


def reason(case: str) -> str | None:
    return next((why for pattern, why in _REASONS.items() if fnmatch(case, pattern)), None)
