//! Seeded mutations of small inputs, as a quick test. FORMD_FUZZ_ROUNDS makes the run longer.

use fastrand::Rng;

use super::{account_reply, plan_file, recording_file, table_file, typed_text, workout_text};

#[rustfmt::skip]
const PIECES: [&str; 62] = [
    "0", "1", "9", "00", "400", "99999999999999999999", "1e308", "-", "--", ".", ",", ";", ":", "/", "+", " + ", "x", " x ", "(", ")",
    "\"", "'", "\n", "\r\n", "\t", " ", "@", "•", "½", "1/2 ", "٣", "İ", "🏃", "\u{0}", "\u{a0}", "\u{feff}", "m", "km", " mi", "h", "min",
    "/km", "4:30", "0:00", "rest", "race", "swim ", " then ", "total ", "warm-up", "PM", "AM ", "NaN", "inf", "2200-12-31", "1900-01-01",
    "29/02", "Feb 29", "BEGIN:VEVENT\n", "END:VEVENT\n", "RRULE:FREQ=DAILY;COUNT=3\n", "none",
];

fn mutated(seeds: &[&str], random: &mut Rng) -> String {
    let mut text: Vec<char> = random.choice(seeds).unwrap().chars().collect();
    for _ in 0..random.u8(1..5) {
        let start = random.usize(..=text.len());
        let end = (start + random.choice([0, 0, 1, 2, 8]).unwrap()).min(text.len());
        let other: Vec<char> = random.choice(seeds).unwrap().chars().collect();
        let piece: Vec<char> = match random.u8(0..6) {
            0 => Vec::new(),
            1 => other.iter().copied().skip(random.usize(..other.len())).take(12).collect(),
            _ => random.choice(PIECES).unwrap().chars().collect(),
        };
        text.splice(start..end, piece);
    }
    text.into_iter().collect()
}

/// `parse` says whether it accepted the input. Both outcomes must be common, or the fuzzing is too shallow.
fn fuzz(seeds: &[&str], parse: impl Fn(&str, &mut Rng) -> bool) {
    let rounds: u64 = std::env::var("FORMD_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let accepted = (0..rounds).filter(|&seed| {
        let mut random = Rng::with_seed(seed);
        let input = mutated(seeds, &mut random);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&input, &mut random)));
        outcome.unwrap_or_else(|_| panic!("seed {seed}: {input:?}"))
    });
    let share = accepted.count() as f64 / rounds as f64;
    assert!((0.1..0.995).contains(&share), "{share} were accepted");
}

#[test]
fn workout_texts() {
    let seeds = [
        "2k wu + 6x800m with 400m jog + 2k cd at 4:10-4:20/km",
        "Easy 45 min, HR < 140",
        "AM 6 km easy, PM 11-15k long 1h30",
        "Swim 1,500m then bike 3 x (4 x 2:30) total 1.5h",
        "Walk 5 min, 8 x (run 1 min, walk 90 sec), 2 mi wu and cd or cross",
        "Run 2 min / walk 1 min x 8, 5:00 Z1, 25:00 Z2",
        "Rolling 400s • 8km\n2km warm up\n5 reps of:\n• 400m at 4:55/km",
    ];
    fuzz(&seeds, |text, _| workout_text(text));
}

#[test]
fn what_fuzzing_has_found_stays_sound() {
    assert!(workout_text("Swim 1,500m the9 bike 3 x (4 x 2:30) total 1-1e308-.5h"));
    assert!(workout_text("Warmup\n- 10m Z1\n- 5m Z1\r Pace"));
    assert!(workout_text("km s\u{0}1\u{0}km s\u{0}1\u{0}\u{0}Easy 8 km\u{0}Easy 8 kmbing"));
    assert!(workout_text("k. ]i40 mSw0> gu, 6x100 hard, 100 easy, 4xname50 fast, 200 cd"));
    assert!(plan_file("date,workout,distance\n2026-06-16,\u{1f},8 mi\n".as_bytes(), 0));
}

#[test]
fn plans() {
    let seeds = [
        "date,workout,type,distance,duration,pace,max_hr\n2026-06-12,Easy,easy,8.5 km,45min,5:30/km,140\n13.06.2026,Rest,,,,,\n",
        "Week of,M,T,W,T,F,S,S\nJun 8,,3,\"2026-06-10: 5k\",Cross,,8-9,\nJun 15,,,,,,Marathon,\n",
        "## Week 1\n| Day | Workout |\n|-|-|\n| Tue | **3x1k**<br>E |\nE = easy\n**Weeks 2-3**\n- Mo/Mi: 5 km\n  - 2 x 1 km\n",
        "Week;Day;Workout;Distance (mi)\n1;Mon;Tempo;5,5\n2;Sun;Race;13\n",
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDTSTART:20260601T210000Z\nDTEND:20260601T220000Z\nRRULE:FREQ=WEEKLY;COUNT=2\nSUMMARY:Easy 5k\nEND:VEVENT\nEND:VCALENDAR\n",
    ];
    fuzz(&seeds, |text, random| plan_file(text.as_bytes(), random.u8(..)));
}

