//! Who may ask over HTTP, and that the athlete's text stays text.

use crate::support::{Activity, Daemon, Home, says};

const ROUTES: [&str; 4] = ["/", "/plan.ics", "/metrics", "/mcp"];

fn guarded() -> (Home, Daemon) {
    let mut home = Home::at("2026-06-15");
    home.ok("log yesterday run --distance 5km");
    let token = home.write("token", "open-sesame\n");
    home.set("FORMD_HTTP__TOKEN_FILE", &token).set("FORMD_HTTP__ALLOWED_HOSTS", "home.lan,other.lan");
    let daemon = Daemon::start(&home);
    (home, daemon)
}

#[test]
fn with_a_token_everything_but_health_needs_it() {
    let (_home, daemon) = guarded();
    assert_eq!(daemon.get("/healthz").status, 200);
    for route in ROUTES {
        let with = |token: &str| {
            daemon.request("GET", route, &[&format!("Authorization: Bearer {token}")], "").status
        };
        assert_eq!([daemon.get(route).status, with("open-sesam"), with("")], [401; 3], "{route}");
        assert_eq!(with("open-sesame"), if route == "/mcp" { 405 } else { 200 }, "{route}");
    }
    for looked_for in
        ["oauth-protected-resource", "oauth-protected-resource/mcp", "oauth-authorization-server"]
    {
        assert_eq!(daemon.get(&format!("/.well-known/{looked_for}")).status, 404);
    }
    assert_eq!(daemon.get("/day/.well-known/x").status, 401);
}

#[test]
fn the_calendar_key_and_the_browser_cookie_each_open_one_thing() {
    let (home, daemon) = guarded();
    let url = home.ok("plan url");
    let key = url.trim().split_once("key=").unwrap().1;
    assert_eq!(ROUTES.map(|route| daemon.get(&format!("{route}?key={key}")).status), [401, 200, 401, 401]);
    assert_eq!(daemon.get("/plan.ics?key=open-sesame").status, 401);
    assert_eq!(daemon.request("GET", "/", &[&format!("Authorization: Bearer {key}")], "").status, 401);

    let sign_in = |token| {
        daemon.request(
            "POST",
            "/login",
            &["Content-Type: application/x-www-form-urlencoded"],
            &format!("token={token}"),
        )
    };
    assert_eq!(sign_in("guess").status, 401);
    let headers = sign_in("open-sesame").headers;
    assert!(headers.contains("httponly") && !headers.contains("sesame"));
    let cookie =
        format!("Cookie: {}", headers.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap());
    assert_eq!(ROUTES.map(|route| daemon.request("GET", route, &[&cookie], "").status), [200, 401, 401, 401]);
}

