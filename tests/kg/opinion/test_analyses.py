from datetime import date

import pytest

from extraction.records import Document
from kg.cookbook.queries import cookbook
from kg.opinion.analysis import Opinion
from kg.opinion.clusters import elbow
from kg.opinion.heat import stages_of
from kg.opinion.polarity import NaiveBayes, count_features, features, naive_bayes
from kg.opinion.voices import Accounts, shipped_accounts
from kg.stores.embedded import EmbeddedStore
from kg.workspace.folder import Folder
from stormchain import StormChainError
from tests.kg.opinion.posts import many, post, storm, workspace_with


def felt(table, key):
    emotions = list(table.columns[-8:])
    return {row[key]: {name: row[name] for name in emotions if row[name]} for row in table.to_dict("records")}


def test_emotions_follow_the_chains_phases(yagi):
    opinion = yagi.opinion("摩羯")
    assert opinion.during == (date(2024, 9, 6), date(2024, 9, 6))
    assert list(felt(opinion.emotions("phase"), "phase").items()) == [
        ("before", {"neutral": 12}),
        ("during", {"fear": 30, "anger": 1, "anxiety": 10, "helplessness": 1}),
        ("after", {"gratitude": 14}),
    ]
    assert opinion.emotions("day")["texts"].tolist() == [12, 42, 14]


def test_a_sample_bounds_the_texts_that_are_read_and_leaves_the_kept_tables_whole(yagi):
    whole, folder = yagi.opinion("摩羯"), Folder(yagi.path)
    some, again, ample = (Opinion(folder, "摩羯", sample=n) for n in (20, 20, 1000))
    assert len(some.texts()) == some.polarity()["texts"].sum() == 20
    assert set(some.texts()["text"]) < set(whole.texts()["text"]) and some.texts().equals(again.texts())
    assert some.size() == 68 and some.heat().equals(whole.heat())
    assert ample.bursts().equals(whole.bursts()) and ample.emotions("event").equals(whole.emotions("event"))


def test_the_user_can_give_other_phases(yagi):
    for name in ("摩羯", None):
        opinion = yagi.opinion(name, during=("2024-09-04", date(2024, 9, 6)))
        assert opinion.emotions("phase")[["phase", "texts"]].to_numpy().tolist() == [["during", 54], ["after", 14]]
        assert set(opinion.themes()["phase"]) == {"during", "after"}


def test_emotions_by_voice_place_and_event(yagi):
    opinion = yagi.opinion("摩羯")
    voices = felt(opinion.emotions("voice"), "voice")
    assert (voices["official"], voices["public"]) == ({"neutral": 12}, {"fear": 30})
    assert felt(opinion.emotions("district"), "district") == {"文昌市": {"fear": 30, "anxiety": 10}}
    assert felt(opinion.emotions("district", voice="public"), "district") == {"文昌市": {"fear": 30}}
    assert felt(opinion.emotions("township"), "township") == {"翁田镇": {"anxiety": 10}}
    assert felt(opinion.emotions("type"), "type")["PowerOutage"] == {"anger": 1, "anxiety": 10, "helplessness": 1}


def test_a_reply_counts_for_the_event_that_its_parent_reports(yagi):
    outages = yagi.opinion().emotions("event").query("type == 'PowerOutage'")
    assert felt(outages, "place")["海口市"] == {"anger": 1, "helplessness": 1}
    rows = yagi.rows("feelings", {"type": "停电", "place": "海口"}).rows
    assert {row["emotion"]: row["texts"] for row in rows} == {"anger": 1, "helplessness": 1}
    [angered] = yagi.rows("events-by-emotion", {"emotion": "anger"}).rows
    assert (angered["place"], angered["texts"], angered["of_texts"]) == ("海口市", 1, 2)


