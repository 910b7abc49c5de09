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

#[test]
fn the_readmes_commands_work() {
    let home = Home::at("2026-06-17");
    let runs: Vec<Activity> = (1..30).map(|back| Activity::run(&day("2026-06-17", -back), 8.0)).collect();
    home.write("garmin-export.zip", zipped(&[("me_0_summarizedActivities.json", export(&runs).as_bytes())]));
    home.write("plan.csv", &blocks("README.md", "csv")[0]);
    let lines = blocks("README.md", "sh").concat();
    let commands: Vec<&str> =
        lines.lines().filter_map(|line| line.strip_prefix("formd ")?.split('#').next()).collect();
    assert!(commands.len() >= 5);
    for command in commands {
        // These two need a key, and have their own tests.
        home.ok(&if ["init", "run"].contains(&command.trim()) {
            format!("{command} --help")
        } else {
            command.to_owned()
        });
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
