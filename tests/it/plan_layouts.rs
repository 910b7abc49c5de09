//! The ways in which people lay a plan out. 2026-06-01 is a Monday.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Home, items, says, zipped};

const START: &str = "--start 2026-06-01";

/// Each workout but the rest days, as `06-02 run easy 5000 m`, and the warnings.
pub fn read_in(home: &Home, contents: impl AsRef<[u8]>, flags: &str) -> (Vec<String>, String) {
    home.write("plan", contents);
    let answer = home.json(&format!("plan import plan --dry-run --json {flags}"));
    let describe = |workout: &serde_json::Value| {
        let [date, sport, kind] = ["date", "sport", "type"].map(|field| workout[field].as_str().unwrap());
        let distance = workout["target_m"].as_f64().map(|metres| format!(" {metres:.0} m"));
        let duration = workout["target_s"].as_f64().map(|seconds| format!(" {:.0} min", seconds / 60.0));
        format!(
            "{} {sport} {kind}{}{}",
            &date[5..],
            distance.unwrap_or_default(),
            duration.unwrap_or_default()
        )
    };
    let workouts = items(&answer["workouts"]).iter().filter(|workout| workout["type"] != "rest");
    let warnings: Vec<&str> =
        items(&answer["warnings"]).iter().map(|warning| warning.as_str().unwrap()).collect();
    (workouts.map(describe).collect(), warnings.join("\n"))
}

fn read(contents: impl AsRef<[u8]>, flags: &str) -> (Vec<String>, String) {
    read_in(&Home::at("2026-05-20"), contents, flags)
}

pub fn refusal(contents: impl AsRef<[u8]>, flags: &str) -> String {
    let home = Home::at("2026-05-20");
    home.write("plan", contents);
    home.fails(&format!("plan import plan --dry-run --json {flags}"))
}

const TWO_WEEKS: [&str; 6] = [
    "06-02 run easy 5000 m",
    "06-04 run tempo 8000 m",
    "06-07 run long 14000 m",
    "06-09 run easy 6000 m",
    "06-11 run tempo 9000 m",
    "06-14 run long 16000 m",
];

