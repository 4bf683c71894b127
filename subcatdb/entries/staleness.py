"""Notes for results that use a stored analysis which is older than the lexicon's counts."""

COMMANDS_BY_ANALYSIS_VIEW = {
    "clusters": "subcatdb cluster",
    "compositionality": "subcatdb compositionality",
}


def format_stale_analysis_note(view_name: str) -> str:
    """Return the note that the stored run in the view `view_name` is stale."""
    command = COMMANDS_BY_ANALYSIS_VIEW[view_name]
    return f"The lexicon has changed since `{command}` ran; run it again."
