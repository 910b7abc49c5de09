-- Samples, what they show, and thresholds with dates. All private.

-- Part of each record that names them. The id is a digest, so two records share one row.
CREATE TABLE samples (
    id     TEXT NOT NULL PRIMARY KEY,
    packed BLOB NOT NULL
) STRICT;

ALTER TABLE records ADD COLUMN samples TEXT;
CREATE INDEX records_by_samples ON records (samples) WHERE samples IS NOT NULL;

-- Facts of the samples: their analysis, and what each prescription found in them.
CREATE TABLE analyses (
    samples TEXT NOT NULL PRIMARY KEY,
    fact    BLOB NOT NULL,
    splits  BLOB NOT NULL
) STRICT;

CREATE TABLE searches (
    samples TEXT NOT NULL,
    guide   TEXT NOT NULL,
    fact    BLOB NOT NULL,
    PRIMARY KEY (samples, guide)
) STRICT;

CREATE TRIGGER samples_go_with_their_last_record AFTER DELETE ON records
WHEN old.samples IS NOT NULL AND NOT EXISTS (SELECT 1 FROM records WHERE samples = old.samples)
BEGIN
    DELETE FROM samples WHERE id = old.samples;
    DELETE FROM analyses WHERE samples = old.samples;
    DELETE FROM searches WHERE samples = old.samples;
END;

-- The recording in an account's original file of an activity. `null` means that it was asked for, and there is none.
CREATE TABLE originals (
    source TEXT NOT NULL,
    id     TEXT NOT NULL,
    fact   TEXT NOT NULL,
    PRIMARY KEY (source, id)
) STRICT;

-- A source now has zones for each time that they changed.
ALTER TABLE zones RENAME TO old_zones;

CREATE TABLE zones (
    source TEXT NOT NULL,
    key    TEXT NOT NULL,
    fact   TEXT NOT NULL,
    PRIMARY KEY (source, key)
) STRICT;

INSERT INTO zones SELECT source, '', fact FROM old_zones;
DROP TABLE old_zones;

-- What `formd threshold set` was told.
CREATE TABLE thresholds (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    body TEXT NOT NULL
) STRICT;
