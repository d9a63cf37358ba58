//! Which reports are shown, and which of them are errors.

use anyhow::{anyhow, Context, Result};
use protocol::{Frame, Kind, Report};
use std::{fs, path::Path, str::FromStr};

/// What the options call a kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Category {
    Reports(Kind),
    Unchecked,
}

const CATEGORIES: [(&str, Category); 10] = [
    ("argument", Category::Reports(Kind::Argument)),
    ("released", Category::Reports(Kind::Released)),
    ("version", Category::Reports(Kind::Version)),
    ("race", Category::Reports(Kind::Race)),
    ("mapped", Category::Reports(Kind::Mapped)),
    ("kernel", Category::Reports(Kind::Kernel)),
    ("failure", Category::Reports(Kind::Failure)),
    ("leak", Category::Reports(Kind::Leak)),
    ("suspicion", Category::Reports(Kind::Suspicion)),
    ("unchecked", Category::Unchecked),
];

/// A right program may have these.
const WARNINGS: [Kind; 3] = [Kind::Failure, Kind::Leak, Kind::Suspicion];

impl FromStr for Category {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = CATEGORIES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|&(_, category)| category).ok_or_else(|| {
            let names = CATEGORIES.map(|(name, _)| name).join(", ");
            anyhow!("there is no kind `{}`. The kinds are {names}", text.trim())
        })
    }
}

/// A value of `--allow`.
#[derive(Clone)]
pub struct Suppression {
    category: Category,
    pattern: Option<String>,
}

impl FromStr for Suppression {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, pattern) = match text.split_once(':') {
            Some((kind, pattern)) => (kind, Some(pattern.trim().to_owned())),
            None => (text, None),
        };
        anyhow::ensure!(pattern.as_deref() != Some(""), "the pattern after `:` is missing");
        Ok(Self { category: kind.parse()?, pattern })
    }
}

impl Suppression {
    pub fn read_all(file: &Path) -> Result<Vec<Self>> {
        let text =
            fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let values = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap().trim());
        let numbered = (1..).zip(values).filter(|(_, value)| !value.is_empty());
        numbered
            .map(|(line, value)| {
                value.parse().with_context(|| format!("{}:{line}", file.display()))
            })
            .collect()
    }

    fn matches(&self, mut text: &str) -> bool {
        let mut parts = self.pattern.iter().flat_map(|pattern| pattern.split('*'));
        parts.all(|part| text.split_once(part).map(|(_, rest)| text = rest).is_some())
    }

    fn hides(&self, report: &Report, places: &[Vec<Frame>]) -> bool {
        let is_of_kind = [report.kind, shown_kind(report)].map(Category::Reports);
        let frames = places.iter().flatten();
        let in_places = frames.flat_map(|frame| frame.file.iter().chain([&frame.function]));
        let mut names = report.function.iter().chain(&report.kernel).chain(in_places);
        is_of_kind.contains(&self.category)
            && (self.pattern.is_none() || names.any(|name| self.matches(name)))
    }
}

/// What is not sure is a suspicion, whatever it is about.
pub fn shown_kind(report: &Report) -> Kind {
    if report.is_sure {
        report.kind
    } else {
        Kind::Suspicion
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Verdict {
    Error,
    Warning,
    HiddenSuspicion,
    FoldedLeak,
    /// For all that come from its stack.
    Allowed,
    /// For a place other than its own, which may differ the next time.
    AllowedThisTime,
}

pub struct Filter {
    pub allowed: Vec<Suppression>,
    pub denied: Vec<Category>,
    pub is_strict: bool,
}

impl Filter {
    pub fn judge(&self, report: &Report) -> Verdict {
        let kind = shown_kind(report);
        let is_allowed = |places| self.allowed.iter().any(|it| it.hides(report, places));
        if is_allowed(report.places.get(..1).unwrap_or_default()) {
            Verdict::Allowed
        } else if is_allowed(&report.places) {
            Verdict::AllowedThisTime
        } else if self.denied.contains(&Category::Reports(kind)) || !WARNINGS.contains(&kind) {
            Verdict::Error
        } else if kind == Kind::Suspicion && !self.is_strict {
            Verdict::HiddenSuspicion
        } else if report.is_single_leak && !self.is_strict {
            Verdict::FoldedLeak
        } else {
            Verdict::Warning
        }
    }

    pub fn allows_unchecked(&self, reason: &str) -> bool {
        self.allowed.iter().any(|it| it.category == Category::Unchecked && it.matches(reason))
    }

    pub fn denies_unchecked(&self) -> bool {
        self.denied.contains(&Category::Unchecked)
    }
}
