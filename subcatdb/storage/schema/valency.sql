-- Views of valency patterns, with their readings, fillers and examples.

CREATE OR REPLACE VIEW valency AS
SELECT c.lemma AS lemma, c.pattern AS pattern, c.count::BIGINT AS count,
    c.count / sum(c.count) OVER (PARTITION BY c.lemma) AS share, r.reading AS reading
FROM (
    SELECT lemma, pattern, sum(count) AS count FROM store.pattern_counts GROUP BY lemma, pattern
) c
JOIN store.readings r ON r.lemma = c.lemma AND r.pattern = c.pattern;

COMMENT ON VIEW valency IS 'The valency patterns of each verb.';
COMMENT ON COLUMN valency.lemma IS 'The verb.';
COMMENT ON COLUMN valency.pattern IS 'All arguments and no adjuncts, as in the active voice: n r.acc p:auf.acc.';
COMMENT ON COLUMN valency.count IS 'Instances of the verb with this pattern.';
COMMENT ON COLUMN valency.share IS 'The share of the verb''s instances that have this pattern.';
COMMENT ON COLUMN valency.reading IS 'The pattern in words: jemand freut sich auf etwas (Akk.).';

CREATE OR REPLACE VIEW pattern_fillers AS
SELECT lemma AS lemma, pattern AS pattern, pattern_slot AS pattern_slot, slot AS slot,
    preposition AS preposition, grammatical_case AS grammatical_case, head AS head,
    min(head_type) AS head_type, sum(count)::BIGINT AS count, min((-preference, wording))[2] AS wording
FROM (
    SELECT f.lemma, pattern, slot, preposition, grammatical_case, head, head_type, count, wording,
        -- The object of a passive is worded in the nominative.
        CASE WHEN (slot = 'a' AND regexp_matches(wording, '^(der|ein) '))
            OR regexp_matches(wording, '(^| )(kein|dies|jede|alle|welch|[md]ein|unser|ihr)')
            THEN 0.2 ELSE 1 END * count AS preference,
        CASE
            WHEN slot <> 'p' THEN slot
            WHEN argument_pps IS NOT NULL AND NOT is_adverbial THEN string_split(argument_slots, ' ')[
                list_position(
                    string_split(argument_pps, ' '), concat_ws('.', preposition, grammatical_case))]
        END AS pattern_slot
    FROM store.filler_counts f
    JOIN store.signature_patterns s ON s.lemma = f.lemma AND s.signature = f.signature
)
GROUP BY lemma, pattern, pattern_slot, slot, preposition, grammatical_case, head;

COMMENT ON VIEW pattern_fillers IS 'The words that fill each slot of each pattern, and the adjunct PPs that occur with it.';
COMMENT ON COLUMN pattern_fillers.lemma IS 'The verb.';
COMMENT ON COLUMN pattern_fillers.pattern IS 'The pattern, in the view valency.';
COMMENT ON COLUMN pattern_fillers.pattern_slot IS 'For a PP, its slot in the pattern (p:auf.acc, loc or dir), or NULL if it is an adjunct. Otherwise the same as slot.';
COMMENT ON COLUMN pattern_fillers.slot IS 'The slot as in the active voice, such as n, a, d or p.';
COMMENT ON COLUMN pattern_fillers.preposition IS 'The preposition of a p slot, or NULL.';
COMMENT ON COLUMN pattern_fillers.grammatical_case IS 'nom, acc, dat or gen; NULL where it cannot be told.';
COMMENT ON COLUMN pattern_fillers.head IS 'The lemma of the word that fills the slot.';
COMMENT ON COLUMN pattern_fillers.head_type IS 'noun, name, pronoun, verb or other.';
COMMENT ON COLUMN pattern_fillers.count IS 'How often the word fills this slot in this pattern of the verb.';
COMMENT ON COLUMN pattern_fillers.wording IS 'A frequent wording of a noun, with its preposition and article: eine Prüfung.';

-- Reranks the clearest instances of each pattern. An instance gains for the noun that most other
-- instances of the verb share with it, and loses for each argument that it does not spell out.
-- Of instances with the same nouns, only the best is kept. Subjects count only if there is no other.
CREATE OR REPLACE VIEW pattern_examples AS
SELECT lemma AS lemma, pattern AS pattern, instance_id AS instance_id, sentence_id AS sentence_id,
    row_number() OVER (PARTITION BY lemma, pattern ORDER BY score DESC, instance_id) AS rank
FROM (
    SELECT lemma, pattern, instance_id, sentence_id, score FROM (
        SELECT e.lemma, e.pattern, e.instance_id, e.sentence_id,
            e.clarity + 3 * log2(1 + least(coalesce(
                max(f.count) FILTER (c.slot <> 'n'), max(f.count) FILTER (e.pattern = 'n'), 0), 100))
                - 12 * greatest(0, len(string_split(e.pattern, ' ')) - count(c.slot)) AS score,
            coalesce(
                list_sort(list(c.head) FILTER (c.head_type = 'noun' AND c.slot <> 'n'))::VARCHAR,
                min(c.head) FILTER (c.head_type = 'noun'), e.instance_id::VARCHAR) AS nouns
        FROM store.example_candidates e
        LEFT JOIN store.complements c ON c.lemma = e.lemma AND c.instance_id = e.instance_id
        LEFT JOIN (
            SELECT lemma, slot, preposition, head, sum(count) AS count FROM store.filler_counts
            WHERE head_type = 'noun' AND NOT is_adverbial GROUP BY lemma, slot, preposition, head
        ) f ON f.lemma = e.lemma AND f.slot = c.slot AND f.head = c.head
            AND f.preposition IS NOT DISTINCT FROM c.preposition
        GROUP BY e.lemma, e.pattern, e.instance_id, e.sentence_id, e.clarity
    )
    QUALIFY row_number() OVER (
        PARTITION BY lemma, pattern, nouns ORDER BY score DESC, instance_id) = 1
)
QUALIFY rank <= 3;

COMMENT ON VIEW pattern_examples IS 'Up to three instances for each pattern of each verb: clear, with typical fillers, and unlike each other.';
COMMENT ON COLUMN pattern_examples.lemma IS 'The verb.';
COMMENT ON COLUMN pattern_examples.pattern IS 'The pattern that the instance shows.';
COMMENT ON COLUMN pattern_examples.instance_id IS 'The instance, in the view instances.';
COMMENT ON COLUMN pattern_examples.sentence_id IS 'Its sentence, in the view sentences.';
COMMENT ON COLUMN pattern_examples.rank IS '1 for the best.';
