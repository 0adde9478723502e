import json
import random

import msgspec
import onnxruntime
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from app.cli import cli
from extraction.records import Tagging
from extraction.tagging.tagger import SHIPPED
from extraction.training.held_out import HeldOut
from tests.marked import unmark

MARKED = [
    f"[{place}:place][暴雨:Rainstorm>a]导致[{impact}<a]"
    for place in ("郑州", "洛阳", "深圳", "珠海")
    for impact in ("停电:PowerOutage", "积水:Waterlogging", "停课:Suspension")
]


def run(*arguments):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def needs_the_extra():
    return pytest.importorskip("transformers", reason="training needs the `train` extra")


@pytest.fixture
def tiny_bert(tmp_path):
    transformers = needs_the_extra()
    tokens = ["[PAD]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(MARKED)))]
    config = transformers.BertConfig(
        vocab_size=len(tokens), hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(tmp_path / "bert")
    transformers.BertTokenizer({token: n for n, token in enumerate(tokens)}).save_pretrained(tmp_path / "bert")
    return tmp_path / "bert"


def test_a_trained_model_and_its_student_run_in_extract_and_build(tiny_bert, tmp_path):
    labels, out = tmp_path / "labels.jsonl", tmp_path / "models"
    rows = [
        {"text": text} | msgspec.to_builtins(replace(tags, emotion="anger" if "停电" in text else "neutral"))
        for text, tags in map(unmark, MARKED)
    ]
    # The same words, told apart only by the post that they answer.
    rows += [
        {"text": "导致导致", "relevant": True, "spans": [], "parent_text": parent, "emotion": emotion}
        for parent, emotion in (("停电停电", "fear"), ("停课停课", "optimism"))
    ] * 3
    labels.write_text("\n".join(map(json.dumps, rows)))
    run("train", labels, "--base", tiny_bert, "--out", out, "--epochs", 100, "--student-epochs", 100)
    for model in ("teacher.onnx", "student.onnx"):
        lines = run("extract", labels, "--model", out / model).splitlines()
        assert [msgspec.json.decode(line, type=Tagging) for line in lines] == [
            msgspec.convert(row, Tagging) for row in rows
        ]
    summary = json.loads(run("build", labels, "--model", out / "teacher.onnx", "-w", tmp_path / "workspace", "--json"))
    assert summary["stated_links"] == len(MARKED)


def test_an_exported_model_is_read_back_with_the_same_scores():
    needs_the_extra()
    import torch

    from extraction.training.loading import load

    network, session = load(SHIPPED).eval(), onnxruntime.InferenceSession(SHIPPED)
    ids = network.scheme.encode("昨天夜间湛江市出现特大暴雨，导致3万户停电。")[None]
    with torch.no_grad():
        ours, theirs = network(torch.from_numpy(ids))[0].numpy(), session.run(None, {"ids": ids})[0]
    assert abs(ours - theirs).mean() < 0.02 * abs(theirs).mean()


def test_with_plenty_of_labels_the_result_lies_halfway_from_the_start(tmp_path, monkeypatch):
    needs_the_extra()
    import torch

    from extraction.training.loading import load

    monkeypatch.setattr("extraction.training.recipe._ENOUGH_TO_REMEMBER", 1)
    rows = ({"text": text} | msgspec.to_builtins(tags) for text, tags in map(unmark, MARKED))
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run("train", tmp_path / "labels.jsonl", "--from", "shipped", "--out", tmp_path, "--student-epochs", 2)
    trained = torch.load(next(tmp_path.glob("checkpoints/student-*.pt")))[1]["character_head.bias"]
    start, result = (load(model).character_head.bias for model in (SHIPPED, tmp_path / "student.onnx"))
    assert not torch.allclose(start, trained, atol=1e-5)
    assert torch.allclose(result, (start + trained) / 2, atol=1e-6)


def test_the_shipped_model_learns_from_a_bio_file_and_plain_texts_and_keeps_what_it_knew(tmp_path):
    needs_the_extra()
    tags = ["O", "O", "O", "O", "B-CropLoss", "I-CropLoss", "I-CropLoss", "I-CropLoss"]
    (tmp_path / "train.txt").write_text(
        "".join(f"{c} {tag}\n" for c, tag in zip("大雨过后荔枝开口", tags, strict=True))
    )
    (tmp_path / "posts.csv").write_text("text\n郑州市暴雨导致停电\n大雨过后荔枝开口\n")
    (tmp_path / "plain.csv").write_text("text\n洛阳市暴雨导致停课\n")
    run(
        "train",
        tmp_path / "train.txt",
        tmp_path / "plain.csv",
        "--from",
        "shipped",
        "--out",
        tmp_path,
        "--student-epochs",
        30,
    )
    lines = run("extract", tmp_path / "posts.csv", "--model", tmp_path / "student.onnx").splitlines()
    known, learnt = ({span.get("class") for span in json.loads(line)["spans"]} for line in lines)
    assert "PowerOutage" in known
    assert "CropLoss" in learnt


def test_swapped_names_and_places_keep_their_offsets():
    needs_the_extra()
    from extraction.training.examples import Example
    from extraction.training.swapping import Swapper

    example = Example(*unmark("[山竹:name]登陆[台山市:place]，[山竹:name]很强"))
    swapper, rng = Swapper(["文昌市", "徐闻县"]), random.Random(0)
    texts = {swapper.swap(example, rng).text for _ in range(40)}
    assert {text[4:7] for text in texts} == {"台山市", "文昌市"}
    assert len({text[:2] for text in texts}) > 5
    assert all(text[:2] == text[8:10] and text[2:4] + text[10:] == "登陆很强" for text in texts)


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("昨天夜里全市普降大暴雨，多条道路出现积水", True),
        ("#暴雨# 昨天夜裡全市普降大暴雨！多条道路出现积水", True),
        (
            "记者从防办了解到，昨天夜里全市普降大暴雨，多条道路出现积水。目前各项抢险工作正在有序进行，市民生活未受影响。",
            True,
        ),
        ("今天上午全市普降大暴雨，学校已经通知停课一天", False),
    ],
)
def test_copies_and_excerpts_of_a_held_out_text_are_held_out(text, held):
    assert (text in HeldOut(["昨天夜里全市普降大暴雨，多条道路出现积水"])) is held


