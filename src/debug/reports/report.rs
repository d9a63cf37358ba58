//! A report as data, and the text that it is printed as.

use super::finding::{Detail, Finding, Headline};
use super::frames::Frame;
use alloc::{string::String, vec::Vec};
use core::fmt::{self, Write};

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
pub struct Report(pub(in crate::debug) ReportData);

/// A report, as a host gets it. `Display` gives its text.
#[derive(Clone)]
pub struct ReportData {
    /// A suspicion has the kind that it would have if it were sure, if there is one.
    pub kind: Kind,
    /// Otherwise it is a suspicion.
    pub is_sure: bool,
    /// As [`Report::function`].
    pub function: &'static str,
    /// The name of the kernel that it is about.
    pub kernel: Option<String>,
    /// Whether it is of objects that are each the only one that their place has leaked.
    pub is_single_leak: bool,
    /// Whether it is only a line for a person at the terminal, which no reporter gets.
    pub(super) is_remark: bool,
    /// As in its [`Header`](super::Header).
    pub(super) needs_rust: bool,
    /// Whether the limit lets no more of its like through.
    pub(super) is_last: bool,
    pub(super) finding: Finding,
    /// The call's place.
    pub(super) at: Option<Detail>,
}

impl Report {
    /// What it is about.
    pub fn kind(&self) -> Kind {
        self.0.shown_kind()
    }

    /// The C name of the function that was called, or for a leak of the one that made the objects.
    /// A helper counts as the function that it stands for: `queue::read` as `clEnqueueReadBuffer`.
    pub fn function(&self) -> &'static str {
        self.0.function
    }
}

impl ReportData {
    /// A sure report without a call of its own.
    pub(crate) fn new(kind: Kind, function: &'static str, finding: Finding) -> Self {
        Self {
            kind,
            is_sure: true,
            function,
            kernel: None,
            is_single_leak: false,
            is_remark: false,
            needs_rust: false,
            is_last: false,
            finding,
            at: None,
        }
    }

    pub(super) fn shown_kind(&self) -> Kind {
        if self.is_sure {
            self.kind
        } else {
            Kind::Suspicion
        }
    }

    /// The frames of each place that it names. The call's own comes first.
    pub fn places(&self) -> Vec<Vec<Frame>> {
        let places = self.at.iter().chain(&self.finding.details).filter_map(|it| it.place.as_ref());
        places.map(|(place, _)| place.frames()).collect()
    }

    pub(super) fn write_headline(&self, text: &mut impl Write) -> fmt::Result {
        let function = self.function;
        match &self.finding.headline {
            Headline::Text(headline) => write_printable(text, headline),
            Headline::Failure(Some(error)) => write!(text, "{function} failed with {error}"),
            Headline::Failure(None) => write!(text, "{function} failed: it gave null"),
        }
    }
}

impl fmt::Display for ReportData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OpenCL: ")?;
        self.write_headline(f)?;
        for Detail { text, place } in self.finding.details.iter().chain(&self.at) {
            let mut text = text.clone();
            if let Some((_, site)) = place {
                text += if text.is_empty() { "" } else { " " };
                text += &site.describe();
            }
            for line in text.lines() {
                f.write_str("\n  ")?;
                write_printable(f, line)?;
            }
        }
        if self.is_last {
            f.write_str("\n  further reports like this one are left out")?;
        }
        Ok(())
    }
}

/// A log or a name may have characters that a terminal would obey.
fn write_printable(text: &mut impl Write, line: &str) -> fmt::Result {
    line.chars().try_for_each(|character| match character.is_control() && character != '\t' {
        true => write!(text, "{}", character.escape_default()),
        false => text.write_char(character),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
