"""Writes the HTML dictionary: a single page, and data files that it loads on demand.

The data files are JSONP scripts, because a page opened from disk is not allowed to fetch JSON.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

from subcatdb.alternations import ALTERNATIONS
from subcatdb.entries import load_entries
from subcatdb.entries.model import Example, Verb
from subcatdb.morphology.conjugation import COMMON_WEIGHT, build_paradigm
from subcatdb.morphology.spelling import fold_spelling
from subcatdb.progress import Progress
from subcatdb.releases.card import render_template, summarise_release
from subcatdb.releases.citation import format_bibtex, format_reference
from subcatdb.releases.destination import write_text
from subcatdb.releases.extraction import Extract
from subcatdb.storage.documents import DEFAULT_CORPUS
from subcatdb.storage.location import resolve_lexicon

_ITEMS_PER_FILE = 25
_MAX_MAIN_ROW_COUNT = 12
_DECIMAL_PLACES = 4
_JSONP_CALLBACK = "received"  # Defined in site/common.js.
_ASSET_DIRECTORY = Path(__file__).with_name("site")
_CATEGORY_KINDS = ("patterns", "frames", "prepositions", "alternations", "particles")


class _CategoryMember(NamedTuple):
    """A verb that has a pattern, a particle or the like. It is serialised as an array."""

    verb_index: int
    instance_count: int
    is_significant: int


type _Categories = dict[str, list[_CategoryMember]]


def write_pages(extract: Extract, output_directory: Path) -> None:
    """Write the page of `extract` and its assets to `output_directory`."""
    for asset_path in _ASSET_DIRECTORY.iterdir():
        shutil.copyfile(asset_path, output_directory / asset_path.name)
    page = render_template(
        "index.html",
        manifest=extract.manifest,
        summary=summarise_release(extract),
        reference=format_reference(extract.manifest),
        bibtex=format_bibtex(extract.manifest),
        default_corpus=DEFAULT_CORPUS,
    )
    write_text(output_directory / "index.html", page)


def write_entries(release_path: Path, output_directory: Path, progress: Progress) -> None:
    """Write the entries of the release at `release_path` and indexes to `output_directory`."""
    release = resolve_lexicon(release_path)
    with release.read() as connection:
        rows = connection.execute("SELECT lemma, base FROM verbs ORDER BY lemma").fetchall()
    verbs = (entry.verb for entry in load_entries([lemma for lemma, _ in rows], release))
    index_rows: list[Any] = []
    categories_by_kind: dict[str, _Categories] = defaultdict(lambda: defaultdict(list))
    for file_index, batch in enumerate(batched(verbs, _ITEMS_PER_FILE, strict=False)):
        for verb in batch:
            for kind, key, count, is_significant in _list_memberships(verb):
                member = _CategoryMember(len(index_rows), count, int(is_significant))
                categories_by_kind[kind][key].append(member)
            index_rows.append([verb.lemma, verb.count, verb.particle, _count_arguments(verb)])
        _write_data_file(output_directory, f"entries-{file_index}", list(map(_build_entry, batch)))
        progress("Writing entries", len(index_rows), len(rows))
    site_index = {
        "verbs": index_rows,
        "itemsPerFile": _ITEMS_PER_FILE,
        "alternations": {name: item.example for name, item in ALTERNATIONS.items()},
    }
    _write_data_file(output_directory, "index", site_index)
    _write_data_file(output_directory, "forms", _list_word_forms({base for _, base in rows}))
    for kind in _CATEGORY_KINDS:
        _write_categories(output_directory, kind, categories_by_kind[kind])


def _list_memberships(verb: Verb) -> Iterator[tuple[str, str, int, bool]]:
    """Yield the kind, key, instance count and significance of each category of `verb`."""
    for pattern in verb.patterns:
        yield "patterns", pattern.pattern, pattern.count, pattern.significant is not False
    for frame in verb.frames:
        yield "frames", frame.frame, frame.count, frame.significant is not False
    for phrase in verb.prepositions:
        key = ".".join(filter(None, (phrase.preposition, phrase.case)))
        yield "prepositions", key, phrase.count, bool(phrase.governed)
    for alternation in verb.alternations:
        yield "alternations", alternation.name, alternation.count_2, True
    if verb.particle:
        yield "particles", verb.particle, verb.count, True


def _count_arguments(verb: Verb) -> dict[str, int]:
    """Return the count of each governed preposition, by which the search ranks *hört auf*."""
    return {
        phrase.preposition: phrase.count for phrase in verb.prepositions[::-1] if phrase.governed
    }


def _list_word_forms(bases: Iterable[str]) -> list[tuple[str, str, str]]:
    """Return each of `bases` with its common and its rare forms, in folded spelling."""
    rows = []
    for base in sorted(bases):
        paradigm = build_paradigm(fold_spelling(base))
        common_forms = {form for form, entry in paradigm.items() if entry.weight == COMMON_WEIGHT}
        rare_forms = paradigm.keys() - common_forms
        rows.append((base, " ".join(sorted(common_forms)), " ".join(sorted(rare_forms))))
    return rows


def _write_categories(output_directory: Path, kind: str, categories: _Categories) -> None:
    summaries = [
        {
            "key": key,
            "verbs": sum(member.is_significant for member in members),
            "count": sum(member.instance_count for member in members),
        }
        for key, members in categories.items()
    ]
    _write_data_file(output_directory, kind, summaries)
    for file_index, batch in enumerate(batched(categories.values(), _ITEMS_PER_FILE, strict=False)):
        _write_data_file(output_directory, f"{kind}-{file_index}", batch)


def _build_entry(verb: Verb) -> dict[str, Any]:
    return _convert_record(verb) | {
        "conjugation": verb.conjugation,
        "main_patterns": [item.pattern for item in verb.select_main_patterns(_MAX_MAIN_ROW_COUNT)],
        "main_frames": [item.frame for item in verb.select_main_frames(_MAX_MAIN_ROW_COUNT)],
        "prepositions": verb.select_main_prepositions(),
    }


def _convert_record(record: Any) -> dict[str, Any]:
    """Return the fields of the dataclass `record`, with its floats rounded."""
    fields = {
        name: round(value, _DECIMAL_PLACES) if type(value) is float else value
        for name, value in vars(record).items()
    }
    # The default name is a placeholder, not a source to cite.
    if type(record) is Example and record.corpus == DEFAULT_CORPUS:
        fields["corpus"] = ""
    return fields


def _write_data_file(output_directory: Path, name: str, data: Any) -> None:
    # The JSON is ASCII, so it does not depend on the charset that a web server declares.
    payload = json.dumps(data, separators=(",", ":"), default=_convert_record)
    write_text(
        output_directory / "data" / f"{name}.js", f'{_JSONP_CALLBACK}("{name}",{payload});\n'
    )
