"""Find and open pictures, upright and at the size that they are compared at."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from extraction.photos.files import UnreadableError

_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "GIF", "TIFF")
_PIXELS = 640 * 480
_LONGEST, _SHORTEST = 1600, 32  # sides, which bound a strip such as a long screenshot
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

register_heif_opener()


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_FORMATS) as picture:
            yield picture
    except Image.DecompressionBombError as error:
        raise UnreadableError(path, "the picture has too many pixels. Save a smaller copy.") from error
    except (OSError, ValueError, EOFError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or "not a whole, readable picture"
        raise UnreadableError(path, f"{cause}. Replace or remove it.") from error


def read_photo(path: Path) -> Image.Image:
    with opened(path) as picture:
        picture.draft("RGB", (640, 640))
        return fitted(ImageOps.exif_transpose(picture))


def fitted(picture: Image.Image) -> Image.Image:
    """Every picture gets the same area, so that a thumbnail's features are as large as an original's."""
    scale = min(sqrt(_PIXELS / (picture.width * picture.height)), _LONGEST / max(picture.size))
    width, height = (max(round(side * scale), _SHORTEST) for side in picture.size)
    return picture.convert("RGB").resize((width, height), Image.Resampling.LANCZOS)


def standardised(picture: Image.Image) -> NDArray[np.float32]:
    """Channels first, on ImageNet's scale, as the networks were trained."""
    return np.asarray((np.asarray(picture) / 255 - _MEAN) / _DEVIATION, np.float32).transpose(2, 0, 1)
