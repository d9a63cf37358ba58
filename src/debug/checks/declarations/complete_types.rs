//! Which of a source's own types surely have a size. To ask for that of any other may be an error, and
//! some compilers then print on the user's terminal.

use crate::debug::rust_types::NumericType;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{string::String, vec::Vec};

pub(super) fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[derive(Default)]
pub(super) struct Definitions {
    /// All that are outside of comments.
    pub words: BTreeSet<String>,
    /// The tags of the structs, unions and enums that have a body outside of any `#if`.
    tags: BTreeSet<String>,
    /// What each typedef of a name stands for. That is empty where it has a body.
    typedefs: BTreeMap<String, Vec<String>>,
}

struct Token<'a> {
    text: &'a str,
    is_conditional: bool,
}

impl Definitions {
    pub(super) fn add(&mut self, text: &[u8]) {
        let text = without_comments(&String::from_utf8_lossy(text));
        self.words.extend(split(&text).map(String::from));
        let tokens = tokens(&text);
        for (at, token) in tokens.iter().enumerate() {
            let rest = || without_attributes(&tokens[at + 1..]);
            match token.text {
                "struct" | "union" | "enum" if !token.is_conditional => {
                    let mut rest = rest();
                    if let (Some(tag), Some("{")) = (rest.next(), rest.next()) {
                        self.tags.insert(tag.into());
                    }
                }
                "typedef" => {
                    if let Some((name, meaning)) = typedef(rest()) {
                        self.typedefs.entry(name).or_default().push(meaning);
                    }
                }
                _ => {}
            }
        }
    }

    /// `name` is as a driver gives it, as in `real` or `struct point`.
    pub(super) fn is_complete(&self, name: &str) -> bool {
        self.is_complete_within(name, 16)
    }

    fn is_complete_within(&self, name: &str, depth: usize) -> bool {
        match name.split_once(' ') {
            Some(("struct" | "union" | "enum", tag)) => self.tags.contains(tag),
            _ if name.is_empty() || NumericType::of_kernel(name).is_some() => true,
            _ => self.typedefs.get(name).is_some_and(|meanings| {
                depth > 0 && meanings.iter().all(|it| self.is_complete_within(it, depth - 1))
            }),
        }
    }
}

/// The name that a typedef declares, and what that stands for. Nothing for any but a plain one.
fn typedef<'a>(mut tokens: impl Iterator<Item = &'a str>) -> Option<(String, String)> {
    let (mut words, mut has_body) = (Vec::new(), false);
    loop {
        match tokens.next()? {
            ";" => break,
            "{" => has_body = skip_to_end(&mut tokens, ["{", "}"]),
            "const" | "volatile" => {}
            word if word.bytes().all(is_in_word) => words.push(word),
            _ => return None,
        }
    }
    let name = words.pop()?.into();
    (has_body || !words.is_empty())
        .then(|| (name, if has_body { String::new() } else { words.join(" ") }))
}

/// Skips what follows an opening bracket, and says whether that is closed.
fn skip_to_end<'a>(tokens: &mut impl Iterator<Item = &'a str>, [open, close]: [&str; 2]) -> bool {
    let mut depth = 1;
    tokens.any(|token| {
        depth += isize::from(token == open) - isize::from(token == close);
        depth == 0
    })
}

fn without_attributes<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a str> {
    let mut texts = tokens.iter().map(|token| token.text);
    core::iter::from_fn(move || loop {
        match texts.next()? {
            "__attribute__" => _ = texts.next().map(|_| skip_to_end(&mut texts, ["(", ")"])),
            text => return Some(text),
        }
    })
}

/// Those outside of directives. The guard of a header is no condition.
fn tokens(text: &str) -> Vec<Token<'_>> {
    let lines = Vec::from_iter(
        text.lines().map(|line| Vec::from_iter(split(line))).filter(|it| !it.is_empty()),
    );
    let has_guard = matches!(&lines[..], [first, second, ..]
        if matches!((&first[..], &second[..]), (["#", "ifndef", a], ["#", "define", b, ..]) if a == b));
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    for line in &lines[usize::from(has_guard)..] {
        match line[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => depth += 1,
            ["#", "endif", ..] => depth = depth.saturating_sub(1),
            ["#", ..] => {}
            _ => tokens.extend(line.iter().map(|&text| Token { text, is_conditional: depth > 0 })),
        }
    }
    tokens
}

/// Words, and each other character that is no space.
fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_apart = |it: char| !it.is_ascii() || !is_in_word(it as u8);
    let pieces = text.split_inclusive(is_apart).flat_map(move |piece| {
        let word = piece.trim_end_matches(is_apart);
        [word, piece[word.len()..].trim()]
    });
    pieces.filter(|piece| !piece.is_empty())
}

/// Also joins continued lines, and empties strings.
fn without_comments(text: &str) -> String {
    let joined = text.replace("\\\r\n", "").replace("\\\n", "");
    let (mut rest, mut code) = (&*joined, String::new());
    while let Some(at) = rest.find(['/', '"']) {
        code += &rest[..at];
        rest = &rest[at..];
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let end = match rest.as_bytes() {
            [b'/', b'/', ..] => line_end(),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |at| at + 4),
            [b'"', ..] => rest[1..line_end()].find('"').map_or(1, |at| at + 2),
            _ => 1,
        };
        code.push(' ');
        rest = &rest[end..];
    }
    code + rest
}

#[test]
fn only_a_type_whose_body_is_surely_compiled_is_complete() {
    let mut definitions = Definitions::default();
    definitions.add(
        b"#ifndef GUARD\n#define GUARD\n
        struct __attribute__((packed)) whole { int a; }; typedef const struct whole again;
        typedef struct { struct { int a; } inner; } __attribute__((aligned(8))) anonymous;
        struct hidden; typedef struct hidden handle; typedef void nothing; typedef unsigned int count;
        /* struct remark { int a; }; */ // struct remark {};
        #if 0
        struct skipped { int a; };
        typedef struct { int a; } either;
        #else
        typedef handle either;
        #endif
        typedef MACRO unknown; typedef int open[];
        #endif",
    );
    for name in ["struct whole", "again", "anonymous", "count"] {
        assert!(definitions.is_complete(name), "{name}");
    }
    for name in [
        "struct hidden",
        "handle",
        "nothing",
        "struct remark",
        "struct skipped",
        "either",
        "unknown",
        "open",
    ] {
        assert!(!definitions.is_complete(name), "{name}");
    }
}
