//! What the headers do not say about a query's key: its function and its answer.

use super::{error::Result, model::Model};

#[derive(Clone, Copy)]
pub struct Answer {
    pub function: &'static str,
    /// Unless it is not known.
    pub c_type: Option<&'static str>,
}

/// The row of `query-answers.tsv` for a constant, if it is a key.
pub fn of(constant: &str, Model { tables, bindings, .. }: &Model) -> Result<Option<Answer>> {
    let Some(row) = tables.answers.row(constant) else { return Ok(None) };
    let answer =
        Answer { function: row.values[0], c_type: Some(row.values[1]).filter(|&c| c != "?") };
    let function = bindings.functions.iter().find(|(name, _)| name == answer.function);
    let is_query = function.is_some_and(|(_, it)| it.parameter("param_value_size_ret").is_some());
    row.line.require(is_query, "the headers have no such query function")?;
    let is_known =
        |ty| ["char", "size_t", "void"].contains(&ty) || bindings.definition(ty).is_some();
    row.line.require(answer.element().is_none_or(is_known), "the headers have no such type")?;
    Ok(Some(answer))
}

impl Answer {
    /// The C type without its `[]` and `*`.
    pub fn element(self) -> Option<&'static str> {
        self.c_type?.split(['[', '*']).next()
    }

    /// The answer's type in the checked form.
    pub fn rust_type(self) -> Option<String> {
        self.c_type.map(rust_type)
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
