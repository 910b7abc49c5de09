//! Calendars as other programs write them.

use crate::plan_layouts::{read_in, refusal};
use crate::support::{Home, says};

const OUTLOOK: &str = "BEGIN:VTIMEZONE\nTZID:W. Europe Standard Time\nBEGIN:STANDARD\nDTSTART:16010101T030000\n\
    TZOFFSETFROM:+0200\nTZOFFSETTO:+0100\nEND:STANDARD\nEND:VTIMEZONE\n";
const OWN_ZONE: &str = "BEGIN:VTIMEZONE\nTZID:Club time\nBEGIN:STANDARD\nDTSTART:16010101T000000\n\
    TZOFFSETFROM:+1000\nTZOFFSETTO:+1000\nEND:STANDARD\nEND:VTIMEZONE\n";

fn calendar(zones: &str, events: &[&str]) -> String {
    let events: String = events.iter().map(|event| format!("BEGIN:VEVENT\n{event}\nEND:VEVENT\n")).collect();
    format!("BEGIN:VCALENDAR\nVERSION:2.0\n{zones}{events}END:VCALENDAR\n").replace('\n', "\r\n")
}

/// For an athlete in Brisbane, on a host that is on the other side of the date line.
fn read(contents: impl AsRef<[u8]>) -> (Vec<String>, String) {
    let mut home = Home::at("2026-06-01");
    home.set("FORMD_ATHLETE__TIMEZONE", "Australia/Brisbane").set("TZ", "America/Los_Angeles");
    read_in(&home, contents, "")
}

#[test]
fn a_series_has_the_days_that_its_program_shows() {
    let cases: [(&str, &str, &[&str]); 9] = [
        (
            OUTLOOK,
            "DTSTART;TZID=W. Europe Standard Time:20260602T003000\nRRULE:FREQ=WEEKLY;UNTIL=20260615T223000Z",
            &["06-02", "06-09", "06-16"],
        ),
        (
            OUTLOOK,
            "DTSTART;TZID=\"W. Europe Standard Time\":20260602T180000\nRRULE:FREQ=WEEKLY;COUNT=3\nEXDATE;TZID=\"W. Europe Standard Time\":20260609T180000",
            &["06-02", "06-16"],
        ),
        (
            OWN_ZONE,
            "DTSTART;TZID=Club time:20260602T060000\nRRULE:FREQ=WEEKLY;UNTIL=20260615T200000Z\nEXDATE:20260608T200000Z",
            &["06-02", "06-16"],
        ),
        (
            "",
            "DTSTART;TZID=Europe/Berlin:20260602T180000\nRRULE:FREQ=WEEKLY;UNTIL=20260616",
            &["06-02", "06-09", "06-16"],
        ),
        (
            "",
            "DTSTART;TZID=Europe/Berlin:20260602T180000\nRRULE:FREQ=WEEKLY;UNTIL=20260616T155959Z",
            &["06-02", "06-09"],
        ),
        (
            "",
            "DTSTART:20260602T180000\nRRULE:FREQ=WEEKLY;COUNT=3\nEXDATE;VALUE=DATE:20260609",
            &["06-02", "06-16"],
        ),
        ("", "DTSTART;TZID=UTC:20260601T210000\nRRULE:FREQ=WEEKLY;COUNT=2", &["06-02", "06-09"]),
        (
            "",
            "DTSTART;VALUE=DATE:20260602\nRRULE:FREQ=WEEKLY;BYDAY=TU,TH;UNTIL=20260609T000000Z",
            &["06-02", "06-04", "06-09"],
        ),
        ("", "DTSTART;VALUE=DATE:20260602\nRDATE;VALUE=DATE:20260605,20260607", &["06-02", "06-05", "06-07"]),
    ];
    for (zones, times, days) in cases {
        let (workouts, _) = read(calendar(zones, &[&format!("UID:a\nSUMMARY:Easy 5 km\n{times}")]));
        assert_eq!(workouts.iter().map(|workout| &workout[..5]).collect::<Vec<_>>(), days, "{times}");
    }
}

