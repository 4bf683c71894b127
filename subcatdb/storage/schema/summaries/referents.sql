-- Each pattern of the changed verbs, with the share of persons among the fillers of its slots.
WITH pattern_slots AS (
    SELECT lemma, pattern, coalesce('p:' || nullif(split_part(tagged_pp, '.', 1), ''), slot) AS slot,
        sum(person_weight) / 100 AS person_count, sum(weight) / 100 AS total_count
    FROM (FROM store.slot_statistics SEMI JOIN changed_lemmas USING (lemma))
    JOIN new_patterns USING (lemma, signature)
    WHERE tagged_pp IS NULL OR contains(pattern, 'p:' || split_part(tagged_pp, '.', 1) || '.')
    GROUP BY ALL
), shares AS (
    -- A pattern's share is smoothed towards the verb's, and that towards the slot's usual one.
    SELECT lemma, pattern, slot, (person_count + (
        (sum(person_count) OVER verb_slot + CASE WHEN slot IN ('n', 'd') THEN 1.6 ELSE 0.3 END)
        / (sum(total_count) OVER verb_slot + 2)
    )) / (total_count + 1) AS share
    FROM pattern_slots WINDOW verb_slot AS (PARTITION BY lemma, slot)
)
SELECT lemma, pattern, base, particle, coalesce(person_percentages, '') AS person_percentages
FROM (SELECT DISTINCT lemma, pattern FROM new_patterns)
JOIN (FROM verbs SEMI JOIN changed_lemmas USING (lemma)) USING (lemma)
LEFT JOIN (
    SELECT lemma, pattern,
        string_agg(slot || '=' || round(100 * share)::INTEGER, ' ') AS person_percentages
    FROM shares GROUP BY ALL
) USING (lemma, pattern)
ORDER BY lemma, pattern