def test_a_reply_to_a_copy_counts_for_the_originals_event(tmp_path):
    bulletin = "[台风:Typhoon][摩羯:name]让[海口市:place][停电:PowerOutage]，正在抢修"
    posts = [post(f"2024-09-06 1{n}:00", bulletin, id=name) for n, name in enumerate("ab")]
    posts += [post("2024-09-06 19:30", "怎么还不来", "anger", parent_id="a")]
    posts += [post("2024-09-06 19:40", "师傅们辛苦了", "gratitude", parent_id="b")]
    workspace, expected = workspace_with(posts, tmp_path), {"neutral": 1, "anger": 1, "gratitude": 1}
    assert felt(workspace.opinion("摩羯").emotions("type"), "type")["PowerOutage"] == expected
    assert {row["emotion"]: row["texts"] for row in workspace.rows("feelings").rows} == expected
    assert workspace.query("events-by-emotion", {"emotion": "gratitude"})["of_texts"].tolist() == [3]


def test_a_disasters_emotions_leave_out_the_events_of_a_storm_that_is_recalled(tmp_path):
    recalling = (
        "[去年:time][台风:Typhoon>a][杜苏芮:name]造成[福建:place][10人死亡:Casualty<a]。"
        "这次[摩羯:name]让[海口市:place][停电:PowerOutage]。"
    )
    workspace = workspace_with([*storm()[:12], post("2024-09-06 19:00", recalling, "fear")], tmp_path)
    impacts = {"PowerOutage", "Casualty"}
    assert impacts <= set(workspace.opinion().emotions("type")["type"])
    assert impacts & set(workspace.opinion("摩羯").emotions("type")["type"]) == {"PowerOutage"}


def test_themes_move_with_the_phases_and_leave_out_an_off_topic_hashtag(yagi):
    themes = yagi.opinion("摩羯").themes()
    words = {phase: set(rows["keywords"].sum()) for phase, rows in themes.groupby("phase")}
    assert {"预警", "防范"} <= words["before"] - words["during"]
    assert {"大风", "停电"} <= words["during"] - words["after"]
    assert {"致敬", "捐赠", "摩羯灾后重建"} <= words["after"] - words["during"]
    assert not any("追剧" in word or "日常" in word for word in words["before"])


def test_the_graphs_themes_are_those_that_its_texts_give(yagi):
    kept = yagi.opinion("摩羯")
    assert kept.themes().equals(yagi.opinion("摩羯", during=kept.during).themes())
    assert yagi.query("themes")["theme"].tolist() == kept.themes()["theme"].tolist()
    assert "停电" in yagi.query("theme-events", {"theme": "停电"})["event"].tolist()


def test_the_order_of_the_input_changes_nothing(yagi, tmp_path):
    def opinion_in(workspace):
        graph = EmbeddedStore(workspace.path / "graph.sqlite").read()
        nodes = [node for node in graph.nodes if node.labels[0] in ("Theme", "Tally")]
        return nodes, [edge for edge in graph.edges if edge.type == "HAS_THEME"]

    backwards = workspace_with(storm()[::-1], tmp_path)
    assert all(opinion_in(yagi))
    assert opinion_in(backwards) == opinion_in(yagi)
    assert backwards.opinion().clusters().equals(yagi.opinion().clusters())


@pytest.mark.parametrize("method", ["kmeans", "dbscan"])
def test_clusters_part_the_subjects(yagi, method):
    clusters = yagi.opinion().clusters(method)
    thanks = next(row for row in clusters.itertuples() if "致敬" in row.words)
    assert thanks.texts == 14
    assert all("致敬" in text for text in thanks.typical)
    assert len(clusters) == 4


def test_k_is_at_the_elbow_of_the_sse():
    assert elbow([100, 60, 20, 18, 17, 16]) == 3


def test_heat_weighs_posts_reposts_and_comments(yagi):
    opinion = yagi.opinion("摩羯")
    heat = opinion.heat()
    assert heat["posts"].tolist() == [12, 0, 42, 0, 0, 0, 14]
    assert heat["score"][0] == pytest.approx(0.4 * 12 + 0.35 * 120 + 0.25 * 240)
    assert heat["heat"].tolist() == [100, 0, 15.7, 0, 0, 0, 5.2]
    assert opinion.stages()[["stage", "posts"]].to_numpy().tolist() == [
        ["outbreak", 12],
        ["recurrence", 42],
        ["slowdown", 14],
    ]
    assert any("56 of the 68 posts have no repost or comment counts" in note for note in opinion.notes)


