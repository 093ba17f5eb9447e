//! Everything that can count against a call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reason;

/// The weight of a doubt that no evidence outweighs.
const VETO: f32 = f32::NEG_INFINITY;

macro_rules! doubts {
    ($($name:ident: $reason:ident, $weight:expr, $advice:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum Doubt {
            $($name,)*
        }

        impl Doubt {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn name(self) -> &'static str {
                (const { &[$(stringify!($name),)*] })[self as usize]
            }

            pub fn reason(self) -> Reason {
                (const { &[$(Reason::$reason,)*] })[self as usize]
            }

            /// Its weight in log odds, until fitting has seen enough to say otherwise.
            pub(super) fn prior(self) -> f32 {
                (const { &[$($weight,)*] })[self as usize]
            }

            /// What to tell an author, after the words at fault.
            pub(super) fn advice(self) -> &'static str {
                (const { &[$($advice,)*] })[self as usize]
            }
        }
    };
}

const ADD_WORDS: &str = "is in no example of {tool}; add one with it";
const ADD_FORM: &str = "is a way of asking that no example of {tool} has; add one like it";
const ADD_ROLE: &str = "gives a value a role that no example of {tool} has; add one if it should";
const UNCLEAR_ASIDE: &str = "may change what is asked of {tool}; add an example with it if it does not";
const UNCLEAR_TEXT: &str = "leaves it unclear where an argument starts or ends; mark an example of {tool} like it";
const SWALLOWED: &str = "may be no part of the free text; mark an example of {tool} like it if it is";

