-- The features from which valency/government.py decides the role of each PP of the changed verbs.
-- The expected rates and the scores in `slot_sums` are shipped statistics of a large corpus, so the
-- decision depends on the verb's own counts alone, and is sound in a small lexicon too.
WITH contexts AS (
    SELECT *, coalesce(rate, 0.0005) AS expected_rate,
        (pp_count + expected_rate) / (context_count + 1) AS observed_rate,
        pp_count * ln(observed_rate / expected_rate) AS surprise
    FROM context_pps LEFT JOIN context_rates USING (pp, context)
), counts AS (
    SELECT lemma, pp, split_part(pp, '.', 1) AS preposition, sum(pp_count)::DOUBLE AS pp_count,
        max(verb_count) AS verb_count, sum(only_count) AS only_count,
        sum(expected_rate * context_count) / sum(context_count) AS expected_rate,
        max({'surprise': surprise, 'context': context, 'pp_count': pp_count,
            'context_count': context_count, 'bare_count': bare_count, 'rate': observed_rate,
            'expected_rate': expected_rate}) AS best
    FROM contexts GROUP BY lemma, pp
), fillers AS (
    SELECT lemma, pp, sum(count) AS filler_count, sum(adverb_count) AS adverb_count,
        sum(pronoun_count) AS pronoun_count, sum(name_count) AS name_count,
        sum(other_count) AS other_count, sum(person_weight) / 100 AS person_count,
        sum(count * (pp = tagged_pp)::INTEGER) AS case_count, sum(affinity) / 10 AS affinity,
        sum(dispersion) / 10 AS dispersion, sum(locality) / 10 AS locality
    FROM slot_sums JOIN resolved_pps USING (lemma, tagged_pp)
    GROUP BY ALL
), verbs AS (
    SELECT lemma, coalesce(max(particle), '') AS particle, sum(adverbial_count) AS adverbial_count,
        sum(passive_count) AS passive_count
    FROM signature_counts GROUP BY lemma
), candidates AS (
    SELECT *,
        role IS NOT DISTINCT FROM 'loc' AS is_local,
        role IS NOT DISTINCT FROM 'dir' AS is_directional,
        sum(pp_count) OVER (PARTITION BY lemma, preposition) AS preposition_count,
        sum(pp_count) OVER verb AS all_count,
        sum(pp_count * is_local::INTEGER) OVER verb AS local_count,
        sum(pp_count * is_directional::INTEGER) OVER verb AS directional_count,
        max(pp_count * is_local::INTEGER) OVER verb AS top_local_count,
        max(pp_count * is_directional::INTEGER) OVER verb AS top_directional_count,
        sum(pp_count * (pp IN ('an.dat', 'auf.dat', 'unter.dat', 'hinter.dat', 'neben.dat'))::INTEGER)
            OVER verb AS surface_count,
        pp IN ('an.acc', 'in.acc', 'unter.acc', 'hinter.acc', 'neben.acc', 'vor.acc', 'zwischen.acc')
            AS is_goal,
        sum(pp_count * is_goal::INTEGER) OVER verb - pp_count * is_goal::INTEGER AS goal_count,
        max(best.surprise) OVER verb AS top_surprise
    FROM counts LEFT JOIN spatial_pps USING (pp) WINDOW verb AS (PARTITION BY lemma)
)
SELECT lemma, pp, best.context AS context, particle, preposition, is_local, is_directional,
    ln(pp_count) AS log_count,
    ln(verb_count) AS log_verb_count,
    ln(best.context_count) AS log_context_count,
    pp_count / (verb_count + 1) AS verb_rate,
    ln((pp_count + expected_rate) / (verb_count + 1) / expected_rate) AS verb_lift,
    best.rate AS context_rate,
    ln(best.rate) AS log_context_rate,
    ln(best.rate / best.expected_rate) AS context_lift,
    asinh(best.surprise) AS surprise,
    greatest(best.surprise, 0) / (greatest(top_surprise, 0) + 1) AS relative_surprise,
    best.pp_count / pp_count AS context_share,
    best.bare_count / (best.context_count + 1) AS bare_rate,
    (only_count + 1) / (pp_count + 2) AS only_share,
    adverbial_count / (verb_count + 5) AS adverbial_rate,
    passive_count / (verb_count + 5) AS passive_rate,
    pp_count / (all_count + 1) AS pp_share,
    (pp_count + 1) / (preposition_count + 2) AS case_share,
    (case_count + 1) / (filler_count + 2) AS known_case_share,
    ln((adverb_count + 0.03) / (filler_count + 3)) AS log_adverb_share,
    ln(1 + adverb_count) AS log_adverb_count,
    (pronoun_count - adverb_count) / (filler_count + 1) AS pronoun_share,
    name_count / (filler_count + 1) AS name_share,
    other_count / (filler_count + 1) AS other_share,
    person_count / (filler_count + 1) AS person_share,
    affinity / (filler_count + 1) AS affinity,
    dispersion / (filler_count + 1) AS dispersion,
    locality / (filler_count + 1) AS locality,
    local_count / (verb_count + 2) AS local_rate,
    directional_count / (verb_count + 2) AS directional_rate,
    ln((local_count - top_local_count + 0.2) / (verb_count + 5)) AS other_local_rate,
    ln((directional_count - top_directional_count + 0.1) / (verb_count + 5))
        AS other_directional_rate,
    ln((goal_count + 0.1) / (verb_count + 5)) AS goal_rate,
    ln((surface_count + 0.2) / (verb_count + 5)) AS surface_rate
FROM candidates JOIN fillers USING (lemma, pp) JOIN verbs USING (lemma)
ORDER BY lemma, pp
