-- How a reading was measured, where that is not the metric's usual way. Private.
ALTER TABLE readings ADD COLUMN method TEXT;
