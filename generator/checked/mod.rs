//! Prints the checked form: [`rules`] → [`form`] → functions, methods and [`keys`].

mod form;
mod keys;
mod rules;

use super::emit::table_name;
use super::index::{Index, Source};
use super::rewrite::Bindings;
use super::{docs, Result};
use form::Form;

/// Functions that get a second checked form, by rules for this name.
const SECOND_FORMS: [(&str, &str); 2] = [
    ("clEnqueueSVMFree%", "enqueue_svm_free_with"),
    ("clGetImageRequirementsInfoEXT", "image_requirements_info"),
];

/// A checked function, and where it is.
struct Function<'a> {
    form: Form<'a>,
    raw_name: &'a str,
    /// Its table, unless it is a core function.
    table: Option<String>,
}

/// Returns each file's name and text.
pub fn files(index: &Index, bindings: &Bindings) -> Result<[(&'static str, String); 3]> {
    let (rules, mut functions, mut tables) = (rules::all(), Vec::new(), Vec::new());
    for (raw_name, signature) in &bindings.functions {
        let table = match &index.origin(raw_name)?.source {
            Source::Core(_) => None,
            Source::Extension { name, .. } => Some(table_name(name)),
        };
        tables.extend(table.clone().filter(|table| !tables.contains(table)));
        let second = SECOND_FORMS.iter().filter(|form| rules::fits(form.0, raw_name));
        let names = [&**raw_name].into_iter().chain(second.map(|form| form.1));
        for name in names.filter(|name| !is_exempt(name)) {
            let form = Form::new(name, signature, &rules, bindings)?;
            functions.push(Function { form, raw_name, table: table.clone() });
        }
    }
    let print_all = |table: Option<&String>| {
        let own = functions.iter().filter(|function| function.table.as_ref() == table);
        own.map(|function| print(function, index)).collect::<Result<Vec<_>>>()
    };
    let mut methods = String::new();
    for table in &tables {
        let body =
            print_all(Some(table))?.join("\n").replace("\n", "\n    ").replace("    \n", "\n");
        methods += &format!("checked_table!({table});\n\n");
        if !body.is_empty() {
            methods += &format!("impl Table<ext::{table}> {{\n    {}\n}}\n\n", body.trim_end());
        }
    }
    Ok([
        ("checked_functions.rs", print_all(None)?.join("\n")),
        ("checked_tables.rs", methods.trim_end().to_owned() + "\n"),
        ("checked_keys.rs", keys::print(&functions, bindings)?),
    ])
}

fn is_exempt(name: &str) -> bool {
    let rows = include_str!("exempt.txt").lines().filter(|line| !line.starts_with('#'));
    rows.filter_map(|row| row.split_once(':')).any(|(glob, _)| rules::fits(glob, name))
}

fn print(Function { form, raw_name, table }: &Function<'_>, index: &Index) -> Result<String> {
    let mut text = docs::function(index.origin(raw_name)?, raw_name) + "\n";
    for (heading, lines) in [("", &form.docs), ("/// # Safety\n", &form.safety)] {
        if !lines.is_empty() {
            text += &format!("///\n{heading}/// {}\n", lines.join("\n/// "));
        }
    }
    let (receiver, callee) = match table {
        Some(_) => (Some("&self".into()), format!("self.0.{raw_name}")),
        None => (None, format!("raw::{raw_name}")),
    };
    let parameters = form.parameters().into_iter().map(|p| format!("{}: {}", p.name, p.ty));
    let parameters = Vec::from_iter(receiver.into_iter().chain(parameters)).join(", ");
    let generics = format!("<{}>", form.generics.join(", ")).replace("<>", "");
    let result =
        if form.result.is_empty() { String::new() } else { format!(" -> {}", form.result) };
    text += &format!("#[inline]\npub unsafe fn {}{generics}({parameters}){result} {{\n", form.name);
    for line in form.statements.iter().chain([&form.body(&callee)]) {
        text += &format!("    {line}\n");
    }
    Ok(text + "}\n")
}
