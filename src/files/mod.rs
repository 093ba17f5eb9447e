//! Reading the files that people save, and keeping intentd's own private.

mod private;
mod source;
pub mod table;

pub use private::open_private;
pub use source::{LARGEST_FILE, Source};
