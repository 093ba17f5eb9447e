//! Templates and lists: parsing, compiling and matching.

mod automaton;
mod builder;
mod lists;
mod matcher;
mod phrases;
mod rules;
mod sample;
mod syntax;

pub use automaton::{ANYWHERE, Atom, Automaton, SKIP_WORD, Signs};
pub use builder::Builder;
pub use lists::{Hit, KnownLists, ListId, Lists, ListsBuilder};
pub use matcher::{Match, Slots, Trails};
pub use phrases::Phrases;
pub use rules::Rules;
pub use sample::{Piece, sample};
pub use syntax::{Expr, NumberRange, Slot};
