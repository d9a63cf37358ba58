//! Prints the lists of keys behind `describe_platform` and `describe_device`.

use super::keys::Key;
use crate::generator::{model::Model, names::Names};

/// The macro is in `src/checked/describe.rs`.
pub fn print(keys: &[Key<'_>], names: &Names<'_>, model: &Model) -> String {
    let list = |(list, handle, function): (&str, &str, &str)| {
        let own = keys.iter().filter(|key| key.answer.function == function);
        let rows = own.map(|key| format!("    {} => {};\n", key.name, form(key, names, model)));
        format!("descriptions! {{\n    {list}: {handle};\n{}}}\n", String::from_iter(rows))
    };
    let lists = [
        ("OF_PLATFORM", "cl_platform_id", "clGetPlatformInfo"),
        ("OF_DEVICE", "cl_device_id", "clGetDeviceInfo"),
    ];
    lists.map(list).concat()
}

/// `one` or `each`, and the function that prints the answer or each of its elements.
fn form(Key { name, answer, .. }: &Key<'_>, names: &Names<'_>, model: &Model) -> String {
    let c_type = answer.c_type.unwrap_or_default();
    let (shape, ty) = match c_type.strip_suffix("[]") {
        Some(element) if element != "char" => ("each", element),
        _ => ("one", c_type),
    };
    let listed = model.tables.shown_as.value(name).or_else(|| model.tables.shown_as.value(ty));
    let is_number = model.bindings.alias(ty).is_some_and(|target| !target.starts_with('*'));
    match listed {
        Some(function) => format!("{shape} {function}"),
        _ if names.has(ty) => format!("{shape} names::{ty}"),
        _ if is_number || ["size_t", "char[]", "char*"].contains(&ty) => format!("{shape} plain"),
        _ => format!("{shape} debug"),
    }
}
