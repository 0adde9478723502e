from tests.drawn_streets import START, photo, save  # isort: skip

import pytest

from extraction.grounding.places.geodesy import metres
from extraction.photos.index import Index
from extraction.photos.references import read_references
from ontology.errors import StormChainError


@pytest.fixture
def read(tmp_path):
    return lambda system="wgs84": read_references(tmp_path, system, Index(tmp_path / "index.sqlite"))


@pytest.mark.parametrize("at", [START, (-70.65, -33.44)])
def test_points_come_from_tags_which_are_always_wgs84(at, read, tmp_path):
    save(photo(1, 0), tmp_path / "deep" / "a.JPG", at=at)
    assert read("gcj02").placed[0].point == pytest.approx(at, abs=1e-6)


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("file,lon,lat\n街/a.jpg,113.65,34.75\n", "utf-8-sig"),
        ("纬度,经度,文件名\r\n34.75,113.65,街\\a.jpg\r\n,,\r\n", "gb18030"),
        ("Path; Longitude; Latitude\n\n街/a.jpg; 113.65; 34.75", "utf-16"),
    ],
)
def test_an_index_as_people_save_it_outranks_the_tags(table, encoding, read, tmp_path):
    file = save(photo(1, 0), tmp_path / "街" / "a.jpg", at=(1, 1))
    (tmp_path / "index.csv").write_bytes(table.encode(encoding))
    (tmp_path / "sampling-points.csv").write_text("lon,lat\n1,2\n")
    assert read() == ([(file, START)], [])
    assert 800 < metres(read("bd09").placed[0].point, START) < 1500


def test_photos_with_no_point_and_broken_ones_are_left_out_by_name(read, tmp_path):
    good = save(photo(1, 0), tmp_path / "a.jpg", at=START)
    save(photo(1, 0), tmp_path / "b.jpg", at=(0, 0))
    (tmp_path / "c.jpg").write_bytes(good.read_bytes()[:5000])
    placed, (untagged, broken) = read()
    assert [reference.file for reference in placed] == [good]
    assert "b.jpg: it has no GPS" in untagged
    assert "c.jpg: not a whole" in broken


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no photo with a point"),
        ("file,east,north\na.jpg,1,2", "lon and lat must stand"),
        ("file,lon,lat\na.jpg,34.75,113.65", "row 2: 34.75, 113.65 is not"),
        ("file,lon,lat\na.jpg,nan,3", "row 2: nan"),
        ("file,lon,lat\nb.jpg,1,2", "row 2: there is no file"),
    ],
)
def test_a_bad_index_is_explained(table, message, read, tmp_path):
    save(photo(1, 0), tmp_path / "a.jpg")
    (tmp_path / "index.csv").write_text(table)
    with pytest.raises(StormChainError, match=message):
        read()
