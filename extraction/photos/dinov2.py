"""DINOv2's summary of a whole picture. It runs on NumPy: importing torch would take longer than the search."""

from functools import cached_property
from math import isqrt, pi, sqrt
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from safetensors import SafetensorError
from safetensors.numpy import load_file

from extraction.photos.pictures import standardised
from extraction.photos.weights import model_folder
from ontology.errors import StormChainError

Floats = NDArray[np.float32]

NAME, _FILE = "facebook/dinov2-small", "model.safetensors"
_GRID, _PATCH, _HEAD = 16, 14, 64


class Dinov2:
    def __init__(self, models: Path | None = None) -> None:
        self._models = models

    @cached_property
    def file(self) -> Path:
        return model_folder(NAME, (_FILE,), self._models) / _FILE

    def describe(self, picture: Image.Image) -> Floats:
        """The class token, at unit length. Covering part of a picture moves it less than the patches' mean."""
        tokens, layer = self._embedded(picture), 0
        while f"{(block := f'encoder.layer.{layer}')}.norm1.weight" in self._weights:
            tokens += self._attention(tokens, block) * self._weights[f"{block}.layer_scale1.lambda1"]
            tokens += self._feed_forward(tokens, block) * self._weights[f"{block}.layer_scale2.lambda1"]
            layer += 1
        summary = self._norm(tokens[0], "layernorm")
        return np.asarray(summary / np.linalg.norm(summary), np.float32)

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        try:
            return load_file(self.file)
        except SafetensorError as error:
            raise StormChainError(f"{self.file} is damaged. Download it again from {NAME}.") from error

    @cached_property
    def _positions(self) -> Floats:
        learnt = self._weights["embeddings.position_embeddings"][0]
        side = isqrt(len(learnt) - 1)
        planes = learnt[1:].T.reshape(-1, side, side)
        resized = [cv2.resize(plane, (_GRID, _GRID), interpolation=cv2.INTER_CUBIC).ravel() for plane in planes]
        return np.vstack([learnt[:1], np.transpose(resized)])

    def _embedded(self, picture: Image.Image) -> Floats:
        pixels = standardised(picture.resize((_GRID * _PATCH,) * 2, Image.Resampling.BICUBIC))
        patches = pixels.reshape(3, _GRID, _PATCH, _GRID, _PATCH).transpose(1, 3, 0, 2, 4).reshape(_GRID**2, -1)
        projected = self._linear(patches, "embeddings.patch_embeddings.projection")
        return np.vstack([self._weights["embeddings.cls_token"][0], projected]) + self._positions

    def _attention(self, tokens: Floats, block: str) -> Floats:
        normed = self._norm(tokens, f"{block}.norm1")
        query, key, value = (
            self._linear(normed, f"{block}.attention.attention.{part}").reshape(len(tokens), -1, _HEAD).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / sqrt(_HEAD)
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = shares @ value / shares.sum(-1, keepdims=True)
        return self._linear(mixed.swapaxes(0, 1).reshape(tokens.shape), f"{block}.attention.output.dense")

    def _feed_forward(self, tokens: Floats, block: str) -> Floats:
        wide = self._linear(self._norm(tokens, f"{block}.norm2"), f"{block}.mlp.fc1")
        gelu = wide / 2 * (1 + np.tanh(sqrt(2 / pi) * wide * (1 + 0.044715 * wide * wide)))
        return self._linear(gelu, f"{block}.mlp.fc2")

    def _linear(self, values: Floats, name: str) -> Floats:
        weight = self._weights[f"{name}.weight"]
        return values @ weight.reshape(len(weight), -1).T + self._weights[f"{name}.bias"]

    def _norm(self, values: Floats, name: str) -> Floats:
        centred = (values - values.mean(-1, keepdims=True)) / np.sqrt(values.var(-1, keepdims=True) + 1e-6)
        return np.asarray(centred * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"])
