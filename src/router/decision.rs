//! What the cascade concludes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tiers::fuzzy::{Candidate, Mend, Weighed};
use crate::tiers::{Pass, Proposal, Reason, Tier, Verdict};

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

pub type Explained = (Vec<Candidate>, Explanation);

#[derive(Clone, Debug)]
pub enum Outcome {
    /// In the order meant. Any may still lack an argument.
    Calls(Tier, Vec<Step>),
    Ambiguous(Tier, Vec<Proposal>),
    NoMatch(Pass),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub proposal: Proposal,
    /// Indices of the steps that must finish first.
    pub after: Vec<usize>,
}

impl Step {
    pub fn alone(proposal: Proposal) -> Self {
        Self { proposal, after: Vec::new() }
    }
}

impl Outcome {
    pub fn call(tier: Tier, proposal: Proposal) -> Self {
        Self::Calls(tier, vec![Step::alone(proposal)])
    }

    /// What to say when no later tier does better: a tie or a missing argument is worth a question.
    pub(super) fn unsettled(mut pass: Pass) -> Self {
        match pass.reason {
            Reason::CloseTie => Self::Ambiguous(Tier::Fuzzy, pass.proposed),
            Reason::MissingArguments if pass.proposed.len() == 1 => Self::call(Tier::Fuzzy, pass.proposed.remove(0)),
            _ => Self::NoMatch(pass),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Explanation {
    /// The sentence as templates and keywords see it.
    pub plain: String,
    pub tiers: Vec<TierNote>,
    pub mended: Vec<Mend>,
    pub evidence: Vec<Weighed>,
    /// Each argument's param, and the words that gave it.
    pub marks: Vec<(String, String)>,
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
    pub(super) fn new(tier: Tier, pass: Option<&Pass>) -> Self {
        Self { tier, passed: pass.map(|pass| pass.reason), detail: pass.and_then(|pass| pass.detail.clone()) }
    }

    pub(super) fn of(tier: Tier, verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Pass(pass) | Verdict::Refuse(pass) => Self::new(tier, Some(pass)),
            Verdict::Call(_) | Verdict::Ambiguous(_) => Self::new(tier, None),
        }
    }
}
