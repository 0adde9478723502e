from tests.drawn_streets import film, photo, point, save, survey, tiny_dinov2  # isort: skip

import numpy as np
import pytest
from PIL import Image, ImageFilter

from extraction.grounding.places.geodesy import metres
from extraction.photos.dinov2 import Dinov2
from extraction.photos.index import Index
from extraction.photos.locator import Locator
from extraction.photos.references import Reference, read_references
from extraction.photos.sift import SiftMatcher
from extraction.photos.video import stable_frames
from ontology.errors import StormChainError

MATCHER = SiftMatcher()


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tiny_dinov2(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    folder = survey(tmp_path_factory.mktemp("references"))
    return read_references(folder, "wgs84", Index(folder / "index.sqlite")).placed


@pytest.fixture
def locator(tmp_path, models):
    return Locator(Index(tmp_path / "index.sqlite"), Dinov2(models), MATCHER, shortlist=0)


def test_a_photo_between_two_references_is_put_between_them_whatever_its_own_tags_say(locator, references, tmp_path):
    fix = locator.locate(save(photo(1, 5, askew=15), tmp_path / "q.jpg", at=point(1000)), references)
    assert metres(fix.point, point(5)) < 3
    assert fix.confidence > 0.7


def test_a_blurred_shrunk_and_flooded_photo_is_found(locator, references, tmp_path):
    query = photo(2, 11, askew=10).filter(ImageFilter.GaussianBlur(1.5)).resize((200, 150))
    query.paste("brown", (0, 100, 200, 150))
    assert metres(locator.locate(save(query, tmp_path / "q.jpg"), references).point, point(1011)) < 5


def test_a_photo_stored_sideways_is_turned_as_its_tag_says(locator, references, tmp_path):
    query = save(photo(1, 19).rotate(90, expand=True), tmp_path / "侧.jpg", orientation=6)
    assert locator.locate(query, references).reference.file.name == "1-20.jpg"


@pytest.mark.parametrize("query", [photo(3, 0), Image.new("L", (300, 200)), Image.new("RGBA", (1, 5000), "red")])
def test_other_streets_and_blank_pictures_are_declined(query, locator, references, tmp_path):
    assert locator.locate(save(query, tmp_path / "q.png"), references) == "no match"


def test_a_twin_street_elsewhere_makes_a_match_ambiguous(locator, references, tmp_path):
    twin = Reference(save(photo(1, 1), tmp_path / "twin.jpg"), point(5000))
    assert locator.locate(save(photo(1, 2, askew=9), tmp_path / "q.jpg"), [*references, twin]) == "ambiguous"


def test_a_shared_caption_is_no_match(locator, tmp_path):
    query, other = photo(3, 0), photo(4, 0)
    for picture in (query, other):
        picture.paste(photo(5, 0).resize((200, 150)).crop((0, 50, 200, 80)).resize((400, 30)), (0, 230))
    reference = Reference(save(other, tmp_path / "other.png"), point(0))
    assert locator.locate(save(query, tmp_path / "q.png"), [reference]) == "no match"


def test_references_are_indexed_once_and_again_when_they_change(models, references, tmp_path, monkeypatch):
    own = Reference(save(photo(3, 0), tmp_path / "own.png"), point(2000))
    query, described, describe = save(photo(3, 0), tmp_path / "q.png"), [], Dinov2.describe
    monkeypatch.setattr(Dinov2, "describe", lambda *arguments: described.append(1) or describe(*arguments))

    def search():
        described.clear()
        locator = Locator(Index(tmp_path / "index.sqlite"), Dinov2(models), MATCHER, shortlist=1)
        return locator.locate(query, [*references, own]), len(described) - 1

    (fix, first), (_, second) = search(), search()
    assert (fix.reference, first, second) == (own, 7, 0)
    save(photo(4, 0), own.file)
    assert search() == ("no match", 1)


def test_the_network_agrees_with_that_of_transformers(models):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    from extraction.photos.pictures import standardised

    config = transformers.Dinov2Config(hidden_size=128, num_hidden_layers=1, num_attention_heads=2, image_size=518)
    theirs = transformers.Dinov2Model.from_pretrained(models / "dinov2-small", config=config)
    picture = photo(1, 0).resize((224, 224))
    expected = theirs(torch.from_numpy(standardised(picture))[None]).pooler_output[0].detach().numpy()
    assert Dinov2(models).describe(picture) == pytest.approx(expected / np.linalg.norm(expected), abs=1e-3)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(StormChainError, match="facebook/dinov2-small"):
        Dinov2(tmp_path).describe(photo(1, 0))


def test_frames_are_taken_where_the_camera_rests_and_never_from_blank_titles(tmp_path):
    positions = [0, 1, 2, 3, 3, 4, 5, 6] * 4
    frames = [Image.new("RGB", (400, 300))] * 9 + [photo(1, along) for along in positions]
    assert [frame.second for frame in stable_frames(film(frames, tmp_path / "v.mp4"))] == [1.2, 2.0, 2.8, 3.6]


def test_a_video_is_placed_by_the_frame_that_matches(locator, references, tmp_path):
    video = film([photo(3, 0)] * 3 + [photo(2, 20)] * 2, tmp_path / "v.mp4").rename(tmp_path / "视频.MP4")
    fix = locator.locate(video, references)
    assert (fix.reference.file.name, fix.frame.second) == ("2-20.jpg", 0.3)


def test_a_blank_video_is_declined(locator, references, tmp_path):
    assert locator.locate(film([Image.new("RGB", (64, 48))] * 5, tmp_path / "v.mp4"), references) == "no stable frame"