/// The same plan each time, with nothing to warn of.
#[track_caller]
fn assert_two_weeks(layouts: &[&str], flags: &str) {
    let wrong = |layout: &&str| {
        let (workouts, warnings) = read(layout, flags);
        (workouts != TWO_WEEKS || !warnings.is_empty())
            .then(|| format!("{layout}\n{workouts:#?}\n{warnings}\n"))
    };
    let faults: Vec<String> = layouts.iter().filter_map(wrong).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn markdown_tables_are_found_wherever_they_stand() {
    let grid = "| Week | Mon | Tue | Wed | Thu | Fri | Sat | Sun |\n|---|:-:|---|---|---|---|---|---|\n";
    let first = "| **1** | Rest | 5 km easy | | 8 km *tempo* | - | Off | **Long run**<br>14 km |\n";
    let second = "| 2 | Rest | 6 km easy | | 9 km tempo | - | Off | Long run<br/>16 km |\n";
    assert_two_weeks(
        &[
            &format!("{grid}{first}{second}"),
            &format!(
                "Here is your plan!\n```markdown\n{grid}{first}{second}```\nGood luck, and rest on Monday."
            ),
            &format!(
                "# Plan\n## Base (weeks 1-1)\n{grid}{first}\n| Zone | Pace |\n|-|-|\n| Easy | 6:00/km |\n\n## Build\n{grid}{second}"
            ),
            "## Week 1\nDay | Workout\n--- | ---\nTuesday | 5 km easy\nThursday | 8 km tempo\nSunday | Long run 14 km\n\n\
             ## Week 2\nDay | Workout\n--- | ---\nTuesday | 6 km easy\nThursday | 9 km tempo\nSunday | Long run 16 km\n",
            "| Week | Day | Type | Distance |\n|-|-|-|-|\n| 1 | Tue | Easy | 5 km |\n| | Thu | Tempo | 8 km |\n| | Sun | Long | 14 km |\n\
             | 2 | Tue | Easy | 6 km |\n| | Thu | Tempo | 9 km |\n| | Sun | Long | 16 km |\n",
            "| Week | Tuesday | Thursday | Sunday |\n|-|-|-|-|\n| 1 | 5 km easy | 8 km tempo | 14 km long |\n| 2 | 6 km easy | 9 km tempo | 16 km long |\n",
            "| Day | Week 1 | Week 2 |\n|-|-|-|\n| Tue | 5 km easy | 6 km easy |\n| Thu | 8 km tempo | 9 km tempo |\n| Sun | 14 km long | 16 km long |\n",
            "Week  Mon  Tue        Wed  Thu         Fri  Sat  Sun\n1          5 km easy       8 km tempo            14 km long\n2          6 km easy       9 km tempo            16 km long\n",
            "| Week | Easy (Tue) | Tempo (Thu) | Long run (Sun) |\n|-|-|-|-|\n| 1 | ~~9 km~~ 5 km | 8 km | 14 km |\n| 2 | 6 km | 9 km | 16 km |\n",
            "Here it is:\n\n```csv\nweek,day,workout\n1,Tue,5 km easy\n1,Thu,8 km tempo\n1,Sun,14 km long\n2,Tue,6 km easy\n2,Thu,9 km tempo\n2,Sun,16 km long\n```\n",
        ],
        START,
    );
}

#[test]
fn lists_are_read_by_week_or_by_day() {
    assert_two_weeks(
        &[
            "# My plan\n\nRun easy on Monday if you like.\n\n## Week 1\n- **Tuesday:** 5 km easy\n- **Thursday:** 8 km tempo\n- **Sunday:** Long run, 14 km\n- Total: 27 km\n\n\
             ## Week 2\n* [ ] Tue – 6 km easy\n* [x] Thu – 9 km tempo\n* [ ] Sun – Long run, 16 km\n\n## Tips\n- Sun cream, and drink 500 ml\n",
            "WEEK 1\nTue 5 km easy\nThu 8 km tempo\nSun 14 km long\nWEEK 2\nTue 6 km easy\nThu 9 km tempo\nSun 16 km long\n",
            "Week 1: Tue 5 km easy, Thu 8 km tempo, Sun 14 km long\nWeek 2: Tue 6 km easy; Thu 9 km tempo; Sun 16 km long\n",
            "Tuesday: 5 km easy\nThursday: 8 km tempo\nSunday: 14 km long\nTuesday: 6 km easy\nThursday: 9 km tempo\nSunday: 16 km long\n",
            "## Week 1\n### Tuesday\nEasy, 5 km\n### Thursday: Tempo\n- 2 km warm-up\n- 4 km at 4:30/km\n- 2 km cool-down\n### Sunday\n**Long run**\n\n14 km\n\
             ## Race week\n1. Tuesday\n   - 6 km easy\n2. Thursday\n   - 9 km tempo\n3. Sunday\n   - 16 km long\n",
            "Week 1: 5 km easy on Tuesday, 8 km tempo on Thursday, 14 km long on Sunday\nWeek 2\n- 6 km easy (Tue)\n- 9 km tempo (Thu)\n- 16 km long (Sun)\n",
            "## Week 1 (Jun 1 - Jun 7)\n- 3ª feira: 5 km easy\n- Thu: 8 km tempo\n- Sun: 14 km long\n## Week 2 (Jun 8-14)\n- Tue: 6 km easy\n- Thu: 9 km tempo\n- Sun: 16 km long\n",
            "Woche 1\nDi: 5 km locker\nDo: 8 km Tempodauerlauf\nSo: Langer Lauf 14 km\n\nWoche 2\nDi: 6 km locker | Do: 9 km Tempolauf | So: 16 km lang\n",
            "Week 1\ndi: 5 km rustig\ndo: 8 km tempoloop\nzo: lange duurloop 14 km\nWeek 2\ndi: 6 km rustig\ndo: 9 km tempoloop\nzo: lange duurloop 16 km\n",
            "**1ª semana**\n- Terça-feira: 5 km leve\n- Quinta-feira: 8 km limiar\n- Domingo: longão 14 km\n\n**2ª semana**\n- Terça-feira: 6 km leve\n- Quinta-feira: 9 km limiar\n- Domingo: longão 16 km\n",
        ],
        START,
    );
    let by_number = "Day 2: 5 km easy\nDay 4: 8 km tempo\nDay 7: 14 km long\nDay 9: 6 km easy\nDay 11: 9 km tempo\nDay 14: 16 km long\n";
    assert_two_weeks(&[by_number], "--race 2026-06-14");
}

#[test]
fn dates_may_be_on_the_days_or_on_the_weeks() {
    assert_two_weeks(
        &[
            "2026-06-02,5 km easy\n2026-06-04,8 km tempo\n2026-06-07,14 km long\n2026-06-09,6 km easy\n2026-06-11,9 km tempo\n2026-06-14,16 km long\n",
            "02.06.2026;Di;Locker;5 km\n04.06.2026;Do;Tempolauf;8 km\n07.06.2026;So;Langer Lauf;14 km\n09.06.2026;Di;Locker;6 km\n11.06.2026;Do;Tempolauf;9 km\n14.06.2026;So;Langer Lauf;16 km\n",
            "2026-06-02 5 km easy\n2026-06-04 - 8 km tempo\nSunday, June 7, 2026: 14 km long\nJune 9: 6 km easy\n11 June\t9 km tempo\n- Sun 14 Jun 16 km long\n",
            "## Week 1 (June 1-7, 2026)\n- Tue: 5 km easy\n- Thu: 8 km tempo\n- Sun: 14 km long\n## Week 2\n- Tue: 6 km easy\n- Thu: 9 km tempo\n- Sun: 16 km long\n",
            "Semaine du 1 au 7 juin 2026\nMardi : 5 km facile\nJeudi : 8 km seuil\nDimanche : sortie longue 14 km\nSemaine du 8 au 14 juin 2026\nMardi : 6 km facile\nJeudi : 9 km seuil\nDimanche : sortie longue 16 km\n",
            "Week of,Tue,Thu,Sun\n2026-05-31,5 km easy,8 km tempo,14 km long\n2026-06-07,6 km easy,9 km tempo,16 km long\n",
            "Week ending,Tue,Thu,Sun\n2026-06-07,5 km easy,8 km tempo,14 km long\n2026-06-14,6 km easy,9 km tempo,16 km long\n",
            "Week,Dates,Tue,Thu,Sun\n1,1-7 Jun 2026,5 km easy,8 km tempo,14 km long\n2,8-14 Jun 2026,6 km easy,9 km tempo,16 km long\n",
        ],
        "",
    );
}

#[test]
fn columns_are_known_by_their_words_in_six_languages() {
    let rows = "2026-06-02,easy,5\n2026-06-04,tempo,8\n2026-06-07,long,14\n2026-06-09,easy,6\n2026-06-11,tempo,9\n2026-06-14,long,16\n";
    let headers = [
        "Run_Date,Workout_Description,Total_Km",
        "RUNDATE,WORKOUTDESCRIPTION,TOTALKM",
        "date,workouttype,distanceinkm",
        "Date,Workout,Km\n-,-,",
        "Datum,Trainingseinheit,Strecke (km)",
        "Date,Séance,Distance en km",
        "Fecha,Entrenamiento,Kilómetros",
        "Data,Tipo de treino,Distância (km)",
        "Datum,Omschrijving,Afstand km",
    ];
    assert_two_weeks(&headers.map(|header| format!("{header}\n{rows}")).each_ref().map(String::as_str), "");
}

#[test]
fn weeks_may_count_down_and_days_go_unnamed() {
    let week = |number: u8, [easy, tempo, long]: [u8; 3]| {
        let days = [
            "Rest",
            &format!("{easy} km easy"),
            "Rest",
            &format!("{tempo} km tempo"),
            "Rest",
            "Rest",
            &format!("{long} km long"),
        ];
        days.map(|day| format!("{number},{day}\n")).concat()
    };
    let days = format!("{}{}", week(1, [5, 8, 14]), week(0, [6, 9, 16]));
    assert_two_weeks(
        &[
            &format!("Weeks to go,Workout\n{days}"),
            &format!("WEEKSTOGO,WORKOUT\n{days}"),
            &format!("Weeks to go,Workout\n-,\n{days}"),
            &format!("Weeks to go,Workout\n{}", days.replacen('1', "１", 1)),
        ],
        "--race 2026-06-14",
    );

    let guessed = [
        ("Week,Run 1,Run 2,Long run\n1,5 km easy,8 km tempo,14 km\n2,6 km easy,9 km tempo,16 km\n", "spread"),
        (
            "Week 1\n- 5 km easy\n- 8 km tempo\n- 14 km long\nWeek 2\n- 6 km easy\n- 9 km tempo\n- 16 km long\n",
            "spread",
        ),
        (
            "Week,Tue,Thu,Sun\n2,5 km easy,8 km tempo,14 km long\n1,6 km easy,9 km tempo,16 km long\n",
            "counting down",
        ),
        (
            "Rest,5 km easy,,8 km tempo,,,14 km long\nRest,6 km easy,,9 km tempo,,,16 km long\n",
            "Monday to Sunday",
        ),
    ];
    for (layout, warning) in guessed {
        let (workouts, warnings) = read(layout, START);
        assert_eq!(workouts, TWO_WEEKS, "{layout}");
        says(&warnings, &[warning]);
    }
}

#[test]
fn a_weeks_number_may_have_an_exponent() {
    let rows = "1.0E+01,Tue,5 km easy\n1.1E+01,Tue,6 km easy\n1.2E+01,Tue,7 km easy\n";
    let (workouts, _) = read(format!("Week,Day,Workout\n{rows}"), "--race 2026-06-16");
    assert_eq!(workouts, ["06-02 run easy 5000 m", "06-09 run easy 6000 m", "06-16 run easy 7000 m"]);
}

#[test]
fn a_codes_letter_case_counts_only_where_it_tells_two_apart() {
    let legend = "LRa = long run of 14 km\nQa = 8 km tempo\nQA = 5 km easy\n\n";
    let table =
        "| Date | Workout |\n|-|-|\n| 2026-06-02 | QA |\n| 2026-06-04 | Qa |\n| 2026-06-07 | lra. |\n";
    let (workouts, warnings) = read(format!("{legend}{table}"), "");
    assert_eq!(workouts, TWO_WEEKS[..3], "{warnings}");
}

#[test]
fn a_legend_spells_out_the_codes() {
    let grid = "Week,Tue,Thu,Sun\n1,5 km A,8 km B,14 km C\n2,A 6 km,B 9 km,C 16 km\n";
    let table =
        "| Week | Tue | Thu | Sun |\n|-|-|-|-|\n| 1 | 5 km A | 8 km B | S1 |\n| 2 | 6 km A | 9 km B | S2 |\n";
    assert_two_weeks(
        &[
            &format!("A,easy run\nB,tempo run\nC,long run\n{grid}"),
            &format!(
                "{table}\nKey: A = easy, B = tempo\n- **S1**: long run of 14 km\n- **S2**: long run of 16 km\n"
            ),
        ],
        START,
    );
}

#[test]
fn each_sport_may_have_its_column() {
    let expected = ["06-02 swim swim 1500 m", "06-02 run easy 5000 m", "06-03 ride ride 90 min"];
    for layout in [
        "Date,Swim,Bike,Run\n2026-06-01,-,-,Rest\n2026-06-02,1500m,,5 km\n2026-06-03,,90 min,\n",
        "Date,Swim (m),Bike (min),Run (km)\n2026-06-01,0,0,0\n2026-06-02,1500,,5\n2026-06-03,,90,\n",
        "Date,Morning,Evening\n2026-06-02,Swim 1500m,5 km\n2026-06-03,Bike 90 min,\n",
        "Date,Workout,Distance\n2026-06-02,Swim + run,1500 m + 5 km\n2026-06-03,Bike 90 min,\n",
    ] {
        assert_eq!(read(layout, ""), (expected.map(str::to_owned).to_vec(), String::new()), "{layout}");
    }
}

#[test]
fn a_heading_a_column_or_a_sign_may_name_the_sport() {
    let expected = ["06-01 swim swim 30 min", "06-03 ride ride 60 min", "06-05 run easy 40 min"];
    for layout in [
        "## Week 1\n### Swim\n- Mon: 30 min\n### Bike\n- Wed: 60 min\n### Run\n- Fri: 40 min\n",
        "🏊 Monday: 30 min\n🚴 Wednesday: 60 min\n🏃 Friday: 40 min\n",
        "Week,Mon (Swim),Wed (Bike),Fri (Run)\n1,30 min,60 min,40 min\n",
        "Week,Mon,Wed,Fri\n,Swim,Bike,Run\n1,30 min,60 min,40 min\n",
        "Week,,Mon,Wed,Fri\n1,Workout,Swim,Bike,Run\n,Minutes,30,60,40\n",
        "Week,Mon,,Wed,,Fri,\n,Type,min,Type,min,Type,min\n1,Swim,30,Bike,60,Run,40\n",
    ] {
        assert_eq!(read(layout, START), (expected.map(str::to_owned).to_vec(), String::new()), "{layout}");
    }
}

#[test]
fn a_day_may_lean_on_another() {
    let days = |layout: &str| read(layout, START).0;
    assert_eq!(
        days("Mon: Bike 45 min\nWed: Same as Monday\n"),
        ["06-01 ride ride 45 min", "06-03 ride ride 45 min"]
    );
    assert_eq!(days("Week,Tue,Thu\n1,5 km,6 km\n2,idem,-\n")[2..], ["06-09 run easy 5000 m"]);
    for by_week in
        ["Long run 10 km (week 1), 12 km (week 2)", "Long run\n  - Week 1: 10 km\n  - Week 2: 12 km"]
    {
        assert_eq!(
            days(&format!("## Weeks 1-2\n- Sun: {by_week}\n")),
            ["06-07 run long 10000 m", "06-14 run long 12000 m"]
        );
    }
    says(
        &read("## Week 1\n- Tue: 5 km\n## Week 2\nThe same again\n", START).1,
        &["line 3: no days are found in week 2"],
    );
}

#[test]
fn a_plan_for_the_bike_has_no_runs() {
    let days = "Tue: Endurance 90 min\nThu: Recovery 45 min\n";
    let rides = ["06-02 ride ride 90 min", "06-04 ride easy 45 min"];
    assert_eq!(read(format!("# Cycling\n{days}"), START), (rides.map(str::to_owned).to_vec(), String::new()));
    let (workouts, warnings) = read(format!("# My winter cycling plan, with Alpine dreams\n{days}"), START);
    assert_eq!(workouts, rides);
    says(&warnings, &["read as a ride"]);
    assert_eq!(
        read(format!("{days}Sat: Bike 1 h\n"), START).0[..2],
        ["06-02 run long 90 min", "06-04 run easy 45 min"]
    );
}

#[test]
fn an_overview_and_its_details_are_one_plan() {
    let template = "## A typical week\n- Monday: Rest\n- Tuesday: Easy run\n";
    let overview = "## Plan\n| Week | Tue | Thu | Sun |\n|-|-|-|-|\n| 1 | 5 km easy | 8 km tempo | 14 km long |\n| 2 | 6 km easy | 9 km tempo | 16 km long |\n";
    let details = "## Week 1\n- Tuesday: 5 km easy, on grass\n## Week 2\n- Tuesday: 6 km easy, on grass\n";
    let (workouts, warnings) = read(format!("{template}{overview}{details}"), START);
    assert_eq!(workouts, TWO_WEEKS);
    says(&warnings, &["line 2 and line 3: is in none of the plan's weeks", "gives a day that another part"]);

    let (workouts, warnings) =
        read("### Weeks 1-2\n- Mon/Wed: 5 km easy\n### Week 4\n- Mon: 6 km easy\n", START);
    assert_eq!(
        workouts.iter().map(|workout| &workout[..5]).collect::<Vec<_>>(),
        ["06-01", "06-03", "06-08", "06-10", "06-22"]
    );
    says(&warnings, &["each of weeks 1 to 2", "week 4 follows week 2"]);
}

#[test]
fn a_doubtful_cell_is_warned_of_and_the_rest_is_read() {
    let plan = "date,workout,sport,distance\n2026-06-01,Easy,run,about ten\n2026-06-02,Easy 3 m run,,\n2026-06-03,#REF!,,\n\
                2026-06-04,Lengths,underwater hockey,\n2026-06-05,Easy,run,8 km\n";
    let (workouts, warnings) = read(plan, "");
    assert_eq!(workouts, ["06-01 run easy", "06-02 run easy", "06-04 other other", "06-05 run easy 8000 m"]);
    says(
        &warnings,
        &[
            "line 2: the distance \"about ten\"",
            "line 3: \"3m\" could be",
            "line 4: #REF!",
            "line 5: the sport",
        ],
    );
}

#[test]
fn days_that_are_in_doubt_refuse_the_plan() {
    let eight: String = (1..=8).map(|km| format!("1,Easy {km} km\n")).collect();
    says(&refusal(format!("Week,Workout\n{eight}"), START), &["line 2", "8 rows"]);
    says(&refusal("Week,Day,Workout\n1,Tue,5 km\n1,Someday,6 km\n", START), &["line 3", "Someday"]);
    says(&refusal("Week,Tue,Thu,Sun\n1,5k,5k,5k\n3,5k,5k,5k\n", START), &["line 3", "week 3 follows week 1"]);
}

#[test]
fn what_formd_does_not_read_is_refused_with_the_way_out() {
    let files: [(&[u8], &str); 6] = [
        (b"{\"weeks\": [{\"days\": []}]}", "JSON"),
        (b"name: Spring\nweeks:\n  - week: 1\n    monday:\n      type: easy\n      distance: 5\n", "YAML"),
        (b"%PDF-1.7\n\xe2\xe3", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (&zipped(&[("word/document.xml", b"<w/>")]), "formd://plan-format"),
        (b"Run a lot, and then rest.\n", "no plan was found"),
    ];
    for (contents, kind) in files {
        says(&refusal(contents, START), &[kind, "formd://plan-format"]);
    }
}

fn open_document(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"Plan\">{rows}</table:table>\
         </office:spreadsheet></office:body></office:document-content>"
    );
    zipped(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest></manifest:manifest>"),
        ("content.xml", content.as_bytes()),
    ])
}

