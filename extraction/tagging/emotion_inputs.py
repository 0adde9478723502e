"""The three things that a writer's emotion is read from: the comment, its emoticons and the post that it answers."""

from typing import NamedTuple

import regex

from extraction.folding import fold
from extraction.reposts import says_nothing, voices_in
from extraction.sentences import pieces
from extraction.tagging.scheme import PIECE_LIMIT

_PARENT_LIMIT = 80
_MOST_EMOTICONS = 4
EMOTICON = regex.compile(r"\[[\p{Han}a-zA-Z]{1,8}\]|\p{Extended_Pictographic}")


class EmotionInputs(NamedTuple):
    """Folded texts. The last two are empty where there is nothing of the kind."""

    comment: str
    emoticons: str
    parent: str


def emotion_inputs(text: str, parent: str | None) -> EmotionInputs:
    """In a chain of reposts, the comment is the first that says something."""
    voices = [words for words in voices_in(fold(text)) if not says_nothing(words)] or [fold(text)]
    _, end = pieces(voices[0], PIECE_LIMIT)[0]
    emoticons = list(dict.fromkeys(EMOTICON.findall(voices[0])))[:_MOST_EMOTICONS]
    answered = fold(parent or "").strip() or "".join(voices[1:][-1:])
    return EmotionInputs(voices[0][:end], "".join(map(_in_words, emoticons))[:_PARENT_LIMIT], answered[:_PARENT_LIMIT])


def _in_words(emoticon: str) -> str:
    """BERT knows hardly any Unicode emoji, so each is spelt as Weibo spells its own: [放声大哭]."""
    if len(emoticon) > 1:
        return emoticon
    import emoji

    emoji.config.load_language("zh")
    return emoji.demojize(emoticon, delimiters=("[", "]"), language="zh")
