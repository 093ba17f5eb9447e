//! `intentd mcp`: the registry's tools as an MCP server on standard input and output.
//!
//! The model on the other end gives only a tool's arguments or a sentence. Who it is comes from the
//! flags, and it can confirm nothing.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use intentd::api::{ErrorCode, Op, Reply, Request, Status};
use intentd::args::as_text;
use intentd::daemon::Watch;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

use super::client::{Client, Speaker, Target};

const ROUTE: &str = "route";

#[derive(Args)]
pub struct Mcp {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    speaker: Speaker,
}

#[derive(Clone)]
struct Door {
    client: Arc<Client>,
    common: Request,
}

impl Mcp {
    pub async fn run(self) -> Result<ExitCode> {
        let door = Door { client: Arc::new(self.target.reach().await?), common: self.speaker.request() };
        if let Client::Local(service) = &*door.client {
            tokio::spawn(Watch::start(Arc::clone(service)).run());
        }
        let running = door.clone().serve(rmcp::transport::stdio()).await?;
        let peer = running.peer().clone();
        tokio::spawn(async move {
            let mut served = None;
            while let Ok(stats) = door.ask(Request { op: Op::Stats, ..Request::default() }).await {
                if served.replace(stats.revision).is_some_and(|earlier| earlier != stats.revision) {
                    _ = peer.notify_tool_list_changed().await;
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        });
        running.waiting().await?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Door {
    async fn ask(&self, request: Request) -> Result<Reply, ErrorData> {
        let request = Request { user: self.common.user.clone(), role: self.common.role.clone(), ..request };
        self.client.ask(request).await.map_err(|error| ErrorData::internal_error(format!("{error:#}"), None))
    }
}

impl ServerHandler for Door {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build();
        ServerConfig::new(capabilities).with_server_info(Implementation::new("intentd", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = json!(self.ask(Request { op: Op::Tools, ..Request::default() }).await?);
        let route = json!({
            "name": ROUTE,
            "description": "Find the tool calls that a sentence asks for. Nothing is run.",
            "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"], "additionalProperties": false},
            "annotations": {"readOnlyHint": true},
        });
        let own = listed["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|tool| tool["allowed"] == true && tool["name"] != ROUTE);
        let tools = own.map(|tool| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["parameters"]})).chain([route]);
        let tools = tools.map(serde_json::from_value::<Tool>).collect::<Result<_, _>>();
        tools.map(ListToolsResult::with_all_items).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let request = match &*call.name {
            ROUTE => Request {
                text: call.arguments.and_then(|args| Some(args.get("text")?.as_str()?.into())),
                ..Request::default()
            },
            name => Request {
                op: Op::Call,
                tool: Some(name.into()),
                args: call.arguments.map(Box::new),
                ..Request::default()
            },
        };
        let (routes, reply) = (request.op == Op::Route, self.ask(request).await?);
        let text = |text: String| vec![ContentBlock::text(text)];
        let result = match (reply.status, reply.calls.first().and_then(|call| call.result.clone())) {
            _ if reply.error.as_ref().is_some_and(|fault| fault.code == ErrorCode::UnknownTool) => {
                return Err(ErrorData::invalid_params(super::show::reply(&reply), None));
            }
            (status, _) if routes && status != Status::Error || status == Status::Ready => {
                CallToolResult::structured(json!(reply))
            }
            (Status::Done, Some(result)) if result.is_object() && reply.reply.is_none() => {
                CallToolResult::structured(result)
            }
            (Status::Done, Some(result)) => {
                CallToolResult::success(text(reply.reply.unwrap_or_else(|| as_text(&result))))
            }
            (Status::NeedsConfirmation, _) => CallToolResult::error(text(
                "Not run: a person must confirm this call, which cannot be done through MCP.".into(),
            )),
            _ => CallToolResult::error(text(super::show::reply(&reply))),
        };
        Ok(result.into())
    }
}
