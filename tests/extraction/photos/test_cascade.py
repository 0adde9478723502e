from tests.drawn_streets import photo, point, save  # isort: skip

from math import inf, pi

import numpy as np
import pytest

from extraction.photos.cascade.equations import matching_degree, scores, spatial_discrepancy
from extraction.photos.cascade.matcher import CascadeMatcher
from extraction.photos.cascade.scenes import is_street_scene, on_buildings
from extraction.photos.matches import Matches
from extraction.photos.verdict import judge

BUILDING, ROAD, WATER, SKY, TRAFFIC_LIGHT, TREE = 197, 149, 178, 187, 10, 184


def shifted(shifts, confidence=1.0):
    query = np.random.default_rng(0).uniform(20, 460, (len(shifts), 2)).round().astype(np.float32)
    return Matches(query, query - np.float32(shifts).reshape(-1, 2), np.broadcast_to(confidence, len(shifts)))


def bands(*categories):
    return np.repeat(np.uint8(categories), 480 // len(categories))[:, None].repeat(640, axis=1)


def test_the_degree_is_the_mean_confidence():
    assert matching_degree(shifted([(0, 0)] * 3, [0.2, 0.4, 0.9])) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("shifts", "expected"),
    [
        ([(3, 4), (3, 4)], 0),
        ([(2, 0), (0, 6)], 2 * pi / 4),  # lengths 2 and 6, directions 0 and a right angle
        ([(2, 2), (-6, -6)], 0),  # the arctangent of a ratio cannot tell opposite ways apart
        ([(0, 0), (-3, 3)], 18**0.5 / 2 * pi / 8),
    ],
)
def test_the_discrepancy_multiplies_the_spreads_of_length_and_direction(shifts, expected):
    assert spatial_discrepancy(shifted(shifts)) == pytest.approx(expected, abs=1e-5)


def test_scores_divide_the_standardised_degree_by_the_standardised_discrepancy():
    round_ = [shifted([(2, 0), (0, 6)], 0.9), shifted([(2, 0), (0, 14)], 0.3), shifted([(1, 1)]), shifted([])]
    # R is 0.9 and 0.3, with a range of 0.6. SM is a half and three halves of pi, with a range of pi.
    assert scores(round_) == pytest.approx([1.5 / 0.5, 0.5 / 1.5, 0, 0])
    assert scores([shifted([(1, 1)] * 2)]) == [inf]


def test_only_matches_on_buildings_in_both_pictures_are_kept():
    query, reference = np.float32([[(600, 10), (600, 300), (640, 480)], [(5, 300), (5, 10), (5, 300)]])
    kept = on_buildings(Matches(query, reference, np.float32([1, 2, 3])), bands(SKY, BUILDING), bands(TREE, BUILDING))
    assert kept.confidence.tolist() == [3]


@pytest.mark.parametrize(
    ("categories", "usable"),
    [
        ((SKY, BUILDING, ROAD), True),
        ((BUILDING, TRAFFIC_LIGHT, WATER), True),
        ((SKY, TREE, ROAD), False),
        ((BUILDING, ROAD, WATER), False),
    ],
)
def test_a_street_scene_has_three_of_the_four_parts(categories, usable):
    assert is_street_scene(bands(*categories)) is usable


def test_the_cascade_prefers_the_even_match_to_the_larger_one_and_declines_what_is_masked(tmp_path):
    noise = np.random.default_rng(1).normal(size=(600, 2))
    even, larger = shifted(noise[:300] * (1, 0.2) + (15, 0)), shifted(noise * (6, 0.5) + (15, 0))
    files = [save(photo(1, along), tmp_path / f"{along}.jpg") for along in (0, 40)]

    def verdict(labels):
        made = iter([larger, even])
        matcher = CascadeMatcher(lambda *pictures: next(made), lambda picture: labels)
        return judge(matcher.compare(photo(1, 0), files), [point(0), point(40)])

    assert verdict(bands(BUILDING)).best == 1
    assert verdict(bands(SKY, TREE)) == "no match"
