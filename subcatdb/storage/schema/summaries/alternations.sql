-- Finds the pairs of patterns that grammar/alternations.tsv lists, for `changed_lemmas`.
-- `definitions` has the rows of that file, and `positions` the slots of stored patterns that they
-- refer to. The second pattern is the rarer one, so its fillers are collected first, and only those
-- words are looked up in the first pattern.
DELETE FROM store.alternations WHERE lemma IN (FROM changed_lemmas);

INSERT INTO store.alternations
WITH pattern_totals AS (
    SELECT lemma, pattern AS stored_pattern, sum(count)::BIGINT AS count,
        sum(sum(count)) OVER (PARTITION BY lemma)::BIGINT AS verb_count
    FROM store.pattern_counts
    WHERE lemma IN (FROM changed_lemmas) AND NOT starts_with(pattern, 'x') GROUP BY lemma, pattern
), sides AS (
    SELECT lemma, alternation, function, other_pps, pp, sum(count)::BIGINT AS count,
        max(verb_count) AS verb_count, min((-count, pattern))[2] AS pattern
    FROM pattern_totals JOIN positions USING (stored_pattern) WHERE function <> 'rival'
    GROUP BY lemma, alternation, function, other_pps, pp
), pairs AS MATERIALIZED (
    SELECT row_number() OVER () AS pair_id, lemma, alternation, other_pps, t.pp,
        s.pattern AS pattern_1, s.count AS count_1, t.pattern AS pattern_2, t.count AS target_count,
        moves_only_nouns, min_score, min_share * t.verb_count AS min_count
    FROM (FROM sides WHERE function = 'source') s
    JOIN (FROM sides WHERE function = 'target') t USING (lemma, alternation, other_pps)
    JOIN definitions d ON d.name = alternation
    WHERE least(s.count, t.count) >= greatest(2, min_count)
), signatures AS MATERIALIZED (
    SELECT pair_id, a.lemma, signature, function, slot, p.pp
    FROM pairs a
    JOIN positions p ON p.alternation = a.alternation AND p.other_pps = a.other_pps
        AND (p.function <> 'target' OR p.pp = a.pp)
    JOIN store.signature_patterns s ON s.lemma = a.lemma AND s.pattern = p.stored_pattern
), targets AS MATERIALIZED (
    SELECT pair_id, lemma, head, bool_and(head_type = 'noun') AS is_noun,
        sum(count)::BIGINT AS count
    FROM (
        SELECT *, CASE slot WHEN 'p' THEN preposition ELSE '' END AS target_preposition
        FROM store.filler_counts WHERE NOT is_adverbial
    ) JOIN (
        SELECT *, CASE slot WHEN 'p' THEN split_part(pp, '.', 1) ELSE '' END AS target_preposition
        FROM signatures WHERE function = 'target'
    ) USING (lemma, signature, slot, target_preposition)
    WHERE slot <> 'p' OR grammatical_case IS NULL OR grammatical_case = split_part(pp, '.', 2)
    GROUP BY pair_id, lemma, head
), origins AS (
    SELECT pair_id, head, sum(CASE function WHEN 'source' THEN count ELSE 0 END) AS source_count,
        sum(CASE function WHEN 'rival' THEN count ELSE 0 END) AS rival_count
    FROM (FROM store.filler_counts SEMI JOIN targets USING (lemma, head))
    JOIN (FROM signatures WHERE function <> 'target') USING (lemma, signature, slot)
    GROUP BY pair_id, head
), overlap AS (
    SELECT pair_id, sum(count)::BIGINT AS filler_total,
        coalesce(sum(count) FILTER (has_moved), 0) / filler_total AS score,
        count(*) FILTER (has_moved) AS moved_filler_count,
        min((NOT is_noun, -least(count, source_count), head), 5) FILTER (has_moved) AS top_fillers
    FROM (
        SELECT *, source_count > rival_count AND (is_noun OR NOT moves_only_nouns) AS has_moved
        FROM targets JOIN pairs USING (pair_id) LEFT JOIN origins USING (pair_id, head)
    )
    GROUP BY pair_id
)
SELECT lemma, alternation, pattern_1, count_1, pattern_2,
    -- A PP that is an adjunct occurs in only some instances of its stored pattern.
    CASE WHEN pp = '' OR filler_total > target_count THEN target_count ELSE filler_total END
        AS count_2,
    score, array_to_string([filler[3] FOR filler IN top_fillers], ', ') AS fillers
FROM pairs JOIN overlap USING (pair_id)
-- A single word may be a fixed expression or a recurring tagging error.
WHERE moved_filler_count >= 2 AND score >= min_score
    AND score * least(count_1, count_2) >= min_count
QUALIFY row_number() OVER (
    PARTITION BY lemma, alternation ORDER BY score * count_2 DESC, pattern_1, pattern_2
) = 1
ORDER BY lemma, alternation;
