//! Patterns of names and types, in which `%` stands for any text and `/` for "or".

use super::lines::Line;
use std::cell::Cell;

pub fn fits(pattern: &str, text: &str) -> bool {
    pattern.split('/').any(|alternative| alternative_fits(alternative, text))
}

fn alternative_fits(alternative: &str, text: &str) -> bool {
    match alternative.split_once('%') {
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).any(|skipped| alternative_fits(rest, &text[skipped..]))
        }),
        None => alternative == text,
    }
}

/// A pattern from a data file, which knows which of its alternatives have served.
pub struct Pattern {
    line: Line,
    alternatives: Vec<(&'static str, Cell<bool>)>,
}

impl Pattern {
    pub fn new(pattern: &'static str, line: Line) -> Self {
        let alternatives = pattern.split('/').map(|text| (text, Cell::new(false)));
        Self { line, alternatives: alternatives.collect() }
    }

    pub fn fits(&self, text: &str) -> bool {
        self.first_fit(text).is_some()
    }

    /// As [`Self::fits`], and notes that the pattern has served.
    pub fn apply(&self, text: &str) -> bool {
        self.first_fit(text).inspect(|has_served| has_served.set(true)).is_some()
    }

    fn first_fit(&self, text: &str) -> Option<&Cell<bool>> {
        self.alternatives.iter().find(|it| alternative_fits(it.0, text)).map(|it| &it.1)
    }

    /// A message for each alternative that has never served.
    pub fn unused(&self) -> impl Iterator<Item = String> + '_ {
        let unused = self.alternatives.iter().filter(|it| !it.1.get());
        unused.map(|(text, _)| self.line.fault(&format!("`{text}` applies to nothing")))
    }
}
