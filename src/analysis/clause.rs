//! One clause: what is left once its wrapping is off, and its act.

use smallvec::SmallVec;

use super::halves::Cut;
use super::wrapping::{leading, trailing};
use super::{Act, Analysis, Marks};
use crate::text::{Cues, Span, look_up};

pub type Clauses = SmallVec<[Clause; 4]>;

#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub span: Span,
    /// Without greetings, thanks and fillers at either end.
    pub body: Span,
    /// Without the "could you" that opens it, too.
    pub core: Span,
    /// What stands between it and the clause before.
    pub joint: Cues,
    pub cut: Cut,
    /// The cues of the words between the start of `span` and `core`.
    pub opening: Cues,
    /// A question mark ends it, and is not owed to an earlier clause.
    pub is_asked: bool,
    pub act: Act,
    /// The token that shows the act.
    pub sign: usize,
}

impl Clause {
    pub(super) fn new(analysis: &Analysis, span: Span, joint: Cues) -> Self {
        let sentence = &analysis.sentence;
        let (mut core, mut opening, mut body_start) = (span, Cues::empty(), None);
        while let Some(end) = leading(analysis, core, opening) {
            let cues = sentence.tokens[core.start].cues;
            let is_request = cues.intersects(Cues::REQUEST | Cues::WANT | Cues::PERMISSION | Cues::PREPOSITION);
            body_start = body_start.or((is_request && !cues.contains(Cues::COURTESY)).then_some(core.start));
            (opening, core.start) = (opening | cues, end);
        }
        while let Some(start) = trailing(analysis, core) {
            core.end = start;
        }
        let body = Span::new(body_start.unwrap_or(core.start), core.end);
        let joint = joint | opening & (Cues::CONNECTIVE | Cues::FIRST);
        let is_asked = sentence.tokens.get(span.end).is_some_and(|next| next.is('?'));
        let (cut, act, sign) = (Cut::Certain, Act::Pleasantry, span.start);
        Self { span, body, core, joint, cut, opening, is_asked, act, sign }.with_act(analysis)
    }

    pub(super) fn with_act(self, analysis: &Analysis) -> Self {
        let (act, sign) = self.act_without(analysis, &|_| false);
        Self { act, sign, ..self }
    }

    /// Whether its first words ask for something, whatever follows.
    pub fn is_announced(&self) -> bool {
        self.opening.intersects(Cues::REQUEST | Cues::WANT | Cues::PERMISSION)
    }

    /// Whether it opens with what the speaker wants, which may only be a reason: "I need to buy food".
    pub fn is_wish(&self, analysis: &Analysis) -> bool {
        let opening = Span::new(self.span.start, self.core.start);
        let is_speaker = |at: usize| {
            look_up(analysis.sentence.word(at)).0.contains(Cues::SPEAKER) && analysis.sentence.tokens[at].phrase_len > 0
        };
        self.is_announced()
            && !self.opening.contains(Cues::PERMISSION)
            && (!self.opening.contains(Cues::REQUEST) || opening.indices().any(is_speaker))
    }

    /// The first word that is no filler, and no date that sets the scene.
    pub fn first_word(&self, analysis: &Analysis) -> Option<usize> {
        const TELLING: Cues = Cues::any(&[Cues::SUBJECT, Cues::AUXILIARY, Cues::QUESTION, Cues::DETERMINER]);
        self.core.indices().find(|at| {
            let token = &analysis.sentence.tokens[*at];
            let is_filler = token.has(Cues::FILLER) && !token.has(TELLING) && token.actions.is_empty();
            token.phrase_len > 0
                && !is_filler
                && token.is_alphanumeric()
                && !analysis.marks(*at).intersects(Marks::TYPED | Marks::SKIPPED)
        })
    }
}
