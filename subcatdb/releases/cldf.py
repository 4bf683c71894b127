"""Writes a CLDF Dictionary. Its tables of coding frames and alternations are named as ValPaL's."""

from pathlib import Path
from typing import Any, NamedTuple

import pyarrow

from subcatdb.alternations import ALTERNATIONS
from subcatdb.releases.citation import format_reference, make_slug
from subcatdb.releases.datapackage import write_csv, write_json
from subcatdb.releases.extraction import Extract

METADATA_FILE_NAME = "cldf-metadata.json"
CLDF_SOURCE_VIEWS = (
    *("documents", "revision", "verbs", "valency", "alternations"),
    *("pattern_examples", "sentences"),
)

_ONTOLOGY_URL = "http://cldf.clld.org/v1.0/terms.rdf#"
_GLOTTOCODE = "'stan1295'"
_FILES_BY_FOREIGN_KEY = {
    "Language_ID": "languages.csv",
    "Entry_ID": "entries.csv",
    "Sense_ID": "senses.csv",
    "Coding_Frame_ID": "coding-frames.csv",
    "Alternation_ID": "alternations.csv",
}
# An ID may have only ASCII letters, digits, hyphens and underscores. It is derived from the lemma
# or pattern, so that it is the same in every release.
_ID_MACRO_SQL = """
CREATE TEMP MACRO make_id(text) AS
    regexp_replace(strip_accents(replace(text, 'ß', 'ss')), '[^a-zA-Z0-9]+', '-', 'g')
    || CASE WHEN regexp_full_match(text, '[a-z]+') THEN '' ELSE '_' || md5(text)[:6] END
"""
_SENSE_ID = "make_id(lemma || ' ' || pattern)"


class _Column(NamedTuple):
    name: str
    expression: str
    term: str | None = None
    """The property of the CLDF ontology, if there is one."""
    datatype: str = "string"


class _Table(NamedTuple):
    file_name: str
    component: str | None
    description: str
    source: str
    """The FROM clause and the ORDER BY clause."""
    columns: tuple[_Column, ...]


_LANGUAGE_COLUMN = _Column("Language_ID", _GLOTTOCODE, "languageReference")
_ENTRY_COLUMN = _Column("Entry_ID", "make_id(lemma)", "entryReference")
_COUNT_COLUMN = _Column("Count", "count", datatype="integer")
_TABLES = (
    _Table(
        "languages.csv",
        "LanguageTable",
        "German.",
        "range(1)",
        (
            _Column("ID", _GLOTTOCODE, "id"),
            _Column("Name", "'German'", "name"),
            _Column("Glottocode", _GLOTTOCODE, "glottocode"),
            _Column("ISO639P3code", "'deu'", "iso639P3code"),
        ),
    ),
    _Table(
        "entries.csv",
        "EntryTable",
        "The verbs, each with its most frequent coding frame.",
        """verbs LEFT JOIN (
            SELECT lemma, first(pattern ORDER BY count DESC, pattern) AS pattern FROM valency
            GROUP BY lemma
        ) USING (lemma) ORDER BY lemma""",
        (
            _Column("ID", "make_id(lemma)", "id"),
            _LANGUAGE_COLUMN,
            _Column("Headword", "lemma", "headword"),
            _Column("Part_Of_Speech", "'verb'", "partOfSpeech"),
            _Column("Particle", "particle"),
            _Column("Base", "base"),
            _COUNT_COLUMN,
            _Column("Coding_Frame_ID", "make_id(pattern)"),
        ),
    ),
    _Table(
        "senses.csv",
        "SenseTable",
        "Each valency pattern of each verb, described by its reading.",
        "valency ORDER BY lemma, count DESC, pattern",
        (
            _Column("ID", _SENSE_ID, "id"),
            _Column("Description", "reading", "description"),
            _ENTRY_COLUMN,
            _Column("Coding_Frame_ID", "make_id(pattern)"),
            _COUNT_COLUMN,
            _Column("Share", "round(share, 6)::DECIMAL(7, 6)", datatype="decimal"),
        ),
    ),
    _Table(
        "coding-frames.csv",
        None,
        "The valency patterns, in the notation of subcatdb.",
        "(SELECT DISTINCT pattern FROM valency) ORDER BY pattern",
        (
            _Column("ID", "make_id(pattern)", "id"),
            _LANGUAGE_COLUMN,
            _Column("Coding_Frame_Schema", "pattern"),
        ),
    ),
    _Table(
        "alternations.csv",
        None,
        "The alternations that were searched for.",
        "alternation_types ORDER BY name",
        (
            _Column("ID", "name", "id"),
            _LANGUAGE_COLUMN,
            _Column("Name", "name", "name"),
            _Column("Description", "example", "description"),
            _Column("Coding_Frames_Text", "pattern_1 || ' / ' || pattern_2"),
        ),
    ),
    _Table(
        "alternation-values.csv",
        None,
        "The alternations found for each verb. A missing row does not mean ungrammatical.",
        "alternations SEMI JOIN alternation_types ON name = alternation ORDER BY ALL",
        (
            _Column("ID", "make_id(lemma) || '-' || alternation", "id"),
            _ENTRY_COLUMN,
            _Column("Alternation_ID", "alternation"),
            _Column("Basic_Pattern", "pattern_1"),
            _Column("Basic_Count", "count_1", datatype="integer"),
            _Column("Derived_Pattern", "pattern_2"),
            _Column("Derived_Count", "count_2", datatype="integer"),
            _Column("Score", "score::DECIMAL(4, 3)", datatype="decimal"),
            _Column("Fillers", "fillers"),
        ),
    ),
)
_EXAMPLE_TABLE = _Table(
    "examples.csv",
    "ExampleTable",
    "Up to three corpus sentences for each pattern of each verb.",
    "pattern_examples JOIN sentences USING (sentence_id) ORDER BY lemma, pattern, rank",
    (
        _Column("ID", f"{_SENSE_ID} || '-' || rank", "id"),
        _LANGUAGE_COLUMN,
        _Column("Primary_Text", "text", "primaryText"),
        _Column("Sense_ID", _SENSE_ID),
        _Column("Corpus", "corpus"),
        _Column("Document", "document"),
        _Column("Line", "line", datatype="integer"),
    ),
)


