//! A report, and its text.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

/// What a [`Report`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A call has failed, or the crate has refused it.
    Failure,
    /// A kernel's argument got a value or an object of another type than its own.
    Argument,
    /// An object was used or released after its last release, or an allocation after its free.
    Released,
    /// A core function is newer than its object's platform.
    Version,
    /// Objects, allocations or mappings are still held, or commands wait for a user event that
    /// nobody can set.
    Leak,
    /// A call was made, and `OPENCL_TRACE` is 1.
    Call,
    /// Nothing orders two uses of the same memory, and one of them changes or frees it. Or two
    /// threads are in calls on one kernel at once.
    Race,
    /// A command uses memory that is mapped.
    Mapped,
    /// A mistake is likely but not sure, and `OPENCL_STRICT` is 1.
    Suspicion,
}

/// One finding. `Display` and `Debug` give its text, which starts with `OpenCL: ` and has several
/// lines. The text is for a person, and may change.
#[derive(Clone)]
pub struct Report {
    kind: Kind,
    function: &'static str,
    text: String,
}

/// What a check has found.
pub(crate) struct Finding {
    pub headline: String,
    /// Each may have several lines.
    pub details: Vec<String>,
}

impl From<String> for Finding {
    fn from(headline: String) -> Self {
        Self { headline, details: Vec::new() }
    }
}

impl Finding {
    pub(crate) fn with(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }
}

impl Report {
    pub(crate) fn new(kind: Kind, function: &'static str, finding: &Finding) -> Self {
        let mut text = format!("OpenCL: {}", printable(&finding.headline));
        for line in finding.details.iter().flat_map(|detail| detail.lines()) {
            text += "\n  ";
            text += &printable(line);
        }
        Self { kind, function, text }
    }

    /// What it is about.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The C name of the function that was called, or for a leak of the one that made the objects.
    /// A helper counts as the function that it stands for: `queue::read` as `clEnqueueReadBuffer`.
    pub fn function(&self) -> &'static str {
        self.function
    }
}

/// A log or a name may have characters that a terminal would obey.
fn printable(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    for character in line.chars() {
        match character.is_control() && character != '\t' {
            true => text.extend(character.escape_default()),
            false => text.push(character),
        }
    }
    text
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// "a buffer", or "an image".
pub(crate) fn with_article(noun: &str) -> String {
    let is_spoken_with_a_vowel =
        noun.starts_with(['a', 'e', 'i']) || noun.starts_with("f3") || noun.starts_with("f6");
    format!("{} {noun}", if is_spoken_with_a_vowel { "an" } else { "a" })
}
