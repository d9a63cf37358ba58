//! Prints the keys that have a known answer, under the function that takes them.

use super::form::Form;
use crate::generator::answers::{self, Answer};
use crate::generator::error::{unclassified, Result};
use crate::generator::model::Model;

/// A key with a known answer.
pub struct Key<'a> {
    pub name: &'a str,
    value: u32,
    pub answer: Answer,
    rust_type: String,
}

/// The typed keys of all functions. A key that moved into the core has two names, and the first
/// stands for both.
pub fn all(model: &Model) -> Result<Vec<Key<'_>>> {
    let mut keys = Vec::<Key<'_>>::new();
    for (name, value) in &model.bindings.constants {
        let Some(answer) = answers::of(name, model)? else { continue };
        let Some(rust_type) = answer.rust_type() else { continue };
        let value =
            value.literal.parse().map_err(|_| untyped(&format!("{name}, which is no u32")))?;
        if !keys.iter().any(|key| (key.value, key.answer.function) == (value, answer.function)) {
            keys.push(Key { name, value, answer, rust_type });
        }
    }
    Ok(keys)
}

fn untyped(what: &str) -> String {
    unclassified(what, "make its answer `?` in generator/query-answers.tsv")
}

pub fn print(keys: &[Key<'_>], forms: &[Form<'_>], model: &Model) -> Result<String> {
    let (mut text, mut seen) = (String::new(), Vec::new());
    for form @ Form { table, .. } in forms {
        let mut rows = String::new();
        let own = keys.iter().filter(|key| key.answer.function == form.name);
        for Key { name, value, rust_type, .. } in own {
            if let Some((_, other)) = seen.iter().find(|(place, _)| *place == (table, value)) {
                return Err(untyped(&format!("{name}, whose value is also a key of {other}")));
            }
            seen.push(((table, value), form.name));
            let wire = model.tables.irregular.value(name);
            let wire = wire.or((rust_type == "Vec<String>").then_some("Names"));
            let wire = wire.map(|wire| format!(" as {wire}")).unwrap_or_default();
            rows += &format!("    {name} = {value:#X} => {rust_type}{wire};\n");
        }
        if !rows.is_empty() {
            let object = form.parameters().into_iter().take_while(|p| p.name != "param_name");
            let object = object.map(|p| format!("{}: {}", p.name, p.ty.replace('&', "&'a ")));
            let table = table.as_ref().map(|table| format!(" of {table}")).unwrap_or_default();
            let object = Vec::from_iter(object).join(", ");
            text += &format!("keys! {{\n    fn {}({object}){table};\n{rows}}}\n", form.name);
        }
    }
    Ok(text)
}
