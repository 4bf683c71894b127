-- Maps the signatures of the changed verbs to patterns, given the `roles` of their PPs.
DELETE FROM store.preposition_tests WHERE lemma IN (FROM changed_lemmas);
INSERT INTO store.preposition_tests
SELECT lemma, tagged_pp, score, governed, role
FROM resolved_pps JOIN roles USING (lemma, pp) ORDER BY ALL;

CREATE OR REPLACE TEMP TABLE new_patterns AS
WITH argument_contexts AS (
    -- A selected PP is an argument only in the contexts in which it is not much rarer than in its
    -- best one: sorgen takes für without a reflexive, and um with one.
    SELECT lemma, context, pp, CASE WHEN role = 'governed' THEN 'p:' || pp ELSE role END AS slot
    FROM context_pps JOIN roles USING (lemma, pp) WHERE role <> 'adjunct'
    QUALIFY pp_count / context_count
        >= 0.2 * max(pp_count / (context_count + 10)) OVER (PARTITION BY lemma, pp)
), argument_pps AS (
    SELECT lemma, signature, tagged_pp, slot
    FROM signature_pps JOIN resolved_pps USING (lemma, tagged_pp)
    JOIN argument_contexts USING (lemma, context, pp) WHERE NOT is_fixed
    UNION ALL
    SELECT lemma, signature, tagged_pp,
        regexp_extract(signature, 'p:' || split_part(tagged_pp, '.', 1) || '\.[a-z]+') AS slot
    FROM signature_pps WHERE is_fixed AND slot <> ''
), arguments AS (
    SELECT lemma, signature, list_sort(list((tagged_pp, slot))) AS pairs,
        list_sort(list(DISTINCT replace(slot, 'ü', 'u~')) FILTER (starts_with(slot, 'p:'))) AS governed,
        bool_or(slot = 'loc') AS has_location, bool_or(slot = 'dir') AS has_direction
    FROM argument_pps GROUP BY ALL
), reflexive_cases AS (
    -- Sich shows no case, so it takes that of mich and mir with the same other slots.
    SELECT lemma, regexp_replace(nominal_slots, 'r\.[a-z]+', 'r') AS nominal_slots,
        clause <> '' AS has_clause,
        coalesce(sum(count) FILTER (contains(nominal_slots, 'r.acc')), 0) AS accusative_count,
        -- A few datives among many instances without a case are tagging errors, as is any dative
        -- beside a predicative or an oblique object alone: sich Republik nennen.
        CASE WHEN sum(count) FILTER (contains(nominal_slots, 'r.dat'))
                > greatest(accusative_count, 0.05 * sum(count))
                AND NOT bool_or(regexp_matches(nominal_slots, 'r\S* (d|g|k|als)')) THEN 'r.dat'
            WHEN accusative_count > 0 THEN 'r.acc' END AS reflexive
    FROM signature_counts WHERE contains(nominal_slots, 'r') AND NOT is_fixed
    GROUP BY 1, 2, 3
)
SELECT s.lemma, s.signature,
    CASE WHEN is_fixed THEN s.nominal_slots ELSE coalesce(nullif(concat_ws(' ',
        nullif(replace(s.nominal_slots, 'r', CASE
            WHEN reflexive IS NOT NULL THEN reflexive
            WHEN contains(s.nominal_slots || ' ', 'r a ') THEN 'r.dat'
            ELSE 'r'
        END), ''),
        replace(array_to_string(governed, ' '), 'u~', 'ü'),
        CASE WHEN has_location THEN 'loc' END, CASE WHEN has_direction THEN 'dir' END,
        nullif(clause, '')), ''), '-') END AS pattern,
    array_to_string([pair[1] FOR pair IN pairs], ' ') AS argument_pps,
    array_to_string([pair[2] FOR pair IN pairs], ' ') AS argument_slots
FROM signature_counts s
LEFT JOIN arguments a ON a.lemma = s.lemma AND a.signature = s.signature
LEFT JOIN reflexive_cases r
    ON r.lemma = s.lemma AND r.nominal_slots = s.nominal_slots AND has_clause = (clause <> '');

-- The verbs of which stored instances change their pattern.
CREATE OR REPLACE TEMP TABLE remapped_lemmas AS
SELECT DISTINCT lemma FROM store.signature_patterns s JOIN new_patterns n USING (lemma, signature)
WHERE s.pattern <> n.pattern OR s.argument_pps IS DISTINCT FROM n.argument_pps
    OR s.argument_slots IS DISTINCT FROM n.argument_slots;

DELETE FROM store.signature_patterns
WHERE lemma IN (FROM rebuilt_lemmas UNION FROM remapped_lemmas);

CREATE OR REPLACE TEMP TABLE added_patterns AS
FROM new_patterns ANTI JOIN store.signature_patterns USING (lemma, signature);

INSERT INTO store.signature_patterns FROM added_patterns ORDER BY lemma, signature;

UPDATE store.pattern_counts c SET pattern = n.pattern FROM new_patterns n
WHERE c.lemma = n.lemma AND c.signature = n.signature AND c.pattern IS DISTINCT FROM n.pattern;
