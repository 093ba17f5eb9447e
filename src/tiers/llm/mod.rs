//! The third tier: a language model that may only propose.

mod dialogue;
mod endpoint;
mod extract;
mod mend;
mod origin;
mod provider;
mod settings;
mod vet;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use jiff::Timestamp;
use moka::future::Cache;
use parking_lot::Mutex;
use serde_json::json;
use tokio::time::Instant;

pub use dialogue::{Completion, Dialogue, Offer, Purpose, RawCall, Turn};
pub use endpoint::{Endpoint, Usage};
pub use extract::read_text;
pub use provider::vouch_for;
pub use settings::{READ_MORE, Settings};
pub use vet::Vetter;

use crate::analysis::Analysis;
use crate::args::Kind;
use crate::judge::{BoundCall, Reason, Refusal};
use crate::values::Value;

const CACHED_BYTES: u64 = 16 << 20;
const CACHED_FOR: Duration = Duration::from_secs(3600);
/// How long an answer that depends on the clock stays true.
const SAME_MOMENT: Duration = Duration::from_secs(1);

/// What outlives a reload: connections, the breaker, the cache and the counters.
#[derive(Debug)]
pub struct Llm {
    endpoint: Mutex<Option<(String, Arc<Endpoint>)>>,
    cache: Cache<String, Answer>,
    pub usage: Usage,
}

/// Calls are kept as the model wrote them, and bound anew for each request.
#[derive(Clone, Debug)]
struct Answer {
    calls: Vec<RawCall>,
    /// When it was asked, if the model may have worked a time out from that.
    true_at: Option<Timestamp>,
}

impl Default for Llm {
    fn default() -> Self {
        let weigh = |key: &String, answer: &Answer| {
            (key.len() + answer.calls.iter().map(|call| 200 + call.arguments.to_string().len()).sum::<usize>()) as u32
        };
        let cache = Cache::builder().max_capacity(CACHED_BYTES).weigher(weigh).time_to_live(CACHED_FOR).build();
        Self { endpoint: Mutex::default(), cache, usage: Usage::default() }
    }
}

impl Llm {
    /// Frees the cached answers, which no later revision can use.
    pub fn forget(&self) -> impl Future<Output = ()> + use<> {
        let cache = self.cache.clone();
        cache.invalidate_all();
        async move { cache.run_pending_tasks().await }
    }

    pub fn endpoint(&self, settings: &Settings) -> Arc<Endpoint> {
        let identity = format!("{} {} {}", settings.url, settings.model, settings.concurrency);
        let mut current = self.endpoint.lock();
        current.take_if(|(other, _)| *other != identity);
        Arc::clone(&current.get_or_insert_with(|| (identity, Arc::new(Endpoint::new(settings)))).1)
    }

    /// The calls that the dialogue's last turn asks for. `situation` names all that the answer
    /// depends on besides the dialogue and the day. Identical requests share one attempt.
    pub async fn route(&self, vetter: Vetter<'_>, situation: &str) -> Result<Vec<BoundCall>, Refusal> {
        let (now, deadline) = (vetter.context.present.now(), Instant::now() + vetter.settings.timeout);
        let key = format!(
            "{situation} {} {:?} {:?} {:?} {:?}",
            now.date(),
            now.time_zone().iana_name(),
            vetter.dialogue.tools,
            vetter.dialogue.forbidden,
            vetter.dialogue.turns
        );
        let is_stale = |answer: &Answer| {
            answer.true_at.is_some_and(|then| then.duration_since(now.timestamp()).unsigned_abs() > SAME_MOMENT)
        };
        let ask = || async {
            let (completion, calls) = self.propose(&vetter, deadline).await?;
            Ok(Answer {
                true_at: leans_on_the_clock(&vetter, &calls).then(|| now.timestamp()),
                calls: completion.calls,
            })
        };
        let shared = tokio::time::timeout_at(
            deadline + Duration::from_millis(20),
            self.cache.entry_by_ref(&key).or_try_insert_with(ask()),
        )
        .await;
        let entry =
            shared.map_err(|_| vetter.settings.too_late())?.map_err(|pass: Arc<Refusal>| Refusal::clone(&pass))?;
        let answer = if is_stale(entry.value()) {
            let answer = ask().await?;
            self.cache.insert(key, answer.clone()).await;
            answer
        } else {
            self.usage.cache_hits.fetch_add(u64::from(!entry.is_fresh()), Relaxed);
            entry.into_value()
        };
        vetter.vet(&answer.calls).map_err(|fault| Refusal::detailed(Reason::LlmInvalid, fault))
    }

    /// The model's next turn, with its calls bound. One that does not bind is sent back once.
    pub async fn propose(
        &self,
        vetter: &Vetter<'_>,
        deadline: Instant,
    ) -> Result<(Completion, Vec<BoundCall>), Refusal> {
        let first = self.complete(vetter.dialogue, vetter.settings, deadline).await?;
        let fault = match vetter.vet(&first.calls) {
            Ok(calls) => return Ok((first, calls)),
            Err(fault) => fault,
        };
        let mut dialogue = vetter.dialogue.clone();
        let content =
            json!({"error": format!("Nothing was run: {fault}. Send the corrected calls, or none.")}).to_string();
        // Servers refuse a history that names a tool which was not offered.
        if first.calls.iter().all(|call| dialogue.offers.iter().any(|offer| offer.name == call.name)) {
            let results: Vec<_> = first
                .calls
                .iter()
                .map(|call| Turn::Result { call_id: call.id.clone(), content: content.clone(), is_error: true })
                .collect();
            dialogue.turns.push(Turn::Assistant { text: first.text, calls: first.calls });
            dialogue.turns.extend(results);
        } else {
            let made: Vec<_> =
                first.calls.iter().map(|call| json!({"name": call.name, "arguments": call.arguments})).collect();
            dialogue
                .turns
                .extend([Turn::Assistant { text: json!(made).to_string(), calls: Vec::new() }, Turn::Note(content)]);
        }
        let second = self.complete(&dialogue, vetter.settings, deadline).await?;
        let calls = vetter.vet(&second.calls).map_err(|fault| Refusal::detailed(Reason::LlmInvalid, fault))?;
        Ok((second, calls))
    }

    pub async fn complete(
        &self,
        dialogue: &Dialogue,
        settings: &Settings,
        deadline: Instant,
    ) -> Result<Completion, Refusal> {
        let completion = self.endpoint(settings).complete(dialogue, settings, deadline, &self.usage).await?;
        if completion.cut_off {
            Err(Refusal::detailed(Reason::LlmInvalid, "the model's reply was cut off"))
        } else {
            Ok(completion)
        }
    }
}

fn leans_on_the_clock(vetter: &Vetter, calls: &[BoundCall]) -> bool {
    let heard = vetter.dialogue.heard();
    let says_instant = Analysis::new(&heard, vetter.context)
        .values()
        .iter()
        .any(|found| matches!(found.value, Value::When(when) if when.is_instant()));
    let has_time = |call: &BoundCall| {
        let params = &vetter.scope.catalog[call.tool].signature.params;
        params.iter().any(|param| {
            matches!(param.ty.item().kind, Kind::Time | Kind::Datetime | Kind::Object(_))
                && call.bound.args.contains_key(&param.name)
        })
    };
    says_instant && !calls.is_empty() || calls.iter().any(has_time)
}
