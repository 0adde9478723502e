from kg.exports.tables import tabulate
from ontology.owl import load_schema
from tests.marked import Built

DAY = "2021-07-20 12:00"


def crowd(city):
    return [(DAY, f"[{city}:place][暴雨:Rainstorm]，{words}") for words in ("出不了门", "天都黑了", "大家小心")]


def addresses(built, kind="Waterlogging"):
    rows = tabulate(built.graph, load_schema())["addresses"].rows
    return sorted((row["address"] or "", row["status"]) for row in rows if row["type"] == kind)


def test_a_shared_name_is_settled_by_the_disasters_other_texts():
    post = (DAY, "[朝阳区:place][积水:Waterlogging]")
    assert addresses(Built(post, *crowd("长春"))) == [("吉林省长春市朝阳区", "failed")]
    assert addresses(Built(post, *crowd("北京"))) == [("北京市朝阳区", "failed")]
    assert addresses(Built(post, *crowd("郑州"))) == [("", "failed")]


def test_a_settled_name_holds_the_spot_after_it_but_not_one_listed_beside_it():
    def settled(joint):
        return addresses(Built((DAY, f"[朝阳区:place]{joint}[柳林隧道:place][积水:Waterlogging]"), *crowd("北京")))

    assert settled("的") == settled("") == [("北京市朝阳区柳林隧道", "complete")]
    assert settled("、") == [("", "failed")]


def test_one_crossing_is_one_event_however_it_is_written():
    names = ("郑州市金水区文化路与建设路交叉口", "郑州建设路文化路口", "文化路建设路")
    built = Built(*crowd("郑州"), *((DAY, f"[{name}:place][积水:Waterlogging]") for name in names))
    assert addresses(built) == [("河南省郑州市金水区建设路与文化路交叉口", "complete")]
    assert [event["sources"] for event in built.nodes("Waterlogging")] == [3]


def test_a_roads_name_alone_is_not_taken_for_the_citys():
    built = Built(
        *crowd("郑州"), (DAY, "[郑州人民路:place][积水:Waterlogging]"), (DAY, "[人民路:place]也[积水:Waterlogging]了")
    )
    assert addresses(built) == [("", "failed"), ("河南省郑州市人民路", "incomplete")]


def test_a_spots_toll_is_not_its_citys_and_its_cause_is_sought_outwards():
    built = Built(
        *crowd("郑州"), (DAY, "[郑州:place][30人死亡:Casualty]"), (DAY, "[郑州柳林隧道:place][3人死亡:Casualty]")
    )
    assert {built.place(event): event["fatalities"] for event in built.nodes("Casualty")} == {
        "郑州市": 30,
        "柳林隧道": 3,
    }
    assert ("郑州市Rainstorm", "柳林隧道Casualty", "inferred") in built.links()


def test_a_place_with_no_point_lies_within_its_division_whose_centre_is_labelled_as_such():
    built = Built(*crowd("郑州"), (DAY, "[郑州市金水区柳林隧道:place][积水:Waterlogging]"))
    (place,) = (place for place in built.nodes("Place") if place["level"] == "spot")
    assert "lon" not in place
    assert [around["name"] for around in built.out(place, "WITHIN")] == ["金水区"]
    (row,) = (row for row in tabulate(built.graph, load_schema())["addresses"].rows if row["specific_place"])
    assert (row["day"], row["precision"]) == ("2021-07-20", "county")
