-- Views of the documents, sentences and instances, and of their counts.
-- Every view column has an alias, because DuckDB 1.x clients cannot read the view otherwise.

CREATE OR REPLACE VIEW documents AS
SELECT corpus AS corpus, document AS document, checksum AS checksum, input_format AS input_format,
    parser AS parser, model AS model, tagger_version AS tagger_version, settings AS settings,
    position = size AS complete, tokens AS tokens, sentences AS sentences, instances AS instances
FROM store.documents;
COMMENT ON VIEW documents IS 'One row for each file that was ingested, and how it was analysed.';
COMMENT ON COLUMN documents.corpus IS 'The subcorpus that the document belongs to.';
COMMENT ON COLUMN documents.document IS 'The name of the file, as it was given.';
COMMENT ON COLUMN documents.checksum IS 'SHA-256 of the decompressed and decoded content.';
COMMENT ON COLUMN documents.input_format IS 'The format that the file was read as.';
COMMENT ON COLUMN documents.parser IS 'The parser; NULL for input that was parsed already.';
COMMENT ON COLUMN documents.model IS 'The name and version of the parser''s model.';
COMMENT ON COLUMN documents.tagger_version IS
    'The version of the frame rules and the shipped labeller.';
COMMENT ON COLUMN documents.settings IS 'Further options that affect the result, as JSON.';
COMMENT ON COLUMN documents.complete IS 'False while the ingest of this document is unfinished.';
COMMENT ON COLUMN documents.tokens IS
    'Words and punctuation marks analysed, repeated sentences included.';
COMMENT ON COLUMN documents.sentences IS 'Sentences stored.';
COMMENT ON COLUMN documents.instances IS 'Verb instances stored.';

CREATE OR REPLACE VIEW revision AS
SELECT md5(concat(string_agg(digest, '' ORDER BY digest), (SELECT edits_digest FROM store.meta)))
    AS revision
FROM (
    SELECT md5(concat_ws(chr(9), checksum, corpus, input_format, parser, model, tagger_version,
        settings, position, sentences, instances)) AS digest
    FROM store.documents
);
COMMENT ON VIEW revision IS 'One row that identifies the content of the lexicon.';
COMMENT ON COLUMN revision.revision IS
    'A checksum that changes with the documents and with the corrections.';

CREATE OR REPLACE VIEW skips AS
SELECT d.corpus AS corpus, d.document AS document, s.line AS line, s.reason AS reason
FROM store.skips s JOIN store.documents d USING (document_id);
COMMENT ON VIEW skips IS 'One row for each sentence or stretch of input that was passed over.';
COMMENT ON COLUMN skips.corpus IS 'The subcorpus.';
COMMENT ON COLUMN skips.document IS 'The name of the file.';
COMMENT ON COLUMN skips.line IS 'Where it starts in its file, from 1.';
COMMENT ON COLUMN skips.reason IS 'Why it was passed over.';

CREATE OR REPLACE VIEW sentences AS
SELECT s.sentence_id AS sentence_id, d.corpus AS corpus, d.document AS document, s.line AS line,
    s.text AS text
FROM store.sentences s JOIN store.documents d USING (document_id);
COMMENT ON VIEW sentences IS 'One row for each sentence of the corpus.';
COMMENT ON COLUMN sentences.sentence_id IS 'Identifies the sentence in this database.';
COMMENT ON COLUMN sentences.corpus IS 'The subcorpus.';
COMMENT ON COLUMN sentences.document IS 'The name of the file.';
COMMENT ON COLUMN sentences.line IS 'Where the sentence starts in its file, from 1.';
COMMENT ON COLUMN sentences.text IS
    'The sentence. Spans count its characters from 0, end excluded.';

-- The GROUP BY changes no row. It proves that the join adds none, so that DuckDB can drop the join
-- from a query that does not use `pattern`.
CREATE OR REPLACE VIEW instances AS
SELECT instance_id AS instance_id, sentence_id AS sentence_id, corpus AS corpus, i.lemma AS lemma,
    particle AS particle, base AS base, base_frame AS base_frame, frame AS frame,
    case_frame AS case_frame, voice AS voice, slots AS slots, pps AS pps,
    span_start AS span_start, span_end AS span_end, particle_start AS particle_start,
    particle_end AS particle_end, example_score AS example_score, pattern AS pattern,
    sense AS sense, passive AS passive, auxiliary AS auxiliary, has_subject AS has_subject,
    correlate AS correlate, clause_type AS clause_type, confidence_permille / 1000 AS confidence
