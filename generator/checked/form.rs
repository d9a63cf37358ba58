//! Applies the rules to one function.

use super::rules::{fits, Rule, Slot};
use crate::generator::rewrite::{Bindings, Definition, Member, Signature};
use crate::generator::{unclassified, Result};

/// A function's checked form, as far as the rules have come.
pub struct Form<'a> {
    pub name: &'a str,
    signature: &'a Signature,
    /// For each of C's parameters that a rule has claimed: its checked form, and C's argument.
    claims: Vec<Option<(Option<Member>, String)>>,
    pub generics: Vec<String>,
    pub statements: Vec<String>,
    /// The last expression, with `$call` for the raw call.
    body: String,
    pub result: String,
    pub docs: Vec<String>,
    pub safety: Vec<String>,
}

impl<'a> Form<'a> {
    pub fn new(
        name: &'a str,
        signature: &'a Signature,
        rules: &[Rule],
        bindings: &Bindings,
    ) -> Result<Self> {
        let mut form = Self {
            name,
            signature,
            claims: signature.parameters.iter().map(|_| None).collect(),
            generics: Vec::new(),
            statements: Vec::new(),
            body: "$call".into(),
            result: signature.result.clone().unwrap_or_default(),
            docs: Vec::new(),
            safety: Vec::new(),
        };
        for rule in rules {
            let slots = rule.slots();
            let starts = if slots.is_empty() { 1 } else { signature.parameters.len() };
            for start in 0..starts {
                if form.is_subject_to(rule) && form.has(&slots, start, bindings) {
                    form.apply(rule, &slots, start);
                }
            }
        }
        form.generics.sort();
        form.require_complete(bindings).map(|()| form)
    }

    pub fn parameters(&self) -> Vec<&Member> {
        let all = self.signature.parameters.iter().zip(&self.claims);
        all.filter_map(|(raw, claim)| claim.as_ref().map_or(Some(raw), |claim| claim.0.as_ref()))
            .collect()
    }

    /// The last expression, which calls `callee`.
    pub fn body(&self, callee: &str) -> String {
        let all = self.signature.parameters.iter().zip(&self.claims);
        let arguments = all.map(|(raw, claim)| claim.as_ref().map_or(&*raw.name, |claim| &claim.1));
        self.body.replace("$call", &format!("{callee}({})", Vec::from_iter(arguments).join(", ")))
    }

    fn is_subject_to(&self, rule: &Rule) -> bool {
        let has = |glob| self.signature.parameters.iter().any(|p| fits(glob, &p.name));
        rule.lines("for").all(|globs| globs.split(' ').any(|glob| fits(glob, self.name)))
            && rule.lines("returns").all(|glob| fits(glob, &self.result))
            && !rule.lines("unless").any(has)
    }

    /// Whether the parameters from `start` on are those that `slots` look for.
    fn has(&self, slots: &[Slot], start: usize, bindings: &Bindings) -> bool {
        (start..).zip(slots).all(|(index, slot)| {
            self.signature.parameters.get(index).is_some_and(|Member { name, ty }| {
                let pointee = ty.strip_prefix("*const ").and_then(|name| bindings.definition(name));
                let is_struct = matches!(pointee, Some(Definition::Struct(_)));
                fits(slot.name, name)
                    && (fits(slot.ty, ty) || is_struct && slot.ty == "*const struct")
                    && (slot.claim.is_none() || self.claims[index].is_none())
            })
        })
    }

    fn apply(&mut self, rule: &Rule, slots: &[Slot], start: usize) {
        let (matched, result) =
            (&self.signature.parameters[start..][..slots.len()], self.result.clone());
        let fill = |template: &str| {
            let mut text = template.replace("$R", &result);
            for (number, Member { name, ty }) in (1..).zip(matched) {
                let (pointer, pointee) = ty.split_once(' ').unwrap_or_default();
                for (mark, value) in [("", &**name), ("C", ty), ("T", pointee), ("P", pointer)] {
                    text = text.replace(&format!("${mark}{number}"), value);
                }
            }
            text
        };
        for ((slot, raw), claim) in slots.iter().zip(matched).zip(&mut self.claims[start..]) {
            let Some((checked, argument)) = slot.claim else { continue };
            let (name, ty) = checked.split_once(": ").unwrap_or((&raw.name, checked));
            let parameter = (ty != "-").then(|| Member { name: name.into(), ty: fill(ty) });
            *claim = Some((parameter, fill(argument.unwrap_or(&raw.name))));
        }
        self.generics.extend(rule.lines("generic").map(fill));
        self.statements.extend(rule.lines("first").map(fill));
        self.docs.extend(rule.lines("doc").map(fill));
        self.safety.extend(rule.lines("safety").map(fill));
        for wrapper in rule.lines("around") {
            self.body = fill(wrapper).replace("$call", &self.body);
        }
        self.result = rule.lines("gives").next().map_or(result.clone(), fill);
    }

    /// Stops at a pointer, callback or count that would be passed on unchecked.
    fn require_complete(&self, bindings: &Bindings) -> Result<()> {
        let is_callback = |ty| matches!(bindings.definition(ty), Some(Definition::Alias(ty)) if fits("Option<%/%_t", ty));
        let all = self.signature.parameters.iter().zip(&self.claims);
        let mut unclaimed = all.filter(|(_, claim)| claim.is_none()).map(|(raw, _)| raw);
        let parameter = unclaimed.find(|Member { name, ty }| {
            fits("*%/Option<%", ty) || is_callback(ty) || fits("num_%/count", name)
        });
        let what = match parameter {
            Some(parameter) => format!("the parameter {}", parameter.name),
            None if fits("/Result<%", &self.result) && !self.result.contains("c_void") => {
                return Ok(())
            }
            None => "the result".into(),
        };
        let remedy = "add a rule to generator/checked/rules.txt, or a reason to generator/checked/exempt.txt";
        Err(unclassified(&format!("{what} of {} for the checked form", self.name), remedy))
    }
}
