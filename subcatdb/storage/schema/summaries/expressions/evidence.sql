-- What the instances of the plausible candidates show. It is stored, and read again only for a pair
-- whose instances have changed.
CREATE OR REPLACE TEMP TABLE plausible_pairs AS
SELECT lemma, word, head, count, wording FROM expression_candidates WHERE $condition;

CREATE OR REPLACE TEMP TABLE evidence AS
SELECT e.* REPLACE (coalesce(preposition, '') AS preposition) FROM store.expression_evidence e
ANTI JOIN rebuilt_lemmas USING (lemma)
SEMI JOIN plausible_pairs p ON p.lemma = e.lemma AND p.head = e.head AND p.count = e.count
    AND p.word = coalesce(e.preposition, '');

-- Two instances with the phrase and the verb at the same offsets count as one context: they almost
-- always come from one template. In a verb-final clause, a fixed phrase is adjacent to the verb.
CREATE OR REPLACE TEMP TABLE occurrences AS
SELECT pair_id, instance_id, sentence_id, c.span_start, c.span_end - c.span_start AS length,
    length = len(c.wording) AS is_plain, voice = 'active' AS is_active,
    c.span_start * 65536::BIGINT + i.span_start AS context,
    coalesce(particle_start, i.span_start) - c.span_end AS verb_distance
FROM store.complements c
JOIN (
    SELECT rowid AS pair_id, lemma, word, head FROM plausible_pairs p
    ANTI JOIN evidence e ON e.lemma = p.lemma AND e.head = p.head AND e.preposition = p.word
) p ON p.lemma = c.lemma AND p.head = c.head AND p.word = coalesce(c.preposition, '')
JOIN store.instances i USING (instance_id)
WHERE slot IN ('a', 'p') AND head_type = 'noun';

-- A few active instances of each pair, from different contexts.
CREATE OR REPLACE TEMP TABLE samples AS
SELECT pair_id, unnest(rows, recursive := true), len(rows) AS sample_count FROM (
    SELECT pair_id, min_by(row, hash(context), 8) AS rows FROM (
        SELECT pair_id, context, min({'length': length, 'instance_id': instance_id,
            'sentence_id': sentence_id, 'span_start': span_start, 'is_plain': is_plain}) AS row
        FROM occurrences WHERE is_active GROUP BY ALL
    ) GROUP BY pair_id
) WHERE sample_count >= 3;

-- A part is obligatory if three quarters of the sample have it. It may be inside the phrase (an die
-- große Glocke hängen), which equal lengths reveal before any sentence is read.
CREATE OR REPLACE TEMP TABLE full_phrases AS
SELECT pair_id, length, phrase FROM (
    SELECT pair_id, length, sample_count, substr(text, span_start + 1, length) AS phrase
    FROM (
        FROM samples WHERE NOT is_plain
        QUALIFY count(*) OVER (PARTITION BY pair_id, length) >= 0.75 * sample_count
    ) JOIN store.sentences USING (sentence_id)
) WHERE regexp_full_match(phrase, '[\pL -]+')
GROUP BY pair_id, length, phrase, sample_count HAVING 2 * count(*) > sample_count;

-- Or it is another phrase: die Katze aus dem Sack lassen.
CREATE OR REPLACE TEMP TABLE partners AS
SELECT pair_id, min(wording) AS partner, min_by(precedes, wording) AS precedes FROM (
    SELECT pair_id, c.wording, avg((c.span_start < samples.span_start)::INTEGER) > 0.5 AS precedes
    FROM samples JOIN store.complements c USING (instance_id)
    WHERE c.slot IN ('a', 'p') AND c.wording IS NOT NULL AND NOT is_adverbial
        AND (c.span_end <= samples.span_start OR c.span_start >= samples.span_start + length)
    GROUP BY pair_id, c.wording, sample_count HAVING count(*) >= 0.75 * sample_count
) GROUP BY pair_id;

INSERT INTO evidence BY NAME
SELECT lemma, CASE word WHEN '' THEN 'a' ELSE 'p' END AS slot, word AS preposition, head, count,
    context_count, plain_count, adjacent_count, final_count,
    concat_ws(' ', CASE WHEN precedes THEN partner END, coalesce(full_phrase, wording),
        CASE WHEN NOT precedes THEN partner END) AS phrase
FROM (
    SELECT pair_id, any_value(phrase) AS full_phrase, count(DISTINCT context) AS context_count,
        count(*) FILTER (is_plain OR o.length = f.length) AS plain_count,
        count(*) FILTER (verb_distance BETWEEN 1 AND 4) AS adjacent_count,
        count(*) FILTER (verb_distance > 0) AS final_count
    FROM occurrences o LEFT JOIN full_phrases f USING (pair_id) GROUP BY pair_id
) JOIN plausible_pairs p ON p.rowid = pair_id LEFT JOIN partners USING (pair_id);

CREATE OR REPLACE TEMP VIEW expression_features AS
SELECT c.*, coalesce(phrase, wording) AS phrase,
    ln(context_count / c.count) AS log_context_share,
    (plain_count + 1) / (c.count + 2) AS plain_share,
    (adjacent_count + 0.5) / (final_count + 1) AS adjacent_share,
    (e.phrase <> wording)::INTEGER * context_count / c.count AS obligatory_part_share,
    -- The long phrases of boilerplate have long words, and those of idioms short ones.
    obligatory_part_share * regexp_matches(e.phrase, '\pL{9}')::INTEGER AS long_word_share
FROM expression_candidates c
LEFT JOIN evidence e ON e.lemma = c.lemma AND e.head = c.head AND e.preposition = c.word;
