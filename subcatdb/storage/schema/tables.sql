-- The private schema `store`. The views in `main`, which the other files define, are public.
-- Large tables have no keys or indexes, which would multiply load time and file size. They are
-- sorted instead, so that a filter on the sort key skips most row groups.
-- A migration runs these files again, so every statement must tolerate an existing object.

CREATE SCHEMA IF NOT EXISTS store;

-- A single row. Ids are allocated from its counters and never reused. The other columns are
-- watermarks: the value of `next_instance_id` when the counts were last merged, when the summary
-- tables were last updated and when the instances were last sorted, and that of `next_sentence_id`
-- when the corrections were last applied. `edits_digest` is NULL if there are no corrections.
CREATE TABLE IF NOT EXISTS store.meta (
    format_version INTEGER NOT NULL,
    next_sentence_id BIGINT NOT NULL DEFAULT 1,
    next_instance_id BIGINT NOT NULL DEFAULT 1,
    merged_until BIGINT NOT NULL DEFAULT 1,
    summarised_until BIGINT NOT NULL DEFAULT 1,
    sorted_until BIGINT NOT NULL DEFAULT 1,
    next_correction_id INTEGER NOT NULL DEFAULT 1,
    corrected_until BIGINT NOT NULL DEFAULT 1,
    edits_digest VARCHAR
);

-- `size` and `position` count characters of decoded input. `position` advances in the same
-- transaction that adds the rows; the document is complete when it equals `size`.
CREATE TABLE IF NOT EXISTS store.documents (
    document_id INTEGER NOT NULL,
    corpus VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    path VARCHAR,
    checksum VARCHAR NOT NULL,
    input_format VARCHAR,
    parser VARCHAR,
    model VARCHAR,
    tagger_version VARCHAR,
    settings VARCHAR NOT NULL DEFAULT '{}',
    size BIGINT NOT NULL DEFAULT 0,
    position BIGINT NOT NULL DEFAULT 0,
    tokens BIGINT NOT NULL DEFAULT 0,
    sentences BIGINT NOT NULL DEFAULT 0,
    instances BIGINT NOT NULL DEFAULT 0
);

-- `fingerprint` is the first 64 bits of the MD5 digest of `text`, for deduplication.
CREATE TABLE IF NOT EXISTS store.sentences (
    sentence_id BIGINT NOT NULL,
    document_id INTEGER NOT NULL,
    line BIGINT NOT NULL,
    text VARCHAR NOT NULL,
    fingerprint UBIGINT NOT NULL
);

-- Skipped input. A duplicate sentence has a `fingerprint`, so that the stored copy can be
-- reassigned to it when the document of that copy is deleted.
CREATE TABLE IF NOT EXISTS store.skips (
    document_id INTEGER NOT NULL,
    line BIGINT NOT NULL,
    reason VARCHAR NOT NULL,
    fingerprint UBIGINT
);

-- Instances and complements are sorted by lemma within runs of consecutive instance ids.
-- `signature` is described in valency/signatures.py. A fourth field marks one that was set by a
-- correction: its first field is then the whole pattern.
CREATE TABLE IF NOT EXISTS store.instances (
    instance_id BIGINT NOT NULL,
    sentence_id BIGINT NOT NULL,
    corpus VARCHAR NOT NULL,
    lemma VARCHAR NOT NULL,
    particle VARCHAR,
    base VARCHAR NOT NULL,
    base_frame VARCHAR NOT NULL,
    frame VARCHAR NOT NULL,
    case_frame VARCHAR NOT NULL,
    voice VARCHAR NOT NULL,
    slots VARCHAR NOT NULL,
    pps VARCHAR NOT NULL,
    span_start INTEGER NOT NULL,
    span_end INTEGER NOT NULL,
    particle_start INTEGER,
    particle_end INTEGER,
    example_score UTINYINT NOT NULL,
    signature VARCHAR NOT NULL,
    sense VARCHAR,
    passive VARCHAR NOT NULL,
    auxiliary VARCHAR,
    has_subject BOOLEAN,
    correlate VARCHAR,
    clause_type VARCHAR,
    confidence_permille USMALLINT
);

-- `lemma` is that of the instance. `is_adverbial` marks a PP of grammar/adverbials.tsv.
CREATE TABLE IF NOT EXISTS store.complements (
    instance_id BIGINT NOT NULL,
    slot VARCHAR NOT NULL,
    preposition VARCHAR,
    grammatical_case VARCHAR,
    head VARCHAR NOT NULL,
    head_type VARCHAR NOT NULL,
    wording VARCHAR,
    span_start INTEGER NOT NULL,
    span_end INTEGER NOT NULL,
    in_frame BOOLEAN NOT NULL,
    lemma VARCHAR NOT NULL,
    is_adverbial BOOLEAN NOT NULL
);

-- The rows of revised and rejected instances as the tagger produced them. Such an instance has its
-- revised rows in the tables above, or none if it is rejected.
CREATE TABLE IF NOT EXISTS store.original_instances AS FROM store.instances LIMIT 0;
CREATE TABLE IF NOT EXISTS store.original_complements AS FROM store.complements LIMIT 0;

