//! Finds a clause's act from the signs in its words.

use super::{Act, Analysis, Clause, Marks};
use crate::text::language::Language;
use crate::text::{Actions, Cues, Sentence, Token, TokenKind};

impl Clause {
    /// Its act and the token that shows it, if the tokens that are `hidden` are an argument's text.
    pub fn act_without(&self, analysis: &Analysis, hidden: &dyn Fn(usize) -> bool) -> (Act, usize) {
        let (sentence, core) = (&analysis.sentence, self.core);
        let opening = match self.opening {
            cues if cues.contains(Cues::PERMISSION) && !cues.contains(Cues::REQUEST) => Act::Permission,
            _ if self.is_announced() => Act::Order,
            _ => Act::Fragment,
        };
        let mut reader = Reader {
            analysis,
            sentence,
            clause: self,
            hidden,
            first_word: self.first_word(analysis),
            found: (opening, self.span.start),
            is_order: self.is_announced(),
            has_verb: false,
            has_topic: false,
            says_something: false,
        };
        // A closing 啦, or the 好了 of 写好了, has come off with the wrapping.
        let follows_verb =
            || !core.is_empty() && !sentence.tokens[sentence.phrase_start(core.end - 1)].actions.is_empty();
        let is_done = core.end < self.span.end
            && sentence.has(core.end, Cues::DONE)
            && (sentence.has(core.end, Cues::CLOSING) || follows_verb());
        let phrases = (core.start..core.end + usize::from(is_done)).filter(|at| sentence.tokens[*at].phrase_len > 0);
        phrases.for_each(|at| reader.read(at));
        match reader.found {
            (act, sign) if act <= Act::Question && !reader.says_something => (Act::Pleasantry, sign),
            (Act::Fragment | Act::Statement | Act::Done | Act::Plan, _) if self.is_asked => {
                (Act::Question, core.end.saturating_sub(1))
            }
            (Act::Fragment, sign) if reader.is_order => (Act::Order, sign),
            found => found,
        }
    }
}

/// Goes through a clause from left to right.
struct Reader<'a> {
    analysis: &'a Analysis<'a>,
    sentence: &'a Sentence<'a>,
    clause: &'a Clause,
    hidden: &'a dyn Fn(usize) -> bool,
    first_word: Option<usize>,
    /// The gravest act so far, and its sign.
    found: (Act, usize),
    /// Something has marked the clause as an order: "please", an opening verb, 帮我.
    is_order: bool,
    has_verb: bool,
    has_topic: bool,
    says_something: bool,
}

/// One phrase, and where it stands in its clause.
#[derive(Clone, Copy)]
struct Phrase<'a> {
    token: &'a Token,
    at: usize,
    end: usize,
    before: Option<&'a Token>,
    is_first: bool,
    is_last: bool,
}

impl Phrase<'_> {
    fn follows(&self, cues: Cues) -> bool {
        self.before.is_some_and(|before| before.has(cues))
    }
}

