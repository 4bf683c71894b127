"""Extraction of clauses from a tree: each full verb with its voice and candidate complements."""

from subcatdb.tagging.clauses.finder import find_clauses
from subcatdb.tagging.clauses.model import (
    NO_COMPLEMENT,
    Attachment,
    Clause,
    ClauseType,
    Phrase,
    PhraseKind,
    SyntaxTree,
    VerbForm,
)

__all__ = [
    "NO_COMPLEMENT",
    "Attachment",
    "Clause",
    "ClauseType",
    "Phrase",
    "PhraseKind",
    "SyntaxTree",
    "VerbForm",
    "find_clauses",
]
