-- Views that aggregate the count tables and join the summary tables.
-- They use no macros and alias every column, so that DuckDB 1.1 clients can read them.

CREATE OR REPLACE VIEW lexicon AS
SELECT c.lemma AS lemma, c.frame AS frame, c.count::BIGINT AS count,
    c.count / sum(c.count) OVER (PARTITION BY c.lemma) AS probability,
    t.p_value::DOUBLE AS p_value, t.p_value < 0.05 AS significant
FROM (SELECT lemma, frame, sum(count) AS count FROM store.pattern_counts GROUP BY lemma, frame) c
LEFT JOIN store.frame_tests t ON t.lemma = c.lemma AND t.frame = c.frame;

COMMENT ON VIEW lexicon IS 'The frames of each verb.';
COMMENT ON COLUMN lexicon.lemma IS 'The verb: its infinitive, with any particle joined on.';
COMMENT ON COLUMN lexicon.frame IS 'The frame with its preposition, such as np:auf.';
COMMENT ON COLUMN lexicon.count IS 'Instances of the verb with this frame.';
COMMENT ON COLUMN lexicon.probability IS 'The share of the verb''s instances that have this frame.';
COMMENT ON COLUMN lexicon.p_value IS 'The chance of so many instances by noise alone (binomial test).';
COMMENT ON COLUMN lexicon.significant IS 'Whether the frame is real rather than noise: p_value is below 0.05.';

-- A lemma such as übersetzen has a separable and an inseparable reading. `particle` and `base` are
-- those of the more frequent one.
CREATE OR REPLACE VIEW verbs AS
SELECT lemma AS lemma, first(particle ORDER BY uses DESC, base) AS particle,
    first(base ORDER BY uses DESC, base) AS base, sum(uses)::BIGINT AS count
FROM (
    SELECT lemma, particle, base, sum(count) AS uses FROM store.pattern_counts
    GROUP BY lemma, particle, base
)
GROUP BY lemma;

COMMENT ON VIEW verbs IS 'One row for each verb.';
COMMENT ON COLUMN verbs.lemma IS 'The verb: its infinitive, with any particle joined on.';
COMMENT ON COLUMN verbs.particle IS 'Its separable particle, or NULL. Of two readings, the commoner counts.';
COMMENT ON COLUMN verbs.base IS 'The verb less its particle; the lemma itself if it has none.';
COMMENT ON COLUMN verbs.count IS 'Instances of the verb.';

CREATE OR REPLACE VIEW prepositions AS
SELECT c.lemma AS lemma, split_part(c.pp, '.', 1) AS preposition,
    nullif(split_part(c.pp, '.', 2), '') AS grammatical_case, c.count::BIGINT AS count,
    c.count / c.total AS probability, coalesce(t.score, 0)::DOUBLE AS score,
    coalesce(t.governed, false) AS governed, coalesce(t.role, 'adjunct') AS role
FROM (
    SELECT lemma, pp, sum(uses) AS count, max(total) AS total
    FROM (
        SELECT lemma, unnest(string_split(pps, ' ')) AS pp, uses, total
        FROM (
            SELECT lemma, pps, sum(count) AS uses, sum(sum(count)) OVER (PARTITION BY lemma) AS total
            FROM store.pattern_counts GROUP BY lemma, pps
        )
    )
    WHERE pp <> '' GROUP BY lemma, pp
) c
LEFT JOIN store.preposition_tests t ON t.lemma = c.lemma AND t.pp = c.pp;

COMMENT ON VIEW prepositions IS 'The prepositions of each verb, counting every PP, not only the one in the frame.';
COMMENT ON COLUMN prepositions.lemma IS 'The verb.';
COMMENT ON COLUMN prepositions.preposition IS 'The preposition, such as auf.';
COMMENT ON COLUMN prepositions.grammatical_case IS 'acc, dat or gen; NULL where the case cannot be told.';
COMMENT ON COLUMN prepositions.count IS 'Instances of the verb with such a PP.';
COMMENT ON COLUMN prepositions.probability IS 'The share of the verb''s instances that have such a PP.';
COMMENT ON COLUMN prepositions.score IS 'The estimated probability that the verb governs the preposition.';
COMMENT ON COLUMN prepositions.governed IS 'Whether the verb governs the preposition (warten auf) rather than merely occurs with it (warten in). A rare pair gets the benefit of the doubt; role is stricter.';
COMMENT ON COLUMN prepositions.role IS 'What the PP is in patterns: governed; loc or dir for a place (wohnen in) or a direction (stellen auf) that the verb selects; else adjunct.';

CREATE OR REPLACE VIEW governed_pps AS
SELECT lemma AS lemma, pp AS pp FROM store.preposition_tests WHERE governed;

COMMENT ON VIEW governed_pps IS 'The governed rows of prepositions, without counts and so quick to search.';
COMMENT ON COLUMN governed_pps.lemma IS 'The verb.';
COMMENT ON COLUMN governed_pps.pp IS 'The preposition and its case, as in patterns.pps: auf.acc.';

