"""The `export` command: selects verbs, extracts their rows and writes them as a release."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from subcatdb.arguments import StrPath, parse_choice
from subcatdb.errors import DatabaseError, InputError
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.messages import Message, Parameter, format_count
from subcatdb.progress import Progress, ignore_progress
from subcatdb.query_language import list_verbs
from subcatdb.releases.card import write_card
from subcatdb.releases.cldf import CLDF_SOURCE_VIEWS, write_cldf
from subcatdb.releases.datapackage import write_package
from subcatdb.releases.destination import StagingArea, create_staging_directory, write_checksums
from subcatdb.releases.extraction import ExportFilter, create_extract
from subcatdb.releases.forms import ExportForm
from subcatdb.releases.website import write_entries, write_pages
from subcatdb.result import Result
from subcatdb.storage.compaction import compact_counts
from subcatdb.storage.connections import WRITE_ERRORS, summarise_error
from subcatdb.storage.corrections import apply_corrections
from subcatdb.storage.database import Database
from subcatdb.storage.info import get_incomplete_document_notes
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.location import DEFAULT_FILE_NAME, LexiconLocation, resolve_lexicon
from subcatdb.storage.release_authors import Author
from subcatdb.storage.release_format import Manifest, Scope
from subcatdb.storage.release_reader import Release
from subcatdb.storage.sql import normalise_nfc

_DATABASE_SUFFIXES = (".duckdb", ".db")
_HINTS_BY_UNSUPPORTED_SUFFIX: dict[str, str] = {
    ".html": Message(t"For a website, name a directory and pass {Parameter('form', 'html')}."),
    ".zip": "Export to a directory and compress it afterwards.",
    **dict.fromkeys(
        (".csv", ".tsv", ".json", ".txt", ".xlsx", ".parquet"),
        "For a single table, save the result of the query 'frames by lemma' as CSV.",
    ),
}
_VERBS_SQL = """
SELECT lemma, count, lemma IN (SELECT lemma FROM lexicon WHERE significant) FROM verbs
ORDER BY lemma
"""


class _CandidateVerb(NamedTuple):
    lemma: str
    instance_count: int
    has_significant_frame: bool


def export(
    target: StrPath,
    db: LexiconLocation = None,
    *,
    form: str | None = None,
    query: str | None = None,
    min_count: int = MIN_VERB_COUNT,
    significant: bool = False,
    max_fillers: int | None = None,
    sentences: bool = False,
    compact: bool = False,
    title: str | None = None,
    version: str | None = None,
    description: str | None = None,
    licence: str | None = None,
    authors: Sequence[str] = (),
    sources: Sequence[str] = (),
    overwrite: bool = False,
    progress: Progress = ignore_progress,
) -> Result:
    """Export the lexicon `db` to the directory `target`, and return each table's row count.

    `form` is "package", "duckdb", "html" or "cldf". It defaults to a package, or to a single DuckDB
    file if `target` ends in `.duckdb`. `compact` writes a package with rounded scores and without
    CSV. `overwrite` replaces an unmodified earlier export.

    The release contains the verbs that `query` returns and that have at least `min_count`
    instances. `significant` keeps only significant frames, `max_fillers` limits the rare fillers
    of each verb, and `sentences` includes the corpus text. Without it, the release has no address
    and no word that is seen fewer than three times.

    `title`, `version`, `description`, `licence` (an SPDX identifier), `authors` and `sources` are
    the metadata. If `db` is a release, all but `version` are inherited from it.
    """
    target_path = Path(target)
    export_form = _resolve_form(form, target_path)
    _validate_options(export_form, compact, min_count, max_fillers)
    lexicon = resolve_lexicon(db)
    inherited = lexicon.manifest if isinstance(lexicon, Release) else Manifest()
    if sentences and not inherited.scope.sentences:
        raise InputError(
            t"Cannot export with {Parameter('sentences', True)}: "
            t"{lexicon.path} is a release without sentences."
        )
    scope = Scope(
        min_count=min_count,
        queries=() if query is None else (normalise_nfc(query),),
        significant=significant,
        max_fillers=max_fillers,
        sentences=sentences,
    )
    manifest = Manifest(
        title=_normalise_line(title) or inherited.title,
        version=_normalise_line(version),
        description=normalise_nfc(description or inherited.description),
        licence=_parse_licence(licence) if licence else inherited.licence,
        authors=tuple(dict.fromkeys(map(Author.parse, _normalise_lines(authors))))
        or inherited.authors,
        sources=tuple(dict.fromkeys(inherited.sources + _normalise_lines(sources))),
        scope=inherited.scope.intersect(scope),
    )
    if isinstance(lexicon, Database):
        _refresh_summaries(lexicon, progress)
    lemmas, notes = _select_lemmas(lexicon, scope)
    export_filter = ExportFilter(
        lemmas,
        scope,
        removes_private_words=not sentences and _may_have_private_words(lexicon),
        only_entries=export_form in (ExportForm.HTML, ExportForm.CLDF),
        round_scores=compact,
        view_names=CLDF_SOURCE_VIEWS if export_form is ExportForm.CLDF else None,
    )
    is_single_file = export_form is ExportForm.DUCKDB and target_path.suffix in _DATABASE_SUFFIXES
    try:
        with create_staging_directory(target_path, overwrite) as staging:
            if is_single_file:
                row_counts = _write_file(lexicon, manifest, export_filter, staging, progress)
            else:
                row_counts = _write_directory(
                    lexicon, manifest, export_filter, export_form, staging, progress
                )
    except WRITE_ERRORS as error:
        raise DatabaseError(f"Cannot export to {target_path}: {summarise_error(error)}") from error
    if not manifest.licence:
        notes.append(
            Message(t"The release states no licence; set one with {Parameter('licence')}.")
        )
    if export_form is ExportForm.HTML:
        notes.append(f"Open {target_path / 'index.html'} in a browser.")
    rows = [(name, row_count) for name, row_count in row_counts.items() if row_count]
    return Result(("table", "rows"), rows, f"Exported to {target_path}", [*lexicon.notes, *notes])


def _may_have_private_words(lexicon: ReadOnlyLexicon) -> bool:
    # Filtering a filtered release again would drop more, because it has only a part of the counts.
    return not isinstance(lexicon, Release) or lexicon.has_sentences or lexicon.is_format_1


def _write_file(
    lexicon: ReadOnlyLexicon,
    manifest: Manifest,
    export_filter: ExportFilter,
    staging: StagingArea,
    progress: Progress,
) -> dict[str, int]:
    """Write the release as a single DuckDB file, and return the row count of each view."""
    extract_path = staging.directory / DEFAULT_FILE_NAME
    with create_extract(
        extract_path, lexicon, manifest, export_filter, progress, is_temporary=False
    ) as extract:
        row_counts = extract.count_rows()
    extract_path.rename(staging.output_path)
    return row_counts


def _write_directory(
    lexicon: ReadOnlyLexicon,
    manifest: Manifest,
    export_filter: ExportFilter,
    form: ExportForm,
    staging: StagingArea,
    progress: Progress,
) -> dict[str, int]:
    """Write the release as a directory in `form`, and return the row count of each view."""
    extract_path, output_directory = staging.directory / DEFAULT_FILE_NAME, staging.output_path
    is_temporary = form is not ExportForm.DUCKDB
    with create_extract(
        extract_path, lexicon, manifest, export_filter, progress, is_temporary
    ) as extract:
        row_counts = extract.count_rows()
        if form is ExportForm.PACKAGE:
            write_package(extract, output_directory, export_filter.round_scores, progress)
        else:
            write_card(extract, output_directory, form)
        if form is ExportForm.HTML:
            write_pages(extract, output_directory)
        elif form is ExportForm.CLDF:
            write_cldf(extract, output_directory)
    # These steps reopen or move the extract, so it must be closed first.
    if form is ExportForm.HTML:
        write_entries(extract_path, output_directory, progress)
    elif form is ExportForm.DUCKDB:
        extract_path.rename(output_directory / DEFAULT_FILE_NAME)
    write_checksums(output_directory)
    return row_counts


def _refresh_summaries(database: Database, progress: Progress) -> None:
    """Recompute the summary tables of `database` if they are stale."""
    with database.read() as connection:
        if not database.has_stale_summaries(connection):
            return
    progress("Compacting", 0, None)
    with database.lock(), database.transaction() as connection:
        apply_corrections(connection)
        compact_counts(connection)


def _select_lemmas(lexicon: ReadOnlyLexicon, scope: Scope) -> tuple[list[str], list[str]]:
    """Return the lemmas of `lexicon` that are in `scope`, and notes on the excluded ones."""
    with lexicon.read() as connection:
        verbs = list(map(_CandidateVerb._make, connection.execute(_VERBS_SQL).fetchall()))
        notes = get_incomplete_document_notes(connection, isinstance(lexicon, Database))
    for query in scope.queries:
        matching_lemmas = set(list_verbs(query, lexicon))
        verbs = [verb for verb in verbs if verb.lemma in matching_lemmas]
    if not verbs:
        source = Message(t"The result of {Parameter('query')}") if scope.queries else lexicon.path
        raise InputError(t"{source} has no verbs, so there is nothing to export.")

    frequent_verbs = [verb for verb in verbs if verb.instance_count >= scope.min_count]
    if rare_count := len(verbs) - len(frequent_verbs):
        notes.append(
            Message(
                t"Left out: {format_count(rare_count, 'verb')} seen fewer than {scope.min_count} "
                t"times ({Parameter('min_count')})."
            )
        )
    lemmas = [
        verb.lemma for verb in frequent_verbs if verb.has_significant_frame or not scope.significant
    ]
    if filtered_count := len(frequent_verbs) - len(lemmas):
        notes.append(f"Left out: {format_count(filtered_count, 'verb')} with no significant frame.")
    if not lemmas:
        raise InputError(sum((t" {note}" for note in notes), t"No verb remains to export."))
    return lemmas, notes


def _resolve_form(form: str | None, target_path: Path) -> ExportForm:
    """Return `form`, or the default for `target_path`. Reject a suffix that no form produces."""
    hint = _HINTS_BY_UNSUPPORTED_SUFFIX.get(target_path.suffix.lower())
    if hint and not target_path.is_dir():
        raise InputError(
            t"The export target must be a directory or a .duckdb file, got {target_path.name}. "
            t"{hint}"
        )
    if form:
        return parse_choice(ExportForm, form, "form")
    return ExportForm.DUCKDB if target_path.suffix in _DATABASE_SUFFIXES else ExportForm.PACKAGE


def _validate_options(
    form: ExportForm, compact: bool, min_count: int, max_fillers: int | None
) -> None:
    if compact and form is not ExportForm.PACKAGE:
        raise InputError(
            t"{Parameter('compact', True)} requires {Parameter('form', 'package')}, got {form}"
        )
    if min_count < 0:
        raise InputError(t"{Parameter('min_count')} must not be negative, got {min_count}")
    if max_fillers is not None and max_fillers < 1:
        raise InputError(t"{Parameter('max_fillers')} must be at least 1, got {max_fillers}")


def _normalise_line(text: str | None) -> str:
    return " ".join(normalise_nfc(text or "").split())


def _normalise_lines(texts: Sequence[str]) -> tuple[str, ...]:
    """Normalise `texts`, which may be a single string, and drop duplicates and empty items."""
    lines = map(_normalise_line, [texts] if isinstance(texts, str) else texts)
    return tuple(dict.fromkeys(filter(None, lines)))


def _parse_licence(licence: str) -> str:
    """Return the canonical SPDX identifier of `licence`."""
    with suppress(InvalidLicenseExpression):
        identifier = canonicalize_license_expression("-".join(licence.split()))
        if re.fullmatch(r"(?!LicenseRef)[\w.-]+", identifier):
            return identifier
    raise InputError(
        t"{Parameter('licence')} must be an SPDX identifier such as CC-BY-4.0 or CC0-1.0, "
        t"got {licence!r}. State other terms in {Parameter('description')}."
    )
