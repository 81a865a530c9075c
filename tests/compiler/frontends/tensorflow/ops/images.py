"""Resizing, sampling, colors and boxes."""

import numpy as np
import tensorflow as tf

from tests.compiler.frontends.tensorflow.ops.cases import case, floats, ints

ops = tf.raw_ops

GRIDS = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
KERNELS = [
    "lanczos1",
    "lanczos3",
    "lanczos5",
    "gaussian",
    "box",
    "triangle",
    "keyscubic",
    "mitchellcubic",
]


@case(floats(1, 4, 7, 1), atol=1e-5)
def resize(x):
    methods = [ops.ResizeBilinear, ops.ResizeNearestNeighbor, ops.ResizeBicubic]
    results = [method(images=x, size=[7, 3], **grid) for method in methods for grid in GRIDS]
    areas = [ops.ResizeArea(images=x, size=[7, 3], **grid) for grid in GRIDS[:2]]
    return [(y, tf.gradients(y, x, y)) for y in results], areas


@case(ints(1, 14, 2, 2, low=0, high=256, dtype=np.uint8), np.full((1, 3, 3, 1), 255, np.uint8))
def resize_integers(x, white):
    return (
        tf.image.resize(x, [46, 1], "nearest"),
        tf.compat.v1.image.resize_nearest_neighbor(x, [46, 1]),
        tf.image.resize(x, [5, 4]),
        tf.cast(tf.image.resize(white, [7, 11]), tf.uint8),
    )


@case(floats(1, 9, 4, 1), atol=1e-5)
def scale_and_translate(x):
    moved = {"images": x, "size": [5, 6], "scale": [0.5, 1.3], "translation": [0.7, -0.4]}
    return (
        [ops.ScaleAndTranslate(**moved, kernel_type=kernel) for kernel in KERNELS],
        ops.ScaleAndTranslate(**moved, antialias=False),
        tf.image.resize(x, [2, 3], antialias=True),
    )


BOXES = np.float32([[0, 0, 1, 1], [0.1, 0.3, 1, 1], [0.9, 0.2, 0.1, 1.4], [0.37, 0.11, 1, 1]])


@case(floats(2, 6, 8, 2), BOXES, np.int32([1, 0, 1, 0]), atol=1e-5)
def crop_and_resize(x, boxes, which):
    return (
        tf.image.crop_and_resize(x, boxes, which, [4, 7], extrapolation_value=9),
        tf.image.crop_and_resize(x, boxes, which, [1, 3], "nearest"),
    )


MATRICES = np.float32([[1.7, 0.6, -4.1, -0.9, 2.3, 0.2, 0.02, 0.01], [1, 0, 1.3, 0, 1, -6.6, 0, 0]])


@case(floats(2, 4, 5, 1), MATRICES, atol=2e-5)
def projective_transform(x, matrices):
    shared = {"images": x, "output_shape": [5, 6]}
    filled = {"transforms": matrices, "fill_value": 3.0, "interpolation": "BILINEAR"}
    modes = ["CONSTANT", "REFLECT", "WRAP", "NEAREST"]
    return (
        [ops.ImageProjectiveTransformV3(**shared, **filled, fill_mode=mode) for mode in modes],
        ops.ImageProjectiveTransformV2(**shared, transforms=matrices[:1], interpolation="NEAREST"),
    )


@case(floats(3, 4, 3, low=0, high=1), np.float32([[[0, 0, 0], [1, 1, 1], [1, 1, 0], [0, 1, 1]]]))
def colors(x, corners):
    x = tf.concat([x, corners], 0)
    return (
        tf.image.rgb_to_hsv(x),
        tf.image.hsv_to_rgb(x),
        ops.AdjustHue(images=x - 0.5, delta=-0.3),
        ops.AdjustSaturation(images=x, scale=1.6),
        ops.AdjustContrastv2(images=x, contrast_factor=0.4),
    )


def _suppress(boxes, scores, limit, overlap, **options):
    return ops.NonMaxSuppressionV4(
        boxes=boxes,
        scores=scores,
        max_output_size=limit,
        iou_threshold=overlap,
        score_threshold=0.0,
        **options,
    )


@case(floats(20, 4), ints(20, low=-1, high=6).astype(np.float32))
def suppression(boxes, scores):
    return [
        _suppress(boxes, scores, limit, overlap, pad_to_max_output_size=True)
        for limit, overlap in [(3, 0.5), (24, 0.1)]
    ]


@case(floats(9, 4), floats(9))
def unpadded_suppression(boxes, scores):
    return (
        _suppress(boxes, scores, 2, 0.5),
        tf.image.non_max_suppression(boxes, scores, 9, 0.1),
        ops.NonMaxSuppressionV2(boxes=boxes, scores=scores, max_output_size=9, iou_threshold=0.2),
    )


@case(floats(1, 3, 4, 2), floats(2, 3, 2, 2), atol=1e-5)
def fused_with_convolution(x, w):
    common = {"input": x, "filter": w, "strides": [1, 2, 1, 1], "padding": "SAME"}
    common["paddings"] = [[0, 0], [1, 2], [2, 0], [0, 0]]
    return (
        ops.FusedPadConv2D(mode="REFLECT", **common),
        ops.FusedResizeAndPadConv2D(size=[5, 6], mode="SYMMETRIC", **common),
        ops.FusedResizeAndPadConv2D(
            size=[5, 6], mode="REFLECT", resize_align_corners=True, **common
        ),
    )
