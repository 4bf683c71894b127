-- The score is -ln(1 - p), where p is the probability that the pair is a fixed expression.
DELETE FROM store.expression_evidence WHERE lemma IN (FROM rescored_lemmas)
    AND (getvariable('rescores_all_heads') OR head IN (FROM rescored_heads));
INSERT INTO store.expression_evidence
SELECT * REPLACE (nullif(preposition, '') AS preposition) FROM evidence ORDER BY ALL;

DELETE FROM store.expression_scores WHERE lemma IN (FROM rescored_lemmas)
    AND (getvariable('rescores_all_heads') OR head IN (FROM rescored_heads));
INSERT INTO store.expression_scores
SELECT lemma, CASE WHEN is_reflexive THEN 'sich ' ELSE '' END || phrase || ' ' || lemma,
    CASE word WHEN '' THEN 'a' ELSE 'p' END AS slot, nullif(word, ''), head, count,
    ln(1 + exp($logit))
FROM expression_features ORDER BY lemma, slot, word, head;
