//! Applies the rules to one function.

use super::rules::{Effect, Rule, Slot};
use crate::generator::error::{unclassified, Result};
use crate::generator::pattern::fits;
use crate::generator::rewrite::{Bindings, Definition, Member, Signature};

/// A function's checked form, as far as the rules have come.
pub struct Form<'a> {
    pub name: &'a str,
    pub raw_name: &'a str,
    /// Its extension's table, unless it is a core function.
    pub table: Option<String>,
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
        (raw_name, signature): &'a (String, Signature),
        table: Option<String>,
        rules: &[Rule],
        bindings: &Bindings,
    ) -> Result<Self> {
        let mut form = Self {
            name,
            raw_name,
            table,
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
            // `unless` guards against functions to come, so any parameter shows that it is spelt right.
            for Member { name, .. } in &signature.parameters {
                rule.unless.iter().for_each(|pattern| _ = pattern.apply(name));
            }
            let starts = if rule.slots.is_empty() { 1 } else { signature.parameters.len() };
            for start in 0..starts {
                if form.has(&rule.slots, start, bindings) && form.is_subject_to(rule) {
                    form.note_use(rule, start, bindings);
                    form.apply(rule, start);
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
        let names = || self.signature.parameters.iter().map(|parameter| &parameter.name);
        rule.functions.iter().all(|pattern| pattern.fits(self.name))
            && rule.returns.iter().all(|pattern| pattern.fits(&self.result))
            && rule.unless.iter().all(|pattern| !names().any(|name| pattern.fits(name)))
    }

    /// Whether the parameters from `start` on are those that `slots` look for.
    fn has(&self, slots: &[Slot], start: usize, bindings: &Bindings) -> bool {
        (start..).zip(slots).all(|(index, slot)| {
            self.signature.parameters.get(index).is_some_and(|Member { name, ty }| {
                slot.name.fits(name)
                    && spellings(ty, bindings).any(|ty| slot.ty.fits(ty))
                    && (slot.claim.is_none() || self.claims[index].is_none())
            })
        })
    }

    fn note_use(&self, rule: &Rule, start: usize, bindings: &Bindings) {
        rule.has_served.set(true);
        rule.functions.iter().for_each(|pattern| _ = pattern.apply(self.name));
        rule.returns.iter().for_each(|pattern| _ = pattern.apply(&self.result));
        for (slot, Member { name, ty }) in
            rule.slots.iter().zip(&self.signature.parameters[start..])
        {
            slot.name.apply(name);
            spellings(ty, bindings).any(|ty| slot.ty.apply(ty));
        }
    }

    fn apply(&mut self, Rule { slots, effects, .. }: &Rule, start: usize) {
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
        for &(effect, template) in effects {
            let text = fill(template);
            match effect {
                Effect::Generic => self.generics.push(text),
                Effect::First => self.statements.push(text),
                Effect::Around => self.body = text.replace("$call", &self.body),
                Effect::Gives => self.result = text,
                Effect::Doc => self.docs.push(text),
                Effect::Safety => self.safety.push(text),
            }
        }
    }

    /// Stops at a pointer, callback or count that would be passed on unchecked.
    fn require_complete(&self, bindings: &Bindings) -> Result<()> {
        let is_callback = |ty| bindings.alias(ty).is_some_and(|ty| fits("Option<%/%_t", ty));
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

/// The ways in which a rule can name the type `ty`.
fn spellings<'a>(ty: &'a str, bindings: &Bindings) -> impl Iterator<Item = &'a str> {
    let pointee = ty.strip_prefix("*const ").and_then(|name| bindings.definition(name));
    let is_struct = matches!(pointee, Some(Definition::Struct(_)));
    [ty].into_iter().chain(is_struct.then_some("*const struct"))
}
