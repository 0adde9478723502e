import pytest

from app.reader import Reader
from stormchain import Workspace
from tests.kg.opinion.posts import post, workspace_with

FIRST = post("2021-07-20 18:00", "[郑州市:place][暴雨:Rainstorm]导致[内涝:Waterlogging]")
LATER = post("2021-07-21 09:00", "[新乡市:place][暴雨:Rainstorm]导致[停电:PowerOutage]")


@pytest.mark.parametrize("read_before", [lambda reader: reader.disasters, lambda reader: reader.without_links(None)])
def test_a_chain_is_whole_though_a_build_ends_between_the_readings_of_its_parts(tmp_path, read_before):
    reader = Reader(Workspace(workspace_with([FIRST], tmp_path).path))
    read_before(reader)
    later = Workspace(workspace_with([LATER], tmp_path).path).chain()
    assert (reader.chain(None).events, reader.chain(None).links) == (later.events, later.links)
    assert "新乡市" in {event.place for event in later.events}
