"""Writes a model as FOLDER/model.onnx, with its inputs in FOLDER/inputs.npz.

Usage, in the environment of pytorch.yml: python -m benchmarks.pytorch.export NAME FOLDER
"""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import timm
import torch
import transformers

from benchmarks.pytorch import samples

_GPT2 = "distilbert/distilgpt2"
_CACHE_SLOTS = 256


class _Traced(torch.nn.Module):  # type: ignore[misc]
    """A function that uses a model, as the module that the exporter wants."""

    def __init__(self, model: torch.nn.Module, function: Callable[..., Any]) -> None:
        super().__init__()
        self.model = model
        self.function = function

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.function(self.model, *inputs)


def _export(
    folder: Path, model: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str]
) -> None:
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        folder / "model.onnx",
        input_names=list(inputs),
        output_names=outputs,
        verbose=False,
    )
    np.savez(folder / "inputs.npz", **{name: array.numpy() for name, array in inputs.items()})


def _timm_input(model: torch.nn.Module) -> torch.Tensor:
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return transform(samples.photograph())[None]


def _resnet50(folder: Path) -> None:
    model = timm.create_model("resnet50.a1_in1k", pretrained=True)
    _export(folder, model, {"image": _timm_input(model)}, ["logits"])


def _mobilenet_v2(folder: Path) -> None:
    """Random weights, with the batch statistics of the photograph, so that no layer fades out."""
    torch.manual_seed(0)
    model = timm.create_model("mobilenetv2_100", bn_momentum=1.0)
    image = _timm_input(model)
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.bias.uniform_(0, 2)
    model.train()(torch.cat([image, image.flip(2), image.flip(3), image.mT]))
    _export(folder, model, {"image": image}, ["logits"])


def _vit(folder: Path) -> None:
    name = "google/vit-base-patch16-224"
    model = transformers.ViTForImageClassification.from_pretrained(name)
    config = {"input_size": (3, 224, 224), "mean": (0.5,) * 3, "std": (0.5,) * 3, "crop_pct": 1.0}
    image = timm.data.create_transform(**config)(samples.photograph())[None]
    _export(folder, _Traced(model, lambda m, x: m(x).logits), {"pixel_values": image}, ["logits"])


def _minilm(folder: Path, tokens: int) -> None:
    name = "Xenova/all-MiniLM-L6-v2"
    shutil.copy(huggingface_hub.hf_hub_download(name, "onnx/model.onnx"), folder / "model.onnx")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    inputs = tokenizer(
        [samples.prose(tokens)],
        padding="max_length",
        truncation=True,
        max_length=tokens,
        return_token_type_ids=True,
        return_tensors="np",
    )
    np.savez(folder / "inputs.npz", **inputs)


def _gpt2_with_prompt(tokens: int) -> tuple[torch.nn.Module, torch.Tensor]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(_GPT2)
    ids = tokenizer(samples.prose(2 * tokens), return_tensors="pt").input_ids[:, :tokens]
    return transformers.GPT2LMHeadModel.from_pretrained(_GPT2).eval(), ids


def _gpt2_prefill(folder: Path) -> None:
    model, ids = _gpt2_with_prompt(64)
    prefill = _Traced(model, lambda m, ids: m(ids, use_cache=False).logits)
    _export(folder, prefill, {"input_ids": ids}, ["logits"])


class _FixedCache(transformers.DynamicCache):  # type: ignore[misc]
    """Each layer's keys and values, in turn. A new token overwrites the slot at its position."""

    def __init__(self, tensors: list[torch.Tensor], position: torch.Tensor) -> None:
        super().__init__()
        self.tensors = tensors
        self.position = position

    def update(self, key: torch.Tensor, value: torch.Tensor, layer: int, *_: Any) -> Any:
        for index, new in enumerate([key, value], start=2 * layer):
            self.tensors[index] = self.tensors[index].index_copy(2, self.position, new)
        return self.tensors[2 * layer : 2 * layer + 2]


def _decode_step(
    model: torch.nn.Module, token: torch.Tensor, position: torch.Tensor, *tensors: torch.Tensor
) -> list[torch.Tensor]:
    cache = _FixedCache(list(tensors), position)
    mask = (torch.arange(_CACHE_SLOTS) <= position).reshape(1, 1, 1, -1)
    output = model(token, past_key_values=cache, attention_mask=mask, position_ids=position[None])
    return [output.logits, *cache.tensors]


def _gpt2_decode(folder: Path) -> None:
    position = _CACHE_SLOTS // 2
    model, ids = _gpt2_with_prompt(position + 1)
    cache = {
        f"{kind}_{index}": torch.nn.functional.pad(tensor, (0, 0, 0, _CACHE_SLOTS - position))
        for index, layer in enumerate(model(ids[:, :-1]).past_key_values.layers)
        for kind, tensor in [("keys", layer.keys), ("values", layer.values)]
    }
    inputs = {"token": ids[:, -1:], "position": torch.tensor([position]), **cache}
    torch.testing.assert_close(
        _decode_step(model, *inputs.values())[0], model(ids).logits[:, -1:], rtol=1e-4, atol=1e-3
    )
    outputs = ["logits", *(f"new_{name}" for name in cache)]
    _export(folder, _Traced(model, _decode_step), inputs, outputs)


def _whisper_encoder(folder: Path) -> None:
    name = "openai/whisper-tiny"
    extract = transformers.WhisperFeatureExtractor.from_pretrained(name)
    audio = extract(samples.babble(10), sampling_rate=samples.SAMPLE_RATE, return_tensors="pt")
    model = transformers.WhisperModel.from_pretrained(name).encoder
    encoder = _Traced(model, lambda m, features: m(features).last_hidden_state)
    _export(folder, encoder, {"input_features": audio.input_features}, ["last_hidden_state"])


_EXPORTS: dict[str, Callable[[Path], None]] = {
    "resnet50": _resnet50,
    "mobilenet_v2": _mobilenet_v2,
    "vit": _vit,
    "minilm_128": partial(_minilm, tokens=128),
    "minilm_512": partial(_minilm, tokens=512),
    "gpt2_prefill": _gpt2_prefill,
    "gpt2_decode": _gpt2_decode,
    "whisper_encoder": _whisper_encoder,
}

if __name__ == "__main__":
    with torch.no_grad():
        _EXPORTS[sys.argv[1]](Path(sys.argv[2]))
