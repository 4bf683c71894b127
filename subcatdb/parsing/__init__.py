"""Selection of the model for raw text, and dependency parsing with spaCy or Stanza."""

lazy from subcatdb.parsing.registry import (
    Model,
    Parser,
    ParserName,
    load_parser,
    locate_model,
    parse_sentences,
    resolve_model_path,
    select_parser,
)

__all__ = [
    "Model",
    "Parser",
    "ParserName",
    "load_parser",
    "locate_model",
    "parse_sentences",
    "resolve_model_path",
    "select_parser",
]
