//! Says which version or extension an item is from, and where it is specified.

use crate::generator::index::{Origin, Source};
use crate::generator::{error::Result, model::Model, naming::page_name};

const REGISTRY: &str = "https://registry.khronos.org/OpenCL/";

/// The line for a constant or a type.
pub fn item(name: &str, model: &Model) -> Result<String> {
    Ok(format!("/// {}.", describe(&origin_of(name, model)?, model)))
}

/// A function's typedef reads as its function does.
pub fn origin_of(name: &str, Model { index, tables, .. }: &Model) -> Result<Origin> {
    let function = [name.strip_suffix("_t"), name.strip_suffix("_fn"), name.strip_prefix("pfn_")];
    let mut origin = index.origin(function.into_iter().flatten().next().unwrap_or(name))?.clone();
    if let Source::Core(version) = &mut origin.source {
        let number = name.strip_prefix("CL_VERSION_").filter(|it| it.starts_with(char::is_numeric));
        if let Some(number) = number {
            *version = number.replace('_', ".");
        } else if let Some(row) = tables.versions.row(name) {
            *version = row.values[0].into();
            row.line.require(index.versions().contains(version), "OpenCL has no such version")?;
        }
    }
    if let Some(row) = tables.owners.row(name) {
        let owner = row.values[0];
        row.line.require(index.origin(owner).is_ok(), "the headers have no such extension")?;
        origin.source = Source::Extension { name: owner.into(), beta: false };
    }
    Ok(origin)
}

/// Only core and `cl_khr` functions have a page each.
pub fn function(name: &str, model: &Model) -> Result<String> {
    let origin = model.index.origin(name)?;
    let link = match &origin.source {
        Source::Extension { name, .. } if !name.starts_with("cl_khr_") => {
            match model.tables.documents.value(name) {
                Some(document) => format!("[Reference]({})", document.replace("{}", name)),
                None => format!("[Khronos registry]({REGISTRY})"),
            }
        }
        _ => format!("[Reference]({REGISTRY}specs/unified/refpages/man/html/{name}.html)"),
    };
    Ok(format!("{}. {link}", describe(origin, model)))
}

pub fn table(source: &Source) -> String {
    let (name, page) = (describe_source(source), page_name(source));
    format!("/// The functions of {name}, for one platform. [Its constants and types](crate::reference::{page})")
}

fn describe(origin: &Origin, model: &Model) -> String {
    let source = describe_source(&origin.source);
    let after = |last| model.index.versions().into_iter().find(|version| version > last);
    match origin.last_current.as_ref().and_then(after) {
        Some(next) => format!("{source}, deprecated since OpenCL {next}"),
        None if origin.deprecated => format!("{source}, deprecated"),
        None if origin.is_vendors => format!("{source}, from outside the Khronos headers"),
        None => source,
    }
}

pub fn describe_source(source: &Source) -> String {
    match source {
        Source::Core(version) => format!("OpenCL {version}"),
        Source::Extension { name, beta: true } => format!("`{name}` (beta)"),
        Source::Extension { name, beta: false } => format!("`{name}`"),
    }
}
