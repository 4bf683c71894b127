from unittest.mock import Mock, patch

import pytest
from hypothesis import given, strategies

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.pipeline import planning
from subcatdb.pipeline.conflicts import ChangedDocumentError, IfChanged, ResumeError
from subcatdb.storage.documents import DEFAULT_CORPUS, Document

DOCUMENT_SIZE = 9


def plan_ingest(stored_documents, candidates, if_changed):
    """Plan for `candidates` of one document each, whose sentences overlap with no other file."""
    files = [[candidate] for candidate in candidates]
    overlaps = {candidate.checksum: [] for candidate in candidates}
    with (
        patch.object(planning, "read_documents", return_value=stored_documents),
        patch.object(planning, "find_overlaps", return_value=overlaps),
    ):
        return planning.plan_ingest(Mock(), files, if_changed, {}, Mock())


def make_candidate(name, checksum, corpus=DEFAULT_CORPUS, directory="/texts", **fields):
    return Document(0, corpus, name, f"{directory}/{name}", checksum, size=DOCUMENT_SIZE, **fields)


def make_stored_documents(*candidates, position=DOCUMENT_SIZE):
    return [
        candidate._replace(document_id=document_id, position=position)
        for document_id, candidate in enumerate(candidates, 1)
    ]


def test_plan_detects_duplicates_by_checksum():
    stored_documents = make_stored_documents(make_candidate("a", "X"))
    candidates = [
        make_candidate("b", "X", "news"),
        make_candidate("c", "Y"),
        make_candidate("d", "Y"),
    ]
    plan = plan_ingest(stored_documents, candidates, IfChanged.REFUSE)
    names = [(candidate.document, original.document) for candidate, original in plan.duplicates]
    assert names == [("b", "a"), ("d", "c")]
    assert plan.accepted_documents == [candidates[1]._replace(document_id=2)]


@pytest.mark.parametrize(
    "candidate",
    [
        make_candidate("a", "Y", "news"),
        make_candidate("a", "Y"),
    ],
)
def test_plan_applies_policy_to_changed_file(candidate):
    stored_documents = make_stored_documents(make_candidate("a", "X", "news"))
    with pytest.raises(ChangedDocumentError) as error:
        plan_ingest(stored_documents, [candidate], "refuse")
    assert (error.value.candidate, error.value.stored_document) == (candidate, stored_documents[0])
    assert Parameter("if_changed", "replace") in error.value.message.parts
    for policy, expected_documents in (("replace", stored_documents), ("keep", [])):
        plan = plan_ingest(stored_documents, [candidate], policy)
        assert plan.replaced_documents == expected_documents
        assert list(plan.additions) == [0]


def test_plan_rejects_unknown_policy():
    with pytest.raises(InputError) as error:
        plan_ingest([], [], "overwrite")
    assert Parameter("if_changed") in error.value.message.parts


def test_plan_accepts_same_name_in_other_directory_or_corpus(tmp_path):
    stored_documents = make_stored_documents(make_candidate("a", "X", "news", tmp_path))
    for candidate in (
        make_candidate("a", "Y", "news"),
        make_candidate("a", "Y", "tales", tmp_path),
    ):
        plan = plan_ingest(stored_documents, [candidate], IfChanged.REFUSE)
        assert plan.new_documents == [candidate._replace(document_id=2)]
        assert plan.obsolete_documents == []


def test_plan_resumes_incomplete_document_under_any_name():
    stored_documents = make_stored_documents(make_candidate("a", "X"), position=4)
    plan = plan_ingest(stored_documents, [make_candidate("b", "X")], IfChanged.REFUSE)
    assert plan.accepted_documents == stored_documents
    assert plan.new_documents == []


@pytest.mark.parametrize(
    ("changes", "field_name"),
    [({"model": "lg"}, "analysis"), ({"corpus": "news"}, "corpus")],
)
def test_plan_does_not_resume_with_different_settings(changes, field_name):
    candidate = make_candidate("a", "X", parser="spacy", model="md")
    stored_documents = make_stored_documents(candidate, position=4)
    with pytest.raises(ResumeError) as error:
        plan_ingest(stored_documents, [candidate._replace(**changes)], IfChanged.REFUSE)
    assert error.value.field_name == field_name


def test_plan_replaces_unstarted_document():
    stored_documents = make_stored_documents(
        make_candidate("a", "X", model="md"), make_candidate("b", "Y"), position=0
    )
    candidates = [make_candidate("a", "X", model="lg"), make_candidate("b", "Z")]
    plan = plan_ingest(stored_documents, candidates, IfChanged.REFUSE)
    assert plan.obsolete_documents == stored_documents
    assert plan.replaced_documents == []
    assert len(plan.new_documents) == 2


DIRECTORY_SNAPSHOTS = strategies.dictionaries(
    keys=strategies.sampled_from("abcd"), values=strategies.sampled_from("WXYZ")
)


@given(strategies.lists(DIRECTORY_SNAPSHOTS, max_size=4))
def test_replace_policy_stores_current_content_once_and_no_old_version(snapshots):
    documents = []
    for checksums_by_name in snapshots:
        candidates = [
            make_candidate(name, checksum) for name, checksum in checksums_by_name.items()
        ]
        plan = plan_ingest(documents, candidates, IfChanged.REPLACE)
        documents = [document for document in documents if document not in plan.obsolete_documents]
        documents += [document._replace(position=document.size) for document in plan.new_documents]
        checksums = {document.checksum for document in documents}
        document_ids = {document.document_id for document in documents}
        assert len(checksums) == len(document_ids) == len(documents)
        assert checksums >= set(checksums_by_name.values())
        for document in documents:
            assert checksums_by_name.get(document.document, document.checksum) == document.checksum
