//! Prints the checked functions and methods.

use super::form::Form;
use crate::generator::{docs, error::Result, model::Model};
use crate::generator::{pattern::fits, rewrite::Member};

pub fn core(forms: &[Form<'_>], model: &Model) -> Result<String> {
    all_of(None, forms, model)
}

/// A table gets its `checked` even if all its functions are exempt.
pub fn methods(tables: &[String], forms: &[Form<'_>], model: &Model) -> Result<String> {
    let mut text = String::new();
    for table in tables {
        let body = all_of(Some(table), forms, model)?;
        let body = body.replace("\n", "\n    ").replace("    \n", "\n");
        text += &format!("checked_table!({table});\n\n");
        if !body.is_empty() {
            text += &format!("impl Table<ext::{table}> {{\n    {}\n}}\n\n", body.trim_end());
        }
    }
    Ok(text.trim_end().to_owned() + "\n")
}

fn all_of(table: Option<&String>, forms: &[Form<'_>], model: &Model) -> Result<String> {
    let own = forms.iter().filter(|form| form.table.as_ref() == table);
    Ok(own.map(|form| print(form, model)).collect::<Result<Vec<_>>>()?.join("\n"))
}

fn print(form @ Form { raw_name, table, .. }: &Form<'_>, model: &Model) -> Result<String> {
    let (name, parameters) = (form.name, &form.parameters());
    let own =
        docs::functions::Checked { name, parameters, notes: &form.docs, safety: &form.safety };
    let mut text = docs::functions::checked(raw_name, own, model)? + "\n";
    let (receiver, callee) = match table {
        Some(_) => (Some("&self".into()), format!("self.0.{raw_name}")),
        None => (None, format!("raw::{raw_name}")),
    };
    let parameters = parameters.iter().map(|p| format!("{}: {}", p.name, p.ty));
    let parameters = Vec::from_iter(receiver.into_iter().chain(parameters)).join(", ");
    let generics = format!("<{}>", form.generics.join(", ")).replace("<>", "");
    let result =
        if form.result.is_empty() { String::new() } else { format!(" -> {}", form.result) };
    text += &format!("#[inline]\npub unsafe fn {name}{generics}({parameters}){result} {{\n");
    let mut lines = form.statements.clone();
    lines.push(form.body(&callee));
    if !form.result.is_empty() {
        let body = lines.iter().map(|line| format!("    {line}"));
        lines = [scope(form, model)].into_iter().chain(body).chain(["})".into()]).collect();
    }
    Ok(format!("{text}    {}\n}}\n", lines.join("\n    ")))
}

/// Opens the hook through which feature `debug` sees a call as one, with its arguments.
fn scope(form: &Form<'_>, model: &Model) -> String {
    let shown = |Member { name, ty }: &Member| match &**ty {
        // What the call consumes or changes, and the program's own values.
        _ if fits("%impl %/%&mut %/%fn(%/&V/%[T%/%[U%", ty) => None,
        _ if model.bindings.has_constants(ty) => Some(format!("{name} = names::{ty}({name})")),
        "&cl_image_format" => Some(format!("{name} = names::cl_image_format(*{name})")),
        "Option<&[usize]>" => Some(format!("{name} = {name}.map(List)")),
        _ if ty.starts_with("&[") => Some(format!("{name} = List({name})")),
        _ => Some(name.clone()),
    };
    let parameters = form.parameters();
    let arguments = Vec::from_iter(parameters.iter().copied().filter_map(shown)).join(", ");
    let data = parameters.iter().find_map(|Member { name, ty }| match &**ty {
        "&V" => Some("Type::value::<V>()".into()),
        "impl BufferMemory" => Some(format!("Type::named_element(element_of(&{name}))")),
        _ => fits("%const [T]", ty).then(|| "Type::element::<T>()".into()),
    });
    format!("scope!({} ({arguments}) [{}] {{", form.raw_name, data.unwrap_or_default())
}
