//! The lists of names: in the headers, left out, and public.

use super::calls::table_of;
use super::parse::{Item, Shape};

const LEFT_OUT: &str = include_str!("../../../generator/left-out.txt");
const API: &str = include_str!("../api.txt");

/// The row of `left-out.txt` that covers a name.
fn left_out_by(kind: &str, name: &str) -> Option<&'static str> {
    LEFT_OUT.lines().find(|row| {
        let Some((pattern, _)) = row.strip_prefix(kind).and_then(|rest| rest.split_once(':'))
        else {
            return false;
        };
        match pattern.trim().split_once('%') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => pattern.trim() == name,
        }
    })
}

pub fn is_left_out(kind: &str, name: &str) -> bool {
    left_out_by(kind, name).is_some()
}

/// Each name in the headers, by its path in the crate. `text` adds the macros and SIMD types of the `#if`
/// branches that this target does not take.
pub fn lists(items: &[Item], text: &str) -> String {
    let declared = items.iter().map(|item| match &item.shape {
        Shape::Function { extension: Some(extension), .. } => {
            ("function", format!("{}::{}", table_of(extension), item.name))
        }
        _ => (item.kind(), item.name.clone()),
    });
    let defined = text.lines().filter_map(|line| {
        let definition = line.trim().strip_prefix('#')?.trim().strip_prefix("define")?;
        Some(("macro", definition.trim().split([' ', '(']).next()?.to_owned()))
    });
    let simd = text
        .split([' ', ';'])
        .filter(|word| word.starts_with("__cl_"))
        .map(|word| ("type", word.to_owned()));
    let row = |(kind, path): (&str, String)| {
        format!("Name {{ path: {path:?}, left_out_by: {:?} }},\n", left_out_by(kind, &path))
    };
    format!("&[\n{}]\n", declared.chain(defined).chain(simd).map(row).collect::<String>())
}

/// Code that compiles only if the target has each item that `api.txt` puts in a module, linked or
/// with `dynamic`. The test of that record sees only the host.
pub fn public() -> String {
    let rows = || API.lines().filter_map(|line| line.split_once(": "));
    let kind = |claim: &'static str| claim.split([' ', '<', '(']).next().unwrap();
    let modules = Vec::from_iter(rows().filter(|row| kind(row.1) == "mod").map(|row| row.0));
    let import = |(path, claim): (&str, &'static str)| {
        let gate = match claim.rsplit_once(" #[") {
            None => "",
            Some((_, "dynamic]")) => "#[cfg(feature = \"dynamic\")] ",
            Some(_) => return None,
        };
        let is_item = ["const", "enum", "fn", "struct", "type", "unsafe"].contains(&kind(claim));
        let is_in_module =
            path.rsplit_once("::").is_none_or(|(parent, _)| modules.contains(&parent));
        (is_item && is_in_module && !path.contains('.'))
            .then(|| format!("{gate}use libopencl_sys::{path} as _;\n"))
    };
    rows().filter_map(import).collect()
}

/// Each function of the module `names` that takes a number, as one that takes C's.
pub fn namers() -> String {
    let rows = API.lines().filter_map(|line| line.strip_prefix("names::")?.split_once(": fn("));
    let rows = rows.filter(|(name, claim)| !name.contains("::") && claim.starts_with(['i', 'u']));
    let row = |(name, _)| format!("({name:?}, |value| names::{name}(value as _)),\n");
    format!("&[\n{}]\n", rows.map(row).collect::<String>())
}
