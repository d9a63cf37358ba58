//! Reads what only the headers' text says: the version or extension of each name, and the comment
//! that heads each group of macros.

use super::error::{unclassified, Result};
use super::headers::Header;
use std::collections::{HashMap, HashSet};

#[derive(Clone, PartialEq)]
pub enum Source {
    /// The OpenCL version that added the name, as in "1.2".
    Core(String),
    Extension {
        name: String,
        beta: bool,
    },
}

#[derive(Clone)]
pub struct Origin {
    pub source: Source,
    /// Whether the name is from outside the Khronos headers.
    pub is_vendors: bool,
    pub deprecated: bool,
    /// For a deprecated function, the last version in which it was current.
    pub last_current: Option<String>,
}

#[derive(Clone)]
pub struct Macro {
    pub name: String,
    pub takes_arguments: bool,
    pub body: String,
    /// The comment above the macro's group.
    pub heading: String,
    /// The file and line, for messages.
    pub place: String,
}

#[derive(Default)]
pub struct Index {
    /// In the headers' order, each name once.
    pub macros: Vec<Macro>,
    origins: HashMap<String, Origin>,
    defined: HashSet<String>,
    typedefs: HashSet<String>,
}

impl Index {
    /// Adds a header's names. One that is known keeps its origin.
    pub fn scan(&mut self, header: &Header) -> Result<()> {
        // This header's names belong to an extension although they have no banner.
        let extension = (header.name == "CL/cl_icd.h")
            .then(|| Source::Extension { name: "cl_khr_icd".into(), beta: false });
        let mut scanner =
            Scanner { extension, is_vendors: header.is_vendors, ..Scanner::default() };
        let mut lines = (1..).zip(header.text.lines());
        while let Some((number, line)) = lines.next() {
            let mut line = line.to_owned();
            while line.ends_with('\\') {
                line.pop();
                line += lines.next().map_or("", |(_, next)| next);
            }
            scanner.read(&line, format!("{}:{number}", header.name), self)?;
        }
        Ok(())
    }

    pub fn origin(&self, name: &str) -> Result<&Origin> {
        let remedy = "teach generator/index.rs how it is declared";
        self.origins.get(name).ok_or_else(|| unclassified(&format!("the name {name}"), remedy))
    }

    pub fn is_typedef(&self, name: &str) -> bool {
        self.typedefs.contains(name)
    }

    /// Every word of the headers' code.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.origins.keys().map(String::as_str)
    }

    /// The versions of OpenCL, oldest first, as in "1.2".
    pub fn versions(&self) -> Vec<String> {
        let numbers = self.macros.iter().filter_map(|it| it.name.strip_prefix("CL_VERSION_"));
        let numbers = numbers.filter(|number| number.starts_with(char::is_numeric));
        let mut versions = Vec::from_iter(numbers.map(dotted));
        versions.sort();
        versions
    }
}

/// Where the reader stands in one header.
#[derive(Default)]
struct Scanner {
    extension: Option<Source>,
    is_vendors: bool,
    /// For each open `#if`, the version that it tests, if any.
    guards: Vec<Option<String>>,
    heading: String,
    in_comment: bool,
    in_banner: bool,
    /// The function whose declaration is being read.
    function: String,
}

impl Scanner {
    fn read(&mut self, line: &str, place: String, index: &mut Index) -> Result<()> {
        let line = line.trim();
        self.read_banner(line, &place)?;
        let (code, comment) = self.split(line);
        // A note on a reserved value stands inside a group and does not end it.
        if code.is_empty() && !comment.is_empty() && !comment.contains("reserved") {
            comment.clone_into(&mut self.heading);
        }
        let Some(directive) = code.strip_prefix('#') else {
            self.read_declaration(&code, index);
            return Ok(());
        };
        let (keyword, rest) = split_word(directive.trim_start());
        match keyword {
            "ifdef" => self.guards.push(rest.trim().strip_prefix("CL_VERSION_").map(dotted)),
            "if" | "ifndef" => self.guards.push(None),
            "endif" => drop(self.guards.pop()),
            "define" => self.read_macro(rest.trim_start(), comment, place, index),
            _ => {}
        }
        Ok(())
    }

    /// An extension starts with a row of stars and then `* cl_name` or `* cl_name (beta)`.
    fn read_banner(&mut self, line: &str, place: &str) -> Result<()> {
        if let Some(title) =
            line.strip_prefix("* ").filter(|t| self.in_banner && t.starts_with("cl_"))
        {
            let (name, status) = split_word(title);
            if !matches!(status, "" | " (beta)") {
                let remedy = "teach generator/index.rs its form";
                return Err(unclassified(&format!("the banner `{title}` ({place})"), remedy));
            }
            self.extension =
                Some(Source::Extension { name: name.into(), beta: !status.is_empty() });
            self.heading.clear();
        }
        self.in_banner = line.starts_with("/****");
        Ok(())
    }

    /// Splits a line into its code and the text of a comment that opens and closes on it.
    fn split<'a>(&mut self, mut line: &'a str) -> (String, &'a str) {
        let (mut code, mut comment) = (String::new(), "");
        if self.in_comment {
            let Some((_, rest)) = line.split_once("*/") else { return (code, comment) };
            (line, self.in_comment) = (rest, false);
        }
        while let Some((before, rest)) = line.split_once("/*") {
            code += before;
            self.in_comment = !rest.contains("*/");
            (comment, line) = rest.split_once("*/").unwrap_or_default();
        }
        code += line.split("//").next().unwrap_or_default();
        (code.trim().into(), comment.trim())
    }

    fn read_macro(&mut self, definition: &str, comment: &str, place: String, index: &mut Index) {
        let (name, body) = split_word(definition);
        if !index.defined.insert(name.into()) {
            return;
        }
        index.origins.insert(name.into(), self.origin(comment == "deprecated"));
        index.macros.push(Macro {
            name: name.into(),
            takes_arguments: body.starts_with('('),
            body: body.trim().into(),
            heading: self.heading.clone(),
            place,
        });
    }

    fn read_declaration(&mut self, code: &str, index: &mut Index) {
        let words = || words(code);
        for word in words() {
            index.origins.entry(word.into()).or_insert_with(|| self.origin(false));
        }
        if code.starts_with("typedef") || code.starts_with('}') {
            index.typedefs.extend(words().next_back().map(String::from));
        }
        let (first, rest) = split_word(code);
        if first.starts_with("cl") && rest.starts_with('(') {
            first.clone_into(&mut self.function);
            if self.heading.starts_with("deprecated,") {
                index.origins.insert(first.into(), self.origin(true));
            }
        }
        let suffix = words().find_map(|word| word.strip_prefix("CL_API_SUFFIX__VERSION_"));
        if let (Some(suffix), Some(origin)) = (suffix, index.origins.get_mut(&self.function)) {
            match (suffix.strip_suffix("_DEPRECATED"), &mut origin.source) {
                (Some(last), _) => {
                    (origin.deprecated, origin.last_current) = (true, Some(dotted(last)))
                }
                (None, Source::Core(version)) => *version = dotted(suffix),
                (None, Source::Extension { .. }) => {}
            }
        }
        if code.ends_with(';') {
            self.function.clear();
        }
    }

    fn origin(&self, deprecated: bool) -> Origin {
        let version = self.guards.iter().flatten().max().map_or("1.0", String::as_str);
        let source = self.extension.clone().unwrap_or_else(|| Source::Core(version.into()));
        Origin { source, is_vendors: self.is_vendors, deprecated, last_current: None }
    }
}

pub fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()))
}

fn dotted(version: &str) -> String {
    version.replace('_', ".")
}
