//! The agent loop of `chat`: the LLM reads results, and calls more tools or replies.
//!
//! Results are data. Whatever they say, each further call passes the same gate as the first.

use serde_json::{Value, json};
use tokio::time::Instant;

use super::session::{Session, Stop};
use super::{Turn, replies};
use crate::api::{Call, Op, Reply, Status};
use crate::conversation::{Action, Event, Plan, Redacted, Redactor, as_turns, page};
use crate::judge::{BoundCall, Reason, Refusal};
use crate::router::Decision;
use crate::text::language::Language;
use crate::text::{Meaning, Sentence};
use crate::tiers::Tier;
use crate::tiers::llm::{self, Dialogue, Offer, Purpose, READ_MORE, RawCall, Vetter};

/// How much of a result the model sees at once.
const PAGE: usize = 4000;

impl Turn<'_> {
    /// `made` are the calls that this turn has already run. With none, `unsure` is the cheap tiers' decision.
    pub(super) async fn converse(
        &self,
        session: &mut Session,
        mut made: Vec<Call>,
        unsure: Option<Decision>,
    ) -> Result<Reply, Stop> {
        let history = session.history(self, &made).await?;
        let has_secrets = made.iter().any(|call| self.router().has_secrets(&call.tool));
        let stand_in = has_secrets.then(|| self.stand_in(&Redactor::new(self.router(), &made), made.iter()));
        let text = stand_in.as_deref().map_or(self.text(), String::as_str);
        let (Some(settings), Some(mut dialogue)) =
            (&self.router().llm, self.cascade.dialogue(Purpose::Chat, text, history))
        else {
            return Ok(finished(made, None));
        };
        self.show(&mut dialogue, &made, 0);
        for _ in 0..settings.max_turns {
            if let Some((plan, _)) = &mut session.record.thread().running {
                let settled = Plan { calls: made.clone(), ..Plan::clone(plan) };
                session.claim(self, &settled).await?;
            }
            let mut asked = dialogue.clone();
            asked.turns.extend((!made.is_empty()).then(|| llm::Turn::Note(self.summary(&made))));
            let vetter =
                Vetter { dialogue: &asked, settings, scope: self.cascade.scope(), context: self.cascade.context() };
            let (completion, proposed) =
                match self.unless_gone(self.service.llm.propose(&vetter, Instant::now() + settings.timeout)).await? {
                    Ok(answer) => answer,
                    Err(refusal) => return Ok(self.without_the_model(made, refusal, unsure)),
                };
            let reads: Vec<_> = completion.calls.iter().filter(|call| call.name == READ_MORE).collect();
            if proposed.is_empty() && reads.is_empty() && is_empty_promise(&completion.text, &dialogue, &made) {
                let reminder = "You called no tool. Call it now, or answer the user without naming any tool.";
                dialogue.turns.extend([
                    llm::Turn::Assistant { text: completion.text, calls: Vec::new() },
                    llm::Turn::Note(reminder.into()),
                ]);
                continue;
            } else if proposed.is_empty() && reads.is_empty() {
                return Ok(Reply { status: Status::Done, ..finished(made, Some(completion.text)) });
            }
            let first_new = dialogue.turns.len();
            for read in reads {
                dialogue.turns.extend(read_page(read, &Redactor::new(self.router(), &made).calls(&made)));
            }

            let is_new = |new: &BoundCall| {
                made.iter().all(|call| call.tool != self.router().catalog[new.tool].name || call.args != new.bound.args)
            };
            let calls = self.cascade.in_sequence(self.text(), proposed.into_iter().filter(is_new).collect());
            if let Some(reply) = self.run_proposed(session, calls, &mut made, &mut dialogue).await? {
                return Ok(reply);
            }
            // The turns were made anew from the calls as they ran, without the thinking that led to them.
            for turn in &mut dialogue.turns[first_new..] {
                if let llm::Turn::Assistant { calls, .. } = turn {
                    calls
                        .iter_mut()
                        .zip(&completion.calls)
                        .take(1)
                        .for_each(|(ran, own)| ran.thoughts = own.thoughts.clone());
                }
            }
        }
        let detail = format!("the model had not replied after {} turns", settings.max_turns);
        Ok(Reply {
            status: Status::Failed,
            reason: Some(Reason::TooManyTurns),
            detail: Some(detail),
            ..finished(made, Some(Language::of(self.text()).speech.no_model.into()))
        })
    }

    /// Returns the reply that ends the turn, if these calls do.
    async fn run_proposed(
        &self,
        session: &mut Session,
        calls: Vec<BoundCall>,
        made: &mut Vec<Call>,
        dialogue: &mut Dialogue,
    ) -> Result<Option<Reply>, Stop> {
        if calls.is_empty() {
            return Ok(None);
        }
        let mut plan = Plan::new(self.router(), Some(Tier::Llm), calls, self.text());
        plan.dangerous |= session.dangerous;
        let reply = match self.step(session, Event::Propose(plan)) {
            Action::Release(mut plan) => {
                self.admit(session, &mut plan, Op::Chat).await?;
                self.advance(session, plan, Op::Chat).await?
            }
            held => return Ok(Some(Reply { completed: std::mem::take(made), ..self.hold(held).await })),
        };
        if self.must_report(&reply) {
            return Ok(Some(match reply.status {
                Status::Ready => Reply { completed: std::mem::take(made), ..reply },
                _ => finished([std::mem::take(made), reply.calls].concat(), reply.reply),
            }));
        }
        let first_new = made.len();
        made.extend(reply.calls);
        self.show(dialogue, made, first_new);
        Ok(None)
    }

    /// Adds the calls from `first` on with the first page of each result, and a way to read on if there is more.
    fn show(&self, dialogue: &mut Dialogue, made: &[Call], first: usize) {
        let redactor = Redactor::new(self.router(), made);
        // The model has had the secret that it needed from the sentence.
        for turn in &mut dialogue.turns {
            if let llm::Turn::User(text) = turn {
                *text = redactor.text(text).into_inner();
            }
        }
        let mut is_cut = false;
        let shown = |call: &Call, result: &Value| {
            let (mut first, pages) = page(result, 0, PAGE);
            if pages > 1 {
                (first["more"], is_cut) = (format!("Call {READ_MORE} with call {} and a page.", call.id).into(), true);
            }
            first
        };
        dialogue.turns.extend(as_turns(&redactor.calls(&made[first..]), self.router(), shown));
        if is_cut && dialogue.offers.iter().all(|offer| offer.name != READ_MORE) {
            let number = json!({"type": "integer"});
            let schema = json!({"type": "object", "properties": {"call": number, "page": number}, "required": ["call", "page"], "additionalProperties": false});
            dialogue.offers.push(Offer::new(READ_MORE, "Read a further page of a long result.", schema));
        }
    }

    fn summary(&self, made: &[Call]) -> String {
        let redactor = Redactor::new(self.router(), made);
        let line = |call: &Call| {
            format!("\n- {}: {}", *redactor.call(call), if call.error.is_some() { "failed" } else { "done" })
        };
        format!("Calls already made, which will not be repeated:{}", made.iter().map(line).collect::<String>())
    }

    fn without_the_model(&self, made: Vec<Call>, refusal: Refusal, unsure: Option<Decision>) -> Reply {
        self.service.stats.count_llm_failure();
        let reply = match unsure.filter(|_| made.is_empty()) {
            Some(decision) => Reply {
                status: Status::NoMatch,
                proposed: replies::from_decision(self.keeper(), self.text(), decision).proposed,
                ..Reply::default()
            },
            None => finished(made, None),
        };
        let words = (reply.status != Status::Done).then(|| Language::of(self.text()).speech.no_model.into());
        Reply { reason: Some(refusal.reason), detail: refusal.detail, reply: words, ..reply }
    }
}

