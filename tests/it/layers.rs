//! Each module uses only what the table in `docs/architecture.md` allows it.

use regex::Regex;

use crate::support::project;

/// Each module of the table with the paths that it may use, such as `model` or `judge::news`.
fn table() -> Vec<(String, Vec<String>)> {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let quoted = Regex::new(r"`([\w:]+)`").unwrap();
    let names = |cell: &str| quoted.captures_iter(cell).map(|name| name[1].to_owned()).collect::<Vec<_>>();
    let rows = page
        .lines()
        .skip_while(|line| !line.ends_with("| May use |"))
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let mut table = Vec::new();
    for cells in rows.map(|row| row.split('|').collect::<Vec<_>>()) {
        table.extend(names(cells[1]).into_iter().map(|module| (module, names(cells[3]))));
    }
    table
}

/// What a file of a module does that it may not. `depth` is 1 for the module's own file.
fn breaches(code: &str, module: &str, depth: usize, allowed: &[String]) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests").next().unwrap();
    let mut found = Vec::new();
    for used in Regex::new(r"\bcrate::(\w*)(?:::(\w+|\{[^;]*))?").unwrap().captures_iter(code) {
        let items = used.get(2).map_or("", |items| items.as_str()).trim_start_matches('{').split(',');
        for item in items.map(|item| {
            item.trim().split(|mark: char| !mark.is_alphanumeric() && mark != '_').next().unwrap()
        }) {
            let path = format!("{}::{item}", &used[1]);
            if used[1] != *module && !allowed.iter().any(|allowed| *allowed == used[1] || *allowed == path) {
                found.push(path);
            }
        }
    }
    let ways_out = [
        ("super::".repeat(depth), true),
        ("rusqlite".to_owned(), module != "store"),
        ("std::fs".to_owned(), ["model", "workout", "analysis", "judge"].contains(&module)),
    ];
    found.extend(
        ways_out
            .into_iter()
            .filter(|(text, is_barred)| *is_barred && code.contains(text))
            .map(|(text, _)| text),
    );
    found
}

#[test]
fn no_arrow_runs_backwards() {
    let (source, table) = (project("src"), table());
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let mut all_breaches = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let is_wiring_or_test =
            ["lib", "main", "fuzz", "judge/plan/properties"].iter().any(|name| path.starts_with(name));
        if is_wiring_or_test {
            continue;
        }
        let module = path.iter().next().unwrap().to_str().unwrap();
        let (_, allowed) = table
            .iter()
            .find(|row| row.0 == module)
            .unwrap_or_else(|| panic!("{module} is not in the table"));
        let depth = path.iter().filter(|part| *part != "mod").count();
        let found = breaches(&std::fs::read_to_string(&file).unwrap(), module, depth, allowed);
        all_breaches.extend(found.into_iter().map(|used| format!("{} uses {used}", path.display())));
    }
    assert_eq!(all_breaches, [""; 0]);
}

#[test]
fn the_table_itself_runs_one_way() {
    let table = table();
    for (place, (module, allowed)) in table.iter().enumerate() {
        for used in allowed.iter().map(|path| path.split("::").next().unwrap()) {
            assert!(
                table[..place].iter().any(|row| row.0 == used),
                "{module} may use {used}, which is not above it"
            );
        }
    }
}

#[test]
fn a_breach_is_seen_however_it_is_written() {
    let allowed = ["model".to_owned(), "judge::news".to_owned()];
    for (code, is_breach) in [
        (
            "use crate::model::day::{Day, Span}; use crate::judge::news; use crate::web::page; use super::x;",
            false,
        ),
        ("use crate::judge::{news, bands};", true),
        ("let rows = crate::store::Reader::new();", true),
        ("use crate::{store, model};", true),
        ("use super::super::store;", true),
        ("use rusqlite::Connection;", true),
    ] {
        assert_eq!(!breaches(code, "web", 2, &allowed).is_empty(), is_breach, "{code}");
    }
}
