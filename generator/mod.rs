//! Turns the Khronos headers into the files of `src/generated/`, one pass a module:
//! [`headers`] → [`index`] → [`constants`] → [`clang`] → [`rewrite`] → [`emit`].

mod clang;
mod constants;
mod docs;
mod emit;
mod headers;
mod index;
mod rewrite;
mod skip;

use std::fs;
use std::path::Path;

/// The error is a message for whoever runs the build.
type Result<T> = std::result::Result<T, String>;

/// Writes the bindings into `out`. `root` is the crate's folder.
pub fn run(root: &Path, out: &Path) -> Result<()> {
    let headers = headers::read(root)?;
    let index = index::scan(&headers.files)?;
    let constants = constants::classify(&index)?;
    let raw = clang::generate(root, &headers.folder, &constants)?;
    let bindings = rewrite::parse(&raw)?;
    for (name, text) in emit::files(&index, &constants, &bindings)? {
        let path = out.join(name);
        fs::write(&path, text).map_err(|e| format!("cannot write {}: {e}", path.display()))?;
    }
    Ok(())
}

/// The message for something in the headers that no rule covers.
fn unclassified(what: &str, remedy: &str) -> String {
    format!(
        "cannot classify {what}.\nTo support these headers, {remedy}.\nTo build without that, \
         use the pinned headers (unset OPENCL_HEADERS_DIR) or turn off feature `bindgen`."
    )
}

/// Whether `name` fits `pattern`, in which one `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

/// The value in the first row of `table` whose pattern fits `name`.
fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(pattern, _)| fits(pattern, name)).map(|&(_, value)| value)
}
