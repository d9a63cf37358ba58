//! The lists of names: in the headers, left out, and public.

use super::calls::table_of;
use super::parse::{Item, Shape};

const LEFT_OUT: &str = include_str!("../../../generator/left-out.txt");
const PUBLIC: &str = include_str!("../public-names.txt");

/// The row of `left-out.txt` that covers a name.
fn left_out_by(kind: &str, name: &str) -> Option<&'static str> {
    LEFT_OUT.lines().find(|row| {
        let Some((pattern, _)) = row.strip_prefix(kind).and_then(|rest| rest.split_once(':'))
        else {
            return false;
        };
        match pattern.trim().split_once('*') {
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

/// Code that compiles only if each name in `public-names.txt` is there.
pub fn public() -> String {
    let check = |path: &str| {
        if let Some((record, field)) = path.split_once('.') {
            return format!("const _: usize = offset_of!(libopencl_sys::{record}, {field});\n");
        }
        let gate = if path.starts_with("dynamic") { "#[cfg(feature = \"dynamic\")] " } else { "" };
        match path.split("::").nth(2) {
            Some("load_with") => format!("const _: () = _ = libopencl_sys::{path} as unsafe fn(_, fn(&CStr) -> *mut c_void) -> _;\n"),
            Some(method) if method.starts_with(char::is_lowercase) => format!("const _: () = _ = libopencl_sys::{path};\n"),
            _ => format!("{gate}use libopencl_sys::{path} as _;\n"),
        }
    };
    PUBLIC.lines().filter(|line| !line.starts_with('#')).map(check).collect()
}
