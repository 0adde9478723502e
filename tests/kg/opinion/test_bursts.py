import random
from datetime import datetime, timedelta
from itertools import pairwise, product
from math import comb, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.graph import Node
from kg.opinion.bursts import find_bursts
from kg.opinion.kleinberg import cheapest_levels, state_costs
from kg.opinion.texts import Text

START = datetime(2023, 7, 20, 8, 30)
SUBJECTS = ["暴雨", "积水", "地铁", "航班", "水库", "物资"]


def cost_of(levels, batches):
    """Kleinberg's cost of one sequence of levels, written out from his paper."""
    usual = sum(hits for hits, _ in batches) / sum(total for _, total in batches)
    cost = sum(max(after - before, 0) for before, after in pairwise([0, *levels])) * log(len(batches))
    for level, (hits, total) in zip(levels, batches, strict=True):
        share = min(usual * 2**level, 0.999)
        cost -= log(comb(total, hits) * share**hits * (1 - share) ** (total - hits))
    return cost


@settings(max_examples=60)
@pytest.mark.parametrize("infinite", [False, True])
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 25)), min_size=2, max_size=5))
def test_the_levels_are_the_brute_force_optimum(infinite, counts):
    batches = [(hits + (n == 0), hits + misses + (n == 0)) for n, (hits, misses) in enumerate(counts)]
    hits, totals = np.array(batches).T
    found = cheapest_levels(state_costs(hits[:, None], totals, infinite=infinite), log(len(batches)))[:, 0]
    best = min(cost_of(levels, batches) for levels in product(range(5 if infinite else 2), repeat=len(batches)))
    assert cost_of(found.tolist(), batches) == pytest.approx(best)


def text(time, words):
    return Text(Node("", ("Document",), {}), [], words, time, [], [], [])


def bursts_in(texts, model):
    return find_bursts({each: each.words.split("，") for each in texts}, model)


def chatter(times):
    chance = random.Random(0)
    return [text(time, "，".join(chance.sample(SUBJECTS, 2))) for time in times]


def hourly(hours, each):
    return [START + timedelta(hours=hour) for hour in range(hours) for _ in range(each)]


@pytest.mark.parametrize("model", ["two-state", "infinite"])
@pytest.mark.parametrize(
    "times",
    [
        [*hourly(48, 5), *[START + timedelta(hours=9)] * 1000],
        [START] * 300,
        [datetime(2023, 7, day) for day, posts in enumerate([20, 20, 900, 20], 1) for _ in range(posts)],
    ],
    ids=["one busy minute", "only one minute", "one busy day"],
)
def test_many_posts_at_one_time_are_no_burst(model, times):
    assert bursts_in(chatter(times), model) == []


def test_texts_with_only_their_day_make_no_burst_at_midnight():
    news = [text(datetime(2023, 7, 21), "水利部")] * 20
    assert bursts_in([*chatter(hourly(48, 10)), *news], "two-state") == []


def test_a_burst_has_its_hours_and_the_infinite_model_its_height():
    outage = [text(START + timedelta(hours=hour), "停电") for hour in (10, 11, 12) for _ in range(10)]
    texts = [*chatter(hourly(48, 10)), *outage, text(START + timedelta(hours=40), "停电")]
    [low], [high] = bursts_in(texts, "two-state"), bursts_in(texts, "infinite")
    assert low.term == high.term == ("word", "停电")
    assert (
        (low.start, low.end) == (high.start, high.end) == (datetime(2023, 7, 20, 18), datetime(2023, 7, 20, 20, 59, 59))
    )
    assert (low.level, high.level, len(high.texts)) == (1, 3, 30)
    assert high.weight > low.weight


def test_a_burst_names_the_event_that_set_it_off(yagi):
    bursts = yagi.opinion("摩羯").bursts("infinite").set_index("term")
    for term in ("停电", "PowerOutage"):
        assert bursts.loc[term, "start"] == datetime(2024, 9, 6, 19)
        assert bursts.loc[term, "events"][0] == "翁田镇 停电"