doubts! {
    // The request's act.
    Negated: Negated, VETO, "negates it; if {tool} should take that, add an example with the same verb";
    Retracted: Negated, VETO, "takes the request back";
    Conditional: Conditional, VETO, "sets a condition, a choice or an exception that {tool} cannot keep";
    Asked: Question, VETO, "asks about it; if {tool} changes nothing, add `read_only: true` or such an example";
    Told: Remark, VETO, "tells of something and asks for nothing; add such an example if {tool} should take it";
    UsualQuestion: Question, -1.0, ADD_FORM;
    UsualStatement: Remark, -1.0, ADD_FORM;
    UsualNegation: Negated, -1.0, ADD_FORM;
    Permission: Question, -1.0, "may only ask what is allowed; add such an example if {tool} should take it";
    Plan: Remark, -2.0, ADD_FORM;
    Done: Remark, -2.0, ADD_FORM;

    // Its action.
    OtherAction: Opposite, VETO, "is not what {tool} does; add an example with it if it is";
    ChangeOfReadOnly: Opposite, VETO, "orders a change, and {tool} only looks things up";
    MaybeOtherAction: Opposite, -3.0, "may be another action than that of {tool}; add an example with it if it is not";
    VerbAsNoun: Opposite, -2.0, "is the verb of no example of {tool}; add one if it should be";
    SecondAction: Opposite, -3.0, "may be another action than that of {tool}; add an example with it if it is not";
    UnknownVerb: UnexplainedWords, -5.0, ADD_WORDS;
    VerbInQuestion: UnexplainedWords, -1.0, ADD_WORDS;
    NoAction: BareValue, -1.0, "does not say to do what {tool} does; add such an example if it should";
    BareValue: BareValue, VETO, "is a value, with nothing to say what is wanted of it";
    NoEvidence: LowConfidence, VETO, "has no word of {tool}; add an example like it";
    TextAlone: LowConfidence, -1.5, "has no word of {tool} around its free text; add an example like it";
    Behind: LowConfidence, -1.0, "is too little like the examples of {tool}; add one like it";
    AsksProgress: Question, -4.0, "may ask how things stand; add an example with it if {tool} should act on that";
    NoOwnNoun: UnexplainedWords, -1.0, "lacks the words that the examples of {tool} name their object with; add one like it";
    OtherObject: UnexplainedWords, -3.0, "may be another object than that of {tool}; add an example with it if it is not";

    // Its other words.
    UnknownWord: UnexplainedWords, -1.0, ADD_WORDS;
    UnknownModifier: UnexplainedWords, -1.0, ADD_WORDS;
    UnknownHead: UnexplainedWords, -1.0, ADD_WORDS;
    UnknownPhrase: UnexplainedWords, -1.0, ADD_WORDS;
    UnknownOwner: UnexplainedWords, -3.0, "makes it someone else's, or another one; add an example of {tool} with it";
    UnknownName: UnexplainedWords, -1.0, "is a name that no argument of {tool} takes; add it to a list or mark an example";
    UnknownInDetail: LeftoverClause, -1.0, UNCLEAR_ASIDE;
    UnknownCharacter: UnexplainedWords, -0.5, ADD_WORDS;
    UnknownPairing: UnexplainedWords, -0.5, ADD_WORDS;
    RivalWord: UnexplainedWords, -1.0, "belongs to other tools than {tool}; add an example with it";
    Undescribed: UnexplainedWords, VETO, "is not in the description of {tool}, which has no examples; add some";
    TooLong: UnexplainedWords, VETO, "has too many words that no argument of {tool} takes";
    Unmatched: UnexplainedWords, -4.0, "is left over by the pattern of {tool}; widen it, or add an example";
    Unnamed: LowConfidence, VETO, "does not name the action and object of {tool}, which has no examples; add some";
    BesideValue: UnexplainedWords, -2.0, "may make another value of the one beside it; add it to the list's `say`";
    LongerValue: UnexplainedWords, -5.0, "makes another value of the one before it; add it to the list's `say`";
    UnlistedValue: UnexplainedWords, -8.0, "stands where a value of {tool} does, and is none; add it to the list or mark it";
    MayBeValue: UnexplainedWords, -1.0, "may be a value that {tool} would lose; add it to a list or mark an example";
    MayBeText: UnexplainedWords, -2.0, "may be free text that {tool} would lose; mark an example like it";
    Mended: UnexplainedWords, -0.5, "was read as a slip for another word; add an example of {tool} with it";
    HalfValue: LeftoverValue, VETO, "is part of a value that was not understood whole";
    LeftoverValue: LeftoverValue, -8.0, "is a value that no argument of {tool} takes; add a param, or mark an example";
    LostRepeat: LeftoverValue, VETO, "repeats, and {tool} would run once; add a param of type `recurrence`";
    OldValue: LeftoverValue, -1.0, "is a value that no argument of {tool} takes; add such an example if it is the old one";

    // Its values.
    OtherUnit: OtherRole, VETO, "is a unit that no example of {tool} has; add one if it should";
    OtherDirection: OtherRole, VETO, "mixes up a change and a level; add such an example if {tool} takes both";
    OtherRelation: OtherRole, -5.0, ADD_ROLE;
    NewTarget: OtherRole, -0.5, ADD_ROLE;
    UnknownRelation: OtherRole, -1.0, ADD_ROLE;
    UnknownSource: OtherRole, -2.0, ADD_ROLE;
    ImpliedValue: UnsureArguments, -1.0, "is not in the list; add it to the `say` of its value";
    NewRelation: OtherRole, -1.0, ADD_ROLE;
    NoRelation: OtherRole, -1.0, ADD_ROLE;
    NewPlace: OtherRole, -1.0, ADD_ROLE;
    NewUnit: OtherRole, -2.0, "may be a unit that {tool} does not take; add an example with it";
    WeakValue: UnsureArguments, -2.0, "may be no value at all; mark an example of {tool} like it";

    // Its free text.
    TextHoldsRequest: LeftoverClause, VETO, "may be a request of its own; the user can put the text in quotes";
    TextHoldsValue: LeftoverValue, -4.0, "is in the free text, and may be another argument of {tool}";
    TextCutsPhrase: UnsureArguments, -5.0, UNCLEAR_TEXT;
    TextHoldsClause: LeftoverClause, -2.0, SWALLOWED;
    TextHoldsCondition: Conditional, -1.0, SWALLOWED;
    TextHoldsReason: LeftoverClause, -3.0, SWALLOWED;
    TextStopsShort: LeftoverClause, -2.0, "may belong to the free text before it; the user can put the text in quotes";
    TextBeforeCourtesy: UnsureArguments, -1.0, "may belong to the free text before it; the user can put the text in quotes";
    TextBeforeParticle: UnsureArguments, -1.0, "may belong to the free text before it; the user can put the text in quotes";
    NameHoldsSentence: UnsureArguments, -4.0, SWALLOWED;
    NameHoldsVerb: UnsureArguments, -2.0, SWALLOWED;
    NameHoldsSmallWord: UnsureArguments, -1.0, SWALLOWED;
    TextHoldsOwnWord: UnsureArguments, -1.0, SWALLOWED;
    NameHoldsRivalWord: UnsureArguments, -1.0, SWALLOWED;
    TextAsks: Question, -3.0, "may make a question of it; the user can put the text in quotes";
    TextMayBePredicate: Remark, -2.0, "may only tell of something; mark an example of {tool} like it";
    TextIsRivals: UnsureArguments, -5.0, "belongs to other tools, and no other word names {tool}; mark an example like it";
    AsideMayBeText: UnsureArguments, -2.5, "may be the free text that {tool} wants; mark an example like it";
    NameHoldsList: UnsureArguments, -5.0, "may join two values; make the param an array, or mark an example like it";
    NameMayHoldVerb: UnsureArguments, -0.5, SWALLOWED;
    AlikeNames: UnsureArguments, -2.0, "stands where another argument of {tool} does too; give one of them a list";
    OddText: UnsureArguments, -0.3, SWALLOWED;
    SyllableAtEdge: UnsureArguments, -0.7, UNCLEAR_TEXT;
    UnknownAfterText: UnsureArguments, -2.0, "may belong to the free text before it; the user can put the text in quotes";
    LongText: UnsureArguments, -1.0, SWALLOWED;
    NewTextStart: UnsureArguments, -1.0, UNCLEAR_TEXT;
    NewTextEnd: UnsureArguments, -1.0, UNCLEAR_TEXT;
    TextOpensWithFiller: UnsureArguments, -2.0, UNCLEAR_TEXT;
    SmallWordAtEdge: UnsureArguments, -2.0, UNCLEAR_TEXT;

    // The clauses around it.
    SecondRequest: LeftoverClause, VETO, "is a second request, which no tool is sure of";
    UnmarkedOrder: LeftoverClause, -2.0, "may be a second request, which no tool is sure of";
    QuestionAside: LeftoverClause, -2.0, "may be a second request, which no tool is sure of";
    ProhibitionAside: Negated, -1.0, UNCLEAR_ASIDE;
    Aside: LeftoverClause, -0.3, UNCLEAR_ASIDE;
    AsideAfter: LeftoverClause, -0.5, UNCLEAR_ASIDE;
    CutOwnWords: LeftoverClause, -1.5, UNCLEAR_ASIDE;
    Objection: Conditional, -4.0, UNCLEAR_ASIDE;
    GuessedCut: LeftoverClause, -0.3, UNCLEAR_ASIDE;
    NoClause: UnexplainedWords, VETO, ADD_WORDS;
    RequiredFromAside: UnsureArguments, -0.5, "is said apart from the request; mark an example of {tool} like it";
    OptionalFromAside: UnsureArguments, -2.0, "is said apart from the request; mark an example of {tool} like it";
    ValueLeftAside: LeftoverValue, -4.0, "may be an argument of {tool}; mark an example like it";
    RuledOutValue: Negated, VETO, "rules out the value that the call would have";
    OtherValueAside: LeftoverValue, -2.0, "is a second value for an argument of {tool}";
    AsideMayHoldValue: LeftoverClause, -0.5, UNCLEAR_ASIDE;
    MayBeDetail: UnsurePart, -3.0, "may only add to the request before it";
    Borrowed: UnsureArguments, -1.0, "leans on the command before it";

    // What a log has never had.
    UnloggedWord: UnexplainedWords, -0.5, "is in no sentence that the log has a call for";
    UnloggedShape: UnsureArguments, -1.0, "is written like no value that the log has for that argument of {tool}";
}

impl Doubt {
    /// Whether it is about a value, so that no tolerance of unknown wording waives it.
    pub(super) fn is_firm(self) -> bool {
        matches!(self, Self::LeftoverValue | Self::OtherRelation)
    }

    /// Whether it refuses a call however often a log shows it to be harmless.
    pub fn is_absolute(self) -> bool {
        matches!(self, Self::Negated | Self::Retracted | Self::RuledOutValue | Self::LostRepeat | Self::TooLong)
    }

    pub fn is_veto(self) -> bool {
        self.prior() == VETO
    }
}
