//! Reads `rules.txt`, whose head describes its form.

use crate::generator::fits_with;

pub struct Rule(Vec<(&'static str, &'static str)>);

/// A parameter that a rule looks for.
pub struct Slot {
    pub name: &'static str,
    pub ty: &'static str,
    /// The checked parameter and C's argument, unless the rule only sees the parameter.
    pub claim: Option<(&'static str, Option<&'static str>)>,
}

pub fn all() -> Vec<Rule> {
    let line = |line: &'static str| line.split_once(' ').map(|(word, rest)| (word, rest.trim()));
    let lines = Vec::from_iter(include_str!("rules.txt").lines().filter(|l| !l.starts_with('#')));
    let blocks = lines.split(|line| line.is_empty()).filter(|block| !block.is_empty());
    blocks.map(|block| Rule(block.iter().copied().filter_map(line).collect())).collect()
}

impl Rule {
    /// The rest of each line that starts with `keyword`.
    pub fn lines<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'static str> + 'a {
        self.0.iter().filter(move |line| line.0 == keyword).map(|line| line.1)
    }

    pub fn slots(&self) -> Vec<Slot> {
        let slot = |&(_, line): &(&str, &'static str)| {
            let mut columns = line.splitn(3, " | ");
            let (name, ty) = columns.next()?.split_once(": ")?;
            Some(Slot { name, ty, claim: columns.next().map(|checked| (checked, columns.next())) })
        };
        self.0.iter().filter(|line| matches!(line.0, "take" | "see")).filter_map(slot).collect()
    }
}

/// Whether `text` fits one of the alternatives in `glob`. The wildcard is `%`, since types have `*`.
pub fn fits(glob: &str, text: &str) -> bool {
    glob.split('/').any(|glob| fits_with('%', glob, text))
}
