-- The PPs that may be arguments of the changed verbs. Government is decided for a verb together
-- with its other slots, which `context` classifies: x (expletive), r (reflexive), a (accusative or
-- clause), k (predicative) or n (none of these).
CREATE OR REPLACE TEMP TABLE signature_counts AS
SELECT lemma, signature, sum(c.count)::BIGINT AS count, max(particle) AS particle,
    sum(c.count * (voice = 'passive')::INTEGER)::BIGINT AS passive_count,
    sum(c.count * (c.pps <> split_part(signature, '|', 2))::INTEGER)::BIGINT AS adverbial_count,
    split_part(signature, '|', 1) AS nominal_slots,
    split_part(signature, '|', 2) AS pps,
    split_part(signature, '|', 3) AS clause,
    ends_with(signature, '|fixed') AS is_fixed,
    CASE
        WHEN starts_with(nominal_slots, 'x') THEN 'x'
        WHEN contains(' ' || nominal_slots, ' r') THEN 'r'
        WHEN clause <> '' OR contains(' ' || nominal_slots || ' ', ' a ') THEN 'a'
        WHEN contains(nominal_slots, 'k') THEN 'k'
        ELSE 'n'
    END AS context
FROM store.pattern_counts c SEMI JOIN changed_lemmas USING (lemma)
GROUP BY lemma, signature;

CREATE OR REPLACE TEMP TABLE signature_pps AS
SELECT lemma, signature, context, is_fixed, count, NOT contains(pps, ' ') AS is_only_pp,
    unnest(string_split(pps, ' ')) AS tagged_pp
FROM signature_counts WHERE pps <> '';

-- A PP of unknown case takes the verb's most frequent case of that preposition, or else the default.
CREATE OR REPLACE TEMP TABLE resolved_pps AS
SELECT lemma, tagged_pp, CASE WHEN contains(tagged_pp, '.') THEN tagged_pp ELSE coalesce(
    first(CASE WHEN contains(tagged_pp, '.') THEN tagged_pp END) OVER (
        PARTITION BY lemma, split_part(tagged_pp, '.', 1)
        ORDER BY contains(tagged_pp, '.') DESC, count DESC, tagged_pp
    ),
    default_pp, tagged_pp) END AS pp
FROM (SELECT lemma, tagged_pp, sum(count) AS count FROM signature_pps GROUP BY ALL)
LEFT JOIN default_cases ON preposition = tagged_pp;

CREATE OR REPLACE TEMP TABLE context_pps AS
WITH contexts AS (
    SELECT lemma, context, sum(count) AS context_count,
        coalesce(sum(count) FILTER (pps = ''), 0) AS bare_count,
        sum(context_count) OVER (PARTITION BY lemma) AS verb_count
    FROM signature_counts GROUP BY lemma, context
)
SELECT lemma, context, pp, pp_count::BIGINT AS pp_count, only_count::BIGINT AS only_count,
    context_count::BIGINT AS context_count, bare_count::BIGINT AS bare_count,
    verb_count::BIGINT AS verb_count
FROM (
    SELECT lemma, context, pp, sum(count) AS pp_count, sum(count * is_only_pp::INTEGER) AS only_count
    FROM signature_pps JOIN resolved_pps USING (lemma, tagged_pp) GROUP BY ALL
) JOIN contexts USING (lemma, context);