#[test]
fn a_change_to_this_and_future_events_holds_from_there_on() {
    let series = "UID:a\nSEQUENCE:0\nDTSTART:20260602T180000\nRRULE:FREQ=WEEKLY;COUNT=4\nSUMMARY:Easy 5 km";
    let change = "UID:a\nSEQUENCE:2\nRECURRENCE-ID;RANGE=THISANDFUTURE:20260616T180000\nDTSTART:20260617T070000\nSUMMARY:Easy 8 km";
    let (workouts, _) = read(calendar("", &[series, change]));
    assert_eq!(
        workouts,
        ["06-02 run easy 5000 m", "06-09 run easy 5000 m", "06-17 run easy 8000 m", "06-24 run easy 8000 m"]
    );
    let (workouts, _) = read(calendar("", &[series, &format!("{change}\nSTATUS:CANCELLED")]));
    assert_eq!(workouts.len(), 2);
}

#[test]
fn a_habit_of_years_is_taken_from_the_plans_start() {
    let club =
        "UID:a\nDTSTART:20150106T180000\nRRULE:FREQ=WEEKLY;UNTIL=20260610T000000Z\nSUMMARY:Club run 8 km";
    let (workouts, warnings) = read(calendar("", &[club, "DTSTART:20260524\nSUMMARY:Long 20 km"]));
    assert_eq!(
        workouts,
        ["05-24 run long 20000 m", "05-26 run easy 8000 m", "06-02 run easy 8000 m", "06-09 run easy 8000 m"]
    );
    says(&warnings, &["has repeated for over a year"]);
}

#[test]
fn the_way_that_a_calendar_is_written_makes_no_difference() {
    let first = "DTSTART:20260602\nSUMMARY:Längerer Lauf 12 km";
    let second =
        "DTSTART:20260604\nSUMMARY:Tempo\nDESCRIPTION:2 km warm-up\\, 5 km at 4:30/km\\, 2 km cool-down";
    let banner = "DTSTART:20260601\nDURATION:P7D\nSUMMARY:Week 1: 40 km";
    let clean = calendar("", &[first, second]);
    let mut folded = clean.clone().into_bytes();
    let inside_a_letter = clean.find('ä').unwrap() + 1;
    folded.splice(inside_a_letter..inside_a_letter, *b"\r\n ");
    let lower = ["BEGIN", "END", "VCALENDAR", "VEVENT", "DTSTART", "SUMMARY", "DESCRIPTION"].iter();
    let variants = [
        folded,
        lower.fold(clean.clone(), |text, name| text.replace(name, &name.to_lowercase())).into_bytes(),
        (calendar("", &[first]) + &calendar("", &[second])).into_bytes(),
        calendar(
            "",
            &[
                banner,
                first,
                second,
                second,
                "DTSTART:20260603\nSUMMARY:Race entry deadline",
                "DTSTART:20260608\nSUMMARY:Week 2: 45 km",
            ],
        )
        .into_bytes(),
    ];
    for variant in variants {
        assert_eq!(
            read(&variant).0,
            ["06-02 run easy 12000 m", "06-04 run tempo 9000 m"],
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn a_category_or_a_description_may_name_the_sport() {
    let events = [
        "DTSTART:20260602\nSUMMARY:Steady 60 min\nCATEGORIES:Cycling",
        "DTSTART:20260603\nSUMMARY:Technique\nDESCRIPTION:Sport: Swim\\nDistance: 1500 m",
    ];
    assert_eq!(read(calendar("", &events)).0, ["06-02 ride ride 60 min", "06-03 swim swim 1500 m"]);
}

#[test]
fn a_rule_that_no_plan_has_is_refused_by_its_event() {
    for (rule, cause) in [
        ("FREQ=SECONDLY", "more often than daily"),
        ("FREQ=DAILY;COUNT=4000000", "more than 30000 times"),
        ("whenever", "cannot be read"),
    ] {
        let event = format!("DTSTART:20260602T180000\nRRULE:{rule}\nSUMMARY:Easy 5 km");
        says(&refusal(calendar("", &[&event]), ""), &["2026-06-02", cause]);
    }
    let never =
        "DTSTART:20260602\nRRULE:FREQ=YEARLY;COUNT=3;BYMONTH=2;BYMONTHDAY=30;INTERVAL=500\nSUMMARY:Easy 5 km";
    says(&refusal(calendar("", &[never; 21]), ""), &["over 20 of its events"]);
}
