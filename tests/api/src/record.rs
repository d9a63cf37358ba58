//! The record's text, and what it means for an API to keep it.
//!
//! A line is `PATH: CLAIM`, and then `#[FEATURE, …]` if it holds only with those features.

use crate::FILE;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Claims that start with one of these words share lines, as in `implements Clone, Copy`.
const LISTS: [&str; 3] = ["features", "implements", "re-exports"];
const WIDTH: usize = 100;

const HEADING: &str = "# The public API. Only scripts/record-api writes here.";

type Features = BTreeSet<String>;

/// One thing that a program may rely on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub path: String,
    pub claim: String,
}

impl Fact {
    pub fn new(path: impl Into<String>, claim: impl Into<String>) -> Self {
        Self { path: path.into(), claim: claim.into() }
    }
}

/// All that is true with exactly these features.
pub struct Api {
    pub features: Features,
    pub facts: BTreeSet<Fact>,
}

pub struct Record {
    lines: BTreeSet<String>,
    /// Each fact, with the sets of features that are enough for it.
    facts: BTreeMap<Fact, Vec<Features>>,
}

impl Record {
    pub fn committed() -> Self {
        Self::parse(&std::fs::read_to_string(kit::root().join(FILE)).expect(FILE))
    }

    pub fn parse(text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines = BTreeSet::from_iter(lines.map(String::from));
        let mut facts = BTreeMap::<_, Vec<_>>::new();
        for line in &lines {
            let (line, features) = line.rsplit_once(" #[").unwrap_or((line, "]"));
            let features = features.trim_end_matches(']').split_terminator(", ").map(String::from);
            let (path, claim) =
                line.split_once(": ").unwrap_or_else(|| panic!("{FILE} has no \": \" in {line:?}"));
            let claims = match as_list(claim) {
                Some((word, list)) => list.split(", ").map(|one| format!("{word} {one}")).collect(),
                None => vec![claim.to_owned()],
            };
            for claim in claims {
                facts.entry(Fact::new(path, claim)).or_default().push(features.clone().collect());
            }
        }
        Self { lines, facts }
    }

    /// Less the lines of this item and of its members. A line that re-exports it goes too, and
    /// [`Self::grown_by`] brings back the rest of that.
    pub fn without(&self, name: &str) -> Result<Self, String> {
        let is_it = |path: &str| {
            path.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', ':', '<']))
        };
        let is_kept = |line: &&str| !Self::parse(line).paths().iter().any(|path| is_it(path));
        let kept = Vec::from_iter(self.lines.iter().map(String::as_str).filter(is_kept));
        match kept.len() < self.lines.len() {
            true => Ok(Self::parse(&kept.join("\n"))),
            false => Err(format!("{FILE} has no item {name:?}. Give its path as it stands there.")),
        }
    }

    /// The paths under which items are recorded.
    pub fn items(&self) -> HashSet<&str> {
        self.facts.keys().map(|fact| fact.path.as_str()).collect()
    }

    /// Every path that a program may use.
    pub fn paths(&self) -> HashSet<String> {
        let path = |Fact { path, claim }: &Fact| match claim.strip_prefix("re-exports ") {
            Some(item) => format!("{path}::{}", item.rsplit([' ', ':']).next().unwrap())
                .replace("crate::", ""),
            None => path.clone(),
        };
        self.facts.keys().map(path).collect()
    }

    /// Fails if something recorded is no longer true.
    pub fn is_kept_by(&self, apis: &[Api]) -> Result<(), String> {
        let mut changes = Vec::new();
        for (fact, sets) in &self.facts {
            let breaks = |api: &&Api| promises(sets, &api.features) && !api.facts.contains(fact);
            let Some(api) = apis.iter().find(breaks) else { continue };
            let from = api.facts.range(Fact::new(&fact.path, "")..);
            let mut now = from.take_while(|other| other.path == fact.path);
            let now = now
                .find(|other| !self.facts.contains_key(other))
                .map_or("gone", |other| &other.claim);
            changes.push(format!(
                "{}{}\n  was: {}\n  now: {now}",
                fact.path,
                suffix(&api.features),
                fact.claim
            ));
        }
        verdict(
            &changes,
            &format!(
            "A released item has changed. Put it back, or else run scripts/record-api --drop NAME: \
             see \"The released API\" in docs/contributing.md. Do not edit {FILE}."
        ),
        )
    }

    /// Fails if something is public but not recorded.
    pub fn covers(&self, apis: &[Api]) -> Result<(), String> {
        let remedy =
            "This is public but not recorded. If it is meant for users, run scripts/record-api.";
        verdict(&self.additions(apis), remedy)
    }

    /// The record's text, with lines for what it did not cover.
    pub fn grown_by(&self, apis: &[Api]) -> String {
        let additions = self.additions(apis);
        let mut lines = Vec::from_iter(self.lines.iter().chain(&additions).map(String::as_str));
        lines.sort_by_key(|line| line.split_once(": "));
        format!("{HEADING}\n{}\n", lines.join("\n"))
    }

    fn additions(&self, apis: &[Api]) -> Vec<String> {
        let (mut known, mut lines) = (self.facts.clone(), Vec::new());
        for api in apis {
            let mut new = Vec::<String>::new();
            for fact in &api.facts {
                let sets = known.entry(fact.clone()).or_default();
                if promises(sets, &api.features) {
                    continue;
                }
                sets.push(api.features.clone());
                let Fact { path, claim } = fact;
                match as_list(claim).zip(new.last_mut()) {
                    Some(((word, one), last))
                        if last.starts_with(&format!("{path}: {word} "))
                            && last.len() + one.len() < WIDTH =>
                    {
                        *last += &format!(", {one}")
                    }
                    _ => new.push(format!("{path}: {claim}")),
                }
            }
            lines.extend(new.into_iter().map(|line| line + &suffix(&api.features)));
        }
        lines
    }
}

fn promises(sets: &[Features], features: &Features) -> bool {
    sets.iter().any(|set| set.is_subset(features))
}

fn as_list(claim: &str) -> Option<(&str, &str)> {
    claim.split_once(' ').filter(|(word, _)| LISTS.contains(word))
}

fn suffix(features: &Features) -> String {
    match features.is_empty() {
        true => String::new(),
        false => format!(" #[{}]", Vec::from_iter(features.iter().cloned()).join(", ")),
    }
}

fn verdict(findings: &[String], remedy: &str) -> Result<(), String> {
    const SHOWN: usize = 30;
    match findings.len() {
        0 => Ok(()),
        1..=SHOWN => Err(format!("{}\n\n{remedy}", findings.join("\n"))),
        count => {
            Err(format!("{}\nand {} more\n\n{remedy}", findings[..SHOWN].join("\n"), count - SHOWN))
        }
    }
}
