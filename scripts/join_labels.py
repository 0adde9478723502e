"""Print labels/added.jsonl with its texts, which it gives only by id and offsets, as a file that `train` takes.

usage: python scripts/join_labels.py CORPUS_FOLDER > added-with-texts.jsonl
"""

import json
import sys
from functools import cache
from pathlib import Path

ADDED = Path(__file__).parent.parent / "labels" / "added.jsonl"


@cache
def texts(corpus_file: Path) -> dict[str, str]:
    return {row["id"]: row["text"] for row in map(json.loads, corpus_file.read_bytes().splitlines())}


def main(corpus: Path) -> None:
    for row in map(json.loads, ADDED.read_bytes().splitlines()):
        text = texts(corpus / f"{row['set']}.jsonl")[row["id"]]
        print(json.dumps(row | {"text": text[row["start"] : row["end"]]}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
