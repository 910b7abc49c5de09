-- Tells this athlete's calendar events from another's. Private.
CREATE TABLE store_id (id TEXT NOT NULL) STRICT;

INSERT INTO store_id VALUES (lower(hex(randomblob(8))));