#[test]
fn an_open_document_is_read_like_any_sheet() {
    let text = |text: &str| {
        format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>")
    };
    let typed = |kind: &str, attribute: &str| {
        format!("<table:table-cell office:value-type=\"{kind}\" office:{attribute}/>")
    };
    let row = |cells: &[String]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let empty = |rows: u32| {
        format!(
            "<table:table-row table:number-rows-repeated=\"{rows}\"><table:table-cell table:number-columns-repeated=\"1024\"/></table:table-row>"
        )
    };
    let plan = row(&["Date", "Workout", "Km", "Duration"].map(text))
        + &row(&[
            typed("date", "date-value=\"2026-06-02\""),
            text("Easy"),
            typed("float", "value=\"8.5\""),
            typed("time", "time-value=\"PT00H45M00S\""),
        ]);
    assert_eq!(
        read(open_document(&format!("{plan}{}", empty(1_048_000))), "").0,
        ["06-02 run easy 8500 m 45 min"]
    );
    says(&refusal(open_document(&format!("{plan}{}{plan}", empty(1_000_000))), ""), &["limit"]);
}

#[test]
fn what_stands_around_a_workout_is_no_workout_of_its_own() {
    let second = "## Week 2\n- Tue: 6 km easy\n- Thu: 9 km tempo\n- Sun: Long run 16 km\n";
    assert_two_weeks(
        &[
            &format!(
                "## Week 1\nJun 1 – Jun 7 · ~27 km\n- Tue: 5 km easy\n- Thu: 8 km tempo\n- Sun: Long run 14 km\n{second}"
            ),
            "## Week 1\n| Tue | Thu | Sun |\n|-|-|-|\n| Easy | Tempo | Long run |\n| 5 km | 8 km | 14 km |\n\n\
             ## Week 2\n| Tue | Thu | Sun |\n|-|-|-|\n| Easy | Tempo | Long run |\n| 6 km | 9 km | 16 km |\n",
            "| Week | Tue | Thu: tempo | Sun Long Run |\n|-|-|-|-|\n\
             | 1 | <img src=\"shoe.png\" width=\"20\"> 5 km | 8 km | 14 km |\n| 2 | 6 km | 9 km | 16 km |\n",
        ],
        START,
    );
}

