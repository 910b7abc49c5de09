-- Tells this store from one that was started anew under the same name, so that no backup of the first is replaced
-- by one of the second. Private.

CREATE TABLE identity (
    id          TEXT NOT NULL,
    -- It comes from a release that gave stores no id, so its earlier backups have none.
    is_upgraded INTEGER NOT NULL
) STRICT;

INSERT INTO identity VALUES (hex(randomblob(16)), EXISTS (SELECT 1 FROM judgments));
