-- Continues views.sql for a release that has sentences.

CREATE OR REPLACE VIEW main.instances AS
SELECT i.*, derive_pattern(slots, pps, governed_pps) AS pattern, NULL::VARCHAR AS sense,
    passive_kind(voice) AS passive, NULL::VARCHAR AS auxiliary, NULL::BOOLEAN AS has_subject,
    NULL::VARCHAR AS correlate, clause_slot(slots) AS clause_type, NULL::DOUBLE AS confidence
FROM stored.instances i LEFT JOIN stored.governed_lists USING (lemma);

CREATE OR REPLACE VIEW main.pattern_fillers AS
SELECT lemma, pattern,
    CASE WHEN slot <> 'p' THEN slot ELSE nullif(regexp_extract(
        pattern, 'p:' || preposition || '\.' || coalesce(grammatical_case, '[a-z]+')), '')
    END AS pattern_slot,
    slot, preposition, grammatical_case, head, min(head_type) AS head_type, count(*) AS count,
    min(wording) AS wording
FROM main.complements JOIN main.instances USING (instance_id) GROUP BY ALL;

CREATE VIEW main.pattern_examples AS
SELECT lemma, pattern, instance_id, sentence_id, row_number() OVER (
    PARTITION BY lemma, pattern ORDER BY voice, len(pps), example_score DESC, instance_id
) AS rank
FROM main.instances QUALIFY rank <= 3;
