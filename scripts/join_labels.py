"""Print the labels that give their texts only by id and offsets, with those texts, as a file that `train` takes.

usage: python scripts/join_labels.py CORPUS_FOLDER > added.jsonl
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

LABELS = Path(__file__).parent.parent / "labels"


@cache
def posts(corpus_file: Path) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in map(json.loads, corpus_file.read_bytes().splitlines())}


def main(corpus: Path) -> None:
    for file in sorted(LABELS.glob("added-*.jsonl")):
        for row in map(json.loads, file.read_bytes().splitlines()):
            post = posts(corpus / f"{row['set']}.jsonl")[row["id"]]
            text = post["text"][row.get("start") : row.get("end")]
            print(json.dumps(row | {"text": text, "parent_text": post.get("parent_text")}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
