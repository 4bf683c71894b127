-- The parts of the lexicon whose summaries need an update.

-- A summary that can be updated from the appended rows is rebuilt for these verbs instead.
CREATE OR REPLACE TEMP TABLE rebuilt_lemmas AS
SELECT lemma FROM store.pending_lemmas WHERE has_deletions
UNION SELECT lemma FROM store.pattern_counts WHERE getvariable('rebuilds_all');

CREATE OR REPLACE TEMP TABLE changed_lemmas AS
FROM rebuilt_lemmas UNION SELECT lemma FROM store.pending_lemmas;

-- Scores that compare a verb with all others are recomputed for these verbs and, unless
-- `rescores_all_heads` is set, only for these fillers.
CREATE OR REPLACE TEMP TABLE rescored_lemmas AS
FROM changed_lemmas UNION SELECT lemma FROM store.frame_tests WHERE NOT getvariable('is_local');

SET VARIABLE summarised_until = (SELECT summarised_until FROM store.meta);
SET VARIABLE rescores_all_heads = (SELECT count(*) > 0 FROM rebuilt_lemmas);

CREATE OR REPLACE TEMP TABLE appended_fillers AS
SELECT c.*, signature, 1 AS count
FROM store.complements c JOIN store.instances i USING (instance_id)
WHERE c.instance_id >= getvariable('summarised_until')
    AND i.instance_id >= getvariable('summarised_until')
    AND NOT getvariable('rebuilds_all') AND c.lemma NOT IN (FROM rebuilt_lemmas);

CREATE OR REPLACE TEMP VIEW counted_fillers AS
FROM store.filler_counts SEMI JOIN rebuilt_lemmas USING (lemma)
UNION ALL BY NAME FROM appended_fillers;
