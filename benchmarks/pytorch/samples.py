"""Inputs of the kinds that the pretrained models were trained on."""

from __future__ import annotations

import numpy as np
import skimage.data
from numpy.typing import NDArray
from PIL import Image

SAMPLE_RATE = 16_000

_PARAGRAPH = (
    "The ferry left the harbour shortly after dawn, carrying forty passengers and a load of "
    "timber for the northern islands. By noon the wind had turned, and the captain decided to "
    "shelter behind the headland until the sea was calmer. Nobody complained, because the cook "
    "had made soup and somebody had found a pack of cards. An old woman told the children how "
    "her father had once rowed the whole way in winter, with a sick calf wrapped in a blanket "
    "at his feet. When they finally arrived, the shops were closed, the street lamps were lit, "
    "and half of the village was waiting on the pier to ask what had taken them so long. "
)

# The first three resonances of the vocal tract for five vowels, in hertz.
_VOWELS = [
    (730, 1090, 2440),
    (270, 2290, 3010),
    (300, 870, 2240),
    (530, 1840, 2480),
    (570, 840, 2410),
]


def photograph() -> Image.Image:
    """A tabby cat, which comes with scikit-image."""
    return Image.fromarray(skimage.data.chelsea())


def prose(tokens: int) -> str:
    """Whole sentences that make somewhat fewer tokens than that."""
    words = (_PARAGRAPH * (tokens // 100 + 1)).split()[: tokens * 3 // 4]
    return " ".join(words).rpartition(".")[0] + "."


def babble(seconds: int) -> NDArray[np.float32]:
    """Four syllables a second: the harmonics of a wavering pitch, shaped into random vowels."""
    rng = np.random.default_rng(0)
    time = np.arange(SAMPLE_RATE // 4) / SAMPLE_RATE
    harmonics = np.arange(1, 30)[:, None]
    syllables = []
    for resonances in rng.choice(_VOWELS, size=4 * seconds):
        pitch = rng.uniform(100, 140) * (1 + 0.05 * np.sin(2 * np.pi * 3 * time))
        gains = sum(1 / (1 + ((harmonics * pitch - peak) / 80) ** 2) for peak in resonances)
        voice = gains / harmonics * np.sin(2 * np.pi * harmonics * pitch.cumsum() / SAMPLE_RATE)
        syllables.append(voice.sum(axis=0) * np.hanning(time.size))
    audio = np.concatenate(syllables)
    return np.asarray(0.5 * audio / audio.max() + rng.normal(0, 1e-3, audio.size), np.float32)
