//! What a word can mean. In a language's list, each is a key in snake case.

use enumset::{EnumSet, EnumSetType};

/// A word may have several meanings; the grammar takes the one that fits.
pub type Terms = EnumSet<Term>;

#[derive(Debug, EnumSetType, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Term {
    // Units
    Kilometre,
    Mile,
    Metre,
    Yard,
    /// Metres, minutes or miles.
    M,
    Hour,
    Minute,
    Second,
    Kph,
    Mph,
    Bpm,
    Watt,
    Rpm,
    /// Of a figure that is no length or target: a climb, a weight, a drink.
    OtherUnit,

    // Sports
    Run,
    Ride,
    Swim,
    Walk,
    Strength,
    OtherSport,
    /// Another sport that goes by distance, such as rowing.
    OtherByDistance,
    Cross,
    Multisport,
    Brick,
    /// These tell the sport only where no word names it.
    RunHint,
    RideHint,
    SwimHint,
    LiftHint,

    // Types
    Race,
    LongRun,
    Long,
    Intervals,
    /// Intervals, unless the only fast running is strides.
    Speed,
    Tempo,
    Easy,
    /// An easy pace, in a session that may well be long.
    Endurance,
    Rest,
    /// Rest, if the text has nothing else.
    RestAlone,
    /// Something in the diary that is no training.
    Errand,
    /// The same, unless the text has a figure: "meeting Sam for 10k".
    Appointment,
    /// After a race's name, it says that this is not the race.
    Mention,

    // Races, and paces by name
    Marathon,
    Half,
    Ultra,
    Parkrun,
    MarathonPace,
    HalfPace,
    TenKPace,
    FiveKPace,
    GoalPace,
    TempoPace,
    SweetSpot,
    Threshold,
    IntervalPace,
    RepetitionPace,
    /// These are the names only beside a word for pace.
    IntervalName,
    RepetitionName,
    HalfName,
    /// Daniels' and FIRST's letters, which count only in capitals after a length.
    LetterEasy,
    LetterMarathon,
    LetterThreshold,
    LetterInterval,
    LetterRepetition,
    LetterWalk,
    Moderate,
    Hard,
    AllOut,

    // The roles of steps
    Warmup,
    Cooldown,
    Pause,
    /// A recovery, if it is short and follows repeats.
    Jog,
    Strides,
    Between,

    // Targets
    Pace,
    /// A word for pace that stands before the name: "allure marathon".
    PaceOf,
    Effort,
    Goal,
    Zone,
    HeartRate,
    MaxHeartRate,
    ThresholdHeartRate,
    HeartRateReserve,
    Ftp,
    Power,
    Rpe,
    Under,
    NoFaster,

    // What joins and qualifies
    With,
    Then,
    And,
    Or,
    To,
    At,
    In,
    On,
    Per,
    Times,
    /// Things that are counted: "6 strides", "4 rounds".
    Sets,
    Repeat,
    /// "the last 5 km"
    Part,
    Total,
    Weekly,
    About,
    /// What follows is about another session: "after the race".
    Away,
    /// Before an amount it only leads to it: "run for 20 min".
    For,
    /// "2 min slower than"
    Than,
    /// What follows is advice: "drink every 5 km".
    Aside,
    Optional,
    Morning,
    Evening,
    OClock,
    /// A number after it is a name: "week 5".
    Numbered,
    Ordinal,
    /// A point after it does not end the sentence.
    Short,
    Filler,
}

/// What a word means in a plan's headers and headings. Each is a key that starts `heading.`.
#[derive(Debug, EnumSetType, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Heading {
    Date,
    Week,
    Day,
    Workout,
    /// A weaker word for the workout's column.
    Name,
    Description,
    Notes,
    Sport,
    Type,
    Distance,
    Duration,
    /// A duration, or a time of day.
    Time,
    Pace,
    Intensity,
    MaxHr,
    Steps,
    Total,
    Weekly,
    /// What was done, as against what is planned.
    Actual,
    Phase,
    Legend,
    /// Of a week's date.
    Start,
    End,
    /// "As above"
    Same,
    /// After a number, a Portuguese weekday.
    Feira,
    Summary,
    Weekend,
    /// Names a week that has no number, but follows those that have.
    LastWeek,
    /// Weeks that count down to the race.
    ToGo,
    /// A count or a code, and never the thing itself: "Workout ID".
    Number,
    Filler,
}
