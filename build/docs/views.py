"""Generate the reference section of docs/sql.md from the comments on the views.

python -m build.docs.views
"""

from pathlib import Path

import duckdb

from subcatdb.releases.card import escape_markdown
from subcatdb.storage.migrations import create_schema
from subcatdb.storage.views import View, read_views

PAGE_PATH = Path(__file__).parents[2] / "docs" / "sql.md"
_MARKER = "<!-- `python -m build.docs.views` generates the rest of this page. -->\n"


def render_page() -> str:
    """Return the page with its current introduction and a regenerated reference section."""
    with duckdb.connect() as connection:
        create_schema(connection)
        views = read_views(connection)
    introduction = PAGE_PATH.read_text(encoding="utf-8").partition(_MARKER)[0]
    sections = [_render_overview(views), *map(_render_view_section, views)]
    return f"{introduction}{_MARKER}\n" + "\n\n".join(sections) + "\n"


def _render_overview(views: list[View]) -> str:
    lines = ["| view | content |", "|---|---|"]
    for view in views:
        first_sentence = view.comment.partition(". ")[0].rstrip(".")
        lines.append(f"| [`{view.name}`](#{view.name}) | {escape_markdown(first_sentence)}. |")
    return "\n".join(lines)


def _render_view_section(view: View) -> str:
    release_note = " In a release only with `--sentences`." if view.needs_sentences else ""
    lines = [
        f"### {view.name}\n",
        f"{escape_markdown(view.comment)}{release_note}\n",
        "| column | type | meaning |",
        "|---|---|---|",
        *(
            f"| `{column.name}` | {column.type} | {escape_markdown(column.comment)} |"
            for column in view.columns
        ),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE_PATH.write_text(render_page(), encoding="utf-8", newline="\n")
