-- What was prescribed. Private: read the `plan_day` rows of `judgments` instead.

-- The plan with the highest id is the active one.
CREATE TABLE plans (
    id       INTEGER PRIMARY KEY,
    goal_s   REAL,
    workouts TEXT NOT NULL,
    edits    TEXT NOT NULL
) STRICT;
