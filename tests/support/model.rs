//! A scripted HTTP server that stands in for a model or a tool's API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Act {
    /// A status, more header lines, and a body.
    Send(u16, String, String),
    /// Waits until the client gives up.
    Stall,
    HangUp,
}

#[derive(Clone, Debug)]
pub struct Seen {
    pub head: String,
    pub text: String,
    pub body: Value,
}

pub struct Mock {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    pub abandoned: Arc<AtomicUsize>,
}

pub fn json(status: u16, body: Value) -> Act {
    Act::Send(status, String::new(), body.to_string())
}

pub fn message(message: Value, finish_reason: &str) -> Act {
    json(
        200,
        json!({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": {"prompt_tokens": 40, "completion_tokens": 9}}),
    )
}

pub fn says(content: &str) -> Act {
    message(json!({"role": "assistant", "content": content}), "stop")
}

pub fn calls(name: &str, arguments: Value) -> Act {
    let call = json!({"id": "c1", "type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
    message(json!({"role": "assistant", "content": null, "tool_calls": [call]}), "tool_calls")
}

impl Mock {
    /// Plays the acts in order, and repeats the last.
    pub fn playing(acts: Vec<Act>) -> Self {
        Self::answering(move |index, _| acts[index.min(acts.len() - 1)].clone())
    }

    pub fn answering(answer: impl Fn(usize, &Seen) -> Act + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
            abandoned: Arc::default(),
        };
        let shared = Arc::new((answer, mock.seen.clone(), mock.abandoned.clone()));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let (request, mut seen) = (read_request(&stream)?, shared.1.lock().unwrap());
                    seen.push(request.clone());
                    let index = seen.len() - 1;
                    drop(seen);
                    match shared.0(index, &request) {
                        Act::Send(status, headers, body) => {
                            let kind = if headers.contains("Content-Type") {
                                ""
                            } else {
                                "Content-Type: application/json\r\n"
                            };
                            _ = write!(
                                stream,
                                "HTTP/1.1 {status} X\r\n{headers}{kind}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
                                body.len()
                            );
                        }
                        Act::Stall => _ = (stream.read(&mut [0]), shared.2.fetch_add(1, Ordering::SeqCst)),
                        Act::HangUp => {}
                    }
                    Some(())
                });
            }
        });
        mock
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// An `llm` block that points here, with more `settings`.
    pub fn block(&self, settings: &str) -> String {
        format!("llm: {{base_url: '{}/v1', model: m, api_key_env: TEST_KEY, {settings}}}\n", self.url)
    }
}

fn read_request(stream: &TcpStream) -> Option<Seen> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut text = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut text).ok()?;
    (!head.is_empty()).then(|| Seen { head, body: serde_json::from_str(&text).unwrap_or_default(), text })
}
