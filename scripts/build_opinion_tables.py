"""Write the list of common words and the naive Bayes table of polarity, and print the table's accuracy.

usage: python scripts/build_opinion_tables.py DEV_LABELS TRAINING_LABELS...

Labels are JSON Lines with `text` and `emotion`. No development text is trained on, nor any near copy of one.
"""

import sys
import textwrap
from collections import Counter
from pathlib import Path

import jieba

from extraction.labelling.files import read_labels
from extraction.training.held_out import HeldOut
from kg.opinion.lists import DATA
from kg.opinion.polarity import POLARITIES, TABLE, Polarity, count_features, features, naive_bayes, polarity_of
from ontology.owl import load_schema

# In jieba's dictionary: the kinds of word that can be a keyword, and the counts above which a word is too common.
CONTENT, COMMON_CONTENT, COMMON_OTHER = "nvijlas", 6000, 150
LEAST_TEXTS = 3


def dictionary() -> dict[str, tuple[int, str]]:
    rows = map(str.split, jieba.dt.get_dict_file().read().decode().splitlines())
    return {word: (int(count), kind) for word, count, kind in rows}


def write_common_words() -> None:
    wordings = {wording for kind in load_schema().classes.values() for wording in kind.wordings}
    common = sorted(
        word
        for word, (count, kind) in dictionary().items()
        if len(word) > 1 and kind != "ns" and word not in wordings
        if count >= (COMMON_CONTENT if kind[0] in CONTENT else COMMON_OTHER)
    )
    heading = "# Too common to be keywords. Made by scripts/build_opinion_tables.py from jieba's dictionary (MIT).\n"
    (DATA / "common-words.txt").write_text(heading + textwrap.fill(" ".join(common), 80) + "\n", "utf-8")


def labelled(path: Path) -> list[tuple[str, Polarity]]:
    rows = read_labels(path, load_schema())
    return [(row.text, polarity_of(row.emotion)) for row in rows if row.emotion]


def main(dev_file: Path, *training_files: Path) -> None:
    write_common_words()
    dev = labelled(dev_file)
    held_out = HeldOut(text for text, _ in dev)
    training = {text: polarity for file in training_files for text, polarity in labelled(file) if text not in held_out}
    counts = count_features((features(text), polarity) for text, polarity in training.items())
    # As in the paper, the names of what the training texts are about say nothing of polarity.
    names = {word for word, (_, kind) in dictionary().items() if kind == "ns"}
    rows = [(word, *each) for word, each in counts.items() if sum(each) >= LEAST_TEXTS and word not in names]
    TABLE.write_text("".join("\t".join(map(str, row)) + "\n" for row in [("word", *POLARITIES), *rows]), "utf-8")
    pairs = Counter((polarity, naive_bayes().judge(features(text)).polarity) for text, polarity in dev)
    f1 = {p: 2 * pairs[p, p] / sum(n * pair.count(p) for pair, n in pairs.items()) for p in POLARITIES}
    print(f"{len(training):,} training texts, {len(rows) - 1:,} words, {len(dev)} development texts")
    print(f"accuracy {sum(pairs[p, p] for p in POLARITIES) / len(dev):.3f}, macro F1 {sum(f1.values()) / len(f1):.3f}")
    print(f"the commonest polarity alone: {max(Counter(p for _, p in dev).values()) / len(dev):.3f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:])) if len(sys.argv) > 2 else sys.exit(__doc__)
