-- What format 2 stores, as far as the columns of format 1 tell it.

CREATE OR REPLACE MACRO has_slot(slots, slot) AS contains(' ' || slots || ' ', ' ' || slot || ' ');

-- The first field of a signature. `reflexive` and `accusatives` are how those slots are written.
CREATE OR REPLACE MACRO nominal_slots(slots, reflexive, accusatives) AS concat_ws(' ',
    CASE WHEN has_slot(slots, 'x') THEN 'x' ELSE 'n' END,
    CASE WHEN has_slot(slots, 'r') THEN reflexive END,
    CASE WHEN has_slot(slots, 'a') THEN accusatives END,
    CASE WHEN has_slot(slots, 'd') THEN 'd' END,
    CASE WHEN has_slot(slots, 'g') THEN 'g' END,
    CASE WHEN has_slot(slots, 'k') THEN 'k' END);

CREATE OR REPLACE MACRO clause_slot(slots) AS
    CASE WHEN has_slot(slots, 'i') THEN 'i' ELSE nullif(regexp_extract(slots, 'S-\w+'), '') END;

CREATE OR REPLACE MACRO passive_kind(voice) AS
    CASE WHEN voice = 'active' THEN 'none' ELSE 'unknown' END;
