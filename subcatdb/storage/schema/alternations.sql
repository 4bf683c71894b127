-- The alternations that summaries/alternations.sql finds.

CREATE TABLE IF NOT EXISTS store.alternations (
    lemma VARCHAR, alternation VARCHAR, pattern_1 VARCHAR, count_1 BIGINT, pattern_2 VARCHAR,
    count_2 BIGINT, score FLOAT, fillers VARCHAR
);

CREATE OR REPLACE VIEW alternations AS
SELECT lemma AS lemma, alternation AS alternation, pattern_1 AS pattern_1, count_1 AS count_1,
    pattern_2 AS pattern_2, count_2 AS count_2, round(score::DOUBLE, 3) AS score, fillers AS fillers
FROM store.alternations;

COMMENT ON VIEW alternations IS 'Pairs of patterns of a verb between which the same fillers move. One row for each verb and alternation.';
COMMENT ON COLUMN alternations.lemma IS 'The verb.';
COMMENT ON COLUMN alternations.alternation IS 'Its name, such as dative, causative, anticausative or object-omission.';
COMMENT ON COLUMN alternations.pattern_1 IS 'The basic pattern, such as n a d.';
COMMENT ON COLUMN alternations.count_1 IS 'Instances with the basic pattern, with or without loc and dir.';
COMMENT ON COLUMN alternations.pattern_2 IS 'The other pattern, such as n a p:an.acc. It includes the PP of the alternation even where that is an adjunct.';
COMMENT ON COLUMN alternations.count_2 IS 'Instances with the other pattern, with or without loc and dir.';
COMMENT ON COLUMN alternations.score IS 'The share of the fillers of the alternating slot in pattern_2 that are known from its counterpart in pattern_1.';
COMMENT ON COLUMN alternations.fillers IS 'Up to five of the words that move, separated by commas.';