/// Whether the model only says that it will call a tool: "I will call get_weather", "Let me check."
fn is_empty_promise(text: &str, dialogue: &Dialogue, made: &[Call]) -> bool {
    let names_tool = dialogue.offers.iter().any(|offer| offer.name.contains('_') && text.contains(&offer.name));
    let sentence = Sentence::new(&text[..text.floor_char_boundary(PAGE)]);
    let stops = sentence.tokens.iter().filter(|token| token.is('.') || token.is('!') || token.is(':')).count();
    let promises = sentence.whole().indices().take(6).any(|at| sentence.means(at, Meaning::Promise));
    let asks = sentence.tokens.iter().any(|token| token.is('?'));
    promises && names_tool || made.is_empty() && (names_tool || promises && stops < 2 && !asks)
}

fn finished(made: Vec<Call>, words: Option<String>) -> Reply {
    let status = if made.iter().any(|call| call.error.is_some()) { Status::Failed } else { Status::Done };
    Reply { status, tier: Some(Tier::Llm), calls: made, reply: words, ..Reply::default() }
}

fn read_page(read: &RawCall, made: &[Redacted<Call>]) -> [llm::Turn; 2] {
    let number = |key: &str| read.arguments[key].as_u64().or_else(|| read.arguments[key].as_str()?.parse().ok());
    let result = made.iter().find(|call| Some(call.id) == number("call")).and_then(|call| call.result.as_ref());
    let content =
        result.zip(number("page")).map(|(result, number)| page(result, (number as usize).saturating_sub(1), PAGE).0);
    let (is_error, content) = (content.is_none(), content.unwrap_or(json!({"error": "there is no such call or page"})));
    [
        llm::Turn::Assistant { text: String::new(), calls: vec![read.clone()] },
        llm::Turn::Result { call_id: read.id.clone(), content: content.to_string(), is_error },
    ]
}
