//! Sorts the names onto the reference's pages: one for each version and each extension.

use super::{describe_source, origin_of};
use crate::generator::emit::table_name;
use crate::generator::index::{Index, Source};
use crate::generator::rewrite::Bindings;
use crate::generator::{skip, Result};
use std::collections::BTreeMap;

#[derive(Default)]
struct Page<'a> {
    title: String,
    names: Vec<&'a str>,
    table: Option<String>,
}

/// The macro is in `src/pages/reference.rs`.
pub fn print(index: &Index, bindings: &Bindings) -> Result<String> {
    let macros = index.macros.iter().map(|definition| &definition.name);
    let others = (bindings.types.iter().map(|item| &item.0))
        .chain(bindings.constants.iter().map(|item| &item.0))
        .chain(macros.filter(|name| skip::is_hand_written(name)));
    let functions = bindings.functions.iter().map(|item| (&item.0, true));
    let mut pages = BTreeMap::<String, Page<'_>>::new();
    for (name, is_function) in others.map(|name| (name, false)).chain(functions) {
        let source = origin_of(index, name)?.source;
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

pub fn page_name(source: &Source) -> String {
    match source {
        Source::Core(version) => format!("opencl_{}", version.replace('.', "_")),
        Source::Extension { name, .. } => name.clone(),
    }
}
