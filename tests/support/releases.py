"""Test data and helpers for the tests of releases."""

from subcatdb.releases.destination import list_files

SPREADSHEET_FORMULA = "=Summe(A1)"
HTML_INJECTION = "B</script><img src=x onerror=document.title='executed'>"
SENTENCE_WITH_MARKUP = "😀 Dort warten wir, <i>er</i> auch, auf den Bus."
FULL_OPTIONS = {
    "title": 'Verben: "alle" | <b>',
    "version": "1.10",
    "licence": "cc by-sa 4.0",
    "authors": ("Muster, Erika", "A group: #1"),
    "sources": ("A corpus",),
    "description": "Two\n\nparagraphs",
    "sentences": True,
}


def read_files(directory):
    """Return the bytes of each file under `directory`, by relative path."""
    return {name: (directory / name).read_bytes() for name in list_files(directory)}