-- The records of storage/edits.py. They hold no corpus text, and outlive the sentences.
CREATE TABLE IF NOT EXISTS store.corrections (
    correction_id INTEGER NOT NULL,
    uid VARCHAR NOT NULL,
    condition VARCHAR NOT NULL,
    changes VARCHAR NOT NULL,
    note VARCHAR
);

CREATE TABLE IF NOT EXISTS store.edits (
    correction_id INTEGER NOT NULL,
    fingerprint UBIGINT NOT NULL,
    verb_start INTEGER NOT NULL,
    loose_fingerprint UBIGINT NOT NULL,
    loose_start INTEGER NOT NULL,
    field VARCHAR NOT NULL,
    value VARCHAR NOT NULL
);

-- Counts are appended with each batch, so one key may have several rows: always sum them.
-- Compaction merges those rows and sorts them by their first column.
-- `pattern` is a copy from `signature_patterns`, which saves queries over all verbs a join.
CREATE TABLE IF NOT EXISTS store.pattern_counts (
    lemma VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL,
    particle VARCHAR,
    base VARCHAR NOT NULL,
    base_frame VARCHAR NOT NULL,
    frame VARCHAR NOT NULL,
    case_frame VARCHAR NOT NULL,
    voice VARCHAR NOT NULL,
    slots VARCHAR NOT NULL,
    pps VARCHAR NOT NULL,
    signature VARCHAR NOT NULL,
    sense VARCHAR,
    passive VARCHAR NOT NULL,
    auxiliary VARCHAR,
    correlate VARCHAR,
    clause_type VARCHAR,
    pattern VARCHAR,
    count BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS store.filler_counts (
    lemma VARCHAR NOT NULL,
    slot VARCHAR NOT NULL,
    preposition VARCHAR,
    head VARCHAR NOT NULL,
    head_type VARCHAR NOT NULL,
    wording VARCHAR,
    grammatical_case VARCHAR,
    is_adverbial BOOLEAN NOT NULL,
    signature VARCHAR NOT NULL,
    count BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS store.head_verb_counts (
    head VARCHAR NOT NULL,
    slot VARCHAR NOT NULL,
    preposition VARCHAR,
    lemma VARCHAR NOT NULL,
    count BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS store.head_counts (
    head VARCHAR NOT NULL,
    count BIGINT NOT NULL
);

-- The verbs whose counts have changed since the summary tables were last updated.
-- `has_deletions` is true if instances were deleted or revised, not only appended.
CREATE TABLE IF NOT EXISTS store.pending_lemmas (
    lemma VARCHAR NOT NULL,
    has_deletions BOOLEAN NOT NULL
);

-- The remaining tables are summaries, which the files in summaries/ compute.
CREATE TABLE IF NOT EXISTS store.frame_tests (lemma VARCHAR, frame VARCHAR, p_value FLOAT);

-- One key may have several rows. The sums rest on valency/data, so a change of those statistics
-- needs a migration that rebuilds the summaries.
CREATE TABLE IF NOT EXISTS store.slot_statistics (
    lemma VARCHAR, signature VARCHAR, slot VARCHAR, tagged_pp VARCHAR, count BIGINT, weight BIGINT,
    person_weight BIGINT, adverb_count BIGINT, pronoun_count BIGINT, name_count BIGINT,
    other_count BIGINT, affinity BIGINT, dispersion BIGINT, locality BIGINT
);

CREATE TABLE IF NOT EXISTS store.preposition_tests (
    lemma VARCHAR, pp VARCHAR, score FLOAT, governed BOOLEAN, role VARCHAR
);

-- `argument_slots` has the slot of the pattern for each of the PPs in `argument_pps`.
CREATE TABLE IF NOT EXISTS store.signature_patterns (
    lemma VARCHAR, signature VARCHAR, pattern VARCHAR, argument_pps VARCHAR, argument_slots VARCHAR
);

CREATE TABLE IF NOT EXISTS store.readings (lemma VARCHAR, pattern VARCHAR, reading VARCHAR);

CREATE TABLE IF NOT EXISTS store.expression_scores (
    lemma VARCHAR, expression VARCHAR, slot VARCHAR, preposition VARCHAR, head VARCHAR,
    count BIGINT, score FLOAT
);

-- The counts of summaries/expressions/evidence.sql, and the phrase with its obligatory parts.
CREATE TABLE IF NOT EXISTS store.expression_evidence (
    lemma VARCHAR, slot VARCHAR, preposition VARCHAR, head VARCHAR, count BIGINT,
    context_count BIGINT, plain_count BIGINT, adjacent_count BIGINT, final_count BIGINT,
    phrase VARCHAR
);

CREATE TABLE IF NOT EXISTS store.best_examples (
    lemma VARCHAR, frame VARCHAR, instance_id BIGINT, sentence_id BIGINT, clarity INTEGER,
    rank BIGINT
);

CREATE TABLE IF NOT EXISTS store.example_candidates (
    lemma VARCHAR, pattern VARCHAR, instance_id BIGINT, sentence_id BIGINT, clarity INTEGER
);