@pytest.mark.parametrize(
    ("heat", "stages"),
    [([5, 20, 100, 60, 12, 25, 11, 2, 0], "bboorrrss"), ([0, 100, 25, 12, 3], "bosss"), ([100], "o"), ([], "")],
)
def test_heat_falls_into_stages(heat, stages):
    assert "".join(stage[0] for stage in stages_of(heat)) == stages


def test_copies_count_in_heat_but_not_in_emotions(tmp_path):
    bulletin = "[北京市:place]今天[暴雨:Rainstorm]，请市民尽量不要出门"
    opinion = workspace_with([post(f"2023-07-30 0{n}:00", bulletin) for n in range(3)], tmp_path).opinion()
    assert (opinion.heat()["posts"].tolist(), opinion.emotions("day")["texts"].tolist()) == ([3], [1])
    assert any("The input has no repost or comment counts" in note for note in opinion.notes)


def test_a_post_that_is_only_quoted_is_no_ones_opinion(tmp_path):
    reposts = [
        post(f"2023-07-30 0{n}:00", f"[北京市:place][暴雨:Rainstorm]第{n}天//@某人:{n}号线的站台进水了")
        for n in range(6)
    ]
    opinion = workspace_with(reposts, tmp_path).opinion()
    assert opinion.heat()["posts"].tolist() == [6]
    assert set(opinion.themes()["phase"]) == {"during"}
    assert "进水" not in opinion.themes()["keywords"].sum()


def test_naive_bayes_smooths_as_laplace_does():
    bayes = NaiveBayes(count_features([({"好"}, "positive"), ({"雨"}, "neutral"), ({"糟", "雨"}, "negative")]))
    # P(好) is 2/4, 1/4 and 1/5 in the three classes, whose priors are equal.
    assert bayes.judge({"好", "unseen"}) == ("positive", pytest.approx((2 / 4 - 1 / 5) / (2 / 4 + 1 / 4 + 1 / 5)))


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("感谢消防员，辛苦了，向你们致敬", "positive"),
        ("家里停水停电，好害怕，求求快来救救我们", "negative"),
        ("气象台今日发布暴雨蓝色预警信号", "neutral"),
        ("", "neutral"),
    ],
)
def test_the_shipped_table_judges_plain_cases(text, polarity):
    assert naive_bayes().judge(features(text)).polarity == polarity


def test_polarity_has_a_daily_series_and_strongest_words(yagi):
    opinion = yagi.opinion()
    days = opinion.polarity()
    assert (days[["positive", "neutral", "negative"]].sum(axis=1) == days["texts"]).all()
    assert days["intensity"][1] < 0 < days["intensity"][2]
    assert opinion.polar_words().groupby("polarity")["word"].first().to_dict() == {
        "positive": "致敬",
        "negative": "停电",
    }


@pytest.mark.parametrize(
    ("author", "verified", "voice"),
    [
        ("人民日报", None, "official"),
        ("@人民日報", False, "official"),
        ("某县融媒", None, "official"),
        ("我爱看新闻", False, "public"),
        ("某协会", True, "official"),
        ("小明", None, "unknown"),
        (None, None, "unknown"),
    ],
)
def test_a_voice_comes_from_the_list_then_verification_then_the_name(author, verified, voice):
    assert Accounts(shipped_accounts()).voice(Document("1", None, "雨", author, official=verified)) == voice


def test_the_users_accounts_and_phases_reach_the_graph_and_outlast_a_build(tmp_path):
    workspace = workspace_with(storm(), tmp_path)
    workspace.opinion_setup.set_accounts(workspace.opinion_setup.accounts() + "!海南气象\n")
    workspace.opinion_setup.set_phases("摩羯", ["2024-09-01", "2024-09-30"])
    workspace.add()
    assert {(row["voice"], row["phase"]) for row in workspace.rows("voices").rows} == {
        ("public", "during"),
        ("unknown", "during"),
    }
    workspace.opinion_setup.set_phases("摩羯", None)
    assert set(workspace.query("themes")["phase"]) == {"before", "during", "after"}


