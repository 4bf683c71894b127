-- Stored runs of `cluster` and `compositionality`. These tables are append-only.

CREATE TABLE IF NOT EXISTS store.runs (
    run_id INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    parameters VARCHAR NOT NULL,
    seed BIGINT NOT NULL,
    whole_lexicon BOOLEAN NOT NULL,
    revision VARCHAR NOT NULL
);

CREATE TABLE IF NOT EXISTS store.memberships (
    run_id INTEGER NOT NULL,
    lemma VARCHAR NOT NULL,
    cluster INTEGER NOT NULL,
    name VARCHAR NOT NULL
);

CREATE TABLE IF NOT EXISTS store.scores (
    run_id INTEGER NOT NULL,
    lemma VARCHAR NOT NULL,
    particle VARCHAR NOT NULL,
    base VARCHAR NOT NULL,
    score DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);

CREATE OR REPLACE VIEW runs AS
SELECT r.run_id AS run_id, r.kind AS kind, r.method AS method, r.parameters AS parameters,
    r.seed AS seed, r.whole_lexicon AS whole_lexicon,
    r.revision AS revision, r.revision <> present.revision AS stale
FROM store.runs r, revision present;
COMMENT ON VIEW runs IS 'One row for each stored run of cluster or compositionality.';
COMMENT ON COLUMN runs.run_id IS 'Identifies the run. Later runs have higher numbers.';
COMMENT ON COLUMN runs.kind IS 'cluster or compositionality.';
COMMENT ON COLUMN runs.method IS 'The method, as given to --method.';
COMMENT ON COLUMN runs.parameters IS 'All other settings, as JSON.';
COMMENT ON COLUMN runs.seed IS 'The seed of its random choices.';
COMMENT ON COLUMN runs.whole_lexicon IS 'False for a run on chosen verbs or a gold file.';
COMMENT ON COLUMN runs.revision IS 'The revision of the lexicon that it was computed from.';
COMMENT ON COLUMN runs.stale IS 'Whether the lexicon has changed since.';

CREATE OR REPLACE VIEW cluster_history AS
SELECT m.lemma AS lemma, m.cluster AS cluster, m.name AS name, m.run_id AS run_id, r.stale AS stale
FROM store.memberships m JOIN runs r ON r.run_id = m.run_id;
COMMENT ON VIEW cluster_history IS 'The cluster of each verb in each stored run of cluster.';
COMMENT ON COLUMN cluster_history.lemma IS 'The verb.';
COMMENT ON COLUMN cluster_history.cluster IS 'The number of its cluster in this run, from 1.';
COMMENT ON COLUMN cluster_history.name IS 'The frames that set the cluster apart.';
COMMENT ON COLUMN cluster_history.run_id IS 'The run, in the view runs.';
COMMENT ON COLUMN cluster_history.stale IS 'Whether the lexicon has changed since the run.';

CREATE OR REPLACE VIEW clusters AS
SELECT lemma AS lemma, cluster AS cluster, name AS name, run_id AS run_id, stale AS stale
FROM cluster_history WHERE run_id = (
    SELECT run_id FROM store.runs WHERE kind = 'cluster'
    ORDER BY whole_lexicon DESC, run_id DESC LIMIT 1
);
COMMENT ON VIEW clusters IS
    'The cluster of each verb in the latest run of cluster on the whole lexicon, else in the latest run.';
COMMENT ON COLUMN clusters.lemma IS 'The verb.';
COMMENT ON COLUMN clusters.cluster IS 'The number of its cluster, from 1.';
COMMENT ON COLUMN clusters.name IS 'The frames that set the cluster apart.';
COMMENT ON COLUMN clusters.run_id IS 'The run, in the view runs.';
COMMENT ON COLUMN clusters.stale IS 'Whether the lexicon has changed since the run.';

