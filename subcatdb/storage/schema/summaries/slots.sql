-- Sums over the fillers of each slot of each signature, for the rows of `counted_fillers`.
-- The shipped scores are multiplied to integers, so that no sum depends on the order of its terms.
SELECT lemma, signature, slot, nullif(concat_ws('.', preposition, grammatical_case), '') AS tagged_pp,
    count, weight, person_weight, adverb_count, pronoun_count, name_count, other_count, affinity,
    dispersion, locality
FROM (
    SELECT lemma, signature, slot, preposition,
        CASE WHEN slot = 'p' THEN grammatical_case END AS grammatical_case,
        sum(count)::BIGINT AS count,
        -- The names in PPs are mostly those of places.
        sum(count * coalesce((100 * r.weight)::INTEGER, CASE WHEN head_type = 'name' THEN 30 ELSE 100 END)
        )::BIGINT AS weight,
        sum(count * coalesce((100 * r.weight * person_share)::INTEGER,
            CASE WHEN head_type <> 'name' THEN 0 WHEN slot = 'p' THEN 12 ELSE 21 END)
        )::BIGINT AS person_weight,
        sum(CASE WHEN slot = 'p' AND head_type = 'pronoun' AND ends_with(head, preposition) THEN count ELSE 0 END)::BIGINT AS adverb_count,
        sum(CASE WHEN slot = 'p' AND head_type = 'pronoun' THEN count ELSE 0 END)::BIGINT AS pronoun_count,
        sum(CASE WHEN slot = 'p' AND head_type = 'name' THEN count ELSE 0 END)::BIGINT AS name_count,
        sum(CASE WHEN slot = 'p' AND head_type = 'other' THEN count ELSE 0 END)::BIGINT AS other_count,
        sum(count * (10 * coalesce(p.affinity, 0))::INTEGER)::BIGINT AS affinity,
        sum(count * (10 * coalesce(p.dispersion, 0))::INTEGER)::BIGINT AS dispersion,
        sum(count * (10 * coalesce(p.locality, 0))::INTEGER)::BIGINT AS locality
    FROM counted_fillers
    LEFT JOIN referents r USING (head) LEFT JOIN phrase_scores p USING (preposition, head)
    WHERE NOT is_adverbial AND slot IN ('n', 'a', 'd', 'g', 'p')
    GROUP BY 1, 2, 3, 4, 5
)
ORDER BY lemma, signature
