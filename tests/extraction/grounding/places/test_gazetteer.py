import pytest

from extraction.folding import fold
from extraction.grounding.places import gazetteer
from extraction.grounding.places.names import names
from ontology.errors import StormChainError


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("440781", ("county", "广东省", "江门市", "台山市", None)),
        ("441900", ("city", "广东省", "东莞市", None, None)),
        ("441900121", ("township", "广东省", "东莞市", None, None)),
        ("110000", ("province", "北京市", "北京市", None, None)),
        ("500229", ("county", "重庆市", "重庆市", "城口县", None)),
        ("469005", ("county", "海南省", None, "文昌市", None)),
        ("710001", ("city", "台湾省", "高雄市", None, None)),
        ("810016", ("county", "香港特别行政区", None, "沙田区", None)),
        ("PH", ("country", None, None, None, "菲律宾")),
        ("south-china-sea", ("sea", None, None, None, None)),
        ("440000+450000", ("scope", None, None, None, None)),
        ("440300+440400", ("scope", "广东省", None, None, None)),
        ("PH+VN", ("scope", None, None, None, "菲律宾、越南")),
    ],
)
def test_a_place_names_what_contains_it(code, expected):
    place = gazetteer().place(code)
    assert (place.precision, place.province, place.city, place.county, place.country) == expected


@pytest.mark.parametrize(
    "lineage",
    [
        ("440781111", "440781", "440700", "440000"),
        ("110109", "110000"),
        ("469005", "460000"),
        ("440300+440400", "440000"),
        ("440000+450000",),
        ("JP",),
    ],
)
def test_a_lineage_runs_up_to_the_province_or_country(lineage):
    assert gazetteer().lineage(lineage[0]) == lineage


def test_only_a_scope_has_members():
    assert gazetteer().members("440000+450000") == ("440000", "450000")
    assert gazetteer().members("440000") == ()


def test_an_unknown_code_is_refused():
    with pytest.raises(StormChainError, match="999999"):
        gazetteer().place("999999")


def test_a_county_lies_at_its_seat():
    place = gazetteer().place("440781")
    assert (place.lon, place.lat) == pytest.approx((112.79, 22.25), abs=0.02)


def test_every_division_is_in_a_province_and_its_point_in_china():
    divisions = [place for place in gazetteer() if place.code.isdigit()]
    assert len({place.province for place in divisions}) == 34
    assert all(73 < place.lon < 136 and 3 < place.lat < 54 for place in divisions if place.lon is not None)


def test_every_name_is_in_folded_spelling():
    spellings = [*names().full, *names().short, *names().regions, *names().words, *names().waters]
    assert [name for name in spellings if fold(name) != name] == []
