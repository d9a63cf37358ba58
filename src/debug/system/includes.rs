//! The files that a source may include.

use alloc::{collections::BTreeSet, string::String, vec::Vec};
use core::hash::BuildHasher;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 1 << 10;
const MOST_BYTES: u64 = 1 << 24;

/// The content of each file that a compiler could find for an `#include` in `texts`, and in those
/// files in turn. It gives nothing where that is not sure, as for a name that a macro gives.
pub(crate) fn read<'a>(
    texts: impl Iterator<Item = &'a [u8]>,
    options: &[u8],
) -> Option<Vec<Vec<u8>>> {
    let folders = folders(core::str::from_utf8(options).ok()?)?;
    let paths = |text: &[u8], own_folder: Option<&Path>| {
        let folders = || folders.iter().map(PathBuf::as_path).chain(own_folder);
        let names = names(&String::from_utf8_lossy(text))?;
        Some(Vec::from_iter(names.iter().flat_map(|name| folders().map(move |it| it.join(name)))))
    };
    let (mut pending, mut seen, mut files) = (Vec::new(), BTreeSet::new(), Vec::new());
    for text in texts {
        pending.extend(paths(text, None)?);
    }
    while let Some(path) = pending.pop() {
        let Ok(about) = path.metadata() else { continue };
        if about.is_dir() || !seen.insert(path.canonicalize().ok()?) {
            continue;
        }
        // Reading from a pipe would take the text away from the compiler.
        if !about.is_file() || about.len() > MOST_BYTES || seen.len() > MOST_FILES {
            return None;
        }
        let text = std::fs::read(&path).ok()?;
        pending.extend(paths(&text, path.parent())?);
        files.push(text);
    }
    Some(files)
}

pub(crate) fn checksum(files: &[Vec<u8>]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(files)
}

/// Those in comments and in skipped branches are among them.
fn names(text: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for (at, word) in text.match_indices("include") {
        if text[..at].trim_end_matches([' ', '\t']).ends_with('#') {
            let name = text[at + word.len()..].trim_start().strip_prefix(['"', '<'])?;
            names.push(name.split_once(['"', '>'])?.0.into());
        }
    }
    Some(names)
}

/// The current folder, and those of `-I`.
fn folders(options: &str) -> Option<Vec<PathBuf>> {
    let mut is_quoted = false;
    let words = options.split(|character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    });
    let mut words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', ""));
    let mut folders = Vec::from([PathBuf::from(".")]);
    while let Some(word) = words.next() {
        match word.strip_prefix("-I") {
            Some("") => folders.push(words.next()?.into()),
            Some(folder) => folders.push(folder.into()),
            // Some compilers take `-include` and `-isystem`.
            None if word.starts_with("-i") => return None,
            None => {}
        }
    }
    Some(folders)
}

#[test]
fn a_name_is_in_quotes_or_brackets_or_is_not_known() {
    let found = names("#include \"a.h\"\n # include<b/c.h>\n// It includes two.");
    assert_eq!(found.unwrap(), ["a.h", "b/c.h"]);
    assert_eq!(names("#include HEADER"), None);
}

#[test]
fn a_folder_may_be_joined_to_its_option_or_have_spaces() {
    let found = folders("-Ia  -D I=1 -I b -I \"c d\"").unwrap();
    assert_eq!(found, [".", "a", "b", "c d"].map(PathBuf::from));
    assert_eq!(folders("-include a.h"), None);
}
