"""The cascade's two networks, on torch."""

from pathlib import Path

import numpy as np
import torch
from kornia.feature import LoFTR
from PIL import Image
from transformers import DetrForSegmentation

from extraction.photos.cascade.scenes import Labels
from extraction.photos.matches import Matches
from extraction.photos.pictures import standardised
from extraction.photos.weights import model_folder

_SURE = 0.85  # DETR's own threshold for a panoptic segment


class Loftr:
    def __init__(self, models: Path | None) -> None:
        file = model_folder("kornia/loftr", ("loftr_outdoor.ckpt",), models) / "loftr_outdoor.ckpt"
        self._network = LoFTR(pretrained=None).eval()
        self._network.load_state_dict(torch.load(file, map_location="cpu", weights_only=True)["state_dict"])

    @torch.inference_mode()
    def __call__(self, query: Image.Image, reference: Image.Image) -> Matches:
        found = self._network({"image0": _grey(query), "image1": _grey(reference)})
        return Matches(*(found[part].numpy() for part in ("keypoints0", "keypoints1", "confidence")))


def _grey(picture: Image.Image) -> torch.Tensor:
    """Cut to whole cells of 8 pixels, which leaves coordinates as they are."""
    pixels = np.asarray(picture.convert("L"), np.float32)[: picture.height // 8 * 8, : picture.width // 8 * 8]
    return torch.from_numpy(pixels / 255)[None, None]


class Detr:
    def __init__(self, models: Path | None) -> None:
        folder = model_folder("facebook/detr-resnet-50-panoptic", ("config.json", "pytorch_model.bin"), models)
        self._network = DetrForSegmentation.from_pretrained(folder)

    @torch.inference_mode()
    def __call__(self, picture: Image.Image) -> Labels:
        """Each pixel takes the category of the sure segment that claims it most."""
        found = self._network(pixel_values=torch.from_numpy(standardised(picture))[None])
        sureness, categories = found.logits[0].softmax(-1)[:, :-1].max(-1)
        claim, segment = found.pred_masks[0].masked_fill((sureness < _SURE)[:, None, None], -torch.inf).max(0)
        labels = Image.fromarray((categories[segment] * (claim > 0)).numpy().astype(np.uint8))
        return np.asarray(labels.resize(picture.size, Image.Resampling.NEAREST))