#[test]
fn one_sign_in_opens_every_page_and_leads_on_to_ours_alone() {
    let (home, daemon) = guarded();
    let id = home.all_activities()["activities"][0]["id"].as_str().unwrap().to_owned();
    let pages = ["/", "/plan", "/activities", &format!("/activity/{id}"), "/day/today", "/trends"];
    let sign_in = |next: &str| {
        let form = format!("token=open-sesame&next={next}");
        daemon.request("POST", "/login", &["Content-Type: application/x-www-form-urlencoded"], &form).headers
    };
    says(&sign_in("/trends%3Frange=1y"), &["location: /trends?range=1y\r"]);
    for elsewhere in [
        "//evil.example",
        "https://evil.example/plan",
        "/mcp",
        "/%5Cevil.example",
        "/plan%0D%0Ax:y",
        "/plan%23%01",
    ] {
        says(&sign_in(elsewhere), &["location: /\r"]);
    }
    let cookie =
        format!("Cookie: {}", sign_in("").split_once("set-cookie: ").unwrap().1.split(';').next().unwrap());
    for page in pages {
        let (outside, inside) = (daemon.get(page), daemon.request("GET", page, &[&cookie], ""));
        assert_eq!((outside.status, inside.status), (401, 200), "{page}");
        says(&outside.body, &[&format!(r#"name="next" value="{page}""#)]);
        says(&inside.body, &["Sign out"]);
    }
    let form = daemon.get("/login");
    assert!(form.status == 200 && form.body.contains(r#"action="/login""#));
    says(
        &daemon.request("POST", "/logout", &[&cookie], "").headers,
        &["formd_session=; path=/; max-age=0", "location: /login"],
    );
}

#[test]
fn with_no_token_there_is_no_signing_in_or_out() {
    let home = Home::at("2026-06-15");
    let daemon = Daemon::start(&home);
    says(&daemon.get("/login").headers, &["303", "location: /"]);
    assert!(!daemon.get("/").body.contains("Sign out"));
}

#[test]
fn the_feeds_address_is_one_that_can_be_reached() {
    let (mut home, daemon) = guarded();
    home.plan("2026-06-16,Easy 8 km\n");
    let key = home.ok("plan url").trim().split_once("key=").unwrap().1.to_owned();
    let page =
        daemon.request("GET", "/plan", &["Host: home.lan:8765", "Authorization: Bearer open-sesame"], "");
    says(&page.body, &[&format!(r#"href="webcal://home.lan:8765/plan.ics?key={key}""#)]);
    says(&home.set("FORMD_HTTP__LISTEN", "0.0.0.0:8765").ok("plan url"), &["http://home.lan:8765/"]);
    home.unset("FORMD_HTTP__ALLOWED_HOSTS");
    for everywhere in ["0.0.0.0:8765", "[::]:8765"] {
        let url: url::Url = home.set("FORMD_HTTP__LISTEN", everywhere).ok("plan url").trim().parse().unwrap();
        let address: std::net::IpAddr = url.host_str().unwrap().parse().unwrap();
        // Only an address of this machine can be bound.
        assert!(!address.is_unspecified() && std::net::UdpSocket::bind((address, 0)).is_ok(), "{url}");
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused_on_every_route() {
    let (_home, daemon) = guarded();
    for route in ROUTES.into_iter().chain(["/healthz", "/login", "/nowhere"]) {
        for header in [
            "Host: evil.example",
            "Host: localhost.evil.example",
            "Origin: https://evil.example",
            "Origin: null",
        ] {
            assert_eq!(
                daemon.request("GET", route, &[header, "Authorization: Bearer open-sesame"], "").status,
                403,
                "{route} {header}"
            );
        }
    }
    for header in ["Host: HOME.lan:8765", "Host: localhost", "Host: [::1]:1", "Origin: http://other.lan"] {
        assert_eq!(daemon.request("GET", "/healthz", &[header], "").status, 200, "{header}");
    }
}

#[test]
fn any_address_but_loopback_needs_a_token() {
    says(&Home::at("2026-06-15").set("FORMD_HTTP__LISTEN", "0.0.0.0:0").fails("run"), &["http.token_file"]);
}

pub const HOSTILE: [&str; 3] = [
    "<script>alert(1)</script> 5 km",
    "=1+1 5 km",
    "Easy \u{1b}[2J\u{9b}5 km\r\nBcc: someone@example.org\nEND:VEVENT",
];

pub fn with_hostile_names() -> Home {
    let home = Home::at("2026-06-15");
    home.plan(&HOSTILE.iter().map(|name| format!("2026-06-15,\"{name}\"\n")).collect::<String>());
    home.import(&[Activity::run("2026-06-14", 9.0).with("activityName", HOSTILE.concat())]);
    home.ok(&format!("note yesterday {}", shlex::try_quote(&HOSTILE.concat()).unwrap()));
    home
}

#[test]
fn names_stay_text_everywhere() {
    let home = with_hostile_names();
    let daemon = Daemon::start(&home);
    let (page, feed) = (daemon.get("/"), daemon.get("/plan.ics").body);
    says(&page.headers, &["content-security-policy: default-src 'none'"]);
    let id = home.all_activities()["activities"][0]["id"].to_string();
    let own_page = format!("/activity/{}", id.trim_matches('"'));
    let paths = [
        "/",
        "/plan",
        "/day/today",
        "/day/yesterday",
        "/activities?text=%22%3E%3Cscript%3E",
        &own_page,
        "/day/%3Cscript%3E",
    ];
    let pages = paths.map(|path| daemon.get(path).body.replacen(r#"<script type="module">"#, "", 1));
    for markup in pages.iter().chain(&[home.ok("brief --format html"), home.ok("brief --format markdown")]) {
        assert!(markup.contains("&lt;script&gt;") && !markup.contains("<script"), "{markup}");
    }
    assert_eq!(feed.lines().filter(|line| *line == "END:VEVENT").count(), 3);
    says(&home.ok("plan export"), &[",'=1+1 5 km,"]);
    let commands = [
        "activities --text script",
        "note yesterday",
        "brief",
        "brief --format json",
        "plan show",
        "plan export",
        "plan import plan.csv --dry-run",
        "call daily_snapshot",
        "call query_activities",
    ];
    let printed = commands
        .into_iter()
        .chain([format!("activity {id}").as_str()])
        .map(|command| home.ok(command))
        .collect::<String>();
    assert!(![printed, pages.concat(), feed].concat().contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn a_workout_keeps_its_uid_through_edits_and_shares_it_with_nobody() {
    let events = |daemon: &Daemon| -> std::collections::BTreeMap<String, String> {
        let feed = daemon.get("/plan.ics").body;
        let field = |event: &str, name: &str| {
            event.lines().find_map(|line| line.strip_prefix(name)).unwrap().to_owned()
        };
        feed.split("BEGIN:VEVENT")
            .skip(1)
            .map(|event| (field(event, "SUMMARY:"), field(event, "UID:")))
            .collect()
    };
    let (home, other) = (Home::at("2026-06-15"), Home::at("2026-06-15"));
    for home in [&home, &other] {
        home.plan(
            "2026-06-16,Easy 8 km\n2026-06-16,Swim 2 km\n2026-06-17,Long 20 km\n2026-06-19,Easy 5 km\n",
        );
    }
    let daemon = Daemon::start(&home);
    let before = events(&daemon);
    assert!(events(&Daemon::start(&other)).values().all(|uid| !before.values().any(|ours| ours == uid)));

    home.ok("plan move 2026-06-16 2026-06-17 --workout 1");
    home.ok("plan move 2026-06-17 2026-06-18 --workout 1");
    assert_eq!(events(&daemon), before);
    home.ok("plan set 2026-06-19 'Easy 6 km'");
    home.ok("plan set 2026-06-16 'Ride 30 km' --workout 2");
    let after = events(&daemon);
    assert_eq!(after["Easy 6 km"], before["Easy 5 km"]);
    assert!(!before.values().any(|uid| *uid == after["Ride 30 km"]));
}

#[test]
fn the_feed_keeps_its_uids_and_gains_verdicts() {
    let home = Home::at("2026-06-15");
    home.plan("2026-06-14,Easy 8 km\n2026-06-15,Rest\n2026-06-16,Long 20 km\n");
    let daemon = Daemon::start(&home);
    let lines = |name: &str| {
        daemon
            .get("/plan.ics")
            .body
            .lines()
            .filter(|line| line.starts_with(name))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let uids = lines("UID");
    assert_eq!(lines("SUMMARY"), ["SUMMARY:Easy 8 km [missed]", "SUMMARY:Long 20 km"]);
    home.ok("log yesterday run --distance 8km");
    home.plan("2026-06-14,Easy 8 km\n2026-06-16,Long 22 km\n");
    assert_eq!((lines("UID"), lines("SUMMARY")[0].as_str()), (uids, "SUMMARY:Easy 8 km [done\\, on target]"));
}
