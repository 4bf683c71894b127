-- Converts the instances with ids from $start to before $stop, and sorts them by lemma.
CREATE OR REPLACE TEMP TABLE old_instances AS
FROM store.old_instances WHERE instance_id >= $start AND instance_id < $stop;

CREATE OR REPLACE TEMP TABLE batch_complements AS
SELECT c.*, lemma, a.head IS NOT NULL AS is_adverbial
FROM (
    SELECT rowid AS row_id, * FROM store.old_complements
    WHERE instance_id >= $start AND instance_id < $stop
) c
JOIN temp.old_instances USING (instance_id)
LEFT JOIN adverbials a ON a.preposition = c.preposition
    AND a.grammatical_case IS NOT DISTINCT FROM c.grammatical_case
    AND a.head = CASE WHEN c.head >= '0' AND c.head < ':' THEN '0' ELSE c.head END
ORDER BY lemma, row_id;

CREATE OR REPLACE TEMP TABLE batch_instances AS
WITH adverbial_instances AS (
    SELECT instance_id, coalesce(array_to_string(list_sort(
        list(DISTINCT concat_ws('.', preposition, grammatical_case)) FILTER (NOT is_adverbial)
    ), ' '), '') AS candidate_pps
    FROM batch_complements
    WHERE preposition IS NOT NULL
        AND instance_id IN (SELECT instance_id FROM batch_complements WHERE is_adverbial)
    GROUP BY instance_id
), reflexives AS (
    -- Format 1 has a guessed case for sich, uns and euch. Only these four forms show theirs.
    SELECT instance_id, min(CASE lower(substr(text, c.span_start + 1, c.span_end - c.span_start))
        WHEN 'mich' THEN 'r.acc' WHEN 'dich' THEN 'r.acc'
        WHEN 'mir' THEN 'r.dat' WHEN 'dir' THEN 'r.dat'
    END) AS reflexive
    FROM batch_complements c JOIN temp.old_instances USING (instance_id)
    JOIN store.sentences USING (sentence_id) WHERE slot = 'r' GROUP BY instance_id
), double_accusatives AS (
    SELECT instance_id, 'a a' AS accusatives FROM batch_complements WHERE slot = 'a'
    GROUP BY instance_id HAVING count(*) > 1
)
SELECT i.*,
    nominal_slots(slots, coalesce(reflexive, 'r'), coalesce(accusatives, 'a'))
        || '|' || coalesce(candidate_pps, pps) || '|' || coalesce(clause_slot(slots), '') AS signature,
    NULL::VARCHAR AS sense, passive_kind(voice) AS passive, NULL::VARCHAR AS auxiliary,
    NULL::VARCHAR AS correlate, clause_slot(slots) AS clause_type
FROM temp.old_instances i
LEFT JOIN adverbial_instances USING (instance_id)
LEFT JOIN reflexives USING (instance_id)
LEFT JOIN double_accusatives USING (instance_id)
ORDER BY lemma, instance_id;

INSERT INTO store.instances BY NAME FROM batch_instances;
INSERT INTO store.complements BY NAME SELECT * EXCLUDE (row_id) FROM batch_complements;
