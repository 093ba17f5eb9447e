//! One MCP server: started or reached, watched for changes, and brought back when it dies.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientRequest, ErrorCode, ProtocolVersion, ServerResult,
    SubscriptionFilter, Tool,
};
use rmcp::service::{
    ClientLifecycleMode, ClientServiceExt, NotificationContext, PeerRequestOptions, RequestHandle, RunningService,
};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{ClientHandler, Peer, RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use crate::args::Args;
use crate::execute::command::bare_command;
use crate::execute::runner::read_output;
use crate::execute::{Failure, FailureCode};
use crate::outbound;
use crate::outbound::backoff;
use crate::registry::spec::McpServerSpec;

const SILENCE: Duration = Duration::from_secs(60);
/// Lists are read again this often, which also shows whether the server is alive.
const RELIST: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub struct Connection {
    name: String,
    spec: McpServerSpec,
    folder: PathBuf,
    known: Mutex<Known>,
    stale: Arc<Notify>,
}

#[derive(Default)]
struct Known {
    peer: Option<Peer<RoleClient>>,
    /// The latest list, which outlasts the connection.
    tools: Option<Vec<Tool>>,
    fault: Option<String>,
    changes: u64,
}

struct Listener(Arc<Notify>);

impl ClientHandler for Listener {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}

/// Tells the server to stop if the caller gives up.
struct Cancels(Option<RequestHandle<RoleClient>>);

impl Drop for Cancels {
    fn drop(&mut self) {
        self.0
            .take()
            .into_iter()
            .for_each(|request| _ = super::runtime().spawn(request.cancel(Some("timed out".into()))));
    }
}

impl Connection {
    pub fn new(name: &str, spec: McpServerSpec, folder: &Path) -> Self {
        Self { name: name.into(), spec, folder: folder.into(), known: Mutex::default(), stale: Arc::default() }
    }

    pub fn is_starting(&self) -> bool {
        let known = self.known.lock();
        known.tools.is_none() && known.fault.is_none()
    }

    pub fn changes(&self) -> u64 {
        self.known.lock().changes
    }

    pub fn listing(&self) -> Result<Vec<Tool>, String> {
        let known = self.known.lock();
        known.tools.clone().ok_or_else(|| known.fault.clone().unwrap_or("it has not answered yet".into()))
    }

    pub async fn keep_up(self: Arc<Self>) {
        let mut failures = 0;
        loop {
            let started = Instant::now();
            let Err(fault) = self.stay_connected().await;
            tracing::warn!(server = self.name, "the MCP server is down, and is tried again: {fault}");
            self.known.lock().peer = None;
            self.known.lock().fault = Some(fault.to_string());
            failures = if started.elapsed() > SILENCE { 0 } else { failures + 1 };
            sleep(backoff(failures)).await;
        }
    }

    async fn stay_connected(&self) -> Result<std::convert::Infallible> {
        let service = timeout(SILENCE, self.connect()).await.context("it does not answer")??;
        let (peer, stale) = (service.peer().clone(), Arc::clone(&self.stale));
        // Servers of the 2026 protocol announce changes only to those who subscribe.
        let _subscription = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(async move {
            let mut subscription =
                peer.listen(SubscriptionFilter::builder().tools_list_changed().build()).await.ok()?;
            while subscription.next().await.ok()?.is_some() {
                stale.notify_one();
            }
            Some(())
        }));
        loop {
            let tools = timeout(SILENCE, service.list_all_tools()).await.context("it does not list its tools")??;
            {
                let mut known = self.known.lock();
                known.changes += u64::from(known.tools.as_ref() != Some(&tools));
                (known.peer, known.tools) = (Some(service.peer().clone()), Some(tools));
            }
            let closed = async {
                while !service.is_transport_closed() {
                    sleep(LOOK_EVERY).await;
                }
            };
            tokio::select! {
                () = closed => return Err(anyhow!("it has exited")),
                _ = timeout(RELIST, self.stale.notified()) => {}
            }
        }
    }

    async fn connect(&self) -> Result<RunningService<RoleClient, Listener>> {
        let listener = Listener(Arc::clone(&self.stale));
        let lifecycle = ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            legacy_version: Some(ProtocolVersion::V_2025_11_25),
        };
        let Some(url) = &self.spec.url else {
            let command = bare_command(&self.spec.command, &self.spec.env, &self.folder);
            let spawned = TokioChildProcess::builder(command).stderr(Stdio::null()).spawn();
            let (child, _) = spawned.map_err(|error| anyhow!("cannot start `{}`: {error}", self.spec.command[0]))?;
            // What a server prints may hold its secrets, so it is not passed on.
            let advice = |error| anyhow!("{error}; run `{}` by hand to see what it prints", self.spec.command[0]);
            return listener.serve_with_lifecycle(child, lifecycle).await.map_err(advice);
        };
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        if let Some(name) = &self.spec.token_env {
            config = config.auth_header(
                std::env::var(name).with_context(|| format!("the environment variable {name} is not set"))?,
            );
        }
        let client = outbound::client(&url.parse()?).map_err(|cause| anyhow!(cause))?;
        Ok(listener.serve_with_lifecycle(StreamableHttpClientTransport::with_client(client, config), lifecycle).await?)
    }

    pub async fn call(&self, tool: &str, args: &Args) -> Result<Value, Failure> {
        let down = || FailureCode::Transient.because(format!("the MCP server `{}` is down", self.name));
        let peer = self.known.lock().peer.clone().filter(|peer| !peer.is_transport_closed()).ok_or_else(down)?;
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(
            CallToolRequestParams::new(tool.to_owned()).with_arguments(args.clone()),
        ));
        let mut pending = Cancels(Some(
            peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.map_err(|_| down())?,
        ));
        let answer = match &mut pending.0 {
            Some(request) => (&mut request.rx).await.unwrap_or(Err(ServiceError::TransportClosed)),
            None => Err(ServiceError::TransportClosed),
        };
        pending.0 = None;
        let result = match answer {
            Ok(ServerResult::CallToolResult(result)) => result,
            Ok(_) => return Err(FailureCode::Fatal.because("the tool wants more input, which intentd cannot give")),
            Err(ServiceError::McpError(error)) if error.code == ErrorCode::INVALID_PARAMS => {
                return Err(FailureCode::BadArguments.because(error.message));
            }
            Err(ServiceError::McpError(error)) => return Err(FailureCode::Fatal.because(error.message)),
            Err(error) => {
                self.stale.notify_one();
                return Err(FailureCode::OutcomeUnknown.because(error));
            }
        };
        let text = result.content.iter().map(|part| as_words(&json!(part))).collect::<Vec<_>>().join("\n");
        match result.is_error {
            // MCP means such errors for the model to correct.
            Some(true) => Err(FailureCode::BadArguments.because(text)),
            _ => Ok(read_output(result.structured_content.map_or(text, |content| content.to_string()).as_bytes())),
        }
    }
}

/// One part of a tool's result: its text, or else what it is and where.
fn as_words(part: &Value) -> String {
    let own = part.get("resource").unwrap_or(part);
    if let Some(text) = own["text"].as_str() {
        return text.into();
    }
    let name =
        ["title", "name"].into_iter().find_map(|key| own[key].as_str()).or(part["type"].as_str()).unwrap_or("content");
    own["uri"].as_str().map_or_else(|| format!("[{name}]"), |uri| format!("[{name}]({uri})"))
}
