"""A picture of a match, for the user to check by eye."""

from PIL import Image, ImageDraw

from extraction.photos.locator import Fix
from extraction.photos.pictures import read_photo

_GAP, _CAPTION = 8, 32
_MOST_LINES = 25  # more would hide the scene
_COLOURS = ("#ffe119", "#00e5ff", "#ff4fd8", "#7cff4f", "#ff8c1a")


def draw_match(fix: Fix) -> Image.Image:
    """The query on the left, the reference on the right, and a ring on every point that they share."""
    query, reference = fix.frame.picture, read_photo(fix.reference.file)
    shift, height = query.width + _GAP, max(query.height, reference.height)
    sheet = Image.new("RGB", (shift + reference.width, height + _CAPTION), "white")
    sheet.paste(query)
    sheet.paste(reference, (shift, 0))
    pen, every = ImageDraw.Draw(sheet), fix.inliers.total // _MOST_LINES + 1
    pairs = zip(fix.inliers.query.tolist(), (fix.inliers.reference + (shift, 0)).tolist(), strict=True)  # noqa: RUF005
    for n, ends in enumerate(sorted(pairs)):
        colour = _COLOURS[n // every % len(_COLOURS)]
        for end in ends:
            pen.circle(end, 3, outline=colour)
        if n % every == 0:
            pen.line([*ends[0], *ends[1]], fill=colour)
    caption = f"lon {fix.point[0]:.6f}   lat {fix.point[1]:.6f}   confidence {fix.confidence:.2f}"
    pen.text((_GAP, height + 6), f"{caption}   {fix.inliers.total} inliers", fill="black", font_size=16)
    return sheet
