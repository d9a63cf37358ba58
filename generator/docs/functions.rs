//! A function's docs, which the two forms share.

use super::origins;
use crate::generator::{error::Result, model::Model, rewrite::Member};

/// What the checked form has in place of the raw one's name and parameters, and what it adds.
pub struct Checked<'a> {
    pub name: &'a str,
    pub parameters: &'a [&'a Member],
    pub notes: &'a [String],
    pub safety: &'a [String],
}

pub fn raw(name: &str, parameters: &[Member], model: &Model) -> Result<String> {
    let mut paragraphs = opening(name, parameters, &[], model)?;
    paragraphs.push(closing(name, 1, model)?);
    Ok(comment(&paragraphs))
}

pub fn checked(raw_name: &str, form: Checked<'_>, model: &Model) -> Result<String> {
    let mut paragraphs = opening(form.name, form.parameters.iter().copied(), form.notes, model)?;
    paragraphs.push(closing(raw_name, 0, model)?);
    if !form.safety.is_empty() {
        paragraphs.push(format!("# Safety\n{}", form.safety.join("\n")));
    }
    Ok(comment(&paragraphs))
}

/// What the function does, and what its parameters and its result mean.
fn opening<'a>(
    name: &str,
    parameters: impl IntoIterator<Item = &'a Member>,
    notes: &[String],
    Model { tables, is_pinned, .. }: &Model,
) -> Result<Vec<String>> {
    let sentence = tables.sentences.value(name);
    if sentence.is_none() && *is_pinned {
        return Err(format!("say what {name} does, in generator/docs/sentences.tsv"));
    }
    let note = |parameter: &str| tables.parameters.value(&format!("{name}({parameter})"));
    let item = |Member { name, .. }: &Member| Some(format!("- `{name}`: {}", note(name)?));
    let list = Vec::from_iter(parameters.into_iter().filter_map(item)).join("\n");
    let paragraphs = [sentence, Some(&*list).filter(|list| !list.is_empty())].into_iter().flatten();
    let paragraphs = paragraphs.chain(notes.iter().map(String::as_str)).chain(note("result"));
    Ok(paragraphs.map(String::from).collect())
}

/// Where the function is from, and the example in this `column` of the table.
fn closing(name: &str, column: usize, model: &Model) -> Result<String> {
    let example = model.tables.examples.row(name).map(|row| row.values[column]);
    let link = example.map(|path| format!(" · [Example](crate::{path})"));
    Ok(origins::function(name, model)? + &link.unwrap_or_default())
}

fn comment(paragraphs: &[String]) -> String {
    let text = paragraphs.join("\n\n");
    Vec::from_iter(text.lines().map(|line| format!("/// {line}").trim_end().to_owned())).join("\n")
}
