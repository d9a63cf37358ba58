//! A program's source with its headers: its lines, and the code that one kernel can reach.

use super::log::Position;
use super::tokens::{is_name, Tokens};
use protocol::launch::Program;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Oclgrind calls every unit `input.cl`, so the replay gives each a name.
pub fn unit_name(program: &Program, index: usize) -> String {
    match program.units.len() {
        1 => "its source".into(),
        _ => format!("its source {}", index + 1),
    }
}

pub struct Source {
    /// Each name with its text. A header's name is as an `#include` gives it.
    files: Vec<(String, String)>,
}

impl Source {
    pub fn of(program: &Program) -> Self {
        let mut files = Vec::new();
        for (index, unit) in program.units.iter().enumerate() {
            files.push((unit_name(program, index), unit.source.clone()));
            files.extend(unit.included.iter().map(|it| (it.name.clone(), it.text.clone())));
            files.extend(unit.headers.iter().cloned());
        }
        Self { files }
    }

    /// The name of the position's file for a report, and its line if that is known.
    pub fn line<'a>(&'a self, position: &'a Position) -> (&'a str, Option<&'a str>) {
        let Some((name, text)) = self.file(position) else {
            return (&position.file, None);
        };
        let is_renumbered = text.lines().any(|line| line.trim_start().starts_with("#line"));
        let line = position.line.checked_sub(1).and_then(|index| text.lines().nth(index));
        (name, line.filter(|_| !is_renumbered))
    }

    /// There are none unless `to` is later in the same file.
    pub fn lines_between(&self, from: &Position, to: &Position) -> impl Iterator<Item = &str> {
        let text = self.file(from).filter(|_| from.file == to.file).map_or("", |it| &it.1);
        text.lines().take(to.line.saturating_sub(1)).skip(from.line)
    }

    fn file(&self, position: &Position) -> Option<&(String, String)> {
        let named = self.files.iter().filter(|(name, _)| Path::new(&position.file).ends_with(name));
        named.max_by_key(|(name, _)| name.len())
    }

    pub fn tokens(&self) -> Tokens<'_> {
        let mut tokens = Tokens::default();
        self.files.iter().for_each(|(_, text)| tokens.add(text));
        tokens
    }
}

/// The tokens of a kernel, and of the functions and macros that it names. It is all of the source if
/// the kernel is not found, as when a macro makes it.
pub fn reachable<'a>(tokens: &Tokens<'a>, kernel: &'a str) -> Vec<&'a str> {
    let mut definitions = macros(tokens);
    let Some(functions) = functions(&tokens.code).filter(|all| all.iter().any(|it| it.0 == kernel))
    else {
        return [tokens.code.clone(), tokens.directives.concat()].concat();
    };
    for (name, body) in functions {
        definitions.entry(name).or_default().extend(body);
    }
    expand(&definitions, &[kernel])
}

pub type Definitions<'a> = HashMap<&'a str, Vec<&'a str>>;

pub fn macros<'a>(tokens: &Tokens<'a>) -> Definitions<'a> {
    let mut macros = Definitions::new();
    for directive in &tokens.directives {
        if let ["define", name, body @ ..] = &directive[..] {
            macros.entry(name).or_default().extend([&[";"], body].concat());
        }
    }
    macros
}

/// The tokens, and after them the definition of each name among those, and so on.
pub fn expand<'a>(definitions: &Definitions<'a>, tokens: &[&'a str]) -> Vec<&'a str> {
    let (mut all, mut seen, mut next) = (tokens.to_vec(), HashSet::new(), 0);
    while let Some(&token) = all.get(next) {
        next += 1;
        if seen.insert(token) {
            all.extend(definitions.get(token).into_iter().flatten());
        }
    }
    all
}

/// Each function's name and tokens. `None` if the brackets do not match, as across an `#if`.
fn functions<'a, 'b>(code: &'b [&'a str]) -> Option<Vec<(&'a str, &'b [&'a str])>> {
    let (mut functions, mut names, mut start, mut depth) = (Vec::new(), Vec::new(), 0, 0_u32);
    for (at, &token) in code.iter().enumerate() {
        if depth == 0 && is_name(token) && code.get(at + 1) == Some(&"(") {
            names.push(token);
        }
        match token {
            "(" | "{" => depth += 1,
            ")" | "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 && [";", "}"].contains(&token) {
            let own = names.drain(..).filter(|name| !name.starts_with("__attribute"));
            functions.extend(own.map(|name| (name, &code[start..=at])));
            start = at + 1;
        }
    }
    (depth == 0).then_some(functions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_reaches_its_functions_and_macros_but_no_other_kernel() {
        let mut tokens = Tokens::default();
        tokens.add(
            "#define SYNC barrier(1)\n void f() { SYNC; }
            kernel __attribute__((x(1))) void a(int n) { f(); }
            kernel __attribute__((x(1))) void b() { mem_fence(1); }",
        );
        let has = |kernel, word| reachable(&tokens, kernel).contains(&word);
        assert!(has("a", "barrier") && !has("a", "mem_fence"));
        assert!(has("b", "mem_fence") && !has("b", "barrier"));
        assert!(has("unknown", "mem_fence") && has("unknown", "barrier"));
    }
}
