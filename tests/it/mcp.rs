//! A real MCP client, on both transports.

use rmcp::model::{CallToolRequestParams, CallToolResult, GetPromptRequestParams, ReadResourceRequestParams};
use rmcp::service::RunningService;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::support::server::RUNTIME;
use crate::support::{Daemon, Home, project, says};

pub struct Client(RunningService<RoleClient, ()>);

impl Client {
    pub fn stdio(home: &Home) -> Client {
        let command = tokio::process::Command::from(home.command("mcp"));
        Client(RUNTIME.block_on(async { ().serve(TokioChildProcess::new(command).unwrap()).await }).unwrap())
    }

    pub fn http(daemon: &Daemon) -> Client {
        Client(
            RUNTIME
                .block_on(async {
                    ().serve(StreamableHttpClientTransport::from_uri(daemon.url("/mcp"))).await
                })
                .unwrap(),
        )
    }

    fn result(&self, tool: &'static str, arguments: Value) -> CallToolResult {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        RUNTIME.block_on(self.0.call_tool(request)).unwrap()
    }

    /// The structured answer, which the text must equal.
    pub fn call(&self, tool: &'static str) -> Value {
        let result = self.result(tool, json!({}));
        let text = &result.content[0].as_text().unwrap().text;
        assert_eq!(serde_json::from_str::<Value>(text).ok(), result.structured_content, "{text}");
        result.structured_content.unwrap()
    }
}

#[test]
fn both_transports_give_the_same_answers_and_errors() {
    let home = Home::at("2026-06-15");
    home.ok("demo");
    let daemon = Daemon::start(&home);
    for client in [Client::stdio(&home), Client::http(&daemon)] {
        assert_eq!(client.call("get_training_plan_progress")["days"], home.progress()["days"]);
        assert_eq!(client.call("training_load_status")["current"], home.load()["current"]);
        let refused = client.result("daily_snapshot", json!({ "date": "banana" }));
        assert!(
            refused.is_error == Some(true) && refused.content[0].as_text().unwrap().text.contains("banana")
        );
        says(
            client.0.peer_info().unwrap().instructions.as_ref().unwrap(),
            &["never use a shell or sqlite3", "exactly as given"],
        );
        let schema = RUNTIME
            .block_on(client.0.read_resource(ReadResourceRequestParams::new("formd://schema")))
            .unwrap();
        says(&json!(schema).to_string(), &["CREATE TABLE judgments"]);
        let format = ReadResourceRequestParams::new("formd://plan-format");
        let format = json!(RUNTIME.block_on(client.0.read_resource(format)).unwrap());
        let fenced = format["contents"][0]["text"].as_str().unwrap().split("```").nth(1).unwrap();
        home.write("example.csv", fenced.strip_prefix("csv").unwrap());
        let example = home.json("plan import example.csv --dry-run --json");
        assert_eq!((example["workouts"].as_array().unwrap().len(), &example["warnings"]), (7, &json!([])));
        assert!(RUNTIME.block_on(client.0.call_tool(CallToolRequestParams::new("run_sql"))).is_err());
    }
}

/// Each tool and command that a prompt or the instructions name must exist.
#[test]
fn the_prompts_and_instructions_name_real_tools_and_commands() {
    let home = Home::at("2026-06-15");
    let client = Client::stdio(&home);
    let prompts = RUNTIME.block_on(client.0.list_all_prompts()).unwrap();
    let names: Vec<&str> = prompts.iter().map(|prompt| prompt.name.as_str()).collect();
    assert_eq!(names, ["morning_check", "weekly_review", "write_plan"]);
    let text = |name: &str| {
        let given = json!({ "race": "A marathon on 4 October" }).as_object().unwrap().clone();
        let prompt =
            RUNTIME.block_on(client.0.get_prompt(GetPromptRequestParams::new(name).with_arguments(given)));
        prompt.map(|prompt| json!(prompt)["messages"][0]["content"]["text"].as_str().unwrap().to_owned())
    };
    says(&text("write_plan").unwrap(), &["A marathon on 4 October", "```csv"]);
    says(&text("other").unwrap_err().to_string(), &["morning_check"]);

    let instructions = client.0.peer_info().unwrap().instructions.clone().unwrap();
    says(&instructions, &["formd plan move FROM TO", "--away", "formd plan adapt", "formd note"]);
    let all = names.iter().map(|name| text(name).unwrap()).collect::<String>() + &instructions;
    let tools = json!(RUNTIME.block_on(client.0.list_all_tools()).unwrap()).to_string();
    for named in regex::Regex::new(r"`([a-z]+_[a-z_]+)`").unwrap().captures_iter(&all) {
        says(&tools, &[&format!("\"{}\"", &named[1])]);
    }
    for command in regex::Regex::new(r"`formd ((?:plan |threshold )?[a-z]+)").unwrap().captures_iter(&all) {
        home.ok(&format!("{} --help", &command[1]));
    }
}

#[test]
fn a_running_server_sees_a_database_that_appears_and_changes() {
    let home = Home::at("2026-06-15");
    let client = Client::stdio(&home);
    assert_eq!(client.result("training_load_status", json!({})).is_error, Some(true));
    assert!(!std::path::Path::new(&home.path("data")).exists(), "a reader creates nothing");
    home.ok("log yesterday run --load 100");
    assert_eq!(client.call("training_load_status")["current"]["ctl"], 2.4);
    home.ok("log yesterday ride --load 100");
    assert_eq!(client.call("training_load_status")["current"]["ctl"], 4.7);
}

/// The schemas are a promise. After adding to one, run this with FORMD_UPDATE_SNAPSHOTS=1.
#[test]
fn the_tool_surface_is_small_read_only_and_as_recorded() {
    let mut home = Home::at("2026-06-15");
    let tools =
        RUNTIME.block_on(Client::stdio(home.set("FORMD_MCP__RUN_SQL", "true")).0.list_all_tools()).unwrap();
    let size: usize = tools
        .iter()
        .map(|tool| {
            json!({ "name": tool.name, "description": tool.description, "inputSchema": tool.input_schema })
                .to_string()
                .len()
        })
        .sum();
    println!("the tools' names, descriptions and input schemas take {size} bytes");
    assert!(tools.len() == 14 && size < 7500);
    for tool in tools {
        assert_eq!(tool.annotations.as_ref().unwrap().read_only_hint, Some(true));
        assert!(tool.description.as_ref().unwrap().contains('?'));
        // Gemini refuses every tool of a server if one has a format that it does not know.
        assert!(!json!(tool).to_string().contains(r#""format":"#), "{}", tool.name);
        let (file, now) =
            (project(&format!("tests/snapshots/{}.json", tool.name)), format!("{:#}\n", json!(tool)));
        if std::env::var_os("FORMD_UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&file, &now).unwrap();
        }
        assert!(
            std::fs::read_to_string(&file).unwrap() == now,
            "{} differs from {}",
            tool.name,
            file.display()
        );
    }
}
