"""Cut texts into words with jieba."""

import re
from functools import cache, lru_cache

import jieba

from extraction.folding import fold
from kg.opinion.keywords import FURNITURE
from kg.opinion.lists import is_telling

_RUN = re.compile(r"[^\W_]+")


def words_of(folded: str) -> list[str]:
    return [word for run in _RUN.findall(FURNITURE.sub(" ", folded)) for word in _cut(run)]


def telling_words(text: str) -> list[str]:
    return list(filter(is_telling, words_of(fold(text))))


@lru_cache(maxsize=2**18)
def _cut(run: str) -> tuple[str, ...]:
    """Several analyses cut the same texts, and posts repeat each other's clauses."""
    return tuple(_cutter().cut(run))


@cache
def _cutter() -> jieba.Tokenizer:
    """Left to itself, jieba logs, and trusts a cache in the shared temporary folder."""
    cutter = jieba.Tokenizer()
    cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())
    cutter.initialized = True
    return cutter
