"""The CoNLL formats: CoNLL-U (Plus), and CoNLL-X and CoNLL-2009, usually with TIGER labels."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from subcatdb.readers.conversion.columns import (
    clean_lemmas,
    detokenise_words,
    validate_head_range,
    validate_tree_depth,
    validate_word_count,
)
from subcatdb.readers.conversion.constituents import nest_flat_prepositional_phrases
from subcatdb.readers.conversion.schemes import (
    PUNCTUATION_TAGS,
    STTS_TAGS,
    TIGER_FUNCTIONS,
    convert_morphology,
    normalise_stts_tags,
    normalise_tiger_functions,
)
from subcatdb.readers.conversion.ud import (
    EnhancedEdge,
    MultiwordToken,
    UdSentence,
    convert_ud_sentence,
)
from subcatdb.readers.normalisation import normalise_sentence
from subcatdb.readers.records import MAX_WORDS, InvalidSentenceError, Sentence, SkipReason
from subcatdb.tree import ROOT, Origin, Tree, mark_as_parsed

BOUNDARY = re.compile(r"\n[ \t]*\n")

_TEXT_COMMENT = re.compile(r"^# ?text ?= ?(.*)", re.MULTILINE)
_COLUMNS_COMMENT = re.compile(r"^# ?global\.columns ?= ?(.*)", re.MULTILINE)
_GENERATOR_COMMENT = re.compile(r"^# ?(?:generator|udpipe_model|parser)\b.*", re.MULTILINE)
_UNPARSED_HEADS = frozenset(["_", "-1", "-", ""])
_WORD_START = re.compile(r" \w")
_MULTIWORD_ID = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_EMPTY_NODE_ID = re.compile(r"[0-9]+\.[0-9]+")
_ENHANCED_EDGE = re.compile(r"(?:^|\|)([0-9]{1,4}):([^|]+)")
_EMPTY_CELLS = frozenset(["_", "-1", "--", "-", ""])
_LABELS_IN_BOTH_SCHEMES = frozenset(["root", "punct", "cc", "dep"])
_WORD_IDS = [str(word_id) for word_id in range(1, MAX_WORDS + 1)]
# A lookup is faster than int(), and rejects signs, spaces and non-ASCII digits.
_HEAD_IDS = {str(head_id): head_id for head_id in range(MAX_WORDS + 1)}

_SAMPLE_RECORD_COUNT = 100
_COLUMN_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS")
_REQUIRED_COLUMN_COUNT = 8
_FULL_COLUMN_COUNT = 10
_CONLL2009_COLUMN_COUNT = 12
_FORM_COLUMN = 1
_HEAD_COLUMN = 6
_ENHANCED_EDGES_COLUMN = 8
_CONLL2009_HEAD_COLUMN = 8
# Lemma, tag, features, head and label. Each is followed by its predicted counterpart.
_CONLL2009_GOLD_COLUMNS = (2, 4, 6, 8, 10)


class _Columns(NamedTuple):
    """The columns that follow the id, in the order of CoNLL-X."""

    words: list[str]
    lemmas: list[str]
    coarse_tags: list[str]
    tags: list[str]
    features: list[str]
    heads: list[str]
    labels: list[str]


def read_header(sample: str) -> str:
    """Return the comments at the start of `sample` that apply to every record of the file."""
    comments, _ = _split_leading_comments(BOUNDARY.sub("\n", sample.lstrip()))
    matches = (pattern.search(comments) for pattern in (_COLUMNS_COMMENT, _GENERATOR_COMMENT))
    return "".join(match[0] + "\n" for match in matches if match)


def has_heads(sample: str) -> bool:
    """Return False if most records of `sample`, the start of a CoNLL file, have no heads."""
    header = read_header(sample)
    record_counts = Counter[bool]()
    for record in BOUNDARY.split(sample, _SAMPLE_RECORD_COUNT)[:_SAMPLE_RECORD_COUNT]:
        _, rows = _split_leading_comments(record.strip())
        with suppress(InvalidSentenceError):
            cells, width = _split_standard_cells(rows, header)
            heads = cells[_HEAD_COLUMN::width]
            if width >= _CONLL2009_COLUMN_COUNT and not heads[-1].isdigit():
                heads = (
                    cells[_CONLL2009_HEAD_COLUMN::width]
                    + cells[_CONLL2009_HEAD_COLUMN + 1 :: width]
                )
            record_counts[_UNPARSED_HEADS.issuperset(heads)] += 1
    return record_counts[True] <= record_counts[False]


def parse_conll_text(record: str, line: int, header: str = "") -> Sentence | None:
    """Return the text of the CoNLL `record` on `line` of a file with `header`, if it has any."""
    comments, rows = _split_leading_comments(record)
    text_comment = _TEXT_COMMENT.search(comments)
    text = text_comment[1].strip() if text_comment else ""
    if rows and not text:
        cells, width = _split_standard_cells(rows, header)
        _remove_sentence_ids(cells, width)
        multiword_tokens = _remove_non_word_rows(cells, width)
        text = _join_words(cells[_FORM_COLUMN::width], multiword_tokens)
    text = normalise_sentence(text)
    return Sentence(text, line) if text else None


def parse_conll(record: str, line: int, header: str = "") -> Tree | None:
    """Parse the CoNLL-U or CoNLL-X `record` that starts on `line` of a file with `header`.

    Return None if the record has no words.
    """
    comments, rows = _split_leading_comments(record)
    text_comment = _TEXT_COMMENT.search(comments)
    if not rows:
        if text_comment:
            raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
        return None
    cells, width = _split_standard_cells(rows, header)
    multiword_tokens = _remove_non_word_rows(cells, width)
    columns = _Columns(*[cells[index::width] for index in range(1, _REQUIRED_COLUMN_COUNT)])
    enhanced_column = cells[_ENHANCED_EDGES_COLUMN::width] if width > _ENHANCED_EDGES_COLUMN else []
    text = text_comment[1].strip() if text_comment else ""
    tree = _build_tree(columns, line, text, multiword_tokens, enhanced_column)
    # Missing final rows are detectable only as text after the last word.
    if _WORD_START.search(tree.text, tree.offsets[-1] + len(tree.words[-1])):
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    return mark_as_parsed(tree) if _GENERATOR_COMMENT.search(header + comments) else tree


def parse_conll2009(record: str, line: int, header: str = "") -> Tree | None:
    """Parse the CoNLL-2009 `record` that starts on `line` of a file with `header`.

    Return None if the record has no words.
    """
    comments, rows = _split_leading_comments(record)
    if not rows:
        return None
    cells, width = _split_cells(rows, _CONLL2009_COLUMN_COUNT)
    _remove_sentence_ids(cells, width)
    _remove_non_word_rows(cells, width)
    lemmas, tags, features, heads, labels = (
        cells[index + 1 :: width]
        if _EMPTY_CELLS.issuperset(cells[index::width])
        else cells[index::width]
        for index in _CONLL2009_GOLD_COLUMNS
    )
    words = cells[_FORM_COLUMN::width]
    tree = _build_tree(_Columns(words, lemmas, tags, tags, features, heads, labels), line)
    is_predicted = _EMPTY_CELLS.issuperset(cells[_CONLL2009_HEAD_COLUMN::width])
    return (
        mark_as_parsed(tree)
        if is_predicted or _GENERATOR_COMMENT.search(header + comments)
        else tree
    )


def _split_standard_cells(rows: str, header: str) -> tuple[list[str], int]:
    """Return the cells of `rows` and the width, with the columns of `header` in standard order."""
    names = _parse_column_names(header)
    if not names:
        # The last two columns are optional, but every row needs them if the first has them.
        has_all_columns = rows.partition("\n")[0].count("\t") + 1 >= _FULL_COLUMN_COUNT
        return _split_cells(rows, _FULL_COLUMN_COUNT if has_all_columns else _REQUIRED_COLUMN_COUNT)
    if "FORM" not in names:
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    cells, width = _split_cells(rows, len(names))
    row_count, standard_width = len(cells) // width, len(_COLUMN_NAMES)
    standard_cells = ["_"] * (row_count * standard_width)
    standard_cells[::standard_width] = map(str, range(1, row_count + 1))
    for index, name in enumerate(_COLUMN_NAMES):
        if name in names:
            standard_cells[index::standard_width] = cells[names.index(name) :: width]
    return standard_cells, standard_width


@lru_cache(maxsize=16)
def _parse_column_names(header: str) -> tuple[str, ...]:
    comment = _COLUMNS_COMMENT.search(header)
    return tuple(comment[1].upper().replace("POSTAG", "POS").split()) if comment else ()


def _join_words(words: list[str], multiword_tokens: list[MultiwordToken]) -> str:
    forms = words.copy()
    for first_id, last_id, form in reversed(multiword_tokens):
        forms[first_id - 1 : last_id] = [form]
    return detokenise_words(forms)[0]


def _split_leading_comments(record: str) -> tuple[str, str]:
    rows_start = 0
    while record.startswith("#", rows_start):
        rows_start = record.find("\n", rows_start) + 1 or len(record)
    return record[:rows_start], record[rows_start:]


def _split_cells(rows: str, min_width: int) -> tuple[list[str], int]:
    """Return the cells of `rows` in row-major order, and the width, so that a column is a slice."""
    row_count = rows.count("\n") + 1
    if row_count > 2 * MAX_WORDS:
        raise InvalidSentenceError(SkipReason.TOO_LONG)
    cells = rows.replace("\n", "\t").split("\t")
    width, remainder = divmod(len(cells), row_count)
    if not remainder and width >= min_width:
        return cells, width
    # Rows may be ragged after the required columns, or be aligned with spaces.
    table = [row.split("\t" if "\t" in row else None) for row in rows.split("\n") if row[:1] != "#"]
    if not table or min(map(len, table)) < min_width:
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    return [cell for row in table for cell in row[:min_width]], min_width


def _remove_sentence_ids(cells: list[str], width: int) -> None:
    """Delete the sentence id with which some tools prefix each word id in `cells`: 17_1."""
    cells[::width] = [cell.rpartition("_")[2] for cell in cells[::width]]


def _remove_non_word_rows(cells: list[str], width: int) -> list[MultiwordToken]:
    """Delete the rows of empty nodes and multiword tokens from `cells`, and return the tokens."""
    ids = cells[::width]
    if ids == _WORD_IDS[: len(ids)]:
        return []
    multiword_tokens = []
    for row_index in reversed([index for index, cell in enumerate(ids) if not cell.isdigit()]):
        row_start = row_index * width
        if id_range := _MULTIWORD_ID.fullmatch(ids[row_index]):
            form = cells[row_start + _FORM_COLUMN]
            multiword_tokens.append(MultiwordToken(int(id_range[1]), int(id_range[2]), form))
        elif not _EMPTY_NODE_ID.fullmatch(ids[row_index]):
            raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
        del cells[row_start : row_start + width], ids[row_index]
    validate_word_count(ids)
    if not ids or ids != _WORD_IDS[: len(ids)]:
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    return multiword_tokens[::-1]


def _build_tree(
    columns: _Columns,
    line: int,
    text: str = "",
    multiword_tokens: Sequence[MultiwordToken] = (),
    enhanced_column: Sequence[str] = (),
) -> Tree:
    if not all(columns.words):
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    head_ids = _parse_head_ids(columns.heads)
    if _has_tiger_labels(columns):
        return _build_tiger_tree(columns, [head_id - 1 for head_id in head_ids], line)
    sentence = UdSentence(
        text=text,
        words=columns.words,
        lemmas=columns.lemmas,
        upos=columns.coarse_tags,
        xpos=columns.tags,
        features=columns.features,
        heads=head_ids,
        relations=columns.labels,
        multiword_tokens=multiword_tokens,
        enhanced_edges=_parse_enhanced_edges(enhanced_column),
    )
    return convert_ud_sentence(sentence, Origin.TREEBANK, line)


def _parse_head_ids(column: list[str]) -> list[int]:
    try:
        return list(map(_HEAD_IDS.__getitem__, column))
    except KeyError:
        is_unparsed = _UNPARSED_HEADS.issuperset(column)
        reason = SkipReason.NO_PARSE if is_unparsed else SkipReason.INVALID_HEAD
        raise InvalidSentenceError(reason) from None


def _has_tiger_labels(columns: _Columns) -> bool:
    for label in columns.labels:
        if label.lower() not in _LABELS_IN_BOTH_SCHEMES:
            return label in TIGER_FUNCTIONS
    return columns.tags[0] in STTS_TAGS and columns.coarse_tags[0] in STTS_TAGS


def _parse_enhanced_edges(column: Sequence[str]) -> list[EnhancedEdge]:
    """Return the edges of the words that have more than one head in `column`."""
    if column.count("_") == len(column):
        return []
    return [
        EnhancedEdge(dependent_id, int(head_id), relation)
        for dependent_id, cell in enumerate(column, 1)
        if "|" in cell
        for head_id, relation in _ENHANCED_EDGE.findall(cell)
    ]


def _build_tiger_tree(columns: _Columns, heads: list[int], line: int) -> Tree:
    validate_head_range(heads)
    validate_tree_depth(heads)
    labels = normalise_tiger_functions(columns.labels)
    has_fine_tags = not _EMPTY_CELLS.issuperset(columns.tags)
    tags = normalise_stts_tags(columns.tags if has_fine_tags else columns.coarse_tags)
    if not any(labels) and sum(tag not in PUNCTUATION_TAGS for tag in tags) > heads.count(ROOT):
        raise InvalidSentenceError(SkipReason.NO_PARSE)
    for index, label in enumerate(labels):
        if label:
            continue
        if heads[index] == ROOT:
            labels[index] = "root"
        else:
            labels[index] = "punct" if tags[index] in PUNCTUATION_TAGS else "par"
    nest_flat_prepositional_phrases(tags, heads, labels)
    text, offsets = detokenise_words(columns.words)
    return Tree(
        text=text,
        words=columns.words,
        offsets=offsets,
        tags=tags,
        heads=heads,
        labels=labels,
        lemmas=clean_lemmas(columns.lemmas),
        features=list(map(convert_morphology, columns.features)),
        origin=Origin.TREEBANK,
        line=line,
    )
