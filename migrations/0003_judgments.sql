-- The public tables.

CREATE TABLE judgments (
    -- plan_day, training_load, baseline, readiness or freshness. Other kinds are private.
    kind    TEXT NOT NULL,
    -- The athlete's day, YYYY-MM-DD.
    date    TEXT NOT NULL,
    -- A workout's id, a metric's name, or ''.
    subject TEXT NOT NULL,
    -- The verdict or zone, exactly as every reader shows it.
    label   TEXT NOT NULL,
    -- The number that decided it: actual / target, TSB, or the reading.
    value   REAL,
    -- A JSON object of the inputs. Read a field with detail ->> 'name'.
    detail  TEXT NOT NULL,
    PRIMARY KEY (kind, date, subject)
) STRICT, WITHOUT ROWID;

CREATE TABLE judgment_changes (
    -- YYYY-MM-DDTHH:MM:SSZ
    at        TEXT NOT NULL,
    kind      TEXT NOT NULL,
    date      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    old_label TEXT NOT NULL,
    new_label TEXT NOT NULL,
    cause     TEXT NOT NULL
) STRICT;

CREATE INDEX judgment_changes_by_time ON judgment_changes (at);
CREATE INDEX judgment_changes_by_day ON judgment_changes (date);