#[test]
fn tables() {
    let seeds = [
        "Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Avg Pace,Avg Run Cadence,Avg Stride Length\n\
         Running,2026-06-14 08:00:07,false,Run,\"12.50\",900,1:10,150,5:36,170,1.05\n\
         Multisport,2026-06-13 19:00:00,false,Tri,\"25.5\",300,01:35:00.5,--,--,--,--\n",
        "a;b;c;d;e;f;g;h\nZwembad;13.06.2026 19:00;x;y;1.500;3;00:35:00;120\nLaufen;14.06.2026 07:00;x;y;4,14;3;00:25:00;150\n",
        "a,b,c,d,e,Time,Far,h,i,j,k,l,m,Time,Moving,Far\n7,\"Jun 14, 2026, 6:01:54 PM\",x,Run,,1500,5.0,,,,activities/1.gpx,,,1500.0,1450.0,5000.5\n",
        "date;resting_hr;hrv;sleep;weight_lb\n13.06.2026;48;61,5;7:30;150\n14.06.2026;50;58;6h 45m;151 lb\n",
    ];
    fuzz(&seeds, |text, _| table_file(text.as_bytes(), 0));
}

#[test]
fn replies() {
    let seeds = [
        r#"{"activityId":7,"activityName":"Long run on the river","startTimeLocal":"2026-06-12 08:00:00","distance":8000,"duration":2700}"#,
        r#"{"id":"i7","type":"Ride","name":"Over the hills and far away","start_date_local":"2026-06-12T08:00:00","moving_time":3600}"#,
        r#"{"category":"WORKOUT","type":"Run","start_date_local":"2026-06-18T00:00:00","name":"5 x 1 km at 4:10/km, 90 s jog"}"#,
    ];
    fuzz(&seeds, |text, _| account_reply(text.as_bytes()));
}

#[test]
fn figures_arguments_and_phrasings() {
    let seeds = [
        "12.5km",
        "1h30m",
        "4:20/km",
        "Sleep well, and enjoy the day ahead.",
        r#"query_activities {"from":"2026-05-01","text":"a long ride","limit":5}"#,
        r#"compare_periods {"metric":"hrv","days":14}"#,
    ];
    fuzz(&seeds, |text, _| typed_text(text));
}

#[test]
fn tcx_and_gpx() {
    let seeds = [
        "<TrainingCenterDatabase><Activity Sport='Running'><Lap StartTime='2026-06-01T08:00:00Z'><TotalTimeSeconds>90</TotalTimeSeconds>\
         <Track><Trackpoint><Time>2026-06-01T08:00:00Z</Time><DistanceMeters>0</DistanceMeters><AltitudeMeters>3</AltitudeMeters></Trackpoint>\
         <Trackpoint><Time>2026-06-01T08:01:30Z</Time><DistanceMeters>420</DistanceMeters><HeartRateBpm><Value>150</Value></HeartRateBpm>\
         <Watts>200</Watts></Trackpoint></Track></Lap></Activity></TrainingCenterDatabase>",
        "<gpx><trk><name>A &amp; B</name><trkseg><trkpt lat='47' lon='8'><ele>400</ele><time>2026-06-01T10:00:00+02:00</time></trkpt></trkseg>\
         <trkseg><trkpt lat='47.001' lon='8'><time>2026-06-01T10:00:40+02:00</time><hr>140</hr></trkpt>\
         <trkpt lat='47.01' lon='8'><ele>440</ele><time>2026-06-01T10:06:00+02:00</time><cad>80</cad></trkpt></trkseg></trk></gpx>",
    ];
    fuzz(&seeds, |text, _| recording_file(text.as_bytes(), false));
}

/// Two minutes of a run, less its checksum.
fn fit_seed() -> Vec<u8> {
    use rustyfit::profile::{mesgdef, typedef::DateTime};
    let at = |second: u32| DateTime(1_149_000_000 + second);
    let record = |second: u32| {
        let mut record = mesgdef::Record::new();
        (record.timestamp, record.distance, record.altitude) =
            (at(second * 4), second * 1400, 3000 + second as u16);
        (record.heart_rate, record.power, record.cadence) = (150, 250, 85);
        record.into()
    };
    let (mut lap, mut session) = (mesgdef::Lap::new(), mesgdef::Session::new());
    (lap.start_time, lap.total_timer_time) = (at(0), 120_000);
    (session.start_time, session.sport.0, session.total_timer_time) = (at(0), 1, 120_000);
    let messages = (0..30).map(record).chain([lap.into(), session.into()]).collect();
    let mut file = embedded_io_adapters::std::FromStd::new(std::io::Cursor::new(Vec::new()));
    rustyfit::Encoder::new()
        .encode(&mut file, &mut rustyfit::proto::FIT { messages, ..Default::default() })
        .unwrap();
    let mut bytes = file.into_inner().into_inner();
    bytes.truncate(bytes.len() - 2);
    bytes
}

#[test]
fn fit() {
    let seed = fit_seed();
    fuzz(&["its bytes are changed below"], |_, random| {
        let mut bytes = seed.clone();
        for _ in 0..random.u8(1..6) {
            let place = random.usize(12..bytes.len());
            bytes[place] = random.choice([0, 1, 0x7f, 0xfe, 0xff, bytes[place] ^ 0x10]).unwrap();
        }
        recording_file(&bytes, random.u8(..4) > 0)
    });
}
