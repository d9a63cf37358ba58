//! Sorts the names onto the reference's pages: one for each version and each extension.

use super::origins::{describe_source, origin_of};
use crate::generator::naming::{page_name, table_name};
use crate::generator::{error::Result, index::Source, model::Model};
use std::collections::BTreeMap;

#[derive(Default)]
struct Page<'a> {
    title: String,
    names: Vec<&'a str>,
    table: Option<String>,
}

/// The macro is in `src/pages/reference.rs`.
pub fn print(model @ Model { index, bindings, tables, .. }: &Model) -> Result<String> {
    let macros = index.macros.iter().map(|definition| &definition.name);
    let others = (bindings.types.iter().map(|item| &item.0))
        .chain(bindings.constants.iter().map(|item| &item.0))
        .chain(macros.filter(|name| tables.hand_written.has(name)));
    let functions = bindings.functions.iter().map(|item| (&item.0, true));
    let mut pages = BTreeMap::<String, Page<'_>>::new();
    for (name, is_function) in others.map(|name| (name, false)).chain(functions) {
        let source = origin_of(name, model)?.source;
        let page = pages.entry(page_name(&source)).or_default();
        if page.title.is_empty() {
            page.title = describe_source(&source);
        }
        match source {
            Source::Extension { name, .. } if is_function => page.table = Some(table_name(&name)),
            _ => page.names.push(name),
        }
    }
    let print = |(module, Page { title, names, table }): (String, Page<'_>)| {
        let table = table.map(|table| format!(" ext::{table}")).unwrap_or_default();
        format!("page!({module} {title:?} {{ {} }}{table});\n", names.join(" "))
    };
    Ok(pages.into_iter().map(print).collect())
}