FROM store.instances i LEFT JOIN (
    SELECT lemma, signature, min(pattern) AS pattern FROM store.signature_patterns
    GROUP BY lemma, signature
) s ON s.lemma = i.lemma AND s.signature = i.signature;
COMMENT ON VIEW instances IS 'One row for each use of a full verb.';
COMMENT ON COLUMN instances.instance_id IS 'Identifies the instance in this database.';
COMMENT ON COLUMN instances.sentence_id IS 'The sentence that it occurs in.';
COMMENT ON COLUMN instances.corpus IS 'The subcorpus.';
COMMENT ON COLUMN instances.lemma IS 'The infinitive, with its particle joined on.';
COMMENT ON COLUMN instances.particle IS 'The separable particle; NULL if there is none.';
COMMENT ON COLUMN instances.base IS 'The lemma less its particle.';
COMMENT ON COLUMN instances.base_frame IS 'The frame without its preposition: np.';
COMMENT ON COLUMN instances.frame IS 'The frame with its preposition: np:auf.';
COMMENT ON COLUMN instances.case_frame IS
    'The frame with preposition and case, where that can be told: np:auf.acc.';
COMMENT ON COLUMN instances.voice IS
    'active or passive. Frames are always those of the active voice.';
COMMENT ON COLUMN instances.slots IS
    'All slots, in the frame or not, sorted and joined by spaces: a g n.';
COMMENT ON COLUMN instances.pps IS
    'All prepositions with their case, sorted and joined by spaces: auf.acc in.dat.';
COMMENT ON COLUMN instances.span_start IS
    'Where the verb starts in the text of the sentence, from 0.';
COMMENT ON COLUMN instances.span_end IS 'Where the verb ends, excluded.';
COMMENT ON COLUMN instances.particle_start IS 'Where the particle starts, if it stands apart.';
COMMENT ON COLUMN instances.particle_end IS 'Where the particle ends, if it stands apart.';
COMMENT ON COLUMN instances.example_score IS
    'How well the sentence serves as a dictionary example, from 0 to 100.';
COMMENT ON COLUMN instances.pattern IS
    'The valency pattern, all arguments and no adjuncts: n r.acc p:auf.acc. NULL while an ingest is unfinished.';
COMMENT ON COLUMN instances.sense IS
    'The sense that a correction has assigned, or NULL.';
COMMENT ON COLUMN instances.passive IS
    'werden, sein, sein-zu, bekommen or none; unknown for a passive that subcatdb 0.2 tagged.';
COMMENT ON COLUMN instances.auxiliary IS
    'haben or sein if the verb is in the active perfect, else NULL.';
COMMENT ON COLUMN instances.correlate IS
    'The word that announces a clause, such as darauf in darauf warten, dass; else NULL.';
COMMENT ON COLUMN instances.clause_type IS
    'i, S-2, S-dass, S-ob or S-w for an object clause or the clause of the correlate; else NULL.';
COMMENT ON COLUMN instances.has_subject IS
    'False if there is no subject, not even an understood one: mich friert. NULL if subcatdb 0.2 tagged it.';
COMMENT ON COLUMN instances.confidence IS
    'The network''s probability of the verb and its frame; NULL for other taggers; 1 if corrected.';

CREATE OR REPLACE VIEW complements AS
SELECT instance_id AS instance_id, slot AS slot, preposition AS preposition,
    grammatical_case AS grammatical_case, head AS head, head_type AS head_type,
    wording AS wording, span_start AS span_start, span_end AS span_end, in_frame AS in_frame
FROM store.complements;
COMMENT ON VIEW complements IS
    'One row for each complement of an instance, also those that its frame cannot hold.';
COMMENT ON COLUMN complements.instance_id IS 'The instance that it belongs to.';
COMMENT ON COLUMN complements.slot IS
    'n, x, a, d, g, r, p, k, als, i, S-2, S-dass, S-ob or S-w, as in the active voice.';
COMMENT ON COLUMN complements.preposition IS 'The preposition of a p slot.';
COMMENT ON COLUMN complements.grammatical_case IS
    'nom, acc, dat or gen; NULL where it cannot be told.';
COMMENT ON COLUMN complements.head IS 'The lemma of its head word.';
COMMENT ON COLUMN complements.head_type IS 'noun, name, pronoun, verb or other.';
COMMENT ON COLUMN complements.wording IS
    'Preposition, article and noun as written, without attributes: zur Verfügung.';
