//! Modules that are only pages for rustdoc. No program can import them, so a name may move between
//! pages without breaking one.

pub mod manual;
#[cfg(not(doctest))]
pub mod reference;
