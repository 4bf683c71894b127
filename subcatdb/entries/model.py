"""The records of a dictionary entry. Their field names are the keys of `Entry.to_dict`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any
lazy import json

from subcatdb.frames import Case
from subcatdb.patterns import Role
from subcatdb.result import Mark, RenderOptions, Result
lazy from subcatdb.output import entry_page

CASE_ABBREVIATIONS: dict[str, str] = {
    Case.NOMINATIVE: "Nom.",
    Case.ACCUSATIVE: "Akk.",
    Case.DATIVE: "Dat.",
    Case.GENITIVE: "Gen.",
}
_FINITE_AUXILIARIES = {"haben": "hat", "sein": "ist"}
_MIN_INSIGNIFICANT_MAIN_SHARE = 0.1
_MIN_MAIN_ADJUNCT_SHARE = 0.01


@dataclass
class PrincipalParts:
    """The third person singular present and past, and the past participle."""

    present: str
    past: str
    participle: str


@dataclass
class Frame:
    """A frame of a verb. `low` and `high` bound the 95% Wilson interval of `share`."""

    frame: str
    case_frame: str
    """The frame with the most frequent case of its PP."""
    count: int
    share: float
    low: float
    high: float
    significant: bool | None
    """None if the frame is newer than the summary tables."""
    reading: str = ""
    """The reading of its most frequent pattern, extended by the frame's PP."""


@dataclass
class Preposition:
    """A preposition and case that occur with a verb. `case` is None where it is ambiguous."""

    preposition: str
    case: str | None
    count: int
    share: float
    governed: bool | None
    role: str = Role.ADJUNCT.value

    @property
    def label(self) -> str:
        """The notation of German dictionaries, such as "auf + Akk."."""
        if not self.case:
            return self.preposition
        return f"{self.preposition} + {CASE_ABBREVIATIONS[self.case]}"


@dataclass
class Filler:
    """A noun that is typical of a slot. `slot` includes any preposition: `a`, `p:auf`."""

    slot: str
    head: str
    count: int
    log_dice: float
    wording: str | None = None
    """A frequent wording in one pattern, with preposition and article: "auf den Tisch"."""

    @property
    def label(self) -> str:
        """The head, or for a place or direction the wording, which includes the preposition."""
        return self.wording if self.wording and self.slot in Role else self.head


@dataclass
class Expression:
    """A fixed expression in its most frequent wording."""

    expression: str
    count: int
    score: float


@dataclass
class ParticleVerb:
    """A particle verb whose base is the verb of the entry."""

    lemma: str
    count: int


@dataclass
class Example:
    """A sentence that illustrates `frame` and `pattern`. `marks` locate the verb and arguments."""

    frame: str
    text: str
    corpus: str
    marks: list[Mark]
    pattern: str | None
    document: str
    line: int


@dataclass
class Pattern:
    """A valency pattern of a verb. `low` and `high` bound the 95% Wilson interval of `share`."""

    pattern: str
    count: int
    share: float
    low: float
    high: float
    significant: bool
    """False if the pattern is so rare that tagging errors may account for it."""
    reading: str
    """The pattern in words, such as "jemand wartet auf etwas (Akk.)"."""
    fillers: list[Filler] = field(default_factory=list)
    """Grouped by slot in the order of the pattern, and within a slot by descending typicality."""
    example: Example | None = None
    phrase: str | None = None
    """The pattern with a typical filler, such as "eine Prüfung bestehen"."""


@dataclass
class Alternation:
    """Two patterns between which `fillers` move. The fields are those of the view."""

    name: str
    pattern_1: str
    pattern_2: str
    count_1: int
    count_2: int
    score: float
    fillers: list[str]


@dataclass
class Sense:
    """A sense that corrections have assigned to `count` instances, and their patterns."""

    sense: str
    count: int
    share: float
    patterns: list[str]
    example: Example | None = None


@dataclass
class Cluster:
    """The stored cluster of a verb. It is `stale` if the lexicon has changed since the run."""

    cluster: int
    name: str
    stale: bool
    members: list[str] = field(default_factory=list)
    """Other verbs of the cluster, nearest first."""


@dataclass
class Compositionality:
    """The stored score of a particle verb, with the interval from `low` to `high`."""

    score: float
    low: float | None
    high: float | None
    stale: bool


