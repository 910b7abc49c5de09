-- What `formd note` was told. Private.
CREATE TABLE notes (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    date TEXT NOT NULL,
    text TEXT NOT NULL,
    rpe  INTEGER
) STRICT;
