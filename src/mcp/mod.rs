//! The tools, the prompts and the resources over MCP. `web` serves them over HTTP.

pub mod stdio;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, Prompt, PromptArgument, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, Role,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Mutex;

use crate::answers::Desk;
use crate::answers::prompts::{self, PROMPTS};
use crate::answers::resources::RESOURCES;
use crate::answers::tools;

pub const LARGEST_MESSAGE: usize = 256 * 1024;

#[derive(Clone)]
pub struct Server {
    desk: Arc<Desk>,
    run_sql: bool,
    /// With several clients, one's slow answer must not hold up the others.
    is_shared: bool,
    /// Callers' own queries take turns, so that slow ones never hold every thread.
    turn_for_sql: Arc<Mutex<()>>,
}

impl Server {
    pub fn for_one_client(desk: Arc<Desk>, run_sql: bool) -> Server {
        Server { desk, run_sql, is_shared: false, turn_for_sql: Arc::default() }
    }

    pub fn shared(desk: Arc<Desk>, run_sql: bool) -> Server {
        Server { is_shared: true, ..Server::for_one_client(desk, run_sql) }
    }
}

fn describe(tool: &tools::Tool) -> Tool {
    let output = (tool.output_schema)().as_object().cloned().unwrap_or_default();
    Tool::new(tool.name, tool.description, (tool.input_schema)())
        .with_raw_output_schema(Arc::new(output))
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts().build(),
        )
        .with_server_info(Implementation::new("formd", env!("CARGO_PKG_VERSION")))
        .with_instructions(prompts::instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::offered(self.run_sql).map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::find(&request.name, self.run_sql)
            .map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let (desk, arguments) = (Arc::clone(&self.desk), request.arguments.unwrap_or_default());
        // Without arguments an answer is a lookup, quicker than handing it to another thread.
        let is_sql = tool.name == tools::RUN_SQL;
        let answer = if arguments.is_empty() || !(self.is_shared || is_sql) {
            (tool.call)(&desk, &arguments)
        } else {
            let turn = if is_sql { Some(Arc::clone(&self.turn_for_sql).lock_owned().await) } else { None };
            let on_another_thread = tokio::task::spawn_blocking(move || {
                let _turn = turn;
                (tool.call)(&desk, &arguments)
            });
            on_another_thread.await.unwrap_or_else(|error| Err(error.into()))
        };
        let failed =
            |error: anyhow::Error| CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]);
        Ok(answer.map_or_else(failed, CallToolResult::structured).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let argument = |&(name, about): &(&str, &str)| {
            PromptArgument::new(name).with_description(about).with_required(false)
        };
        let listed = PROMPTS.iter().map(|prompt| {
            let arguments = prompt.arguments.iter().map(argument).collect();
            Prompt::new(prompt.name, Some(prompt.description), Some(arguments)).with_title(prompt.title)
        });
        Ok(ListPromptsResult::with_all_items(listed.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let Some(prompt) = PROMPTS.iter().find(|prompt| prompt.name == request.name) else {
            let known: Vec<&str> = PROMPTS.iter().map(|prompt| prompt.name).collect();
            return Err(ErrorData::invalid_params(format!("the prompts are: {}", known.join(", ")), None));
        };
        let arguments = request.arguments.unwrap_or_default();
        let given = |name: &str| {
            Some(arguments.get(name)?.as_str()?.trim().to_owned()).filter(|text| !text.is_empty())
        };
        let message = PromptMessage::new_text(Role::User, prompt.text(given));
        Ok(GetPromptResult::new(vec![message]).with_description(prompt.description).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let listed = RESOURCES.iter().map(|resource| {
            Resource::new(resource.uri, resource.name)
                .with_description(resource.description)
                .with_mime_type(resource.mime_type)
        });
        Ok(ListResourcesResult::with_all_items(listed.collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let Some(resource) = RESOURCES.iter().find(|resource| resource.uri == request.uri) else {
            let known: Vec<&str> = RESOURCES.iter().map(|resource| resource.uri).collect();
            return Err(ErrorData::resource_not_found(
                format!("the resources are: {}", known.join(", ")),
                None,
            ));
        };
        Ok(ReadResourceResult::new(vec![ResourceContents::text((resource.text)(), resource.uri)]).into())
    }
}
