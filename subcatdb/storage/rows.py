"""Conversion of tagged sentences to Arrow tables. Workers run it, so the writer only appends."""

import re
from collections.abc import Iterable, Sequence
from hashlib import md5
from typing import NamedTuple

import pyarrow

from subcatdb.frames import Slot
from subcatdb.instances import HeadType, Instance, TaggedSentence
from subcatdb.valency.signatures import is_adverbial, summarise_slots

_SENTENCE_SCHEMA = pyarrow.schema(
    {
        "sentence_id": "int64",
        "document_id": "int32",
        "line": "int64",
        "text": "string",
        "fingerprint": "uint64",
    }
)
_INSTANCE_SCHEMA = pyarrow.schema(
    {
        "instance_id": "int64",
        "sentence_id": "int64",
        "corpus": "string",
        "lemma": "string",
        "particle": "string",
        "base": "string",
        "base_frame": "string",
        "frame": "string",
        "case_frame": "string",
        "voice": "string",
        "span_start": "int32",
        "span_end": "int32",
        "particle_start": "int32",
        "particle_end": "int32",
        "slots": "string",
        "pps": "string",
        "example_score": "uint8",
        "signature": "string",
        "passive": "string",
        "auxiliary": "string",
        "has_subject": "bool",
        "correlate": "string",
        "clause_type": "string",
        "confidence_permille": "uint16",
        "sense": "string",
    }
)
_COMPLEMENT_SCHEMA = pyarrow.schema(
    {
        "instance_id": "int64",
        "slot": "string",
        "preposition": "string",
        "grammatical_case": "string",
        "head": "string",
        "head_type": "string",
        "wording": "string",
        "span_start": "int32",
        "span_end": "int32",
        "in_frame": "bool",
        "lemma": "string",
        "is_adverbial": "bool",
    }
)
SKIP_SCHEMA = pyarrow.schema(
    {"document_id": "int32", "line": "int64", "reason": "string", "fingerprint": "uint64"}
)

_MIN_EXAMPLE_CHARACTER_COUNT = 35
_MAX_EXAMPLE_CHARACTER_COUNT = 65
_SUBJECT_SLOTS = (Slot.SUBJECT, Slot.EXPLETIVE)
# Digits, brackets, quotation marks, abbreviations and consecutive capitals.
_NON_PROSE_TOKEN = re.compile(r"[^A-Za-zÄÖÜäöüßé ,.!?-]|\. | -|[A-Z][A-Z]")
# Initial words that refer to the preceding context, and spellings from before the 1996 reform.
_CONNECTIVE_OR_OLD_SPELLING = re.compile(
    r"^(?:Und|Aber|Oder|Denn|Doch|Da\w*|Des\w+|Dies\w*|Auch|Wenn|Weil|Ob|Als|So)\b"
    r"|\b(?:daß|muß|läßt|[Tt]h[aeuüo][tinr]\w*|sey\w*)\b"
)


class Passage(NamedTuple):
    """Consecutive sentences of one document. `skips` are pairs of line and reason."""

    document_id: int
    corpus: str
    sentences: Sequence[TaggedSentence]
    skips: Sequence[tuple[int, str]] = ()


class RowBatch(NamedTuple):
    """Rows for the tables that the fields are named after.

    Sentence and instance ids are ascending and local to the batch; the writer adds an offset.
    """

    sentences: pyarrow.Table
    instances: pyarrow.Table
    complements: pyarrow.Table
    skips: pyarrow.Table

    @property
    def byte_count(self) -> int:
        """The memory that the tables occupy."""
        return sum(table.nbytes for table in self)


def build_row_batch(passages: Iterable[Passage]) -> RowBatch:
    """Convert `passages` to one batch, with sentence and instance ids that start at 0."""
    passages = list(passages)
    sentences = [sentence for passage in passages for sentence in passage.sentences]
    document_ids = [passage.document_id for passage in passages for _ in passage.sentences]
    corpora = [passage.corpus for passage in passages for _ in passage.sentences]
    instances = [instance for sentence in sentences for instance in sentence.instances]
    return RowBatch(
        sentences=_build_sentence_table(sentences, document_ids),
        instances=_build_instance_table(instances, sentences, corpora),
        complements=_build_complement_table(instances),
        skips=_build_skip_table(passages),
    )


def compute_fingerprint(text: str) -> int:
    """Return the first 64 bits of the MD5 digest of `text`."""
    return int.from_bytes(md5(text.encode(), usedforsecurity=False).digest()[:8])