def write_cldf(extract: Extract, output_directory: Path) -> None:
    """Write `extract` to `output_directory` as a CLDF Dictionary."""
    manifest = extract.manifest
    tables = [*_TABLES, _EXAMPLE_TABLE] if manifest.scope.sentences else _TABLES
    alternation_types = [alternation._asdict() for alternation in ALTERNATIONS.values()]
    extract.connection.register("alternation_types", pyarrow.Table.from_pylist(alternation_types))
    extract.connection.execute(_ID_MACRO_SQL)
    for table in tables:
        select_list = ", ".join(
            f'{column.expression} AS "{column.name}"' for column in table.columns
        )
        query = f"SELECT {select_list} FROM {table.source}"
        write_csv(extract.connection, query, output_directory / table.file_name)
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": f"{_ONTOLOGY_URL}Dictionary",
        "rdf:ID": make_slug(manifest.title),
        "dc:title": manifest.title,
        "dc:description": manifest.description,
        "dc:bibliographicCitation": format_reference(manifest),
        "dc:license": manifest.licence and manifest.licence_url,
        "dc:creator": list(map(str, manifest.authors)),
        "dc:provenance": list(manifest.sources),
        "dcat:version": manifest.version,
        "dialect": {"commentPrefix": None},
        "tables": list(map(_describe_table, tables)),
    }
    write_json(output_directory / METADATA_FILE_NAME, _drop_empty_values(metadata))


def _describe_table(table: _Table) -> dict[str, Any]:
    columns = [
        _drop_empty_values(
            {
                "name": column.name,
                "datatype": column.datatype,
                "propertyUrl": column.term and _ONTOLOGY_URL + column.term,
            }
        )
        for column in table.columns
    ]
    foreign_keys = [
        {
            "columnReference": [column.name],
            "reference": {"resource": file_name, "columnReference": ["ID"]},
        }
        for column in table.columns
        if (file_name := _FILES_BY_FOREIGN_KEY.get(column.name))
    ]
    return _drop_empty_values(
        {
            "url": table.file_name,
            "dc:conformsTo": table.component and _ONTOLOGY_URL + table.component,
            "dc:description": table.description,
            "tableSchema": {"columns": columns, "primaryKey": ["ID"], "foreignKeys": foreign_keys},
        }
    )


def _drop_empty_values(properties: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in properties.items() if value}
