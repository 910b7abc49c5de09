-- What was recorded or typed. Private: read `judgments` instead.

CREATE TABLE records (
    source     TEXT NOT NULL,
    id         TEXT NOT NULL,
    date       TEXT NOT NULL,
    -- Of two copies from one source, the one with the higher edition is kept.
    edition    INTEGER NOT NULL,
    fact       TEXT NOT NULL,
    -- When Garmin confirmed that it is gone.
    deleted_at TEXT,
    PRIMARY KEY (source, id)
) STRICT, WITHOUT ROWID;

-- An empty list means that Garmin was asked and has no laps.
CREATE TABLE downloaded_laps (
    id   TEXT PRIMARY KEY,
    laps TEXT NOT NULL
) STRICT;

CREATE TABLE corrections (
    id         TEXT PRIMARY KEY,
    correction TEXT NOT NULL
) STRICT;

CREATE TABLE readings (
    metric   TEXT NOT NULL,
    date     TEXT NOT NULL,
    source   TEXT NOT NULL,
    value    REAL NOT NULL,
    finished INTEGER NOT NULL,
    -- Unix time.
    until    INTEGER,
    PRIMARY KEY (metric, date, source)
) STRICT, WITHOUT ROWID;

-- Each source's own record, less names of people and coordinates.
CREATE TABLE raw_records (
    source TEXT NOT NULL,
    family TEXT NOT NULL,
    key    TEXT NOT NULL,
    raw    TEXT NOT NULL,
    PRIMARY KEY (source, family, key)
) STRICT;

-- Single JSON documents: the profile, the zones, how the sync stands.
CREATE TABLE documents (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
