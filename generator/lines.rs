//! Reads one of the generator's data files, and keeps each line's place for messages.

use super::error::Result;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Line {
    file: &'static str,
    number: usize,
    pub text: &'static str,
}

/// The lines of `generator/FILE` that are no comments.
pub fn read(root: &Path, file: &'static str) -> Result<Vec<Line>> {
    let path = root.join("generator").join(file);
    println!("cargo:rerun-if-changed={}", path.display());
    let text = std::fs::read_to_string(&path)
        .map_err(|e| format!("cannot read {}: {e}", path.display()))?;
    let lines = (1..).zip(text.leak().lines()).map(|(number, text)| Line { file, number, text });
    Ok(lines.filter(|line| !line.text.starts_with('#')).collect())
}

impl Line {
    pub fn place(self) -> String {
        format!("generator/{}:{}", self.file, self.number)
    }

    pub fn fault(self, what: &str) -> String {
        format!("{}: {what}", self.place())
    }

    pub fn require(self, condition: bool, otherwise: &str) -> Result<()> {
        condition.then_some(()).ok_or_else(|| self.fault(otherwise))
    }
}
