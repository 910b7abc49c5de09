//! The README, the manual and the example config say nothing that fails when it is tried.

use regex::Regex;

use crate::support::garmin::export;
use crate::support::{Activity, Home, day, project, says, zipped};

fn text(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

fn blocks(path: &str, language: &str) -> Vec<String> {
    let fenced = Regex::new(&format!("(?s)```{language}\n(.*?)```")).unwrap();
    let found: Vec<String> = fenced.captures_iter(&text(path)).map(|block| block[1].to_owned()).collect();
    assert!(!found.is_empty(), "{path} has no {language} block");
    found
}

/// What a page's commands print, given its plan and an export of a month's runs.
fn follow(page: &str, export_name: &str, today: &str) -> String {
    let home = Home::at(today);
    let runs: Vec<Activity> = (1..30).map(|back| Activity::run(&day(today, -back), 8.0)).collect();
    home.write(export_name, zipped(&[("me_0_summarizedActivities.json", export(&runs).as_bytes())]));
    home.write("plan.csv", &blocks(page, "csv")[0]);
    let lines = blocks(page, "sh").concat();
    let commands: Vec<&str> =
        lines.lines().filter_map(|line| line.strip_prefix("formd ")?.split('#').next()).collect();
    assert!(commands.len() >= 5);
    // The daemon does not end, and has its own tests.
    let run = |command: &str| home.ok(if command.trim() == "run" { "run --help" } else { command });
    commands.into_iter().map(run).collect()
}

#[test]
fn the_readmes_commands_work() {
    says(&follow("README.md", "garmin-export.zip", "2026-06-17"), &["Tempo 8 km", "TSB"]);
}

#[test]
fn the_first_steps_lead_to_the_advice_that_they_show() {
    says(&follow("docs/start.md", "export.zip", "2026-06-15"), &[&blocks("docs/start.md", "text")[0]]);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let pages = std::fs::read_dir(project("docs")).unwrap().map(|page| page.unwrap().path());
    for page in pages.chain([project("README.md")]).filter(|page| page.extension().unwrap() == "md") {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.parent().unwrap().join(&found[1]) };
            assert!(target.exists(), "{} in {page:?}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let contents = std::fs::read_to_string(target).unwrap().to_lowercase().replace(['.', '`'], "");
            let mut headings = contents.lines().filter_map(|line| line.strip_prefix('#'));
            let is_it = |heading: &str| heading.trim_matches(['#', ' ']).replace(' ', "-") == anchor.as_str();
            assert!(headings.any(is_it), "{} in {page:?}", &found[0]);
        }
    }
}

#[test]
fn the_readme_shows_what_the_demo_prints() {
    says(&Home::at("2026-06-17").ok("demo"), &[&blocks("README.md", "text")[0]]);
}

#[test]
fn the_example_queries_give_rows() {
    let home = Home::at("2026-06-17");
    home.ok("demo");
    for query in blocks("docs/tables.md", "sql") {
        assert!(home.database().prepare(&query).unwrap().exists([]).unwrap(), "{query}");
    }
}

#[test]
fn the_example_config_loads_with_every_line_switched_on() {
    let home = Home::at("2026-06-17");
    let example = text("config/config.toml");
    for config in
        [Regex::new(r"(?m)^#(\w)").unwrap().replace_all(&example, "$1").into_owned(), example.clone()]
    {
        home.write("config.toml", config);
        home.ok("judge");
    }
    // The error for an unknown key lists the known ones, so none can be left out of the example.
    let quoted = Regex::new(r"`(\w+)`").unwrap();
    for section in [
        "athlete",
        "garmin",
        "intervals",
        "sync",
        "backup",
        "load",
        "grading",
        "plan",
        "http",
        "mcp",
        "brief",
        "brief.email",
        "brief.model",
    ] {
        home.write("config.toml", format!("[{section}]\nmisspelt = 1\n"));
        let error = home.fails("judge");
        says(&error, &["misspelt"]);
        for key in quoted.captures_iter(error.split(" for key").next().unwrap()).skip(1) {
            assert!(
                example.contains(&format!("#{} = ", &key[1])) || example.contains(&format!(".{}]", &key[1])),
                "{}",
                &key[1]
            );
        }
    }
}

#[test]
fn a_bad_setting_is_named() {
    let mut home = Home::at("2026-06-17");
    for (config, parts) in [
        ("athlete.timezone = 'Mars/Olympus'", ["timezone", "Mars/Olympus"]),
        ("athlete.max_hr = 19", ["athlete.max_hr", "19"]),
        ("athlete = { max_hr = 150, threshold_hr = 170 }", ["threshold_hr", "below"]),
        ("garmin.schedule = 'often'", ["garmin.schedule", "often"]),
        ("intervals.plan = true\nplan.source = 'a.csv'", ["intervals.plan", "plan.source"]),
        ("load.model = 'power'", ["power", "model"]),
        ("brief.ntfy_url = 'https://ntfy.example/s3cret", ["line 1", "config.toml"]),
    ] {
        home.write("config.toml", config);
        let error = home.fails("judge");
        says(&error, &parts);
        assert!(!error.contains("s3cret") && !std::fs::exists(home.path("data")).unwrap());
    }
    home.write("config.toml", "athlete.units = 'km'");
    says(&home.set("FORMD_ATHLETE__UNITS", "mi").ok("log today run --distance 8km"), &["5.0 mi"]);
}
