-- The clearest instances of each frame and pattern. The lower instance id breaks ties.
-- Appended instances compete only with the previous winners. All instances of a verb are read
-- again if some were deleted or have changed their pattern.
CREATE OR REPLACE TEMP TABLE rescanned_lemmas AS
FROM remapped_lemmas UNION SELECT lemma FROM store.pending_lemmas WHERE has_deletions;

-- The passive voice and a doubtful analysis are penalised, and so are further PPs, below.
CREATE OR REPLACE TEMP VIEW contenders AS
SELECT lemma, frame, signature, pps, instance_id, sentence_id,
    example_score - 15 * (voice = 'passive')::INTEGER
        - (1000 - coalesce(confidence_permille, 1000)::INTEGER) // 10 AS clarity
FROM (
    FROM store.instances WHERE instance_id >= getvariable('summarised_until')
    UNION ALL
    FROM store.instances SEMI JOIN rescanned_lemmas USING (lemma)
    WHERE instance_id < getvariable('summarised_until')
);

-- One BIGINT orders by clarity and then by id, which is several times as fast as a tuple.
CREATE OR REPLACE TEMP MACRO clearest(instance_id, sentence_id, clarity, max_count) AS max_by(
    {'instance_id': instance_id, 'sentence_id': sentence_id, 'clarity': clarity},
    clarity * (1::BIGINT << 48) - instance_id, max_count);

CREATE OR REPLACE TEMP TABLE new_examples AS
SELECT lemma, frame, clearest(instance_id, sentence_id, clarity, 3) AS winners
FROM (
    SELECT lemma, frame, instance_id, sentence_id, clarity
        - 15 * (contains(pps, ' ') OR (pps <> '' AND NOT contains(frame, ':')))::INTEGER AS clarity
    FROM contenders
    UNION ALL
    SELECT lemma, frame, instance_id, sentence_id, clarity FROM store.best_examples
    SEMI JOIN changed_lemmas USING (lemma) ANTI JOIN rescanned_lemmas USING (lemma)
)
GROUP BY lemma, frame;

DELETE FROM store.best_examples WHERE lemma IN (FROM changed_lemmas);
INSERT INTO store.best_examples
SELECT lemma, frame, unnest(winners, recursive := true), generate_subscripts(winners, 1) AS rank
FROM new_examples ORDER BY lemma, frame, rank;

CREATE OR REPLACE TEMP TABLE new_examples AS
SELECT lemma, pattern, clearest(instance_id, sentence_id, clarity, 12) AS winners
FROM (
    SELECT lemma, pattern, instance_id, sentence_id,
        clarity - 15 * (pps <> coalesce(argument_pps, ''))::INTEGER AS clarity
    FROM contenders JOIN new_patterns USING (lemma, signature)
    UNION ALL
    SELECT lemma, pattern, instance_id, sentence_id, clarity FROM store.example_candidates
    SEMI JOIN changed_lemmas USING (lemma) ANTI JOIN rescanned_lemmas USING (lemma)
)
GROUP BY lemma, pattern;

DELETE FROM store.example_candidates WHERE lemma IN (FROM changed_lemmas);
INSERT INTO store.example_candidates
SELECT lemma, pattern, unnest(winners, recursive := true) FROM new_examples ORDER BY ALL;
