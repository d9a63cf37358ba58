//! Standard error, and the file of JSON.

use crate::filter::shown_kind;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use protocol::{printable, Kind, Report};
use serde::Serialize;
use std::io::{self, stderr, Write};
use std::{fs::File, path::Path};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const SUMMARY: Style = Style::new().bold();
pub const PLAIN: Style = Style::new();

/// Prints the first line in that style. It is one write, so the program's own output cannot split it.
pub fn print(text: &str, style: Style) {
    let style = if AutoStream::choice(&stderr()) == ColorChoice::Never { PLAIN } else { style };
    let mut lines = text.split('\n').map(printable);
    let mut whole = format!("{style}{}{style:#}\n", lines.next().unwrap_or_default());
    whole.extend(lines.map(|line| line + "\n"));
    _ = stderr().write_all(whole.as_bytes());
}

pub fn print_own_error(error: &anyhow::Error) {
    print(&format!("opencl-watch: {error:#}"), PLAIN);
}

#[derive(Serialize)]
pub struct ReportLine<'a> {
    kind: Kind,
    error: bool,
    text: &'a str,
    function: Option<&'a str>,
    kernel: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<u32>,
    pid: Option<u32>,
}

impl<'a> ReportLine<'a> {
    pub fn new(report: &'a Report, error: bool) -> Self {
        let place = report.places.iter().flatten().find(|it| it.is_users && it.file.is_some());
        Self {
            kind: shown_kind(report),
            error,
            text: &report.text,
            function: report.function.as_deref(),
            kernel: report.kernel.as_deref(),
            file: place.and_then(|frame| frame.file.as_deref()),
            line: place.and_then(|frame| frame.line),
            pid: report.pid,
        }
    }
}

pub struct JsonFile {
    file: File,
    /// What to say if a write has failed, and the first that did.
    context: String,
    failure: Option<io::Error>,
}

impl JsonFile {
    pub fn create(path: &Path) -> Result<Self> {
        let context = format!("cannot write {}", path.display());
        Ok(Self { file: File::create(path).context(context.clone())?, context, failure: None })
    }

    pub fn write(&mut self, value: &impl Serialize) {
        let line = serde_json::to_string(value).expect("plain data") + "\n";
        if let Err(error) = self.file.write_all(line.as_bytes()) {
            self.failure.get_or_insert(error);
        }
    }

    pub fn close(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err).context(self.context)
    }
}