COMMENT ON COLUMN complements.span_start IS 'Where it starts in the text of the sentence, from 0.';
COMMENT ON COLUMN complements.span_end IS 'Where it ends, excluded.';
COMMENT ON COLUMN complements.in_frame IS 'Whether it is part of the frame.';

CREATE OR REPLACE VIEW instance_fillers AS
SELECT lemma AS lemma, instance_id AS instance_id, slot AS slot, preposition AS preposition,
    grammatical_case AS grammatical_case, head AS head, head_type AS head_type,
    wording AS wording, span_start AS span_start, span_end AS span_end, in_frame AS in_frame
FROM store.complements;
COMMENT ON VIEW instance_fillers IS
    'The rows of complements with their verb, and so quick to search by lemma.';
COMMENT ON COLUMN instance_fillers.lemma IS 'The verb of the instance.';
COMMENT ON COLUMN instance_fillers.instance_id IS 'The instance that it belongs to.';
COMMENT ON COLUMN instance_fillers.slot IS
    'n, x, a, d, g, r, p, k, als, i, S-2, S-dass, S-ob or S-w, as in the active voice.';
COMMENT ON COLUMN instance_fillers.preposition IS 'The preposition of a p slot.';
COMMENT ON COLUMN instance_fillers.grammatical_case IS
    'nom, acc, dat or gen; NULL where it cannot be told.';
COMMENT ON COLUMN instance_fillers.head IS 'The lemma of its head word.';
COMMENT ON COLUMN instance_fillers.head_type IS 'noun, name, pronoun, verb or other.';
COMMENT ON COLUMN instance_fillers.wording IS
    'Preposition, article and noun as written, without attributes: zur Verfügung.';
COMMENT ON COLUMN instance_fillers.span_start IS 'Where it starts in the text of the sentence, from 0.';
COMMENT ON COLUMN instance_fillers.span_end IS 'Where it ends, excluded.';
COMMENT ON COLUMN instance_fillers.in_frame IS 'Whether it is part of the frame.';

CREATE OR REPLACE VIEW patterns AS
SELECT lemma AS lemma, corpus AS corpus, particle AS particle, base AS base,
    base_frame AS base_frame, frame AS frame, case_frame AS case_frame, voice AS voice,
    slots AS slots, pps AS pps, count AS count, pattern AS pattern, sense AS sense,
    passive AS passive, auxiliary AS auxiliary, correlate AS correlate, clause_type AS clause_type
FROM store.pattern_counts;
COMMENT ON VIEW patterns IS
    'Instances counted by all that they have in common. A combination may have several rows: sum their counts.';
COMMENT ON COLUMN patterns.corpus IS 'The subcorpus.';
COMMENT ON COLUMN patterns.lemma IS 'The infinitive, with its particle joined on.';
COMMENT ON COLUMN patterns.particle IS 'The separable particle; NULL if there is none.';
COMMENT ON COLUMN patterns.base IS 'The lemma less its particle.';
COMMENT ON COLUMN patterns.base_frame IS 'The frame without its preposition: np.';
COMMENT ON COLUMN patterns.frame IS 'The frame with its preposition: np:auf.';
COMMENT ON COLUMN patterns.case_frame IS
    'The frame with preposition and case, where that can be told: np:auf.acc.';
COMMENT ON COLUMN patterns.voice IS
    'active or passive. Frames are always those of the active voice.';
COMMENT ON COLUMN patterns.slots IS
    'All slots, in the frame or not, sorted and joined by spaces: a g n.';
COMMENT ON COLUMN patterns.pps IS
    'All prepositions with their case, sorted and joined by spaces: auf.acc in.dat.';
COMMENT ON COLUMN patterns.count IS 'The number of instances.';
COMMENT ON COLUMN patterns.pattern IS
    'The valency pattern, all arguments and no adjuncts: n r.acc p:auf.acc. NULL while an ingest is unfinished.';
COMMENT ON COLUMN patterns.sense IS
    'The sense that a correction has assigned, or NULL.';
COMMENT ON COLUMN patterns.passive IS
    'werden, sein, sein-zu, bekommen or none; unknown for a passive that subcatdb 0.2 tagged.';
COMMENT ON COLUMN patterns.auxiliary IS
    'haben or sein if the verb is in the active perfect, else NULL.';
COMMENT ON COLUMN patterns.correlate IS
    'The word that announces a clause, such as darauf in darauf warten, dass; else NULL.';
COMMENT ON COLUMN patterns.clause_type IS
    'i, S-2, S-dass, S-ob or S-w for an object clause or the clause of the correlate; else NULL.';
