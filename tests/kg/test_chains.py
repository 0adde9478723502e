from tests.marked import Built


def test_a_stated_link_leads_back_to_its_sentence():
    built = Built(("2021-07-20 10:00", "大家小心。[郑州:place][暴雨:Rainstorm>a]引发[内涝:Waterlogging<a]。别出门。"))
    [statement] = built.nodes("Statement")
    assert statement["quote"] == "郑州暴雨引发内涝。"
    assert [built.out(statement, end)[0]["type"] for end in ("CAUSE", "EFFECT")] == ["Rainstorm", "Waterlogging"]
    assert built.links() == {("郑州市Rainstorm", "郑州市Waterlogging", "stated")}


def test_an_inferred_link_goes_to_the_nearest_cause_only():
    built = Built(
        ("2021-07-20 08:00", "[河南:place]普降[暴雨:Rainstorm]"),
        ("2021-07-20 09:00", "[郑州:place]出现[大暴雨:Rainstorm]"),
        ("2021-07-20 09:30", "[洛阳:place]下起[大雨:Rainstorm]"),
        ("2021-07-20 10:00", "[郑州市金水区:place][积水:Waterlogging]"),
    )
    assert built.links() == {("郑州市Rainstorm", "金水区Waterlogging", "inferred")}


def test_nothing_is_inferred_from_a_later_cause():
    built = Built(
        ("2021-07-19 08:00", "[今天:time][郑州:place]多处[积水:Waterlogging]"),
        ("2021-07-21 09:00", "[今天:time][郑州:place]出现[暴雨:Rainstorm]"),
    )
    assert built.links() == set()


def test_a_storm_said_to_cause_a_loss_still_gets_the_step_between():
    built = Built(
        ("2018-09-16 20:00", "[山竹:name>a]”导致[深圳:place][树木倒伏:TreeFall<a]"),
        ("2018-09-16 18:00", "[台风:Typhoon][山竹:name]来了，[深圳:place]刮起[大风:Gale]"),
    )
    assert built.links() == {
        ("Typhoon", "深圳市TreeFall", "stated"),
        ("Typhoon", "深圳市Gale", "inferred"),
        ("深圳市Gale", "深圳市TreeFall", "inferred"),
    }


def test_the_gate_turns_away_and_counts_what_the_ontology_forbids():
    built = Built(("2021-07-20 10:00", "[郑州:place][停电:PowerOutage>a]导致[暴雨:Rainstorm<a]"))
    assert not any(basis == "stated" for *_, basis in built.links())
    assert built.turned_away == {"not in the ontology": 1}


def test_of_two_opposed_links_the_better_attested_stays():
    built = Built(
        ("2021-07-22 10:00", "[鹤壁:place][洪水:Flood>a]造成[决口:WaterWorksDamage<a]"),
        ("2021-07-22 11:00", "[鹤壁:place]的[洪峰:Flood>a]把大堤冲得[溃堤:WaterWorksDamage<a]了"),
        ("2021-07-22 12:00", "[鹤壁:place]因[决堤:WaterWorksDamage>a]发生[洪涝:Flood<a]"),
    )
    assert built.links() == {("鹤壁市Flood", "鹤壁市WaterWorksDamage", "stated")}
    assert built.turned_away == {"would close a cycle": 1}
    [link] = [edge.properties for edge in built.graph.edges if edge.type == "INDUCES"]
    assert (link["sources"], link["confidence"]) == (2, 0.91)


def test_a_toll_that_places_share_gets_one_link_and_not_one_from_each():
    places = "[安阳:place]、[鹤壁:place]、[焦作:place]"
    built = Built(("2021-07-20 10:00", f"[暴雨:Rainstorm>a]造成{places}等市共[3万人受灾:Affected<a]"))
    assert [basis for *_, basis in built.links()] == ["stated"]
