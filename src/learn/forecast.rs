//! What a registry's author can expect of a log.

/// Counts of held-out lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Those that have a call.
    pub lines: u32,
    /// Those that would get one, and the right one.
    pub answered: u32,
    pub right: u32,
}

impl Tally {
    pub(super) fn add(&mut self, answers: u32, is_right: bool) {
        self.answered += answers;
        self.right += answers * u32::from(is_right);
    }
}

/// A line whose call is not what the rest of the log would lead one to expect.
#[derive(Debug)]
pub struct Suspect {
    pub place: String,
    pub text: String,
    pub logged: String,
    pub expected: String,
}

/// Something that holds of some of a log's lines.
#[derive(Debug)]
pub struct Note {
    pub about: String,
    pub lines: u32,
    /// The place of the first.
    pub first: String,
}

#[derive(Debug, Default)]
pub struct Forecast {
    /// How many lines the log has.
    pub lines: u32,
    /// Why lines were left out.
    pub skipped: Vec<Note>,
    /// The params whose value no words stand for, in some lines.
    pub unexplained: Vec<Note>,
    pub precision: f64,
    /// None if the log cannot show that precision, and so adds no answers.
    pub threshold: Option<f32>,
    /// For each tool of the registry, with its own threshold. A tool without one is left to the LLM.
    pub tools: Vec<(Tally, Option<f32>)>,
    /// Of the answers in `tools`, those of the registry's own examples and templates.
    pub own: Tally,
    /// The surest first.
    pub suspects: Vec<Suspect>,
}

impl Forecast {
    pub fn overall(&self) -> Tally {
        let add = |all: Tally, (own, _): &(Tally, _)| Tally {
            lines: all.lines + own.lines,
            answered: all.answered + own.answered,
            right: all.right + own.right,
        };
        self.tools.iter().fold(Tally::default(), add)
    }
}
