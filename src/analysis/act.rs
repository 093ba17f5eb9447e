//! What a clause does: it orders, asks, tells, forbids or takes back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Analysis, Clause, Marks};
use crate::text::language::Language;
use crate::text::{Actions, Cues, Token, TokenKind};

/// Of two signs in one clause, the later in this list decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// "Hi team", "can you help".
    Pleasantry,
    /// It has no verb: "status of A-12", 六个人.
    Fragment,
    /// "Roll back the gateway".
    Order,
    /// "Can I return it", which may only ask whether that is allowed.
    Permission,
    /// What the speaker does or will do: "I'm taking Friday off".
    Plan,
    /// 空调关了, which may order or report.
    Done,
    /// "The gateway is down", "I paid Bob".
    Statement,
    /// "It hasn't come".
    Denial,
    /// "Where is it".
    Question,
    /// Asks for a cause, a method or a rule: "why", "how do I", 能报销吗.
    Why,
    /// "We might deploy it".
    Hedge,
    /// "Sam said to stop it".
    Hearsay,
    /// "Don't cancel it".
    Prohibition,
    /// "If it is down", "all except redis".
    Condition,
    /// "Never mind".
    Retraction,
}

/// A set of acts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Acts(u16);

impl Acts {
    pub fn add(&mut self, act: Act) {
        self.0 |= 1 << act as u16;
    }

    pub fn has(self, act: Act) -> bool {
        self.0 >> act as u16 & 1 == 1
    }
}

impl Act {
    pub fn asks(self) -> bool {
        matches!(self, Self::Question | Self::Why)
    }

    pub fn orders(self) -> bool {
        matches!(self, Self::Order | Self::Permission)
    }

    /// It says how things are.
    pub fn tells(self) -> bool {
        matches!(self, Self::Plan | Self::Done | Self::Statement | Self::Denial | Self::Hedge | Self::Hearsay)
    }
}

/// What the signs before a token have shown.
#[derive(Clone, Copy)]
struct Progress {
    /// Something marks the clause as an order: "please", an opening verb, 把.
    is_order: bool,
    /// The first word is still to come.
    is_opening: bool,
    has_verb: bool,
    has_topic: bool,
}

impl Clause {
    /// Its act and the token that shows it, if the tokens that are `hidden` are an argument's text.
    pub fn act_without(&self, analysis: &Analysis, hidden: &dyn Fn(usize) -> bool) -> (Act, usize) {
        let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
        let first = self.first_word(analysis);
        let mut progress =
            Progress { is_order: self.is_announced(), is_opening: true, has_verb: false, has_topic: false };
        let opening_act = match self.opening {
            cues if cues.contains(Cues::PERMISSION) && !cues.contains(Cues::REQUEST) => Act::Permission,
            _ if self.is_announced() => Act::Order,
            _ => Act::Fragment,
        };
        let (mut found, mut says_something) = ((opening_act, self.span.start), false);
        // A closing 了 or 啦 has come off with the wrapping.
        let end = self.core.end
            + usize::from(
                self.core.end < self.span.end && tokens[self.core.end].cues.contains(Cues::DONE | Cues::CLOSING),
            );
        for at in (self.core.start..end).filter(|at| tokens[*at].phrase_len > 0) {
            let (token, marks) = (&tokens[at], analysis.marks(at));
            // The 开 of 开着 may be a list value; the whole word is still a remark.
            let is_hidden = |at: usize| hidden(at) || analysis.marks(at).intersects(Marks::VALUE | Marks::QUOTED);
            let is_hidden = is_hidden(at) && is_hidden(sentence.phrase_at(at).end - 1);
            let is_verb = !token.actions.is_empty() && !hidden(at) && !marks.intersects(Marks::TYPED | Marks::QUOTED);
            progress.is_opening = Some(at) == first;
            let act = if is_hidden { None } else { self.sign(analysis, at, progress, hidden) };
            let opens_with_verb =
                is_verb && progress.is_opening && token.is_imperative() && !self.is_subject(analysis, at);
            let orders =
                opens_with_verb && act.is_none() || is_verb && token.is_han() && token.actions != Actions::LIGHT;
            found = [found, (act.or(orders.then_some(Act::Order)).unwrap_or(Act::Fragment), at)]
                .into_iter()
                .reduce(|best, next| if next.0 > best.0 { next } else { best })
                .unwrap_or(found);
            progress.is_order |= opens_with_verb && act.is_none() && !token.is_han()
                || !is_hidden
                    && token.cues & (Cues::REQUEST | Cues::WEAK) == Cues::REQUEST
                    && token.is_han()
                    && found.0 <= Act::Order;
            progress.has_verb |= is_verb && token.actions != Actions::LIGHT;
            progress.has_topic |= is_hidden || token.is_content() && !is_verb;
            says_something |= is_hidden
                || token.is_content()
                || token.has(Cues::INQUIRY | Cues::WHY)
                || token.actions.contains(Actions::LOOK);
        }
        match found.0 {
            _ if !says_something && found.0 <= Act::Question => (Act::Pleasantry, found.1),
            Act::Fragment | Act::Statement | Act::Done | Act::Plan if self.is_asked => {
                (Act::Question, self.core.end.saturating_sub(1))
            }
            Act::Fragment if progress.is_order => (Act::Order, found.1),
            _ => found,
        }
    }

