"""Measure `stormchain locate`. It needs the `photos` extra.

usage: python benchmarks/photos.py accuracy REFERENCES [UNRELATED...]
       python benchmarks/photos.py speed REFERENCES [COUNT]

`accuracy` leaves each reference out in turn, and fails if a mean error is over its limit or a negative is answered.
`speed` makes COUNT references (1,000) by cropping the given ones, and fails if one photo takes 10 seconds.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageFilter, ImageOps

from extraction.grounding.places.geodesy import Point, metres
from extraction.photos.files import photos_and_videos
from kg.photos.street_views import StreetViews

MOST_SECONDS, REPEATS = 10, 3


def degraded(photo: Image.Image, *, blur: float, width: int) -> Image.Image:
    """Blurred, shrunk, and with muddy water over its lower third. `blur` is in pixels of a photo 1,024 wide."""
    small = photo.filter(ImageFilter.GaussianBlur(blur * photo.width / 1024))
    small = small.resize((width, width * photo.height // photo.width))
    small.paste((120, 105, 80), (0, small.height * 2 // 3, *small.size))
    return small


def upright_crop(photo: Image.Image) -> Image.Image:
    """As a phone held upright and askew would see it."""
    return photo.rotate(8, Image.Resampling.BICUBIC).crop((photo.width // 4, 0, photo.width * 3 // 4, photo.height))


# Each query, the references within so many metres that are withheld, and the limit on the mean error.
TRIALS: dict[str, tuple[Callable[[Image.Image], Image.Image], float, float | None]] = {
    "as it is": (Image.Image.copy, 0, 10),
    "blur 2, 480 wide, covered": (partial(degraded, blur=2, width=480), 0, 15),
    "blur 4, 256 wide, covered": (partial(degraded, blur=4, width=256), 0, 15),
    "middle half, tilted": (upright_crop, 0, 15),
    "mirrored": (ImageOps.mirror, 0, None),
    "no reference within 60 m": (Image.Image.copy, 60, None),
}


def accuracy(scratch: Path, folder: Path, unrelated: list[Path]) -> bool:
    views, passed = StreetViews(folder, index=scratch / "index.sqlite"), True
    everything, query = views.references, scratch / "query.jpg"
    for name, (alter, gap, limit) in TRIALS.items():
        errors = []
        for own in everything:
            views.references = [r for r in everything if r != own and metres(r.point, own.point) >= gap]
            with Image.open(own.file) as photo:
                # Only pixels are passed on, so the query has no GPS tags.
                altered = alter(ImageOps.exif_transpose(photo).convert("RGB"))
            Image.frombytes("RGB", altered.size, altered.tobytes()).save(query, quality=60)
            fix = views.find(query)
            errors += [] if isinstance(fix, str) else [metres(fix.point, own.point)]
        figures = f", mean {statistics.mean(errors):.1f} m, worst {max(errors):.1f} m" if errors else ""
        print(f"{name}: answered {len(errors)} of {len(everything)}{figures}", flush=True)
        passed &= bool(errors) and statistics.mean(errors) < limit if limit else not errors
    views.references, others = everything, photos_and_videos(unrelated)
    answered = [file for file in others if not isinstance(views.find(file), str)]
    print(f"unrelated: answered {len(answered)} of {len(others)}", *answered)
    return passed and not answered


def speed(scratch: Path, folder: Path, count: int) -> bool:
    given = StreetViews(folder, index=scratch / "index.sqlite").references
    query, made = given.pop(len(given) // 2), scratch / "references"
    made.mkdir()
    rows, chance = ["file,lon,lat"], random.Random(0)
    for n in range(count):
        file, (lon, lat) = given[n % len(given)]
        with Image.open(file) as photo:
            ImageOps.crop(photo, tuple(chance.randrange(40) for _ in range(4))).save(made / f"{n}.jpg")
        rows.append(f"{n}.jpg,{lon},{lat}")
    (made / "index.csv").write_text("\n".join(rows))

    def locate(*files: Path) -> tuple[float, list[dict[str, float]]]:
        command = [Path(sys.executable).with_name("stormchain"), "locate", *files, "--references", made, "--json"]
        began = time.perf_counter()
        done = subprocess.run([*command, "--index", "index.sqlite"], cwd=scratch, stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - began, json.loads(done.stdout)

    print(f"indexing {count:,} references: {locate()[0]:.0f} s", flush=True)
    runs = [locate(query.file.resolve()) for _ in range(REPEATS)]
    seconds, answer = statistics.median(seconds for seconds, _ in runs), runs[0][1][0]
    point: Point = answer["lon"], answer["lat"]
    print(
        f"one photo, start to exit: {seconds:.1f} s, {answer['declined'] or f'{metres(point, query.point):.1f} m off'}"
    )
    return seconds < MOST_SECONDS and not answer["declined"]


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        match sys.argv[1:]:
            case ["accuracy", references, *others]:
                sys.exit(not accuracy(Path(temporary), Path(references), list(map(Path, others))))
            case ["speed", references, *count]:
                sys.exit(not speed(Path(temporary), Path(references), int(count[0]) if count else 1000))
            case _:
                sys.exit(__doc__)
