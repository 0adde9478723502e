"""Train the Word2Vec vectors that fusion compares wordings with."""

import logging
from collections.abc import Iterable
from pathlib import Path

import jieba
import numpy as np
from gensim.models import Word2Vec

from extraction.folding import fold
from extraction.sentences import sentences
from ontology.schema import Schema

_SIZE = 64
_LEAST_COUNT = 5


def train_word_vectors(texts: Iterable[str], schema: Schema, path: Path) -> bool:
    """Write vectors for the words of `texts`, keeping the ontology's wordings whole. False if they are too few."""
    jieba.setLogLevel(logging.WARNING)
    cutter = jieba.Tokenizer()
    for kind in schema.classes.values():
        for wording in kind.wordings:
            cutter.add_word(wording)
    distinct = sorted({text[start:end] for text in map(fold, texts) for start, end in sentences(text)})
    corpus = [[word for word in cutter.cut(sentence) if word.isalpha() and not word.isascii()] for sentence in distinct]
    model = Word2Vec(vector_size=_SIZE, sg=1, window=5, min_count=_LEAST_COUNT, workers=1, seed=0)
    model.build_vocab(corpus)
    words = model.wv.index_to_key
    if not words:
        return False
    model.train(corpus, total_examples=len(corpus), epochs=8)
    counts = [model.wv.get_vecattr(word, "count") for word in words]
    np.savez_compressed(path, words=words, counts=counts, vectors=model.wv.get_normed_vectors().astype(np.float16))
    return True
