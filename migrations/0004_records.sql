-- Records are kept as they were given, and facts are derived from them. Private: read `judgments` instead.

ALTER TABLE records RENAME TO old_facts;
ALTER TABLE readings RENAME TO old_readings;
ALTER TABLE downloaded_laps RENAME TO old_laps;

-- What a source sent or the athlete typed, less names of people and coordinates. (source, kind, key) is a record's
-- lasting id, and each row is one version of it.
CREATE TABLE records (
    version INTEGER PRIMARY KEY,
    source  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    key     TEXT NOT NULL,
    -- The body is a fact that an earlier release made, and stands in for a record that it did not keep whole.
    is_fact INTEGER NOT NULL,
    body    TEXT NOT NULL
) STRICT;

CREATE INDEX records_by_id ON records (source, kind, key);

-- What one command imported, or one reading of `plan.source`.
CREATE TABLE imports (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      TEXT NOT NULL,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    -- A JSON object of counts.
    holds   TEXT NOT NULL
) STRICT;

-- What one path of an import held.
CREATE TABLE batches (
    id        INTEGER PRIMARY KEY,
    -- Null for what an earlier release imported.
    import_id INTEGER REFERENCES imports ON DELETE CASCADE,
    -- How recent it is, in Unix time: by `settled`, and then by `newest`.
    settled   INTEGER NOT NULL DEFAULT 0,
    newest    INTEGER NOT NULL DEFAULT 0,
    -- A JSON object with the day of the newest activity from each source.
    reach     TEXT NOT NULL DEFAULT '{}'
) STRICT;

CREATE TABLE batch_records (
    version  INTEGER NOT NULL,
    batch_id INTEGER NOT NULL,
    PRIMARY KEY (version, batch_id)
) STRICT, WITHOUT ROWID;

-- Activities that their source has confirmed are gone.
CREATE TABLE deletions (
    source TEXT NOT NULL,
    id     TEXT NOT NULL,
    at     TEXT NOT NULL,
    PRIMARY KEY (source, id)
) STRICT, WITHOUT ROWID;

-- The version of each reader that made the facts below.
CREATE TABLE readers (
    name    TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;

CREATE TABLE recordings (
    source TEXT NOT NULL,
    id     TEXT NOT NULL,
    date   TEXT NOT NULL,
    fact   TEXT NOT NULL,
    PRIMARY KEY (source, id)
) STRICT, WITHOUT ROWID;

-- From an activity's original file. An empty list means that the source was asked and has none.
CREATE TABLE laps (
    source TEXT NOT NULL,
    id     TEXT NOT NULL,
    fact   TEXT NOT NULL,
    PRIMARY KEY (source, id)
) STRICT;

CREATE TABLE readings (
    source   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    date     TEXT NOT NULL,
    metric   TEXT NOT NULL,
    value    REAL NOT NULL,
    finished INTEGER NOT NULL,
    -- Unix time.
    until    INTEGER,
    PRIMARY KEY (source, kind, date, metric)
) STRICT, WITHOUT ROWID;

CREATE TABLE zones (
    source TEXT PRIMARY KEY,
    fact   TEXT NOT NULL
) STRICT;

-- The facts stay as they are.

INSERT INTO recordings SELECT source, id, date, fact FROM old_facts;
INSERT INTO deletions SELECT source, id, deleted_at FROM old_facts WHERE deleted_at IS NOT NULL;
INSERT INTO laps SELECT 'garmin', id, laps FROM old_laps;
INSERT INTO readings
SELECT source,
       CASE
           WHEN metric IN ('sleep_hours', 'sleep_score') THEN 'sleep'
           WHEN metric IN ('hrv', 'vo2max', 'weight') THEN metric
           ELSE 'daily'
       END,
       date, metric, value, finished, until
FROM old_readings;
INSERT INTO zones
SELECT part.key, part.value FROM documents, json_each(body) AS part WHERE name = 'zones' AND part.type = 'object';

-- Each fact becomes the oldest version of its record, under whatever was kept of the record itself.

INSERT INTO records (source, kind, key, is_fact, body)
SELECT source, 'activity', id, 1, '{"activity":' || fact || '}' FROM recordings
UNION ALL
SELECT source, 'laps', id, 1, '{"laps":' || fact || '}' FROM laps
UNION ALL
SELECT source, 'zones', '', 1, '{"zones":' || fact || '}' FROM zones
UNION ALL
SELECT source, kind, date, 1, json_object('readings', json_group_array(json_object(
           'metric', metric, 'day', date, 'value', json(printf('%!.17g', value)),
           'finished', json(iif(finished, 'true', 'false')), 'until', strftime('%Y-%m-%dT%H:%M:%SZ', until, 'unixepoch'))))
FROM readings GROUP BY source, kind, date;

INSERT INTO records (source, kind, key, is_fact, body)
SELECT source,
       CASE family
           WHEN 'daily summaries' THEN 'daily'
           WHEN 'health' THEN 'hrv'
           WHEN 'unreadable' THEN 'activity'
           ELSE lower(family)
       END,
       key, 0, raw
FROM raw_records;

-- Imported records get a batch for each edition that they had. Wellness had none, and takes the newest export's.

CREATE TEMP TABLE editions AS
SELECT version, coalesce(old_facts.edition, (SELECT max(edition) FROM old_facts WHERE source = 'export'), 0) AS edition
FROM records LEFT JOIN old_facts ON (old_facts.source, 'activity', old_facts.id) = (records.source, kind, key)
WHERE records.source IN ('export', 'fit', 'csv');

INSERT INTO batches (settled) SELECT DISTINCT edition FROM editions ORDER BY edition;
INSERT INTO batch_records SELECT version, id FROM editions JOIN batches ON settled = edition;

-- An activity dated after the last judging says nothing of how recent its file is.

CREATE TEMP TABLE newest_days AS
SELECT edition, source, max(date) AS date FROM old_facts
WHERE source IN ('export', 'fit', 'csv') AND date <= (SELECT date FROM judgments WHERE kind = 'freshness')
GROUP BY edition, source;

UPDATE batches SET reach = (SELECT json_group_object(source, date) FROM newest_days WHERE edition = settled);
UPDATE batches SET settled = (SELECT coalesce(unixepoch(max(date)), 0) FROM newest_days WHERE edition = settled)
WHERE settled > (SELECT unixepoch(date, '+1 day') FROM judgments WHERE kind = 'freshness');
UPDATE batches SET newest = settled;

DROP TABLE editions;
DROP TABLE newest_days;
DROP TABLE old_facts;
DROP TABLE old_readings;
DROP TABLE old_laps;
DROP TABLE raw_records;
DELETE FROM documents WHERE name = 'zones';
