//! Reads `rules.txt`, whose head describes its form.

use crate::generator::lines::{self, Line};
use crate::generator::{error::Result, pattern::Pattern};
use std::cell::Cell;
use std::path::Path;

pub struct Rule {
    start: Line,
    pub has_served: Cell<bool>,
    pub functions: Option<Pattern>,
    pub unless: Option<Pattern>,
    pub returns: Option<Pattern>,
    pub slots: Vec<Slot>,
    pub effects: Vec<(Effect, &'static str)>,
}

/// A parameter that a rule looks for.
pub struct Slot {
    pub name: Pattern,
    pub ty: Pattern,
    /// The checked parameter and C's argument, unless the rule only sees the parameter.
    pub claim: Option<(&'static str, Option<&'static str>)>,
}

/// What a line adds to the checked form.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Generic,
    First,
    Around,
    Gives,
    Doc,
    Safety,
}

pub fn read(root: &Path) -> Result<Vec<Rule>> {
    let lines = lines::read(root, "checked/rules.txt")?;
    let blocks =
        Vec::from_iter(lines.split(|line| line.text.is_empty()).filter(|it| !it.is_empty()));
    let texts = |block: &[Line]| Vec::from_iter(block.iter().map(|line| line.text));
    for (at, block) in blocks.iter().enumerate() {
        if let Some(earlier) = blocks[..at].iter().find(|earlier| texts(earlier) == texts(block)) {
            return Err(block[0].fault(&format!("this repeats {}", earlier[0].place())));
        }
    }
    blocks.into_iter().map(Rule::new).collect()
}

impl Rule {
    fn new(block: &[Line]) -> Result<Self> {
        let mut rule = Self {
            start: block[0],
            has_served: Cell::new(false),
            functions: None,
            unless: None,
            returns: None,
            slots: Vec::new(),
            effects: Vec::new(),
        };
        block.iter().try_for_each(|&line| rule.add(line))?;
        block.iter().try_for_each(|&line| rule.require_known_marks(line))?;
        let claims = rule.slots.iter().any(|slot| slot.claim.is_some());
        block[0].require(claims || !rule.effects.is_empty(), "this rule does nothing")?;
        Ok(rule)
    }

    fn add(&mut self, line: Line) -> Result<()> {
        let (keyword, rest) = line.text.split_once(' ').unwrap_or((line.text, ""));
        let rest = rest.trim_start();
        line.require(!rest.is_empty() && rest == rest.trim(), "expected a keyword and its text")?;
        let once = |place: &mut Option<_>| {
            let earlier = place.replace(Pattern::new(rest, line));
            line.require(earlier.is_none(), &format!("a rule has one `{keyword}`"))
        };
        let effect = match keyword {
            "for" => return once(&mut self.functions),
            "unless" => return once(&mut self.unless),
            "returns" => return once(&mut self.returns),
            "take" | "see" => return Slot::new(keyword, rest, line).map(|it| self.slots.push(it)),
            "generic" => Effect::Generic,
            "first" => Effect::First,
            "around" => Effect::Around,
            "gives" => Effect::Gives,
            "doc" => Effect::Doc,
            "safety" => Effect::Safety,
            _ => return Err(line.fault(&format!("`{keyword}` is no keyword"))),
        };
        let repeats =
            |&(earlier, text): &_| earlier == effect && (text == rest || effect == Effect::Gives);
        line.require(!self.effects.iter().any(repeats), &format!("this repeats a `{keyword}`"))?;
        line.require(
            rest.contains("$call") == (effect == Effect::Around),
            "`around` has a $call, and no other line has",
        )?;
        self.effects.push((effect, rest));
        Ok(())
    }

    fn require_known_marks(&self, line: Line) -> Result<()> {
        let is_known = |mark: &str| {
            let number = mark.strip_prefix(['C', 'T', 'P']).unwrap_or(mark).get(..1);
            let number = number.and_then(|digit| digit.parse().ok());
            mark.starts_with("call")
                || mark.starts_with('R')
                || number.is_some_and(|number| (1..=self.slots.len()).contains(&number))
        };
        line.require(line.text.split('$').skip(1).all(is_known), "a $ here stands for nothing")
    }

    /// A message if the rule has never served, or else for each of its patterns that has not.
    pub fn unused(&self) -> Vec<String> {
        if !self.has_served.get() {
            return vec![self.start.fault("this rule applies to nothing")];
        }
        let conditions = [&self.functions, &self.unless, &self.returns].into_iter().flatten();
        let slots = self.slots.iter().flat_map(|slot| [&slot.name, &slot.ty]);
        conditions.chain(slots).flat_map(Pattern::unused).collect()
    }
}

impl Slot {
    fn new(keyword: &str, text: &'static str, line: Line) -> Result<Self> {
        // The last column may be a closure, whose bars have no space on the inside.
        let mut columns = text.splitn(3, " | ");
        let parameter = columns.next().and_then(|column| column.split_once(": "));
        let (name, ty) = parameter.ok_or_else(|| line.fault("expected `NAME: TYPE`"))?;
        let claim = columns.next().map(|checked| (checked, columns.next()));
        line.require(
            claim.is_some() == (keyword == "take"),
            "`take` has a checked type after ` | `, and `see` has none",
        )?;
        Ok(Self { name: Pattern::new(name, line), ty: Pattern::new(ty, line), claim })
    }
}
