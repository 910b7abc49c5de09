//! Every label, spelt as every reader shows it. `judge::bands` holds the numbers that decide them.

use super::words;

words!(Verdict { Done = "done", Missed = "missed", Rest = "rest", Pending = "pending" });

words!(Execution {
    OnTarget = "on_target",
    Short = "short",
    Over = "over",
    Walked = "walked",
    TrainedOnRestDay = "trained_on_rest_day",
    Excused = "excused",
    AwaitingSync = "awaiting_sync",
});

words!(Edited { Moved = "moved", Changed = "changed" });

words!(Intensity {
    AsPrescribed = "as_prescribed",
    TooHard = "too_hard",
    TooEasy = "too_easy",
    Unverified = "unverified",
});

impl Intensity {
    pub fn is_off_target(self) -> bool {
        matches!(self, Intensity::TooHard | Intensity::TooEasy)
    }
}

words!(Effort { Easy = "easy", Moderate = "moderate", Hard = "hard", Unknown = "unknown" });

words!(EasyDays { EasyEnough = "easy_enough", TooHard = "too_hard", Unknown = "unknown" });

words!(Decoupling { Steady = "steady", Drifted = "drifted" });

words!(TsbZone {
    VeryFatigued = "very fatigued",
    Fatigued = "fatigued",
    Neutral = "neutral",
    Fresh = "fresh",
    NoData = "no training-load data yet",
});

words!(Direction { Rising = "rising", Falling = "falling", Flat = "flat", NoData = "no data" });

words! {
    /// What a trend means for the athlete. It is `neutral` for a metric with no better direction.
    Meaning { Better = "better", Worse = "worse", Unchanged = "unchanged", Unclear = "unclear", Neutral = "neutral" }
}

words!(Position {
    Elevated = "elevated",
    Normal = "normal",
    Suppressed = "suppressed",
    TooFewReadings = "too few readings",
    Unfinished = "unfinished",
    Glitch = "sensor glitch",
});

impl Position {
    /// Whether the reading may enter baselines, readiness and statistics.
    pub fn is_usable(self) -> bool {
        !matches!(self, Position::Unfinished | Position::Glitch)
    }
}

words!(Side { Above = "above", Below = "below" });

words!(Strength { Strong = "strong", Moderate = "moderate", Modest = "modest", Weak = "weak", NoData = "no data" });

words!(Sign { Positive = "positive", Negative = "negative", NoData = "no data" });

words!(Magnitude {
    Large = "large",
    Moderate = "moderate",
    Small = "small",
    Negligible = "negligible",
    NoData = "no data",
});

words!(Readiness { Go = "go", Easy = "easy", Rest = "rest", Unknown = "unknown" });

words!(Concern { Ok = "ok", Mild = "mild", Strong = "strong", NotUsed = "not used" });

words!(Confidence { Low = "low", Medium = "medium", High = "high" });

words!(GoalStanding { Ambitious = "ambitious", InRange = "in range", Conservative = "conservative" });

words!(LoadSource {
    Typed = "typed",
    Garmin = "garmin",
    Intervals = "intervals",
    Power = "power",
    HeartRate = "heart_rate",
    Pace = "pace",
    Duration = "duration",
    Distance = "distance",
});

impl LoadSource {
    pub fn is_estimate(self) -> bool {
        !matches!(self, LoadSource::Typed | LoadSource::Garmin | LoadSource::Intervals | LoadSource::Power)
    }
}

words!(Currency { Fresh = "fresh", Stale = "stale" });

words!(Counted { Yes = "counted", SetAside = "set aside" });

words!(Ramp { Falling = "falling", Steady = "steady", Building = "building", Steep = "steep" });

words!(Monotony { Varied = "varied", Moderate = "moderate", High = "high" });

words!(Chance { Likely = "likely", AboutEven = "about even", Unlikely = "unlikely", InDoubt = "in doubt" });

words! {
    /// For a private kind of row that judges nothing.
    NoLabel { None = "none" }
}
