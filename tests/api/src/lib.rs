//! The crate's public API as lines of text, and the record of those that must stay true.
//!
//! rustdoc's JSON is the source, so the compiler has expanded the macros, resolved the names and
//! worked out `Send` and `Sync`.

mod items;
mod record;
mod rustdoc;
mod types;

pub use record::{Api, Fact, Record};
pub use rustdoc::{of_repository, without_features, Sets};

/// The record, from the repository's root.
pub const FILE: &str = "tests/conformance/api.txt";
