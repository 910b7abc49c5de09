-- What is known of each account that formd syncs with: its cursor, its health and its profile. Private.

CREATE TABLE account_documents (
    source TEXT NOT NULL,
    name   TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (source, name)
) STRICT;

INSERT INTO account_documents SELECT 'garmin', name, body FROM documents WHERE name IN ('cursor', 'profile', 'sync');
DELETE FROM documents WHERE name IN ('cursor', 'profile', 'sync');
