//! Reads `query-answers.tsv`: what the headers do not say about a query's key.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub struct Row {
    pub function: &'static str,
    /// A C type, or `?`.
    answer: &'static str,
}

static ROWS: LazyLock<HashMap<&str, Row>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut columns = line.split('\t');
        Some((columns.next()?, Row { function: columns.next()?, answer: columns.next()? }))
    };
    let files = [include_str!("query-answers.tsv"), include_str!("vendors/query-answers.tsv")];
    files.into_iter().flat_map(str::lines).filter_map(row).collect()
});

pub fn of(key: &str) -> Option<Row> {
    ROWS.get(key).copied()
}

impl Row {
    pub fn c_type(self) -> Option<&'static str> {
        Some(self.answer).filter(|&answer| answer != "?")
    }

    /// The answer's type in the checked form.
    pub fn rust_type(self) -> Option<String> {
        self.c_type().map(rust_type)
    }
}

fn rust_type(c: &str) -> String {
    match (c, c.strip_suffix(']').and_then(|array| array.rsplit_once('['))) {
        ("char[]" | "char*", _) => "String".into(),
        ("cl_bool", _) => "bool".into(),
        ("size_t", _) => "usize".into(),
        ("void", _) => "c_void".into(),
        (_, Some((element, ""))) => format!("Vec<{}>", rust_type(element)),
        (_, Some((element, length))) => format!("[{}; {length}]", rust_type(element)),
        (_, None) => c.strip_suffix('*').map_or(c.into(), |c| format!("*mut {}", rust_type(c))),
    }
}