def kept_phases(workspace):
    """The first day of each disaster's `during`."""
    rows = workspace.rows("MATCH (d:Disaster) RETURN d.name AS name, d.during_start AS start").rows
    return {row["name"]: str(row["start"])[:10] for row in rows}


def two_floods():
    return [
        *many(8, "2023-07-30 08:00", "[7月30日:time][北京市:place][暴雨:Rainstorm]"),
        *many(6, "2023-07-31 08:00", "[7月31日:time][河北省:place][暴雨:Rainstorm]"),
    ]


def test_kept_phases_follow_a_disaster_that_is_renamed(tmp_path):
    workspace = workspace_with(two_floods(), tmp_path)
    workspace.opinion_setup.set_phases("北京", ["2023-07-01", "2023-07-02"])
    renaming = workspace.corrections.rename("北京", "首都洪灾")
    assert kept_phases(workspace) == {"首都洪灾": "2023-07-01", "河北暴雨": "2023-07-31"}
    workspace.opinion_setup.set_phases("首都", ["2023-07-05", "2023-07-06"])
    workspace.corrections.undo(renaming.number)
    assert kept_phases(workspace)["北京暴雨"] == "2023-07-05"
    workspace.opinion_setup.set_phases("北京", None)
    assert kept_phases(workspace)["北京暴雨"] == "2023-07-30"


def test_a_merged_disaster_brings_its_kept_phases_unless_the_other_has_some(tmp_path):
    workspace = workspace_with(two_floods(), tmp_path)
    workspace.opinion_setup.set_phases("北京", ["2023-07-01", "2023-07-02"])
    merging = workspace.corrections.merge("北京", "河北")
    assert kept_phases(workspace) == {"河北暴雨": "2023-07-01"}
    workspace.corrections.undo(merging.number)
    workspace.opinion_setup.set_phases("河北", ["2023-07-05", "2023-07-06"])
    workspace.corrections.merge("北京", "河北")
    assert kept_phases(workspace) == {"河北暴雨": "2023-07-05"}
    workspace.opinion_setup.set_phases("河北", None)
    assert kept_phases(workspace) == {"河北暴雨": "2023-07-30"}


@pytest.mark.parametrize(
    "posts",
    [
        [],
        [post("", "[北京市:place][暴雨:Rainstorm]", None)],
        [post("2023-07-30 08:00", "[北京市:place][暴雨:Rainstorm]")],
        many(8, "2023-07-30 08:00", "[北京市:place][暴雨:Rainstorm]", minutes=0),
    ],
    ids=["none", "undated", "one", "alike"],
)
def test_a_tiny_workspace_gets_plain_answers(tmp_path, posts):
    opinion = workspace_with(posts or [post("", "啊")], tmp_path, relevant=bool(posts)).opinion()
    assert opinion.notes
    assert opinion.bursts().empty
    assert opinion.bursts("infinite").empty
    assert len(opinion.texts()) == len(posts)
    assert max(len(opinion.clusters()), len(opinion.clusters("dbscan")), len(opinion.polarity())) <= 1
    assert len(opinion.heat()) == len(opinion.stages()) == len(opinion.emotions("day")) <= 1
    assert opinion.themes().empty == (len(posts) < 5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda workspace: workspace.opinion(during=["2024-09-06", "2024-09-04"]), "Swap the two days"),
        (lambda workspace: workspace.opinion(during="2024-09-06"), "first and last day"),
        (lambda workspace: workspace.opinion().emotions("street"), "Give one of day, phase"),
        (lambda workspace: workspace.opinion("海燕"), "No disaster is called"),
    ],
)
def test_a_mistake_gets_a_hint(yagi, call, message):
    with pytest.raises(StormChainError, match=message):
        call(yagi)


def test_the_opinion_queries_give_the_same_rows_on_both_stores(yagi, neo4j_uri):
    yagi.load_neo4j(neo4j_uri)
    for query in cookbook().values():
        if query.topic == "opinion":
            assert yagi.rows(query.name).rows
            assert yagi.rows(query.name, neo4j=neo4j_uri) == yagi.rows(query.name)
