//! Plans: their files, sheets, calendars and workouts.

use super::{MIB, TODAY, edge, given, padded, refused, run};
use crate::support::{Home, day, says, zipped};

const IMPORT: &str = "plan import";
const PLAN: &str = "date,workout\n2026-06-16,Easy 5 km\n";

fn rows(count: usize, a_day: usize) -> String {
    let row = |index: usize| format!("{},5 km\n", day("2026-06-01", (index / a_day) as i64));
    "date,workout\n".to_owned() + &(0..count).map(row).collect::<String>()
}

#[test]
fn a_plan() {
    edge(IMPORT, "many.csv", 5000, |count| rows(count, 12), "5000 workouts");
    edge(IMPORT, "busy.csv", 12, |count| rows(count, count), "12 a day");
    let lasting = |days: usize| format!("{PLAN}{},5 km\n", day("2026-06-16", days as i64 - 1));
    edge(IMPORT, "long.csv", 5 * 366, lasting, "five years");
    edge(IMPORT, "late.csv", 2200, |year| format!("date,workout\n{year}-06-16,5 km\n"), "2201");
    given(IMPORT, "early.csv", "date,workout\n1900-06-16,5 km\n").ok();
    refused(IMPORT, "early.csv", "date,workout\n1899-06-16,5 km\n", "1899");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_plans_file() {
    edge(IMPORT, "large.csv", 10 * MIB, |size| padded(PLAN, size), "10 MiB");
    let lines = |count: usize| format!("- 2026-06-16: Easy 5 km{}", "\n#".repeat(count - 1));
    edge(IMPORT, "long.md", 50_000, lines, "50000 lines");
    refused(IMPORT, "empty-lines.md", format!("# Plan{}x", "\n".repeat(10 * MIB - 10)), "limit");
    let wide = format!("|a|b|\n|-|-|\n{}", format!("|1{}\n", "|".repeat(200)).repeat(10_000));
    refused(IMPORT, "cells.md", wide, "2000000 cells");
    edge(IMPORT, "wordy.md", 3 * MIB, |size| padded("- 2026-06-16: Easy 5 km\n", size), "3 MiB");
}

#[test]
fn a_workout() {
    let nested = |depth: usize| format!("{}100 m{}", "2 x (".repeat(depth), ", 30 s rest)".repeat(depth));
    type OfSize<'a> = &'a dyn Fn(usize) -> String;
    let cases: [(usize, OfSize, &str); 6] = [
        (4000, &|size| format!("5 km {}", "x".repeat(size - 5)), "4000 bytes"),
        (150, &|count| vec!["1 km"; count].join(" + "), "over 150"),
        (4, &nested, "limit of 4"),
        (8, &|depth| format!("{}5 km{}", "(".repeat(depth), ")".repeat(depth)), "limit of 8"),
        (200, &|count| format!("{count} x 100 m"), "limit of 200"),
        (40, &|count| format!("50 x {count} x 10 s"), "limit of 2000"),
    ];
    for (limit, text, cause) in cases {
        edge(
            IMPORT,
            "one.csv",
            limit,
            |size| format!("date,workout\n2026-06-16,\"{}\"\n", text(size)),
            cause,
        );
    }
}

#[test]
fn a_workouts_notes_are_kept_to_their_limit() {
    for (length, is_whole) in [(8000, true), (8001, false)] {
        let home = Home::at(TODAY);
        home.write(
            "a.csv",
            format!("date,workout,notes\n2026-06-16,5 km,{}THE-END\n", "x".repeat(length - 7)),
        );
        run(&home, "plan import a.csv").ok();
        assert_eq!(home.stores("THE-END"), is_whole);
    }
}

#[test]
fn a_days_notes() {
    let home = Home::at(TODAY);
    let note = |text: &str| run(&home, &format!("note today {text}"));
    note(&"é".repeat(2000)).ok();
    says(&note(&"é".repeat(2001)).failed(), &["limit is 2000"]);
    (2..=20).for_each(|number| drop(note(&format!("note-{number}")).ok()));
    says(&note("one-more").failed(), &["20 notes"]);
}

fn calendar(rules: &[&str], more: &str) -> String {
    let event = |(index, rule): (usize, &&str)| {
        format!(
            "BEGIN:VEVENT\nUID:{index}\nDTSTART:20260616T080000\nRRULE:{rule}\nSUMMARY:{index} km\nEND:VEVENT\n"
        )
    };
    let events: String = (1..).zip(rules).map(event).collect();
    format!("BEGIN:VCALENDAR\n{events}{more}END:VCALENDAR\n")
}

fn within_its_event(rule: &str, lines: &str) -> String {
    calendar(&[rule], "").replace("END:VEVENT", &format!("{lines}END:VEVENT"))
}

/// Cancelled, so that only its occurrences count, and not as workouts.
fn cancelled(times: usize) -> String {
    format!(
        "BEGIN:VEVENT\nDTSTART:19900101\nRRULE:FREQ=DAILY;COUNT={times}\nSTATUS:CANCELLED\nSUMMARY:x\nEND:VEVENT\n"
    )
}

#[test]
fn a_calendar() {
    const ONCE: &str = "FREQ=DAILY;COUNT=1";
    let nested =
        |depth: usize| calendar(&[ONCE], &("BEGIN:X\n".repeat(depth - 1) + &"END:X\n".repeat(depth - 1)));
    edge(IMPORT, "deep.ics", 8, nested, "nested deeper");
    edge(IMPORT, "often.ics", 30_000, |times| calendar(&[ONCE], &cancelled(times)), "more than 30000 times");
    let padded_rule = |size: usize| calendar(&[&format!("FREQ=DAILY;COUNT={:0>1$}", 1, size - 23)], "");
    // It has four values besides.
    let with_values = |count: usize| within_its_event(ONCE, &"X-A:b\n".repeat(count - 4));
    edge(IMPORT, "values.ics", 2000, with_values, "2000 values");
    // Its rule has one.
    let with_marks = |count: usize| calendar(&[ONCE], &format!("CATEGORIES:{}a\n", "a,".repeat(count - 1)));
    edge(IMPORT, "marks.ics", 400_000, with_marks, "400000 commas");
    edge(IMPORT, "wordy.ics", 2000, padded_rule, "2000 bytes");
    refused(IMPORT, "seconds.ics", calendar(&["FREQ=SECONDLY;COUNT=999999"], ""), "more often than daily");

    let all = |count: usize| (0..count).map(|number| number.to_string()).collect::<Vec<_>>().join(",");
    let every_second = format!(
        "FREQ=YEARLY;COUNT=3;BYDAY=MO,TU,WE,TH,FR,SA,SU;BYHOUR={};BYMINUTE={1};BYSECOND={1}",
        all(24),
        all(60)
    );
    says(&given(IMPORT, "every-second.ics", calendar(&[&every_second], "")).ok(), &["3 runs"]);
    // It is the five years that this is past, and not any count.
    refused(IMPORT, "2000.ics", calendar(&["FREQ=DAILY;COUNT=2000"], ""), "five years");
    let twice = calendar(&["FREQ=DAILY;COUNT=1000"; 2], "");
    says(&given(IMPORT, "twice.ics", twice).ok(), &["2000 runs"]);
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_large_calendar() {
    const ONCE: &str = "FREQ=DAILY;COUNT=1";
    let never = |count: usize| [vec![ONCE], vec!["FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"; count]].concat();
    // Of a description, 8,000 characters are kept for each day, beside the 4 of its title.
    let description = format!("DESCRIPTION:{}\n", "x".repeat(9 * MIB));
    let described = |days: usize| within_its_event(&format!("FREQ=DAILY;COUNT={days}"), &description);
    edge(IMPORT, "described.ics", 3 * MIB / 8004, described, "3 MiB of text and notes");
    edge(IMPORT, "never.ics", 20, |count| calendar(&never(count), ""), "over 20 of its events");
    let in_all =
        |times: usize| calendar(&[ONCE], &(cancelled(30_000).repeat(6) + &cancelled(times - 180_001)));
    edge(IMPORT, "in-all.ics", 200_000, in_all, "200000 times in all");
    edge(
        IMPORT,
        "lines.ics",
        200_000,
        |count| calendar(&[ONCE], &"X-A:b\n".repeat(count - 8)),
        "200000 lines",
    );
}

const PLAN_CELLS: &str = r#"<row r="1"><c r="A1" t="str"><v>date</v></c><c r="B1" t="str"><v>workout</v></c></row>
<row r="2"><c r="A2" t="str"><v>2026-06-16</v></c><c r="B2" t="str"><v>Easy 5 km</v></c></row>"#;

/// The plan on its first sheet, and `rows` on each further one.
fn workbook(sheets: usize, rows: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let listed: String = (0..sheets)
        .map(|index| format!(r#"<sheet name="s{index}" sheetId="{index}" r:id="r{}"/>"#, index.min(1)))
        .collect();
    let book = format!(r#"<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>"#);
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, name: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{kind}/{name}" Target="{target}"/>"#)
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    let root = links(link("r", "officeDocument", "xl/workbook.xml"));
    let parts =
        links(link("r0", "worksheet", "worksheets/0.xml") + &link("r1", "worksheet", "worksheets/1.xml"));
    let sheet = |rows: &str| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let (first, further) = (sheet(PLAN_CELLS), sheet(rows));
    let members = [
        ("_rels/.rels", root.as_bytes()),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", parts.as_bytes()),
        ("xl/worksheets/0.xml", first.as_bytes()),
        ("xl/worksheets/1.xml", further.as_bytes()),
    ];
    zipped(&[&members, more].concat())
}

fn in_column(column: &str, rows: usize) -> String {
    (1..=rows).map(|row| format!(r#"<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>"#)).collect()
}

#[test]
fn a_workbook() {
    edge(IMPORT, "sheets.xlsx", 300, |count| workbook(count, "", &[]), "300 worksheets");
    // GR is the 200th column, and the plan has four cells.
    edge(IMPORT, "far.xlsx", 9999, |rows| workbook(2, &in_column("GR", rows), &[]), "2000000 cells");
    given(IMPORT, "further.xlsx", workbook(2, &in_column("GS", 10_000), &[])).ok();
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_large_workbook() {
    refused(IMPORT, "far.xlsx", workbook(2, &in_column("GR", 199_000), &[]), "2000000 cells");
    edge(IMPORT, "rows.xlsx", 199_998, |rows| workbook(2, &in_column("A", rows), &[]), "200000 rows");
    let with_a_picture = |mib: usize| workbook(1, "", &[("xl/media/1.png", &vec![0; mib * MIB])]);
    edge(IMPORT, "pictures.xlsx", 63, with_a_picture, "64 MiB");
    let shared = |size: usize| padded(&format!("<sst>{}</sst>", "<si/>".repeat((size - 11) / 5)), size);
    let with_texts = |size| workbook(1, "", &[("xl/sharedStrings.xml", shared(size).as_bytes())]);
    edge(IMPORT, "texts.xlsx", 16 * MIB, with_texts, "16 MiB of text");

    let open_document = |rows: usize| {
        let row = |cells: &str| format!("<table:table-row>{cells}</table:table-row>");
        let cell = |text: &str| {
            format!(
                r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
            )
        };
        let plan = row(&(cell("date") + &cell("workout"))) + &row(&(cell("2026-06-16") + &cell("Easy 5 km")));
        let far = r#"<table:table-cell table:number-columns-repeated="199"/>"#.to_owned() + &cell("1");
        let content = format!(
            r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="a">{plan}</table:table>
            <table:table table:name="b">{}</table:table></office:spreadsheet></office:body></office:document-content>"#,
            row(&far).repeat(rows - 2)
        );
        let kind = b"application/vnd.oasis.opendocument.spreadsheet";
        zipped(&[
            ("mimetype", kind),
            ("META-INF/manifest.xml", b"<manifest/>"),
            ("content.xml", content.as_bytes()),
        ])
    };
    edge(IMPORT, "far.ods", 5000, open_document, "limit of 1000000");
}
