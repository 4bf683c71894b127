-- P(X >= successes) for X ~ Binomial(trials, rate). Terms more than eight standard deviations from
-- the mean are negligible.
CREATE OR REPLACE TEMP MACRO binomial_tail(successes, trials, rate) AS least(1, list_sum([
    exp(lgamma(trials + 1) - lgamma(k + 1) - lgamma(trials - k + 1)
        + k * ln(rate) + (trials - k) * ln(1 - rate))
    FOR k IN generate_series(
        greatest(successes, trials * rate - 8 * sqrt(trials * rate))::BIGINT,
        least(trials, greatest(successes, trials * rate) + 8 * sqrt(trials * rate) + 10)::BIGINT)
]));

-- The binomial filter of Briscoe and Carroll (1997). A frame's error rate is its share of all
-- instances times the share of verbs that lack it. The paper takes the second factor from a
-- dictionary; here a verb lacks a frame if its share of the frame is below the corpus share. Any
-- verb can have a PP as an adjunct, but another slot only by a tagging error, which is much rarer.
DELETE FROM store.frame_tests WHERE lemma IN (FROM rescored_lemmas);
INSERT INTO store.frame_tests
WITH counts AS MATERIALIZED (
    SELECT lemma, frame, sum(count) AS frame_count,
        sum(frame_count) OVER (PARTITION BY lemma) AS verb_count,
        sum(frame_count) OVER (PARTITION BY frame) / sum(frame_count) OVER () AS corpus_share
    FROM store.pattern_counts GROUP BY lemma, frame
), rates AS (
    SELECT frame, any_value(corpus_share)
        * (1 - count(*) FILTER (frame_count >= corpus_share * verb_count)
            / (SELECT count(DISTINCT lemma) FROM counts))
        * CASE WHEN contains(frame, ':') THEN 1 ELSE 0.15 END AS error_rate
    FROM counts GROUP BY frame
), trials AS (
    SELECT lemma, frame, frame_count::DOUBLE AS successes, verb_count::DOUBLE AS trials,
        greatest(error_rate, 0.005) AS rate
    FROM counts JOIN rates USING (frame) SEMI JOIN rescored_lemmas USING (lemma)
), tails AS (
    -- Most frames are rare ones of rare verbs, and so share their numbers.
    SELECT successes, trials, rate, binomial_tail(successes, trials, rate)::FLOAT AS p_value
    FROM (SELECT DISTINCT successes, trials, rate FROM trials)
)
SELECT lemma, frame, p_value FROM trials JOIN tails USING (successes, trials, rate)
ORDER BY lemma, frame;