impl Reader<'_> {
    fn read(&mut self, at: usize) {
        let (analysis, sentence, token) = (self.analysis, self.sentence, &self.sentence.tokens[at]);
        let end = sentence.phrase_at(at).end;
        // The 开 of 开着 may be a list value; the whole word is still a remark.
        let is_value = |at: usize| (self.hidden)(at) || analysis.marks(at).intersects(Marks::VALUE | Marks::QUOTED);
        let is_value = is_value(at) && is_value(end - 1);
        let is_verb = !token.actions.is_empty()
            && !(self.hidden)(at)
            && !analysis.marks(at).intersects(Marks::TYPED | Marks::QUOTED);
        let before = sentence.phrase_before(at).filter(|before| *before >= self.clause.span.start);
        let (is_first, is_last) = (Some(at) == self.first_word, end >= self.clause.core.end);
        let phrase = Phrase { token, at, end, before: before.map(|at| &sentence.tokens[at]), is_first, is_last };

        let sign = if is_value { None } else { self.sign(phrase) };
        let opens_order = is_verb && is_first && sign.is_none() && token.is_imperative() && !self.is_subject(phrase);
        let is_action = is_verb && token.actions != Actions::LIGHT;
        let act = sign.or((opens_order || is_action && token.is_han()).then_some(Act::Order));
        if let Some(act) = act.filter(|act| *act > self.found.0) {
            self.found = (act, at);
        }
        let asks = !is_value && token.has(Cues::REQUEST) && !token.has(Cues::WEAK) && self.found.0 <= Act::Order;
        self.is_order |= if token.is_han() { asks } else { opens_order || asks && token.phrase_len > 1 };
        self.has_verb |= is_action;
        self.has_topic |= is_value || token.is_content() && !is_verb;
        self.says_something |= is_value
            || token.is_content()
            || token.has(Cues::INQUIRY | Cues::WHY)
            || token.actions.contains(Actions::LOOK);
    }

    /// The act that the phrase is a sign of.
    #[inline]
    fn sign(&self, phrase: Phrase) -> Option<Act> {
        let (token, is_free) = (phrase.token, !self.is_order);
        // "The order I never placed" forbids nothing.
        let is_relative = self.has_topic && self.is_order && !token.is_han();
        let follows_look_up =
            phrase.before.is_some_and(|before| before.actions.contains(Actions::LOOK) || before.has(Cues::QUESTION));
        let is_said =
            token.has(Cues::QUOTING) && token.is_han() && token.phrase_len == 1 && !phrase.is_first && !phrase.is_last;
        Some(match () {
            () if token.has(Cues::RETRACTION) => Act::Retraction,
            () if token.has(Cues::EMBEDS) && follows_look_up => Act::Question,
            () if token.has(Cues::CONDITION | Cues::EXCEPTION) => Act::Condition,
            () if token.has(Cues::PROHIBITION) && !is_relative && !self.sentence.has(phrase.end, Cues::PAST) => {
                Act::Prohibition
            }
            () if token.has(Cues::HEARSAY) && !is_relative && (is_free || !token.is_han()) => Act::Hearsay,
            () if is_said && is_free && !(self.hidden)(phrase.end) => Act::Hearsay,
            () if token.has(Cues::HEDGE) => return (!self.is_polite_hedge(token)).then_some(Act::Hedge),
            () if token.has(Cues::WHY) => Act::Why,
            () => return self.sign_of_question(phrase),
        })
    }

    fn sign_of_question(&self, phrase: Phrase) -> Option<Act> {
        let (Phrase { token, at, end, .. }, sentence, clause) = (phrase, self.sentence, self.clause);
        let is_final_particle = token.has(Cues::WHETHER) && phrase.is_last && token.phrase_len == 1;
        let has_subject = phrase.is_first
            && !phrase.is_last
            && sentence.is_content(end)
            && !self.analysis.marks(end).intersects(Marks::VALUE);
        Some(match () {
            // 餐费能报销吗 asks about a rule.
            () if token.has(Cues::PERMISSION)
                && token.is_han()
                && !self.is_order
                && !sentence.has(end, Cues::REQUEST) =>
            {
                let asks = token.has(Cues::REQUEST) || (at..clause.span.end).any(|at| sentence.has(at, Cues::WHETHER));
                let inquires = clause.core.indices().any(|at| sentence.has(at, Cues::INQUIRY));
                return (asks && !inquires).then_some(Act::Why);
            }
            // The 吗 that ends 能帮我…吗 is politeness.
            () if is_final_particle && self.is_order && self.is_polite() => return None,
            () if token.has(Cues::INQUIRY | Cues::WHETHER) => Act::Question,
            // "Do refunds take long", but not "do a refund".
            () if token.cues.contains(Cues::AUXILIARY | Cues::WEAK) && !has_subject => return None,
            () if token.has(Cues::AUXILIARY) && phrase.is_first && !self.is_order => Act::Question,
            () if token.has(Cues::DENIAL) && self.is_polar(phrase) => {
                return (!self.is_polite()).then_some(Act::Question);
            }
            () => return self.sign_of_statement(phrase),
        })
    }

    fn sign_of_statement(&self, phrase: Phrase) -> Option<Act> {
        let token = phrase.token;
        Some(match () {
            () if token.has(Cues::NEGATION) => Act::Denial,
            () if token.has(Cues::REMARK) && !self.clause.is_announced() && !token.is_han() => Act::Statement,
            () if self.is_order => return None,
            () if token.has(Cues::REMARK) => Act::Statement,
            () if token.has(Cues::DONE) => return self.sign_of_done(phrase),
            () if token.has(Cues::PROGRESSIVE) && self.is_under_way(phrase) => Act::Statement,
            () if token.has(Cues::SPEAKER) && phrase.is_first => Act::Plan,
            () if token.has(Cues::SUBJECT) && phrase.is_first => Act::Statement,
            () if token.has(Cues::AUXILIARY) && !token.has(Cues::PAST) && phrase.follows(Cues::SPEAKER) => Act::Plan,
            () if token.has(Cues::AUXILIARY) || self.is_finite(phrase) => Act::Statement,
            () => return None,
        })
    }

    /// 空调关了吧 and 关了空调 are orders, 空调关了 may be one, and 他关了空调 is none.
    fn sign_of_done(&self, phrase: Phrase) -> Option<Act> {
        let (sentence, clause) = (self.sentence, self.clause);
        let is_urged = (clause.core.start..clause.span.end).any(|at| sentence.has(at, Cues::URGING));
        let precedes_object =
            !phrase.is_last && !self.has_topic && sentence.phrase_before(phrase.at) == self.first_word;
        let has_subject = self.first_word.is_some_and(|first| sentence.has(first, Cues::SUBJECT));
        match () {
            () if self.has_verb && (is_urged || precedes_object) => None,
            () if self.has_verb && phrase.is_last && !has_subject => Some(Act::Done),
            () => Some(Act::Statement),
        }
    }

    /// "Could you possibly" leaves nothing undecided.
    fn is_polite_hedge(&self, hedge: &Token) -> bool {
        !hedge.is_han() && self.clause.opening.contains(Cues::REQUEST) && !self.clause.is_wish(self.analysis)
    }

    fn is_polite(&self) -> bool {
        self.sentence.tokens[self.clause.span.indices()].iter().any(|token| {
            token.has(Cues::REQUEST) && !token.has(Cues::WEAK)
                || token.has(Cues::PERMISSION) && self.clause.is_announced()
        })
    }

    /// 冷不冷 and 还有票不 ask; they deny nothing.
    fn is_polar(&self, Phrase { token, at, end, is_last, .. }: Phrase) -> bool {
        let is_between_twins =
            || token.phrase_len == 1 && self.sentence.tokens[at - 1].hash == self.sentence.tokens[end].hash;
        token.is_han()
            && at > self.clause.core.start
            && if is_last { token.has(Cues::WEAK) } else { is_between_twins() }
    }

    /// 在记账呢 tells what someone is doing, where 在日历里加… gives a place.
    fn is_under_way(&self, phrase: Phrase) -> bool {
        let (sentence, core) = (self.sentence, self.clause.core);
        let Some((verb, rest)) = sentence.tokens[..core.end].get(phrase.end..).and_then(<[_]>::split_first) else {
            return false;
        };
        (phrase.is_first || phrase.follows(Cues::SUBJECT))
            && verb.is_imperative()
            && (verb.phrase_len > 1 || sentence.has(core.end, Cues::CLOSING))
            && !rest.iter().any(Token::is_imperative)
    }

    /// Whether it is a verb with a subject: "arrived", the "leaks" of "the tap leaks badly".
    fn is_finite(&self, phrase: Phrase) -> bool {
        let token = phrase.token;
        let is_unlisted = token.kind == TokenKind::Word && token.cues.is_empty() && token.actions.is_empty();
        let is_past = token.has(Cues::PAST) || is_unlisted && Language::looks_past(self.sentence.word(phrase.at));
        let is_present = token.has(Cues::THIRD)
            && self.has_topic
            && !phrase.is_last
            && !self.sentence.has(phrase.end, Cues::PREPOSITION);
        (is_past || is_present) && !phrase.follows(Cues::DETERMINER | Cues::PREPOSITION)
    }

    /// Whether the phrase, which could be a verb, opens a subject: "order A-12 arrived", "deploy is stuck".
    fn is_subject(&self, Phrase { token, end, .. }: Phrase) -> bool {
        const SELDOM_NOUNS: Actions = Actions::LIGHT.union(Actions::LOOK).union(Actions::ADJUST).union(Actions::SEND);
        let (analysis, sentence, core) = (self.analysis, self.sentence, self.clause.core);
        let is_of_noun = |at: usize| {
            sentence.tokens[at].phrase_len == 0
                || !sentence.has(at, Cues::EMPTY_WORD)
                || sentence.has(at, Cues::PREPOSITION)
        };
        let is_predicate = |at: usize| {
            let next = sentence.phrase_at(at).end;
            let has_no_noun =
                next == core.end || !sentence.is_content(next) || analysis.marks(at + 1).contains(Marks::TYPED);
            let is_past = sentence.has(at, Cues::PAST) && has_no_noun && !sentence.has(at - 1, Cues::PREPOSITION);
            (is_past || sentence.has(at, Cues::AUXILIARY))
                && !analysis.marks(at).intersects(Marks::VALUE | Marks::QUOTED)
        };
        !self.clause.is_announced()
            && !token.is_han()
            && !token.actions.intersects(SELDOM_NOUNS)
            && (end..core.end).find(|at| is_predicate(*at) || !is_of_noun(*at)).is_some_and(is_predicate)
    }
}
