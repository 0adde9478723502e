"""What a workspace keeps for its opinion analyses: the user's accounts and phases, and a language model's answers."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from extraction.language_model.answers import Keyword, QuotedEvent
from kg.timing import Days

if TYPE_CHECKING:
    from kg.workspace.record_file import RecordFile

# The kinds of attachment. Phases are kept by disaster, and answers by document.
ACCOUNTS, PHASES, KEYWORDS, EVENTS = "accounts", "phases", "llm-keywords", "llm-events"


class KeptPhases(Struct, frozen=True):
    """The keys of the disaster's `documents` find it again if its id changes."""

    during: Days
    documents: frozenset[str]


class OpinionKnowledge(Struct, frozen=True):
    accounts: str | None = None  # in place of the shipped list
    phases: Mapping[str, KeptPhases] = {}
    keywords: Mapping[str, list[Keyword]] = {}
    events: Mapping[str, list[QuotedEvent]] = {}


def stored_opinion(records: "RecordFile") -> OpinionKnowledge:
    kinds = {"phases": PHASES, "keywords": KEYWORDS, "events": EVENTS}
    stored = {
        name: {key: msgspec.json.decode(content) for key, content in records.attached(kind).items()}
        for name, kind in kinds.items()
    }
    accounts = records.attached(ACCOUNTS).get(ACCOUNTS)
    return msgspec.convert({"accounts": None if accounts is None else accounts.decode(), **stored}, OpinionKnowledge)
