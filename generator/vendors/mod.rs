//! Adds the names in `names.h` to those of the Khronos headers.

use super::headers::Header;
use super::index::{words, Index};

/// `names.h`, less each name that is in `index` already.
pub fn header(index: &Index) -> Header {
    let is_new = |line: &&str| declared(line).is_none_or(|name| index.origin(name).is_err());
    let lines = include_str!("names.h").lines().filter(is_new);
    let text = lines.flat_map(|line| [line, "\n"]).collect();
    Header { name: "generator/vendors/names.h", text, is_vendors: true }
}

/// The name that a line declares.
fn declared(line: &str) -> Option<&str> {
    match line.split_once(' ')? {
        ("#define", rest) => words(rest).next(),
        ("typedef", rest) => words(rest).next_back(),
        ("extern", rest) => words(rest.split('(').next()?).next_back(),
        _ => None,
    }
}
