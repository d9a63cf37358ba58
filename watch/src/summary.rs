//! What a run has found, and what it has not checked.

use serde_json::{json, Value};
use std::fmt;

/// How many reasons are listed. They may name kernels, of which a program can make any number.
const REASONS: usize = 200;
const MORE_REASONS: &str = "more than is listed here";

pub const NOTHING_WATCHED: &str = "the whole program, since no OpenCL call was seen. Either it \
    made none, it found no driver, or it brings its own ICD loader that has no layers";

#[derive(Default)]
pub struct Summary {
    pub errors: u64,
    pub warnings: u64,
    pub hidden_suspicions: u64,
    pub folded_leaks: u64,
    pub allowed: u64,
    pub calls: u64,
    pub launches: u64,
    /// Further lines, on what was checked.
    pub notes: Vec<String>,
    pub unchecked: Vec<String>,
}

impl Summary {
    pub fn add_unchecked(&mut self, reason: &str) {
        if !self.unchecked.iter().any(|known| known == reason) {
            match self.unchecked.len() {
                ..REASONS => self.unchecked.push(reason.into()),
                REASONS => self.unchecked.push(MORE_REASONS.into()),
                _ => {}
            }
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": "summary",
            "error": self.errors > 0,
            "text": self.to_string(),
            "function": null,
            "kernel": null,
            "file": null,
            "line": null,
            "pid": null,
            "errors": self.errors,
            "warnings": self.warnings,
            "calls": self.calls,
            "launches": self.launches,
            "unchecked": self.unchecked,
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "OpenCL: {} and {} in {} and {}",
            count(self.errors, "error", "errors"),
            count(self.warnings, "warning", "warnings"),
            count(self.calls, "call", "calls"),
            count(self.launches, "launch", "launches"),
        )?;
        if self.hidden_suspicions > 0 {
            let suspicions = count(self.hidden_suspicions, "suspicion is", "suspicions are");
            write!(f, ". {suspicions} hidden: see --strict")?;
        }
        if self.folded_leaks > 0 {
            let objects = count(self.folded_leaks, "object was", "objects were");
            write!(f, "\n  {objects} made once and never released: see --strict")?;
        }
        if self.allowed > 0 {
            write!(f, "\n  {} allowed", count(self.allowed, "report was", "reports were"))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))?;
        self.unchecked.iter().try_for_each(|reason| write!(f, "\n  not checked: {reason}"))
    }
}

/// As in "5,210 calls".
pub fn count(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", with_commas(number), if number == 1 { one } else { many })
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
