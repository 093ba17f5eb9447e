//! What the cascade concludes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::Act;
use crate::judge::{BoundCall, Doubt, Reason, Refusal};
use crate::tiers::fuzzy::{Mend, Scored, Weighed};
use crate::tiers::{Minute, Tier};

#[derive(Debug)]
pub struct Decision {
    pub outcome: Outcome,
    /// The encoder could do better.
    pub wants_second_look: bool,
    /// The LLM tier could still do better.
    pub is_open: bool,
    /// It was asked, and broke down.
    pub llm_failed: bool,
    pub explanation: Option<Box<Explained>>,
}

pub type Explained = (Vec<Scored>, Explanation);

#[derive(Clone, Debug)]
pub enum Outcome {
    /// In the order meant. Any may still lack an argument.
    Calls(Tier, Vec<BoundCall>),
    Ambiguous(Tier, Vec<BoundCall>),
    NoMatch(Refusal),
}

impl Outcome {
    /// A tie or a missing argument is worth a question, unless a later tier does better.
    pub(super) fn of_refusal(tier: Tier, refusal: Refusal) -> Self {
        match refusal.reason {
            Reason::CloseTie => Self::Ambiguous(tier, refusal.proposed),
            Reason::MissingArguments => Self::Calls(tier, refusal.proposed),
            _ => Self::NoMatch(refusal),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Explanation {
    /// The sentence as templates and keywords see it, with any correction carried out.
    pub plain: String,
    /// The sentence as it was written, with any correction carried out.
    pub text: String,
    /// For a preview: the present that dates were resolved against, and its zone if that has a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    /// Each clause's act, and its words without their wrapping.
    pub clauses: Vec<(Act, String)>,
    pub tiers: Vec<TierNote>,
    pub mended: Vec<Mend>,
    pub evidence: Vec<Weighed>,
    /// Each argument's param, and the words that gave it.
    pub marks: Vec<(String, String)>,
    /// For each mark, its first character in `text` and the one after its last.
    pub places: Vec<(usize, usize)>,
    /// What counted against the call, or against the candidate that came nearest; the gravest first.
    pub doubts: Vec<Doubted>,
    /// Every review that the judge made.
    #[serde(skip)]
    pub minutes: Vec<Minute>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Doubted {
    /// Its name may change between releases.
    #[schemars(with = "String")]
    pub doubt: Doubt,
    pub tool: String,
    pub words: String,
    /// In log odds. None if no evidence outweighs it.
    pub weight: Option<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TierNote {
    pub tier: Tier,
    /// Why it did not answer, if it did not.
    pub passed: Option<Reason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl TierNote {
    pub(super) fn new(tier: Tier, refusal: Option<&Refusal>) -> Self {
        let detail = refusal.and_then(|refusal| refusal.detail.clone());
        Self { tier, passed: refusal.map(|refusal| refusal.reason), detail }
    }
}
