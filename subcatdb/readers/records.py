"""The records and errors of the readers, and the limits above which a sentence is skipped."""

from enum import StrEnum
from typing import NamedTuple

from subcatdb.tree import Tree

MAX_WORDS = 1_000
MAX_CHARACTERS = 10_000
MAX_TREE_DEPTH = 256


class InputFormat(StrEnum):
    """The supported corpus formats."""

    TEXT = "text"
    LEIPZIG = "leipzig"
    JSONL = "jsonl"
    VERTICAL = "vertical"
    SDEWAC = "sdewac"
    WIKIEXTRACTOR = "wikiextractor"
    CONLL_TEXT = "conll-text"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    PARQUET = "parquet"
    XLSX = "xlsx"
    TEI = "tei"
    HTML = "html"
    MARKDOWN = "markdown"
    DOCX = "docx"
    SRT = "srt"
    VTT = "vtt"
    CONLLU = "conllu"
    CONLLX = "conllx"
    CONLL2009 = "conll2009"
    TIGER_XML = "tiger-xml"
    NEGRA = "negra"
    BRACKETS = "brackets"

    @property
    def needs_parser(self) -> bool:
        """Whether the format holds sentences rather than trees."""
        treebank_formats = (
            self.CONLLU,
            self.CONLLX,
            self.CONLL2009,
            self.TIGER_XML,
            self.NEGRA,
            self.BRACKETS,
        )
        return self not in treebank_formats

    @property
    def has_columns(self) -> bool:
        """Whether a record has fields besides its text, which may name its subcorpus."""
        return self in (
            self.CSV,
            self.TSV,
            self.JSON,
            self.JSONL,
            self.PARQUET,
            self.XLSX,
            self.SDEWAC,
        )


class SkipReason(StrEnum):
    """The reasons for skipping a sentence. Lexicons store these values, so do not reword them."""

    TOO_LONG = f"longer than {MAX_WORDS:,} words or {MAX_CHARACTERS:,} characters"
    TOO_DEEP = f"tree deeper than {MAX_TREE_DEPTH} levels"
    CYCLE = "cycle in the tree"
    INVALID_HEAD = "head out of range"
    MALFORMED_ROW = "cut-off or malformed row"
    MALFORMED_RECORD = "cut-off or malformed record"
    XML_ENTITY = "XML entity, which is not expanded"
    NO_PARSE = "sentence without a parse"
    NO_TEXT_FIELD = 'record without a "text" field'
    NOT_GERMAN = "not German"
    MOJIBAKE = "garbled characters"
    TUEBA_SCHEME = "unsupported label scheme (TüBa-D/Z)"
    HAMBURG_SCHEME = "unsupported label scheme (Hamburg Dependency Treebank or ParZu)"
    PENN_SCHEME = "unsupported label scheme (Penn Treebank)"
    STANFORD_SCHEME = "unsupported label scheme (Stanford Dependencies)"
    UPOS_SCHEME = "unsupported label scheme (Universal POS in a bracketed tree)"
    UNKNOWN_SCHEME = "unsupported label scheme (neither TIGER nor Universal Dependencies)"


class Layout(NamedTuple):
    """The line-breaking conventions of a raw text, inferred from its first lines."""

    wrap_width: int = 0
    """The column at which lines are wrapped, or 0 if they are not."""
    is_capitalised: bool = True
    """Whether sentences start in upper case, so that a lower-case line continues a sentence."""
    joins_lines: bool = False
    """Whether only a blank line ends a paragraph, as in text that is extracted from markup."""


class Block(NamedTuple):
    """A part of a file that can be decoded independently of the other parts."""

    format: InputFormat
    line: int
    """The number of the block's first line in the file, from 1."""
    text: str
    column: int = 0
    """The number of characters of the first line that belong to earlier blocks."""
    layout: Layout = Layout()
    header: str = ""
    """The comments at the start of a CoNLL file, or the name of the text field of JSON Lines."""
    corpus: str | None = None
    """The subcorpus that the file assigns to all sentences of the block."""
    source_lines: tuple[int, ...] = ()
    """The line in the file of each line of `text`, if `text` is extracted from the file."""
    truncated_lines: tuple[int, ...] = ()
    """The lines of the table rows that end before the text column."""
    starts_inside_record: bool = False
    """Whether the block continues an over-long record, which the previous block reports."""

    def drop_prefix(self, character_count: int) -> Block:
        """Return the block without the first `character_count` characters of its text."""
        newline_count = self.text.count("\n", 0, character_count)
        column = character_count - self.text.rfind("\n", 0, character_count) - 1
        source_lines = self.source_lines[newline_count:]
        return self._replace(
            line=source_lines[0] if source_lines else self.line + newline_count,
            text=self.text[character_count:],
            column=column if newline_count else self.column + column,
            source_lines=source_lines,
        )


class Passage(NamedTuple):
    """A paragraph or cell that is extracted from a file, and the `corpus` that it belongs to."""

    text: str
    lines: list[int]
    """The line in the file of each line of `text`."""
    corpus: str | None = None
    is_truncated: bool = False
    """Whether this stands for a row that ends before the text column. Its `text` is empty."""


class ReadOptions(NamedTuple):
    """The validated parameters of `find_sources`. Each is detected or unused if it is None."""

    input_format: InputFormat | None = None
    encoding: str | None = None
    text_column: str | None = None
    corpus_column: str | None = None


class Sentence(NamedTuple):
    """The `text` of an unparsed sentence, and the `line` on which it starts in its file."""

    text: str
    line: int


class Skip(NamedTuple):
    """The `reason` for skipping the sentence that starts on `line`."""

    reason: str
    line: int


class DecodedText(NamedTuple):
    """The `sentences` of unparsed input or the `trees` of a treebank, and the `skips`."""

    sentences: list[Sentence]
    trees: list[Tree]
    skips: list[Skip]


class InvalidSentenceError(Exception):
    """A sentence cannot be converted to a tree. Callers count it as a `Skip` under `reason`."""

    def __init__(self, reason: SkipReason) -> None:
        super().__init__(reason)
        self.reason = reason


class SkippedFile(NamedTuple):
    """The `name` of a file that is not read, and the `reason`, which may be a `Message`."""

    name: str
    reason: str