    /// The act that token `at` is a sign of.
    #[inline]
    fn sign(&self, analysis: &Analysis, at: usize, progress: Progress, hidden: &dyn Fn(usize) -> bool) -> Option<Act> {
        let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
        let (token, end) = (&tokens[at], sentence.phrase_at(at).end);
        let (is_last, before) =
            (end >= self.core.end, sentence.phrase_before(at).filter(|before| *before >= self.span.start));
        let is_free = !progress.is_order;
        let after_look_up = || {
            before.is_some_and(|before| {
                tokens[before].actions.contains(Actions::LOOK) || tokens[before].has(Cues::QUESTION)
            })
        };
        // 冷不冷 and 还有票不 ask; they deny nothing.
        let is_polar = || {
            token.is_han()
                && at > self.core.start
                && if is_last {
                    token.has(Cues::WEAK)
                } else {
                    token.phrase_len == 1 && tokens[at - 1].hash == tokens[end].hash
                }
        };
        let is_urged = || (self.core.start..self.span.end).any(|at| tokens[at].has(Cues::URGING));
        // "The order I placed" is no statement.
        let is_relative = || progress.has_topic && !token.is_han() && progress.is_order;
        let is_finite = || {
            let is_unlisted_past = token.kind == TokenKind::Word
                && token.cues.is_empty()
                && token.actions.is_empty()
                && Language::looks_past(sentence.word(at));
            let is_attribute = || before.is_some_and(|before| tokens[before].has(Cues::DETERMINER | Cues::PREPOSITION));
            (token.has(Cues::PAST)
                || is_unlisted_past
                || token.has(Cues::THIRD) && progress.has_topic && !is_last && !tokens[end].has(Cues::PREPOSITION))
                && !is_attribute()
        };
        Some(match token.cues {
            cues if cues.contains(Cues::RETRACTION) => Act::Retraction,
            cues if cues.contains(Cues::EMBEDS) && after_look_up() => Act::Question,
            cues if cues.intersects(Cues::CONDITION | Cues::EXCEPTION) => Act::Condition,
            cues if cues.contains(Cues::PROHIBITION)
                && !is_relative()
                && !sentence.cues_at(end).contains(Cues::PAST) =>
            {
                Act::Prohibition
            }
            cues if cues.contains(Cues::HEARSAY) && !is_relative() && !(token.is_han() && progress.is_order) => {
                Act::Hearsay
            }
            cues if cues.contains(Cues::QUOTING)
                && token.is_han()
                && token.phrase_len == 1
                && is_free
                && !progress.is_opening
                && !hidden(end)
                && !is_last =>
            {
                Act::Hearsay
            }
            // "Could you possibly" is only polite.
            cues if cues.contains(Cues::HEDGE)
                && self.opening.contains(Cues::REQUEST)
                && !self.is_wish(analysis)
                && !token.is_han() =>
            {
                return None;
            }
            cues if cues.contains(Cues::HEDGE) => Act::Hedge,
            cues if cues.contains(Cues::WHY) => Act::Why,
            cues if cues.contains(Cues::PERMISSION)
                && token.is_han()
                && is_free
                && !sentence.cues_at(end).contains(Cues::REQUEST) =>
            {
                let asks = (at..self.span.end).any(|at| tokens[at].has(Cues::WHETHER)) || cues.contains(Cues::REQUEST);
                let inquires = (self.core.start..self.core.end).any(|at| tokens[at].has(Cues::INQUIRY));
                return (asks && !inquires).then_some(Act::Why);
            }
            // The 吗 that ends 能帮我…吗 is politeness.
            cues if cues.contains(Cues::WHETHER)
                && is_last
                && token.phrase_len == 1
                && progress.is_order
                && self.is_polite(analysis) =>
            {
                return None;
            }
            cues if cues.intersects(Cues::INQUIRY | Cues::WHETHER) => Act::Question,
            // "Do refunds take long", but not "do a refund".
            cues if cues.contains(Cues::AUXILIARY | Cues::WEAK)
                && !(progress.is_opening
                    && !is_last
                    && tokens[end].is_content()
                    && !analysis.marks(end).intersects(Marks::VALUE)) =>
            {
                return None;
            }
            cues if cues.contains(Cues::AUXILIARY) && progress.is_opening && is_free => Act::Question,
            cues if cues.contains(Cues::DENIAL) && is_polar() => {
                return (!self.is_polite(analysis)).then_some(Act::Question);
            }
            cues if cues.intersects(Cues::NEGATION) => Act::Denial,
            cues if cues.contains(Cues::REMARK) && (is_free || !self.is_announced() && !token.is_han()) => {
                Act::Statement
            }
            _ if !is_free => return None,
            // 空调关了吧 and 关了空调 are orders.
            cues if cues.contains(Cues::DONE)
                && progress.has_verb
                && (is_urged() || !is_last && !progress.has_topic && before == self.first_word(analysis)) =>
            {
                return None;
            }
            cues if cues.contains(Cues::DONE) => {
                let is_bare = progress.has_verb
                    && is_last
                    && self.first_word(analysis).is_none_or(|first| !tokens[first].has(Cues::SUBJECT));
                if is_bare { Act::Done } else { Act::Statement }
            }
            // 在记账 tells what someone is doing.
            cues if cues.contains(Cues::PROGRESSIVE)
                && !is_last
                && tokens[end].is_imperative()
                && (progress.is_opening || before.is_some_and(|before| tokens[before].has(Cues::SUBJECT)))
                && (tokens[end].phrase_len > 1 || sentence.cues_at(self.core.end).contains(Cues::CLOSING))
                && !sentence.tokens[end + 1..self.core.end.max(end + 1)].iter().any(Token::is_imperative) =>
            {
                Act::Statement
            }
            cues if cues.contains(Cues::SPEAKER) && progress.is_opening => Act::Plan,
            cues if cues.contains(Cues::SUBJECT) && progress.is_opening => Act::Statement,
            cues if cues.contains(Cues::AUXILIARY)
                && !cues.contains(Cues::PAST)
                && before.is_some_and(|before| tokens[before].has(Cues::SPEAKER)) =>
            {
                Act::Plan
            }
            cues if cues.contains(Cues::AUXILIARY) || is_finite() => Act::Statement,
            _ => return None,
        })
    }