def test_only_labelled_spans_are_read_through_gaps():
    needs_the_extra()
    from extraction.training.examples import Example
    from extraction.training.swapping import blotted

    example, rng = Example(*unmark("[暴雨:Rainstorm]过后道路积水" * 20)), random.Random(0)
    gapped = blotted(example, rng)
    assert 0 < sum(a != b for a, b in zip(gapped.text, example.text, strict=True)) < len(example.text) / 5
    assert gapped.tagging == example.tagging
    assert blotted(guessed := replace(example, guessed=True), rng) == guessed


def test_the_votes_learn_tags_and_relevance_from_labels_and_not_from_guesses():
    needs_the_extra()
    import torch

    from extraction.tagging.scheme import ELEMENTS
    from extraction.training.examples import Example
    from extraction.training.loading import load
    from extraction.training.swapping import Swapper
    from extraction.training.votes import train_votes

    student = load(SHIPPED)
    student.votes = None
    examples = [
        Example(*unmark("全村[停电:PowerOutage]了"), relevant=True),
        Example("新歌真好听", relevant=False),
        Example(*unmark("[拔河比赛:Suspension]"), guessed=True),
    ]
    votes = train_votes(student, examples * 5, Swapper([]))
    outage, song, guessed = (votes(torch.from_numpy(student.scheme.encode(e.text))[None]) for e in examples)
    begins = 2 * ELEMENTS.index("impact") + 1
    assert outage[0][0, 3:5].argmax(-1).tolist() == [begins, begins + 1]
    assert outage[1] > 0 > song[1]
    assert guessed[0][0, 2].abs().max() < outage[0][0, 3].abs().max() / 2
