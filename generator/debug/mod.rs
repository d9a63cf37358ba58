//! Prints what feature `debug` must know of each function.

mod roles;
mod rows;

use super::rewrite::Member;
use super::{error::Result, index::Source, model::Model, names::Names};
use std::collections::BTreeSet;

/// The macros are in `src/debug/functions/signatures.rs`.
pub fn print(names: &Names<'_>, model: &Model) -> Result<String> {
    let mut text = String::from("classes! {\n");
    for (ty, _) in &model.bindings.types {
        if let Some((class, pointer)) = roles::class(ty, model).zip(model.bindings.alias(ty)) {
            text += &format!("    {} = {:?}, {pointer};\n", class.variant(), class.noun);
        }
    }
    text += "}\n\nparameters! {\n";
    let all = model.bindings.functions.iter().flat_map(|(_, signature)| &signature.parameters);
    for name in BTreeSet::from_iter(all.map(|parameter| &parameter.name)) {
        text += &format!("    {name}\n");
    }
    text += "}\n\n";
    for (name, signature) in &model.bindings.functions {
        let version = match &model.index.origin(name)?.source {
            Source::Core(version) => format!("Some(({}))", version.replace('.', ", ")),
            Source::Extension { .. } => "None".into(),
        };
        let rows::Behavior { action, text: behavior } = rows::behavior(name, signature, model)?;
        let parameter = |(at, parameter): (usize, &Member)| {
            let role = roles::role(name, action, signature, at, names, model);
            format!("{}: {role}", parameter.name)
        };
        let parameters = Vec::from_iter(signature.parameters.iter().enumerate().map(parameter));
        let (parameters, returns) =
            (parameters.join(", "), roles::returns(action, signature, model));
        text += &format!("function!({name}({parameters}) -> {returns}, {version}, {behavior});\n");
    }
    Ok(text)
}
