-- A verdict can change in what qualifies it while its label stays: `on_target`, `short, too_hard`, `moved_to 2026-06-21`.
ALTER TABLE judgment_changes ADD COLUMN old_qualifiers TEXT;
ALTER TABLE judgment_changes ADD COLUMN new_qualifiers TEXT;
