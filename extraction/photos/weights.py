"""Pretrained models, from Hugging Face or from a folder that the user filled."""

from pathlib import Path

from ontology.errors import StormChainError


def model_folder(name: str, files: tuple[str, ...], models: Path | None) -> Path:
    """The hub is asked only for what is not yet on the disk, so later runs are offline."""
    if models:
        folder = models / name.partition("/")[2]
        if all((folder / file).is_file() for file in files):
            return folder
        raise StormChainError(f"{folder} must hold {' and '.join(files)}, from {name} on Hugging Face.")

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = {file: try_to_load_from_cache(name, file) for file in files}
        paths = [path if isinstance(path, str) else hf_hub_download(name, file) for file, path in cached.items()]
    except OSError as error:
        raise StormChainError(
            f"Cannot download {name} from Hugging Face. Go online once, or put its {' and '.join(files)} "
            f"in DIR/{name.partition('/')[2]} and give --models DIR."
        ) from error
    return Path(paths[0]).parent
