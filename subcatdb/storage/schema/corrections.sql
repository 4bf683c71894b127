-- Views of the user's corrections.

CREATE OR REPLACE VIEW corrected_instances AS
SELECT e.correction_id AS correction_id, o.instance_id AS instance_id, o.sentence_id AS sentence_id,
    e.field AS field,
    CASE WHEN e.field = 'lemma' THEN replace(e.value, '|', '') ELSE nullif(e.value, '') END AS value,
    o.lemma AS original_lemma, o.frame AS original_frame,
    o.confidence_permille / 1000 AS original_confidence
FROM store.original_instances o JOIN store.sentences s ON s.sentence_id = o.sentence_id
JOIN store.edits e ON e.fingerprint = s.fingerprint AND e.verb_start = o.span_start;
COMMENT ON VIEW corrected_instances IS
    'One row for each value that a correction gives an instance, with the tagger''s answer.';
COMMENT ON COLUMN corrected_instances.correction_id IS
    'The correction. Of several that set one field, the one with the highest id is in effect.';
COMMENT ON COLUMN corrected_instances.instance_id IS
    'The instance. A rejected one has no row in instances.';
COMMENT ON COLUMN corrected_instances.sentence_id IS 'Its sentence.';
COMMENT ON COLUMN corrected_instances.field IS 'lemma, frame, pattern, sense or reject.';
COMMENT ON COLUMN corrected_instances.value IS
    'The value that was set; NULL for a rejection or a deleted sense.';
COMMENT ON COLUMN corrected_instances.original_lemma IS 'The lemma that the tagger assigned.';
COMMENT ON COLUMN corrected_instances.original_frame IS 'The frame that the tagger assigned.';
COMMENT ON COLUMN corrected_instances.original_confidence IS 'The tagger''s confidence.';

CREATE OR REPLACE VIEW corrections AS
SELECT c.correction_id AS correction_id, c.condition AS condition, c.changes AS changes,
    c.note AS note, coalesce(i.instance_count, 0) AS instances
FROM store.corrections c LEFT JOIN (
    SELECT correction_id, count(DISTINCT instance_id) AS instance_count
    FROM corrected_instances GROUP BY correction_id
) i ON i.correction_id = c.correction_id
ORDER BY c.correction_id;
COMMENT ON VIEW corrections IS 'One row for each correction. It contains no corpus text.';
COMMENT ON COLUMN corrections.correction_id IS 'Identifies the correction in this lexicon.';
COMMENT ON COLUMN corrections.condition IS
    'What was matched: a condition, without its values of text and document, or the name of a file.';
COMMENT ON COLUMN corrections.changes IS 'What was set, such as lemma=denken, or reject.';
COMMENT ON COLUMN corrections.note IS 'The user''s note, without quotations from the sentences.';
COMMENT ON COLUMN corrections.instances IS 'The number of instances that it now applies to.';
