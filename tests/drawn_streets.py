"""Streets, photos of them, videos and a tiny DINOv2, all made up. Importing it skips a test that lacks the extra."""

import random
from functools import cache

import numpy as np
import pytest

for library in ("cv2", "huggingface_hub", "pi_heif", "platformdirs", "safetensors"):
    pytest.importorskip(library)

import cv2  # noqa: E402
from PIL import Image, ImageDraw  # noqa: E402
from PIL.ExifTags import IFD  # noqa: E402
from safetensors.numpy import save_file  # noqa: E402

from extraction.grounding.places.geodesy import METRES_A_DEGREE  # noqa: E402

START = (113.65, 34.75)  # in Zhengzhou


@cache
def _frontage(street):
    chance, wall = random.Random(street), Image.new("RGB", (1600, 300), "grey")
    pen = ImageDraw.Draw(wall)
    for _ in range(350):
        x, y = chance.randrange(1600), chance.randrange(300)
        corners = [(x + chance.randint(-45, 45), y + chance.randint(-45, 45)) for _ in range(4)]
        pen.polygon(corners, fill=tuple(chance.randrange(256) for _ in range(3)))
    return wall


def photo(street, along, *, askew=0):
    """What is seen so many metres along a street. A photo spans 20 m of it."""
    left = along * 20
    corners = (left, askew, left + askew, 300 - askew, left + 400, 300, left + 400 - askew, 0)
    return _frontage(street).transform((400, 300), Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)


def point(north):
    return START[0], round(START[1] + north / METRES_A_DEGREE, 7)


def save(picture, path, *, at=None, orientation=1):
    tags = Image.Exif()
    tags[274] = orientation
    if at:
        lon, lat = ((int(abs(angle)), 0.0, abs(angle) % 1 * 3600) for angle in at)
        tags[IFD.GPSInfo] = {1: "NS"[at[1] < 0], 2: lat, 3: "EW"[at[0] < 0], 4: lon}
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, exif=tags)
    return path


def survey(folder):
    """Street 1 from START northwards, and street 2 from 1,000 m north of it."""
    for street, north in ((1, 0), (2, 1000)):
        for along in (0, 10, 20):
            save(photo(street, along), folder / f"{street}-{along}.jpg", at=point(north + along))
    return folder


def film(frames, path):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, frames[0].size)
    for frame in frames:
        video.write(np.asarray(frame)[..., ::-1])
    video.release()
    return path


def tiny_dinov2(models):
    """One random layer of two heads, under the published file's names."""
    wide, chance, block = 128, np.random.default_rng(0), "encoder.layer.0"
    layers = {f"{block}.attention.{n}": (wide, wide) for n in ("attention.query", "attention.key", "attention.value")}
    layers |= {f"{block}.attention.output.dense": (wide, wide), f"{block}.mlp.fc1": (4 * wide, wide)}
    layers |= {f"{block}.mlp.fc2": (wide, 4 * wide), "embeddings.patch_embeddings.projection": (wide, 3, 14, 14)}
    layers |= dict.fromkeys((f"{block}.norm1", f"{block}.norm2", "layernorm"), (wide,))
    shapes = {f"{name}.weight": shape for name, shape in layers.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in layers.items()}
    shapes |= {f"{block}.layer_scale{n}.lambda1": (wide,) for n in (1, 2)}
    shapes |= {"embeddings.cls_token": (1, 1, wide), "embeddings.position_embeddings": (1, 37 * 37 + 1, wide)}
    weights = {
        name: chance.normal(len(shape) == 1 and "bias" not in name, 0.1, shape) for name, shape in shapes.items()
    }
    (models / "dinov2-small").mkdir(parents=True)
    save_file({n: w.astype(np.float32) for n, w in weights.items()}, models / "dinov2-small" / "model.safetensors")
    return models
