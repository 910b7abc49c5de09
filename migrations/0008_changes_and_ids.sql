-- A verdict can change in what qualifies it while its label stays: `on_target`, `short, too_hard`, `moved_to 2026-06-21`.
ALTER TABLE judgment_changes ADD COLUMN old_qualifiers TEXT;
ALTER TABLE judgment_changes ADD COLUMN new_qualifiers TEXT;

-- An activity is found by its own id, by that of a record merged into it, or by its multisport parent's. Private.

CREATE INDEX activities_by_id ON judgments (subject) WHERE kind = 'activity';

CREATE TABLE activity_aliases (
    subject TEXT NOT NULL,
    alias   TEXT NOT NULL,
    PRIMARY KEY (subject, alias)
) STRICT, WITHOUT ROWID;

CREATE INDEX activity_aliases_by_alias ON activity_aliases (alias);

INSERT OR IGNORE INTO activity_aliases
SELECT subject, merged.value FROM judgments, json_each(detail, '$.merged_ids') AS merged WHERE kind = 'activity'
UNION ALL
SELECT subject, detail ->> 'leg_of' FROM judgments WHERE kind = 'activity' AND detail ->> 'leg_of' IS NOT NULL;
