"""Writes the data card and the citation file of a release."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

lazy import jinja2

from subcatdb.messages import format_count
from subcatdb.releases.citation import format_cff
from subcatdb.releases.destination import compute_checksum, list_files, write_text
from subcatdb.releases.extraction import Extract
from subcatdb.releases.forms import ExportForm
from subcatdb.releases.privacy import MIN_WORD_COUNT
from subcatdb.storage.documents import Analysis, read_revision
from subcatdb.storage.sql import fetch_value

_MAX_LISTED_DOCUMENTS = 100
_MARKDOWN_METACHARACTER = re.compile(r"[\\`*\[\]<>|&]|(?<!\w)_|_(?!\w)|^#|~(?=~)")
_BLANK_LINE = re.compile(r"\n\s*\n")

_CORPORA_SQL = """
SELECT corpus, count(*), sum(tokens), sum(sentences), sum(instances) FROM documents
GROUP BY corpus ORDER BY corpus
"""
_ANALYSES_SQL = """
SELECT DISTINCT CASE WHEN parser IS NULL THEN input_format END, parser, model, tagger_version,
    settings FROM documents ORDER BY ALL
"""
_DOCUMENTS_SQL = "SELECT corpus, document, checksum FROM documents ORDER BY ALL"
_RUNS_SQL = "SELECT run_id, kind, method, parameters, seed, stale FROM runs ORDER BY run_id"


class CorpusSize(NamedTuple):
    """The totals of the corpus `name`."""

    name: str
    document_count: int
    token_count: int
    sentence_count: int
    instance_count: int


class ReleaseSummary(NamedTuple):
    """The statistics and provenance that both the data card and the website display."""

    subcatdb_version: str
    verb_count: int
    instance_count: int
    corpora: list[CorpusSize]
    analyses: list[str]
    caveats: list[str]


def summarise_release(extract: Extract) -> ReleaseSummary:
    """Return the statistics and provenance of `extract`."""
    [(verb_count, instance_count)] = extract.fetch_rows("SELECT count(*), sum(count) FROM verbs")
    return ReleaseSummary(
        subcatdb_version=version("subcatdb"),
        verb_count=verb_count,
        instance_count=instance_count,
        corpora=list(map(CorpusSize._make, extract.fetch_rows(_CORPORA_SQL))),
        analyses=[Analysis(*row).describe() for row in extract.fetch_rows(_ANALYSES_SQL)],
        caveats=_list_caveats(extract),
    )


def _list_caveats(extract: Extract) -> list[str]:
    caveats = [
        "Patterns and frames were assigned by a program and not checked one by one, so a rare one "
        "is often an error.",
        "Counts, probabilities and scores are those of the whole corpus, and reflect its genres "
        "and periods.",
    ]
    if not extract.manifest.scope.sentences:
        caveats.append(
            f"Words seen fewer than {MIN_WORD_COUNT} times in the corpus are left out, "
            "and so are addresses."
        )
    sql = "SELECT count(*) FROM documents WHERE NOT complete"
    if incomplete_count := fetch_value(extract.connection, sql):
        caveats.append(f"The ingest of {incomplete_count:,} of the documents was unfinished.")
    if extract.has_view("runs") and extract.fetch_rows("FROM runs WHERE stale"):
        caveats.append("The lexicon has changed since some clusters or scores were computed.")
    if extract.has_view("corrections") and (corrections := extract.fetch_rows("FROM corrections")):
        caveats.append(
            f"The counts include {format_count(len(corrections), 'correction')} by the authors."
        )
    if not extract.manifest.licence:
        caveats.append("No licence is stated. Ask the authors before you pass this release on.")
    return caveats


def render_template(template_name: str, **context: Any) -> str:
    """Render templates/`template_name` with the variables in `context`."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("subcatdb.releases"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        format_number="{:,}".format,
        escape_markdown=escape_markdown,
        split_paragraphs=_BLANK_LINE.split,
    )
    return environment.get_template(template_name).render(context)


def escape_markdown(value: object) -> str:
    """Return `value` as one line in which Markdown metacharacters are escaped."""
    return _MARKDOWN_METACHARACTER.sub(r"\\\g<0>", " ".join(str(value).split()))


def write_card(extract: Extract, output_directory: Path, form: ExportForm) -> None:
    """Write README.md and CITATION.cff for `extract`, a release in `form`, to `output_directory`.

    The card of a package lists the checksums of its data files, so write those first.
    """
    data_files = list_files(output_directory) if form is ExportForm.PACKAGE else []
    row_counts = extract.count_rows()
    card = render_template(
        "card.md",
        manifest=extract.manifest,
        summary=summarise_release(extract),
        form=form,
        revision=read_revision(extract.connection),
        documents=extract.fetch_rows(_DOCUMENTS_SQL),
        max_documents=_MAX_LISTED_DOCUMENTS,
        runs=extract.fetch_rows(_RUNS_SQL) if "runs" in row_counts else [],
        views=[(view, row_counts[view.name]) for view in extract.views],
        checksums={name: compute_checksum(output_directory / name) for name in data_files},
    )
    write_text(output_directory / "README.md", card)
    write_text(output_directory / "CITATION.cff", format_cff(extract.manifest))