def compute_example_score(sentence: TaggedSentence) -> int:
    """Rate `sentence` as a dictionary example, from 0 (a fragment, or no verb) to 100.

    Short sentences with a single verb, a subject and nouns as complements score highest.
    """
    text = sentence.text
    if not (text.endswith((".", "!", "?")) and text[:1].isupper() and sentence.instances):
        return 0
    length_deviation = max(
        0, _MIN_EXAMPLE_CHARACTER_COUNT - len(text), len(text) - _MAX_EXAMPLE_CHARACTER_COUNT
    )
    score = 100 - length_deviation // 2 - 12 * (len(sentence.instances) - 1) - 4 * text.count(",")
    if score < 20:  # Such a sentence is ranked last anyway, so the slower checks are skipped.
        return max(1, score // 4)
    complements = sentence.instances[0].complements
    score -= 25 * bool(_NON_PROSE_TOKEN.search(text))
    score -= 10 * bool(_CONNECTIVE_OR_OLD_SPELLING.search(text))
    score -= 8 * all(complement.slot not in _SUBJECT_SLOTS for complement in complements)
    score -= 3 * sum(complement.head_type != HeadType.NOUN for complement in complements)
    score -= 3 * (not text.endswith("."))
    return max(1, score)


def _build_sentence_table(
    sentences: list[TaggedSentence], document_ids: list[int]
) -> pyarrow.Table:
    columns = {
        "sentence_id": list(range(len(sentences))),
        "document_id": document_ids,
        "line": [sentence.line for sentence in sentences],
        "text": [sentence.text for sentence in sentences],
        "fingerprint": [compute_fingerprint(sentence.text) for sentence in sentences],
    }
    return pyarrow.Table.from_pydict(columns, _SENTENCE_SCHEMA)


def _build_instance_table(
    instances: list[Instance], sentences: list[TaggedSentence], sentence_corpora: list[str]
) -> pyarrow.Table:
    sentence_ids = [index for index, sentence in enumerate(sentences) for _ in sentence.instances]
    example_scores = [compute_example_score(sentence) for sentence in sentences]
    summaries = list(map(summarise_slots, instances))
    columns = {
        "instance_id": list(range(len(instances))),
        "sentence_id": sentence_ids,
        "corpus": [sentence_corpora[sentence_id] for sentence_id in sentence_ids],
        "lemma": [instance.lemma for instance in instances],
        "particle": [instance.particle for instance in instances],
        "base": [instance.base for instance in instances],
        "base_frame": [instance.base_frame for instance in instances],
        "frame": [instance.frame for instance in instances],
        "case_frame": [instance.case_frame for instance in instances],
        "voice": [instance.voice for instance in instances],
        "span_start": [instance.start for instance in instances],
        "span_end": [instance.end for instance in instances],
        "particle_start": [instance.particle_start for instance in instances],
        "particle_end": [instance.particle_end for instance in instances],
        "slots": [summary.slots for summary in summaries],
        "pps": [summary.pps for summary in summaries],
        "example_score": [example_scores[sentence_id] for sentence_id in sentence_ids],
        "signature": [summary.signature for summary in summaries],
        "passive": [instance.passive for instance in instances],
        "auxiliary": [instance.auxiliary for instance in instances],
        "has_subject": [instance.has_subject for instance in instances],
        "correlate": [instance.correlate for instance in instances],
        "clause_type": [instance.clause_type for instance in instances],
        "confidence_permille": [
            None if instance.confidence is None else round(1000 * instance.confidence)
            for instance in instances
        ],
        "sense": pyarrow.nulls(len(instances), "string"),
    }
    return pyarrow.Table.from_pydict(columns, _INSTANCE_SCHEMA)


def _build_complement_table(instances: list[Instance]) -> pyarrow.Table:
    complements = [complement for instance in instances for complement in instance.complements]
    instance_ids = [index for index, instance in enumerate(instances) for _ in instance.complements]
    columns = {
        "instance_id": instance_ids,
        "slot": [complement.slot for complement in complements],
        "preposition": [complement.preposition for complement in complements],
        "grammatical_case": [complement.case for complement in complements],
        "head": [complement.head for complement in complements],
        "head_type": [complement.head_type for complement in complements],
        "wording": [complement.wording for complement in complements],
        "span_start": [complement.start for complement in complements],
        "span_end": [complement.end for complement in complements],
        "in_frame": [complement.in_frame for complement in complements],
        "lemma": [instances[index].lemma for index in instance_ids],
        "is_adverbial": [
            is_adverbial(complement.preposition, complement.case, complement.head)
            for complement in complements
        ],
    }
    return pyarrow.Table.from_pydict(columns, _COMPLEMENT_SCHEMA)


def _build_skip_table(passages: list[Passage]) -> pyarrow.Table:
    rows = [
        {"document_id": passage.document_id, "line": line, "reason": reason, "fingerprint": None}
        for passage in passages
        for line, reason in passage.skips
    ]
    return pyarrow.Table.from_pylist(rows, SKIP_SCHEMA)
