-- A plan names its entries by id, and what each entry means is derived from it. Private: read `judgments` instead.

CREATE TABLE plan_entries (
    id       TEXT PRIMARY KEY,
    -- The record: its text and columns.
    entry    TEXT NOT NULL,
    -- The fact: what the reader named `workout` made of it.
    workouts TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- What an import of a plan asked for and did, so that it can be taken back.
CREATE TABLE plan_imports (
    import_id   INTEGER PRIMARY KEY REFERENCES imports ON DELETE CASCADE,
    plan_id     INTEGER NOT NULL,
    request     TEXT NOT NULL,
    -- Null if the import started the plan.
    plan_before TEXT,
    plan_after  TEXT NOT NULL
) STRICT;

-- Plans held whole workouts, each with its date, and no columns. Each different workout becomes an entry that keeps
-- what was read.

CREATE TEMP TABLE kept (number INTEGER PRIMARY KEY, workout TEXT UNIQUE);

INSERT OR IGNORE INTO kept (workout)
SELECT json_remove(node.value, '$.date')
FROM plans, json_tree('[' || workouts || ',' || edits || ']') AS node
WHERE CASE node.type WHEN 'object' THEN node.value ->> 'text' IS NOT NULL END;

INSERT INTO plan_entries
SELECT 'kept-' || number, json_object('text', workout ->> 'text', 'kept', json(workout)), '[' || workout || ']' FROM kept;

CREATE TEMP VIEW names AS SELECT workout, json_object('entry', 'kept-' || number) AS name FROM kept;

UPDATE plans SET
    workouts = (
        SELECT json_group_array(json_object('date', old.value ->> 'date', 'workout', json(name)) ORDER BY old.key)
        FROM json_each(plans.workouts) AS old JOIN names ON workout = json_remove(old.value, '$.date')
    ),
    edits = (
        SELECT json_group_array(json(CASE
            WHEN edit.value -> 'move' IS NOT NULL THEN json_object('move', json_object(
                'workout', json((SELECT name FROM names WHERE workout = json_remove(edit.value -> '$.move.workout', '$.date'))),
                'from', edit.value ->> '$.move.workout.date',
                'to', edit.value ->> '$.move.to'))
            WHEN edit.value -> 'set' IS NOT NULL THEN json_object('set', json_object(
                'date', edit.value ->> '$.set.date',
                'replaces', json((SELECT name FROM names WHERE workout = json_remove(edit.value -> '$.set.replaces', '$.date'))),
                'with', json((
                    SELECT json_group_array(json(name) ORDER BY old.key)
                    FROM json_each(edit.value, '$.set.with') AS old JOIN names ON workout = json_remove(old.value, '$.date')
                ))))
            ELSE edit.value
        END) ORDER BY edit.key)
        FROM json_each(plans.edits) AS edit
    );

ALTER TABLE plans RENAME COLUMN workouts TO slots;

DROP VIEW names;
DROP TABLE kept;