    fn is_polite(&self, analysis: &Analysis) -> bool {
        analysis.sentence.tokens[self.span.indices()].iter().any(|token| {
            token.cues & (Cues::REQUEST | Cues::WEAK) == Cues::REQUEST
                || token.has(Cues::PERMISSION) && self.is_announced()
        })
    }

    /// Whether the word at `at`, which could be a verb, opens a subject: "order A-12 arrived", "deploy is stuck".
    fn is_subject(&self, analysis: &Analysis, at: usize) -> bool {
        let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
        let is_noun = |at: &usize| {
            tokens[*at].phrase_len == 0 || !tokens[*at].has(Cues::EMPTY_WORD) || tokens[*at].has(Cues::PREPOSITION)
        };
        let mut rest = sentence.phrase_at(at).end..self.core.end;
        let is_finite = |at: usize| {
            let is_last = sentence.phrase_at(at).end == self.core.end;
            let is_free = !analysis.marks(at).intersects(Marks::VALUE | Marks::QUOTED);
            let is_followed = is_last
                || !tokens[sentence.phrase_at(at).end].is_content()
                || analysis.marks(at + 1).contains(Marks::TYPED);
            is_free
                && (tokens[at].has(Cues::AUXILIARY)
                    || tokens[at].has(Cues::PAST) && is_followed && !tokens[at - 1].has(Cues::PREPOSITION))
        };
        !self.is_announced()
            && !tokens[at].is_han()
            && !tokens[at].actions.intersects(Actions::LIGHT | Actions::LOOK | Actions::ADJUST | Actions::SEND)
            && rest.find(|at| is_finite(*at) || !is_noun(at)).is_some_and(is_finite)
    }
}
