"""The policy and the errors for a file that conflicts with a stored document."""

from enum import StrEnum
from string.templatelib import Template

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.storage.documents import Document


class IfChanged(StrEnum):
    """The policy for a file whose content differs from its stored version."""

    REFUSE = "refuse"
    REPLACE = "replace"
    KEEP = "keep"


class DocumentConflictError(InputError):
    """`candidate` cannot be added because of `stored_document`."""

    def __init__(
        self, candidate: Document, stored_document: Document, message: str | Template
    ) -> None:
        super().__init__(message)
        self.candidate = candidate
        self.stored_document = stored_document


class ChangedDocumentError(DocumentConflictError):
    """`candidate` is a modified version of `stored_document`."""

    def __init__(self, candidate: Document, stored_document: Document) -> None:
        super().__init__(
            candidate,
            stored_document,
            t"{candidate.document} has changed since it was ingested. Pass "
            t"{Parameter('if_changed', IfChanged.REPLACE)} to delete the old version, or "
            t"{Parameter('if_changed', IfChanged.KEEP)} if it is a different text.",
        )


class ChangedCopyError(DocumentConflictError):
    """`candidate` repeats `sentence_count` sentences of `stored_document`, of another path."""

    def __init__(self, candidate: Document, stored_document: Document, sentence_count: int) -> None:
        super().__init__(
            candidate,
            stored_document,
            t"{candidate.document} repeats {sentence_count:,} sentences of "
            t"{stored_document.path or stored_document.document}, but is not its continuation. "
            t"`subcatdb remove` that document first, or pass "
            t"{Parameter('if_changed', IfChanged.KEEP)} to count both.",
        )


class DivergentCopiesError(DocumentConflictError):
    """`candidate` and `other_candidate` continue `stored_document` with different sentences."""

    def __init__(
        self, candidate: Document, other_candidate: Document, stored_document: Document
    ) -> None:
        super().__init__(
            candidate,
            stored_document,
            t"{other_candidate.document} and {candidate.document} both begin with all of "
            t"{stored_document.path or stored_document.document}, which would count twice. Delete "
            t"that part from one of them, or pass {Parameter('if_changed', IfChanged.KEEP)} to "
            t"store both whole.",
        )
        self.other_candidate = other_candidate


class ResumeError(DocumentConflictError):
    """`candidate` differs from the incomplete `stored_document` in the attribute `field_name`."""

    def __init__(
        self, candidate: Document, stored_document: Document, field_name: str, difference: str
    ) -> None:
        super().__init__(
            candidate,
            stored_document,
            f"Cannot resume {stored_document.document}: it was started {difference}. Resume with "
            "the same file and options, or `subcatdb remove` it and start again.",
        )
        self.field_name = field_name