#[test]
fn a_header_or_a_title_gives_the_sport_of_bare_figures() {
    let grid = "Week,Mon Swim,Wed Bike+Run,Sat Long Ride\n1,1500 m,1 h + 3 km,2 h\n";
    assert_eq!(
        read(grid, START).0,
        [
            "06-01 swim swim 1500 m",
            "06-03 ride ride 60 min",
            "06-03 run easy 3000 m",
            "06-06 ride long 120 min"
        ]
    );
    let (workouts, _) = read("# FTP builder\n## Week 1\n- Tue: 60 min\n- Sat: 90 min\n", START);
    assert_eq!(workouts, ["06-02 ride ride 60 min", "06-06 ride ride 90 min"]);
}

#[test]
fn a_second_table_of_the_same_days_adds_only_another_sport() {
    let overview = "| Date | Workout |\n|-|-|\n| 2026-06-02 | 5 km easy |\n| 2026-06-04 | 8 km tempo |\n";
    let details = "| Date | Session | Notes |\n|-|-|-|\n| 2026-06-02 | Easy 5 km | flat |\n| 2026-06-04 | Swim 1500 m | |\n";
    let (workouts, warnings) = read(format!("{overview}\n{details}"), "");
    assert_eq!(workouts, ["06-02 run easy 5000 m", "06-04 run tempo 8000 m", "06-04 swim swim 1500 m"]);
    says(&warnings, &["line 8", "another part of the file"]);
}

#[test]
fn a_plan_can_be_pasted_and_ends_with_a_summary() {
    let home = Home::at("2026-05-20");
    let mut pasting = home
        .command("plan import - --start 2026-06-01")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    pasting
        .stdin
        .take()
        .unwrap()
        .write_all(b"Mon: Swim 1500 m\nTue: Bike 1 h\nThu: 6 x 400 m\nSat: 7 burpees, 5 km\nSun: 10K race\n")
        .unwrap();
    says(
        &String::from_utf8(pasting.wait_with_output().unwrap().stdout).unwrap(),
        &[
            "3 runs (15.0 km, and 1 with no total), 1 ride (1 h), 1 swim (1500 m)",
            "Race: \"10K race\" on Sunday",
            "To check: 1 warning.",
        ],
    );
    says(&home.ok("history"), &["standard input"]);
}