CREATE OR REPLACE VIEW entry_clusters AS
SELECT m.lemma AS lemma, m.cluster AS cluster, m.name AS name, m.run_id AS run_id, r.stale AS stale
FROM store.memberships m JOIN runs r ON r.run_id = m.run_id
QUALIFY row_number() OVER (PARTITION BY m.lemma ORDER BY r.whole_lexicon DESC, m.run_id DESC) = 1;
COMMENT ON VIEW entry_clusters IS
    'The cluster that the entry of a verb shows: from its latest run on the whole lexicon, else its latest run.';
COMMENT ON COLUMN entry_clusters.lemma IS 'The verb.';
COMMENT ON COLUMN entry_clusters.cluster IS 'The number of its cluster in that run, from 1.';
COMMENT ON COLUMN entry_clusters.name IS 'The frames that set the cluster apart.';
COMMENT ON COLUMN entry_clusters.run_id IS 'The run, in the view runs.';
COMMENT ON COLUMN entry_clusters.stale IS 'Whether the lexicon has changed since the run.';

CREATE OR REPLACE VIEW compositionality_history AS
SELECT s.lemma AS lemma, s.particle AS particle, s.base AS base, s.score AS score, s.low AS low,
    s.high AS high, s.run_id AS run_id, r.stale AS stale
FROM store.scores s JOIN runs r ON r.run_id = s.run_id;
COMMENT ON VIEW compositionality_history IS
    'The score of each particle verb in each stored run of compositionality.';
COMMENT ON COLUMN compositionality_history.lemma IS 'The particle verb.';
COMMENT ON COLUMN compositionality_history.particle IS 'Its particle.';
COMMENT ON COLUMN compositionality_history.base IS 'Its base verb.';
COMMENT ON COLUMN compositionality_history.score IS
    'Higher if it keeps more of the meaning of its base. The scale depends on the method.';
COMMENT ON COLUMN compositionality_history.low IS 'The lower end of its 90% interval, or NULL.';
COMMENT ON COLUMN compositionality_history.high IS 'The upper end of its 90% interval, or NULL.';
COMMENT ON COLUMN compositionality_history.run_id IS 'The run, in the view runs.';
COMMENT ON COLUMN compositionality_history.stale IS 'Whether the lexicon has changed since the run.';

-- Each method has its own scale, so the scores of two methods must not be sorted together.
CREATE OR REPLACE VIEW compositionality AS
SELECT lemma AS lemma, particle AS particle, base AS base, score AS score, low AS low,
    high AS high, run_id AS run_id, stale AS stale
FROM compositionality_history
WHERE run_id IN (
    SELECT r.run_id FROM store.runs r, (
        SELECT run_id, method, whole_lexicon FROM store.runs WHERE kind = 'compositionality'
        ORDER BY whole_lexicon DESC, method = 'combined' DESC, run_id DESC LIMIT 1
    ) preferred
    WHERE r.run_id = preferred.run_id OR r.method = preferred.method AND NOT preferred.whole_lexicon
)
QUALIFY row_number() OVER (PARTITION BY lemma ORDER BY run_id DESC) = 1;
COMMENT ON VIEW compositionality IS
    'The scores of the latest run on the whole lexicon, by the default method if possible; else the latest of each verb by the latest method.';
COMMENT ON COLUMN compositionality.lemma IS 'The particle verb.';
COMMENT ON COLUMN compositionality.particle IS 'Its particle.';
COMMENT ON COLUMN compositionality.base IS 'Its base verb.';
COMMENT ON COLUMN compositionality.score IS
    'Higher if it keeps more of the meaning of its base. The scale depends on the method of the run.';
COMMENT ON COLUMN compositionality.low IS 'The lower end of its 90% interval, or NULL.';
COMMENT ON COLUMN compositionality.high IS 'The upper end of its 90% interval, or NULL.';
COMMENT ON COLUMN compositionality.run_id IS 'The run, in the view runs.';
COMMENT ON COLUMN compositionality.stale IS 'Whether the lexicon has changed since the run.';
