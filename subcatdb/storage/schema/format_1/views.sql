-- The views of format 2 on those of format 1. The schema `stored` has the three that they replace.
-- A pattern has the PPs that the release itself marks as governed.
-- `build_reading` is a Python function.

CREATE VIEW stored.governed_lists AS
SELECT lemma, list_sort(list(pp)) AS governed_pps FROM main.governed_pps GROUP BY lemma;

CREATE MACRO resolve_pp(pp, governed_pps) AS 'p:' || CASE WHEN contains(pp, '.') THEN pp ELSE
    list_filter(governed_pps, lambda other: starts_with(other, pp || '.'))[1] END;

CREATE MACRO derive_pattern(slots, pps, governed_pps) AS concat_ws(' ',
    nominal_slots(slots, CASE WHEN has_slot(slots, 'a') THEN 'r.dat' ELSE 'r' END, 'a'),
    CASE WHEN pps <> '' THEN nullif(array_to_string(list_sort(list_distinct([
        resolve_pp(pp, governed_pps) FOR pp IN string_split(pps, ' ')
        IF list_contains(governed_pps, pp)
    ])), ' '), '') END,
    clause_slot(slots));

CREATE OR REPLACE VIEW main.patterns AS
SELECT p.*, derive_pattern(slots, pps, governed_pps) AS pattern, NULL::VARCHAR AS sense,
    passive_kind(voice) AS passive, NULL::VARCHAR AS auxiliary, NULL::VARCHAR AS correlate,
    clause_slot(slots) AS clause_type
FROM stored.patterns p LEFT JOIN stored.governed_lists USING (lemma);

CREATE OR REPLACE VIEW main.prepositions AS
SELECT *, CASE WHEN governed THEN 'governed' ELSE 'adjunct' END AS role FROM stored.prepositions;

CREATE VIEW main.valency AS
SELECT lemma, pattern, c.count, c.count / sum(c.count) OVER (PARTITION BY lemma) AS share,
    build_reading(base, coalesce(particle, ''), pattern, coalesce(person_percentages, '')) AS reading
FROM (SELECT lemma, pattern, sum(count)::BIGINT AS count FROM main.patterns GROUP BY ALL) c
JOIN main.verbs USING (lemma)
LEFT JOIN (
    SELECT lemma, string_agg(slot || '=' || percentage, ' ') AS person_percentages
    FROM (
        SELECT lemma, concat_ws(':', slot, preposition) AS slot, round(
            100 * sum(count * coalesce(weight * person_share, 0)) / sum(count * coalesce(weight, 1))
        )::INTEGER AS percentage
        FROM main.fillers LEFT JOIN stored.referents USING (head) WHERE head_type <> 'name'
        GROUP BY 1, 2 HAVING sum(count) >= 5
    )
    GROUP BY lemma
) USING (lemma);

-- Without sentences, a release of format 1 does not tell which pattern a filler belongs to.
CREATE VIEW main.pattern_fillers AS
SELECT lemma, '' AS pattern, slot AS pattern_slot, slot, preposition,
    NULL::VARCHAR AS grammatical_case, head, head_type, count, NULL::VARCHAR AS wording
FROM main.fillers WHERE false;

CREATE VIEW main.alternations AS
SELECT lemma, '' AS alternation, pattern AS pattern_1, count AS count_1, pattern AS pattern_2,
    count AS count_2, 0::DOUBLE AS score, head AS fillers
FROM main.pattern_fillers WHERE false;
