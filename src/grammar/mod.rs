//! Templates and lists: parsing, compiling and matching.

mod automaton;
mod lists;
mod matcher;
mod phrases;
mod rules;
mod sample;
mod syntax;

pub use automaton::{Atom, Automaton, Builder};
pub use lists::{Hit, KnownLists, ListId, Lists, ListsBuilder};
pub use matcher::{Capture, Match, Readings, Score, Slots};
pub use phrases::Phrases;
pub use rules::Rules;
pub use sample::{Piece, sample};
pub use syntax::{Expr, Slot};
