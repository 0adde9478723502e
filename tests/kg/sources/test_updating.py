"""Sources that are kept up to date are those that the same records give at once."""

from dataclasses import astuple
from datetime import datetime, timedelta
from random import Random

import apsw
import pytest

from extraction.records import Document, Place, Reading, Tagging
from extraction.reposts import cut_short_at, own_words, quoted_posts
from kg.sources import Record, Sources, copies
from kg.workspace.holding import document_key
from tests.kg.sources.at_once import independent_sources
from tests.memory_shelf import MemoryShelf

DAY = datetime(2021, 7, 20)
BULLETIN = "市防汛指挥部提醒广大市民强降雨期间请尽量减少外出远离河道桥洞和地下车库遇到险情及时报警求助并注意收听广播"
IDS = ["1", "2", "3", "4", "4660584511438849", "4660584511438850"]


class Dating:
    """A grounder whose readings show which it is, and the time that it was given."""

    def __init__(self, fingerprint="first"):
        self.fingerprint = fingerprint

    def ground(self, document, tagging):
        return Reading(True, home=Place(self.fingerprint, str(document.time), "city"))


class ChangingShelf(MemoryShelf):
    def __init__(self, records=()):
        super().__init__(records)
        self.changed, self.read = set(), []

    def change(self, coming=(), going=()):
        self._records = {key: r for key, r in self._records.items() if key not in going} | {r.key: r for r in coming}
        self.changed |= {*going, *(record.key for record in coming)}

    def take_changes(self):
        taken, self.changed = self.changed, set()
        return taken

    def records(self, keys):
        self.read += (keys := list(keys))
        return super().records(keys)

    def document(self, key):
        self.read.append(key)
        return super().document(key)


def record(document, place="甲", home=None, filed_under=None):
    reading = Reading(True, places=(Place(place, place, "city"),), home=home and Place(home, home, "city"))
    return Record(document_key(document), document, Tagging(True), reading, filed_under)


def wording(chance):
    """Neighbouring starts are near copies and distant ones are not, so a text between two joins them."""
    start = chance.randrange(12)
    return BULLETIN[start : start + 40]


def anything(chance):
    long = wording(chance) if chance.random() < 0.5 else BULLETIN
    text = chance.choice(
        [long, long, "加油", "转发微博", f"{long[:36]}…全文", f"加油//@甲:{long}", f"//@甲:加油//@乙:{long}"]
    )
    row = Document(
        chance.choice(IDS),
        chance.choice([None, *(DAY + timedelta(days) for days in (0, 2, 4, 200))]),
        text,
        author=chance.choice([None, "甲"]),
        file=chance.choice("ab"),
        parent_id=chance.choice([None, None, *IDS]),
        parent_text=chance.choice([None, None, None, long]),
        truncated=cut_short_at(own_words(text)) is not None,
    )
    choices = ("甲甲甲乙", [None, "甲", "乙"], [None, None, "水灾"])
    return [record(each, *map(chance.choice, choices)) for each in (row, *quoted_posts(row))]


def near_copies(chance):
    return [record(Document(chance.choice(IDS), DAY, wording(chance) + chance.choice("啊呀哦吧")))]


def by_key(sources):
    return {source.kept.key: astuple(source) for source in sources}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize(("make", "compared"), [(anything, 10), (near_copies, 10), (near_copies, 1)])
def test_following_the_changes_gives_the_sources_of_the_present_records(monkeypatch, make, compared, seed):
    monkeypatch.setattr(copies, "_MOST_COMPARED", compared)  # with one, a new text parts a pair in its bucket
    chance, db, shelf, followed = Random(seed), apsw.Connection(":memory:"), ChangingShelf(), {}
    for step in range(15):
        going = [key for key in shelf.keys() if chance.random() < 0.1]  # noqa: SIM118
        shelf.change([each for _ in range(chance.randrange(4)) for each in make(chance)], going)
        sources = Sources(db, shelf, grounder := Dating(str(step // 5)))
        changes = sources.update()
        assert set(changes.gone) <= followed.keys()
        followed = {key: s for key, s in followed.items() if key not in changes.gone}
        followed |= by_key(sources.load(changes.changed))
        assert followed == by_key(independent_sources(list(shelf.records(shelf.keys()))[::-1], grounder))
        assert set(sources.keys()) == followed.keys() == set(sources.holding(shelf.keys()).values())


def test_a_new_comment_reads_its_parent_and_not_the_other_comments():
    def comment(n):
        return record(Document(f"c{n}", DAY, f"第{n}个人说保重", parent_id="1"), place=str(n))

    db, shelf = apsw.Connection(":memory:"), ChangingShelf([post := record(Document("1", DAY, BULLETIN))])
    shelf.change([comment(n) for n in range(50)])
    Sources(db, shelf, Dating()).update()
    shelf.read.clear()
    shelf.change([new := comment(50)])
    sources = Sources(db, shelf, Dating())
    assert sources.update() == ({new.key}, set())
    assert (set(shelf.read), sources.counts()) == ({new.key, post.key}, (52, 0))
