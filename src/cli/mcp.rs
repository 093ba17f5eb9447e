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
use intentd::text::hash_text;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::watch;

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
    /// Marked whenever the registry changes.
    changes: watch::Receiver<()>,
}

impl Mcp {
    pub async fn run(self) -> Result<ExitCode> {
        let (client, (changed, changes)) = (Arc::new(self.target.reach().await?), watch::channel(()));
        let door = Door { client, common: self.speaker.request(), changes };
        if let Client::Local(service) = &*door.client {
            tokio::spawn(Watch::start(Arc::clone(service)).run());
        }
        tokio::spawn(door.clone().watch_revision(changed));
        let running = door.serve(rmcp::transport::stdio()).await?;
        running.waiting().await?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Door {
    async fn ask(&self, request: Request) -> Result<Reply, ErrorData> {
        let request = Request { user: self.common.user.clone(), role: self.common.role.clone(), ..request };
        self.client.ask(request).await.map_err(|error| ErrorData::internal_error(format!("{error:#}"), None))
    }

    async fn watch_revision(self, changed: watch::Sender<()>) {
        let mut served = None;
        while let Ok(stats) = self.ask(Request { op: Op::Stats, ..Request::default() }).await {
            if served.replace(stats.revision).is_some_and(|earlier| earlier != stats.revision) {
                changed.send_replace(());
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// Those that the model may call, as the `tools` op describes them.
    async fn tools(&self) -> Result<Vec<Value>, ErrorData> {
        let listed = json!(self.ask(Request { op: Op::Tools, ..Request::default() }).await?);
        let tools = listed["tools"].as_array().into_iter().flatten();
        Ok(tools.filter(|tool| tool["allowed"] == true && tool["name"] != ROUTE).cloned().collect())
    }

    /// The registry's name of the tool that is listed as `listed`.
    async fn own_name(&self, listed: &str) -> Result<String, ErrorData> {
        let ends_in_hash =
            listed.rsplit('_').next().is_some_and(|end| end.len() == 8 && u32::from_str_radix(end, 16).is_ok());
        let tools = if ends_in_hash { self.tools().await? } else { Vec::new() };
        let mut names = tools.iter().filter_map(|tool| tool["name"].as_str());
        Ok(names.find(|name| listed_name(name) == listed).unwrap_or(listed).into())
    }
}

/// MCP advises at most 128 ASCII letters, digits and `_-.`. Any other name keeps those, and a hash tells it apart.
fn listed_name(name: &str) -> String {
    let is_advised = |c: &char| c.is_ascii_alphanumeric() || "_-.".contains(*c);
    if name.len() <= 128 && name.chars().all(|c| is_advised(&c)) {
        return name.into();
    }
    let kept: String = name.chars().map(|c| if is_advised(&c) { c } else { '_' }).take(100).collect();
    format!("{}_{:08x}", kept.trim_matches('_'), hash_text(name) >> 32).trim_start_matches('_').into()
}

impl ServerHandler for Door {
    /// Only clients of the protocols before 2026 send this, and they hear of changes without asking.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.changes.clone();
        tokio::spawn(async move {
            while changes.changed().await.is_ok() && context.peer.notify_tool_list_changed().await.is_ok() {}
        });
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.changes.clone();
        changes.mark_unchanged();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                Ok(()) = changes.changed() => drop(context.sink().notify_tool_list_changed().await),
            }
        }
    }

    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build();
        ServerConfig::new(capabilities).with_server_info(Implementation::new("intentd", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let route = json!({
            "name": ROUTE,
            "description": "Find the tool calls that a sentence asks for. Nothing is run.",
            "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"], "additionalProperties": false},
            "annotations": {"readOnlyHint": true},
        });
        let entry = |tool: Value| {
            let name = tool["name"].as_str().unwrap_or_default();
            json!({"name": listed_name(name), "title": name, "description": tool["description"], "inputSchema": tool["parameters"]})
        };
        let tools = self.tools().await?.into_iter().map(entry).chain([route]);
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
                tool: Some(self.own_name(name).await?),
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
