//! Prints the checked form.

pub mod rules;

mod form;

mod functions;
mod keys;

mod describe;

use super::{error::Result, index::Source, model::Model, names::Names, naming::table_name};
use {form::Form, rules::Rule};

/// Returns each file's name and text.
pub fn files(model: &Model, rules: &[Rule]) -> Result<[(&'static str, String); 3]> {
    let (mut forms, mut tables) = (Vec::new(), Vec::new());
    for function @ (raw_name, _) in &model.bindings.functions {
        let table = match &model.index.origin(raw_name)?.source {
            Source::Core(_) => None,
            Source::Extension { name, .. } => Some(table_name(name)),
        };
        tables.extend(table.clone().filter(|table| !tables.contains(table)));
        let names = [&**raw_name].into_iter().chain(model.tables.second_forms.value(raw_name));
        for name in names.filter(|name| !model.tables.exempt.has(name)) {
            forms.push(Form::new(name, function, table.clone(), rules, &model.bindings)?);
        }
    }
    Ok([
        ("checked_functions.rs", functions::core(&forms, model)?),
        ("checked_tables.rs", functions::methods(&tables, &forms, model)?),
        ("checked_keys.rs", keys::print(&keys::all(model)?, &forms, model)?),
    ])
}

/// The file that needs feature `names` too.
pub fn descriptions(names: &Names<'_>, model: &Model) -> Result<(&'static str, String)> {
    Ok(("checked_descriptions.rs", describe::print(&keys::all(model)?, names, model)))
}
