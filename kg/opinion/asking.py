"""Put the texts to a language model, and keep what it answers. Private numbers are masked in all that is sent."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from extraction.folding import fold
from extraction.language_model.answers import Keyword, QuotedEvent
from extraction.language_model.events import accepted_events, event_instructions
from extraction.language_model.keywords import accepted_keywords, keyword_instructions
from extraction.language_model.server import NoAnswer, Server, Unreachable
from kg.masking import mask
from kg.opinion.choices import EVENTS, KEYWORDS
from kg.opinion.hourly import quota
from kg.opinion.keywords import tags_in
from kg.opinion.scope import Scope
from kg.opinion.texts import Text
from kg.opinion.words import telling_words
from kg.workspace.building import rederive
from kg.workspace.folder import Folder
from kg.workspace.knowledge import stored_knowledge
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress

_MOST_FAILURES_IN_A_ROW = 5
_MOST_CHARACTERS, _MOST_HASHTAGS, _MOST_WORDS = 2000, 100, 50


class Asked(Struct):
    """Counts of requests, and of the items in their answers. `failure` is why the last failed request did."""

    answered: int = 0
    failed: int = 0
    unasked: int = 0
    accepted: int = 0
    turned_away: int = 0
    failure: str | None = None


class _Question(NamedTuple):
    kind: str
    instructions: str
    material: str
    texts: dict[str, str]  # by key
    accept: Callable[[list[Any], str], Sequence[Keyword | QuotedEvent]]
    most_items: int | None = None


def ask(folder: Folder, server: Server, name: str | None, *, events: bool, progress: Progress) -> Asked:
    """Ask what has not been answered yet. Each answer is saved as it comes, so an interrupted run loses none."""
    texts, asked, failures = Scope(folder, name).texts, Asked(), 0
    with closing(server), folder.writing(create=False) as records:
        questions = [*_about_hours(texts, records), *(_about_texts(texts, records) if events else ())]
        for done, question in enumerate(questions):
            progress("Asking", done, len(questions))
            try:
                _keep(server.ask(question.instructions, question.material), question, records, asked)
                failures = 0
            except NoAnswer as error:
                asked.failed, asked.failure = asked.failed + 1, str(error)
                failures = failures + 1 if isinstance(error, Unreachable) else 0
            if failures == _MOST_FAILURES_IN_A_ROW:
                break
    asked.unasked = len(questions) - asked.answered - asked.failed
    rederive(folder, lambda records: None, progress=progress)
    return asked


def _about_hours(texts: Sequence[Text], records: RecordFile) -> Iterator[_Question]:
    answered, hours = records.attached(KEYWORDS), defaultdict(list)
    for text in texts:
        hours[text.time and text.time.replace(minute=0, second=0, microsecond=0)].append(text)
    for hour in hours.values():
        if any(text.node.key not in answered for text in hour):
            masked = {text.node.key: fold(mask(text.words)) for text in hour}
            tags = Counter(tag[1:-1] for text in masked.values() for tag in dict.fromkeys(tags_in(text)))
            words = Counter(word for text in masked.values() for word in dict.fromkeys(telling_words(text)))
            counts = {"hashtags": dict(tags.most_common(_MOST_HASHTAGS)), "words": dict(words.most_common(_MOST_WORDS))}
            most, material = quota(len(hour)), msgspec.json.encode(counts).decode()
            yield _Question(KEYWORDS, keyword_instructions(most), material, masked, accepted_keywords, most)


def _about_texts(texts: Sequence[Text], records: RecordFile) -> Iterator[_Question]:
    answered, schema = records.attached(EVENTS), stored_knowledge(records).schema
    instructions, accept = event_instructions(schema), partial(accepted_events, schema=schema)
    for text in texts:
        if not any(node.key in answered for node in (text.node, *text.copies)):
            masked = mask(text.words)[:_MOST_CHARACTERS]
            yield _Question(EVENTS, instructions, masked, {text.node.key: masked}, accept)


def _keep(items: list[Any], question: _Question, records: RecordFile, asked: Asked) -> None:
    items = items[: question.most_items]
    answers = {key: msgspec.json.encode(question.accept(items, text)) for key, text in question.texts.items()}
    records.attach(question.kind, answers)
    accepted = len(question.accept(items, "\n".join(question.texts.values())))
    asked.answered += 1
    asked.accepted += accepted
    asked.turned_away += len(items) - accepted
