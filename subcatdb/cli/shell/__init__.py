"""The REPL. It opens the lexicon once per statement, so an idle prompt holds no file lock."""

lazy from subcatdb.cli.shell.main import repl

__all__ = ["repl"]