CREATE OR REPLACE VIEW fillers AS
SELECT p.lemma AS lemma, p.slot AS slot, p.preposition AS preposition, p.head AS head,
    p.head_type AS head_type, p.count::BIGINT AS count, p.count / p.slot_count AS probability,
    14 + log2(2 * p.count / (p.slot_count + sum(h.count))) AS log_dice
FROM (
    SELECT lemma, slot, preposition, head, min(head_type) AS head_type, sum(count) AS count,
        sum(sum(count)) OVER (PARTITION BY lemma, slot, preposition) AS slot_count
    FROM store.filler_counts GROUP BY lemma, slot, preposition, head
) p
JOIN store.head_counts h ON h.head = p.head
GROUP BY p.lemma, p.slot, p.preposition, p.head, p.head_type, p.count, p.slot_count;

COMMENT ON VIEW fillers IS 'The words that fill each slot of each verb.';
COMMENT ON COLUMN fillers.lemma IS 'The verb.';
COMMENT ON COLUMN fillers.slot IS 'The slot as in the active voice, such as n, a, d or p.';
COMMENT ON COLUMN fillers.preposition IS 'The preposition of a p slot, or NULL.';
COMMENT ON COLUMN fillers.head IS 'The lemma of the word that fills the slot.';
COMMENT ON COLUMN fillers.head_type IS 'noun, name, pronoun, verb or other.';
COMMENT ON COLUMN fillers.count IS 'How often the word fills this slot of the verb.';
COMMENT ON COLUMN fillers.probability IS 'Its share of all the fillers of this slot of the verb.';
COMMENT ON COLUMN fillers.log_dice IS 'How typical it is: 14 + log2(2 * count / (fillers of the slot + uses of the word in any slot)).';

CREATE OR REPLACE VIEW filler_verbs AS
SELECT head AS head, slot AS slot, preposition AS preposition, lemma AS lemma, count AS count
FROM store.head_verb_counts;

COMMENT ON VIEW filler_verbs IS 'The counts of fillers, quick to search by head. A combination may have several rows: sum their counts.';
COMMENT ON COLUMN filler_verbs.head IS 'The lemma of the word that fills the slot.';
COMMENT ON COLUMN filler_verbs.slot IS 'The slot as in the active voice, such as n, a, d or p.';
COMMENT ON COLUMN filler_verbs.preposition IS 'The preposition of a p slot, or NULL.';
COMMENT ON COLUMN filler_verbs.lemma IS 'The verb.';
COMMENT ON COLUMN filler_verbs.count IS 'How often the word fills this slot of the verb.';

CREATE OR REPLACE VIEW heads AS
SELECT head AS head, sum(count)::BIGINT AS count FROM store.head_counts GROUP BY head;

COMMENT ON VIEW heads IS 'One row for each word that fills a slot.';
COMMENT ON COLUMN heads.head IS 'The lemma of the word.';
COMMENT ON COLUMN heads.count IS 'Its uses in any slot of any verb.';

CREATE OR REPLACE VIEW expressions AS
SELECT lemma AS lemma, expression AS expression, slot AS slot, preposition AS preposition,
    head AS head, count AS count, score::DOUBLE AS score
FROM store.expression_scores;

COMMENT ON VIEW expressions IS 'Candidates for fixed expressions: a verb seen three times or more with one object or PP.';
COMMENT ON COLUMN expressions.lemma IS 'The verb.';
COMMENT ON COLUMN expressions.expression IS 'Its usual wording, with any obligatory part: an die große Glocke hängen.';
COMMENT ON COLUMN expressions.slot IS 'a for an object, p for a PP.';
COMMENT ON COLUMN expressions.preposition IS 'The preposition of a PP, or NULL.';
COMMENT ON COLUMN expressions.head IS 'The lemma of the noun.';
COMMENT ON COLUMN expressions.count IS 'How often the verb and the phrase occur together, in any wording.';
COMMENT ON COLUMN expressions.score IS '-ln(1 - p), where p is the estimated probability that it is an idiom or a collocation. Entries show those from 1.2.';

CREATE OR REPLACE VIEW examples AS
SELECT lemma AS lemma, frame AS frame, instance_id AS instance_id, sentence_id AS sentence_id,
    rank AS rank
FROM store.best_examples;

COMMENT ON VIEW examples IS 'The three clearest instances of each frame of each verb.';
COMMENT ON COLUMN examples.lemma IS 'The verb.';
COMMENT ON COLUMN examples.frame IS 'The frame that the instance shows.';
COMMENT ON COLUMN examples.instance_id IS 'The instance, in the view instances.';
COMMENT ON COLUMN examples.sentence_id IS 'Its sentence, in the view sentences.';
COMMENT ON COLUMN examples.rank IS '1 for the clearest.';
