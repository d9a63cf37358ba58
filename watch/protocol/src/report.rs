//! A report as it travels to the command.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Argument,
    Released,
    Version,
    Race,
    Mapped,
    Kernel,
    Failure,
    Leak,
    Suspicion,
    /// A line of the trace.
    Call,
}

impl std::str::FromStr for Kind {
    type Err = serde_json::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into())
    }
}

/// One function on a stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// What tells two calls in one function apart if there is no line. Otherwise 0.
    pub offset: usize,
    pub is_users: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub kind: Kind,
    pub is_sure: bool,
    /// The OpenCL function.
    pub function: Option<String>,
    pub kernel: Option<String>,
    /// It starts with `OpenCL: `, and its other lines are indented.
    pub text: String,
    /// The report's own place first, and in each the innermost frame first.
    pub places: Vec<Vec<Frame>>,
    pub pid: Option<u32>,
    /// It is of the only unreleased object that its place has made.
    pub is_single_leak: bool,
    /// The argument outside which the kernel wrote. The guard zones and the simulator may both find
    /// that.
    pub overrun_argument: Option<u32>,
    /// The number of the kernel's launch that has crashed or faulted. The simulator may find why.
    pub fatal_launch: Option<u64>,
}

impl Report {
    /// A sure report with no place. A detail may have several lines.
    pub fn new(kind: Kind, headline: &str, details: &[String]) -> Self {
        let mut text = format!("OpenCL: {}", printable(headline));
        for line in details.iter().flat_map(|detail| detail.lines()) {
            text += "\n  ";
            text += &printable(line);
        }
        Self {
            kind,
            is_sure: true,
            function: None,
            kernel: None,
            text,
            places: Vec::new(),
            pid: None,
            is_single_leak: false,
            overrun_argument: None,
            fatal_launch: None,
        }
    }
}

/// Escapes the characters that a terminal would obey.
pub fn printable(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    for character in line.chars() {
        match character.is_control() && character != '\t' {
            true => text.extend(character.escape_default()),
            false => text.push(character),
        }
    }
    text
}