@dataclass
class Verb:
    """All data on one verb. Each list is sorted by descending frequency or association score."""

    lemma: str
    particle: str | None
    base: str
    count: int
    passive_share: float = 0.0
    frames: list[Frame] = field(default_factory=list)
    prepositions: list[Preposition] = field(default_factory=list)
    fillers: list[Filler] = field(default_factory=list)
    expressions: list[Expression] = field(default_factory=list)
    particle_verbs: list[ParticleVerb] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    cluster: Cluster | None = None
    compositionality: Compositionality | None = None
    principal_parts: PrincipalParts | None = None
    auxiliaries: list[str] = field(default_factory=list)
    """The auxiliaries of the perfect. Empty if the lexicon records no perfect of the verb."""
    patterns: list[Pattern] = field(default_factory=list)
    alternations: list[Alternation] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)

    @property
    def conjugation(self) -> str:
        """The principal parts with the auxiliary: "fängt an, fing an, hat angefangen"."""
        if not (parts := self.principal_parts):
            return ""
        auxiliary = "/".join(_FINITE_AUXILIARIES.get(name, name) for name in self.auxiliaries)
        return f"{parts.present}, {parts.past}, " + f"{auxiliary} {parts.participle}".lstrip()

    def select_main_frames(self, limit: int | None = None) -> list[Frame]:
        """Return up to `limit` frames that are significant or have a share of at least 10%."""
        return _select_main_rows(self.frames)[:limit]

    def select_main_patterns(self, limit: int | None = None) -> list[Pattern]:
        """Return up to `limit` patterns that are significant or have a share of at least 10%."""
        return _select_main_rows(self.patterns)[:limit]

    def select_main_prepositions(self) -> list[Preposition]:
        """Return all PPs but the rare adjuncts. An unknown case counts as the most frequent one."""
        merged_pps = [replace(pp) for pp in self.prepositions if pp.case]
        targets = {pp.preposition: pp for pp in reversed(merged_pps)}
        for pp in (pp for pp in self.prepositions if not pp.case):
            if target := targets.get(pp.preposition):
                target.count += pp.count
                target.share = min(1.0, target.share + pp.share)
            else:
                merged_pps.append(pp)
        return [
            pp
            for pp in sorted(merged_pps, key=lambda pp: -pp.share)
            if pp.role == Role.GOVERNED or pp.share >= _MIN_MAIN_ADJUNCT_SHARE
        ]


def _select_main_rows[T: (Frame, Pattern)](rows: list[T]) -> list[T]:
    # The filter may reject every row of a rare verb.
    if all(row.significant is False for row in rows):
        return rows
    return [
        row
        for row in rows
        if row.significant is not False or row.share >= _MIN_INSIGNIFICANT_MAIN_SHARE
    ]


class Entry(Result):
    """The dictionary entry of `verb`. Its rows are all frames, and it displays as a page.

    The page lists the main patterns, or with `frames` the main frames. With `all_frames` it
    includes the rare ones, and lists the frames after the patterns.
    """

    def __init__(
        self, verb: Verb, notes: Sequence[str] = (), all_frames: bool = False, frames: bool = False
    ) -> None:
        columns = ["lemma", *(frame_field.name for frame_field in fields(Frame))]
        rows = [(verb.lemma, *vars(frame).values()) for frame in verb.frames]
        super().__init__(columns, rows, notes=list(notes))
        self.verb = verb
        self.all_frames = all_frames
        # A lexicon has no patterns until its first ingest has finished.
        self.has_frame_view = frames or not verb.patterns

    @property
    def numbered_rows(self) -> Result:
        """The patterns or frames to which the row numbers of the page refer."""
        if self.has_frame_view:
            return self
        rows = [(self.verb.lemma, row.pattern, row.count) for row in self.verb.patterns]
        return Result(["lemma", "pattern", "count"], rows)

    def to_dict(self) -> dict[str, Any]:
        """Return the whole entry as built-in types."""
        return asdict(self.verb, dict_factory=_build_plain_dict)

    def to_json(self) -> str:
        """Return the whole entry as indented JSON."""
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=2)

    def render_lines(self, options: RenderOptions) -> Iterator[str]:
        return entry_page.render_entry(self, options)

    def __repr__(self) -> str:
        return entry_page.render_preview(self)

    def _repr_html_(self) -> str:
        return entry_page.render_html(self)


def _build_plain_dict(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: list(map(tuple, value)) if key == "marks" else value for key, value in items}
