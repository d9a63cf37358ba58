//! OpenCL C as words and signs. It is not preprocessed, so all branches of an `#if` are there.

#[derive(Default)]
pub struct Tokens<'a> {
    /// All that is outside directives.
    pub code: Vec<&'a str>,
    /// Each without its `#`.
    pub directives: Vec<Vec<&'a str>>,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| is_word_character(first) && !first.is_numeric())
}

impl<'a> Tokens<'a> {
    /// Comments are left out. A string is one token, and so is a sign with `=` after it.
    pub fn add(&mut self, mut text: &'a str) {
        let mut is_in_directive = false;
        while let Some(first) = text.chars().next() {
            let (token, rest) = text.split_at(length_of_first(text, first));
            text = rest;
            if first == '\n' {
                is_in_directive = false;
            } else if first == '#' && !is_in_directive {
                is_in_directive = true;
                self.directives.push(Vec::new());
            } else if !first.is_whitespace()
                && !["//", "/*", "\\"].iter().any(|it| token.starts_with(it))
            {
                let directive = self.directives.last_mut().filter(|_| is_in_directive);
                directive.unwrap_or(&mut self.code).push(token);
            }
        }
    }
}

fn length_of_first(text: &str, first: char) -> usize {
    let up_to = |end: Option<usize>| end.unwrap_or(text.len());
    if text.starts_with("//") {
        up_to(text.find('\n'))
    } else if let Some(comment) = text.strip_prefix("/*") {
        up_to(comment.find("*/").map(|end| end + 4))
    } else if let Some(joint) = ["\\\n", "\\\r\n"].iter().find(|it| text.starts_with(**it)) {
        joint.len()
    } else if first == '"' || first == '\'' {
        let mut is_escaped = false;
        let end = text[1..].find(|character| {
            let is_end = character == '\n' || character == first && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_end
        });
        up_to(end.map(|end| end + 1 + usize::from(text[end + 1..].starts_with(first))))
    } else if is_word_character(first) {
        up_to(text.find(|character| !is_word_character(character)))
    } else if "<>=!".contains(first) && text[1..].starts_with('=') {
        2
    } else {
        first.len_utf8()
    }
}

/// The access that a column of a line points to, as in `tile[y][x]` or `*flag`.
///
/// For a load the compiler points to its start, and for a store to the operator after it.
pub fn access_at(line: &str, column: usize) -> Option<&str> {
    let (before, from) = line.split_at_checked(column.checked_sub(1)?)?;
    let access = leading_access(from);
    let earlier = || {
        let before = before.trim_end();
        let is_whole = |rest: &&str| leading_access(rest) == Some(rest);
        let starts = before.char_indices().map(|(at, _)| &before[at..]);
        starts.into_iter().find(is_whole)
    };
    access.or_else(|| earlier().filter(|_| !from.starts_with(is_word_character)))
}

fn leading_access(text: &str) -> Option<&str> {
    let name = text.strip_prefix('*').unwrap_or(text);
    let mut rest = name.trim_start_matches(is_word_character);
    if !is_name(name) || name.len() == text.len() && !rest.starts_with('[') {
        return None;
    }
    while rest.starts_with('[') {
        let mut depth = 0;
        let end = rest.find(|character| {
            depth += i32::from(character == '[') - i32::from(character == ']');
            depth == 0
        })?;
        rest = &rest[end + 1..];
    }
    Some(&text[..text.len() - rest.len()])
}

/// The `tile` of `tile[y][x]`.
pub fn name_of(access: &str) -> &str {
    access.trim_start_matches('*').split('[').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_directives_are_kept_apart() {
        let mut tokens = Tokens::default();
        tokens.add("a /* #if x */ \"b\\\" c\" // d\n # if e >= \\\n 1\né");
        assert_eq!(tokens.code, ["a", "\"b\\\" c\"", "é"]);
        assert_eq!(tokens.directives, [["if", "e", ">=", "1"]]);
    }

    #[test]
    fn a_load_and_a_store_lead_to_their_access() {
        let line = "if (i) tile[y][at[x]] += *flag + f(n);";
        let at = |text| access_at(line, line.find(text).unwrap() + 1);
        assert_eq!(
            [at("+="), at("at["), at("*flag")],
            ["tile[y][at[x]]", "at[x]", "*flag"].map(Some)
        );
        assert_eq!([at("f(n)"), access_at(line, 0), access_at(line, 99)], [None; 3]);
    }
}
