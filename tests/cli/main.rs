//! Tests that drive the real binary, most of them over its socket.

mod agent;
mod arguments;
mod check;
mod commands;
mod conversation;
mod daemon;
mod docs;
mod doors;
mod eval;
mod execute;
mod fairness;
mod fuzzy;
mod import;
mod judge;
mod layout;
mod learning;
mod limits;
mod llm;
mod logs;
mod mcp;
mod once;
mod products;
mod providers;
mod proxy;
mod regex;
mod released;
mod reload;
mod secrets;
mod stopping;
#[path = "../support/mod.rs"]
mod support;
mod tokens;
mod turns;
mod unasked;
mod values;
