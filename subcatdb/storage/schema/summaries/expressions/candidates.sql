-- The pairs of a verb and a noun phrase that need a new score, with the features of their counts.
-- Each feature depends only on the rows of the pair's head, so other heads keep their scores.
-- `word` is the preposition, or empty for an object.
CREATE OR REPLACE TEMP TABLE rescored_heads AS
SELECT DISTINCT head FROM appended_fillers WHERE slot IN ('a', 'p');

CREATE OR REPLACE TEMP TABLE expression_candidates AS
WITH counts AS NOT MATERIALIZED (
    SELECT lemma, coalesce(preposition, '') AS word, head, count
    FROM store.head_verb_counts WHERE slot IN ('a', 'p')
        AND (getvariable('rescores_all_heads') OR head IN (FROM rescored_heads))
        AND (NOT getvariable('is_local') OR head IN (
            SELECT head FROM store.filler_counts SEMI JOIN rescored_lemmas USING (lemma)
            WHERE slot IN ('a', 'p') AND head_type = 'noun' GROUP BY head HAVING sum(count) >= 3))
), pairs AS MATERIALIZED (
    -- Hashes group several times as fast as strings. A collision only lets a rare pair through.
    SELECT hash(lemma, word, head) AS pair_hash, min(hash(word, head)) AS phrase_hash
    FROM counts GROUP BY pair_hash HAVING sum(count) >= 3
), phrases AS (
    SELECT word, head, sum(count)::BIGINT AS phrase_count
    FROM counts SEMI JOIN pairs ON phrase_hash = hash(word, head) GROUP BY word, head
), wordings AS (
    SELECT lemma, word, head, wording, sum(count)::BIGINT AS wording_count,
        sum(count * (signature LIKE '_ r%')::INTEGER) AS reflexive_count,
        sum(count * starts_with(signature, 'x')::INTEGER) AS expletive_count,
        sum(count * (word <> '' AND (signature LIKE '% a|%' OR signature LIKE '% a %'))::INTEGER)
            AS transitive_count,
        sum(count * is_adverbial::INTEGER) AS adverbial_count,
        -- A citation form avoids the nominative of a passive, and determiners other than articles.
        CASE WHEN regexp_matches(wording, '^(der|ein) |(^| )(kein|dies|jede|alle|[md]ein|unser|ihr)')
            THEN 0.25 ELSE 1 END * wording_count AS preference
    FROM (
        SELECT *, coalesce(preposition, '') AS word
        FROM store.filler_counts SEMI JOIN rescored_lemmas USING (lemma)
        WHERE slot IN ('a', 'p') AND head_type = 'noun' AND wording IS NOT NULL
    ) SEMI JOIN pairs ON pair_hash = hash(lemma, word, head)
    GROUP BY lemma, word, head, wording
), totals AS (
    SELECT lemma, word, head, sum(wording_count)::BIGINT AS count,
        min((-preference, wording))[2] AS wording,
        2 * sum(reflexive_count) > count AS is_reflexive,
        max(wording_count) / count AS wording_share,
        sum(expletive_count) / count AS expletive_share,
        sum(transitive_count) / count AS transitive_share,
        sum(adverbial_count) / count AS adverbial_share
    FROM wordings GROUP BY lemma, word, head
    HAVING count >= 3 AND regexp_matches(head, '^\pL\pL')
)
SELECT totals.*, ln(count) AS log_count,
    ln(count / phrase_count) AS log_phrase_share,
    sqrt(count / phrase_count) * wording_share ** 2 AS fixedness,
    ln(len(head)) AS log_head_length,
    (word = '')::INTEGER AS is_object,
    (word <> '' AND wording = word || ' ' || split_part(wording, ' ', -1))::INTEGER AS is_bare_pp,
    (word <> '' AND NOT starts_with(wording, word || ' '))::INTEGER AS is_contracted,
    (NOT ends_with(wording, head))::INTEGER AS is_inflected,
    (lemma IN ($light_verbs))::INTEGER AS is_light_verb,
    is_light_verb * is_object AS is_light_verb_object,
    is_light_verb * log_phrase_share AS light_verb_phrase_share,
    regexp_matches(head, '(ung|heit|keit|schaft|ion)$')::INTEGER AS is_abstract,
    (lemma IN ('haben', 'sein', 'werden'))::INTEGER AS is_auxiliary
FROM totals JOIN phrases USING (word, head);
