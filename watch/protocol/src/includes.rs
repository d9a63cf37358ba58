//! The files that a source includes. They are read at its build, since a program may change or
//! remove them before the replay.

use crate::build_options::values;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Component, Path, PathBuf};

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct IncludedFile {
    /// As an `#include` gives it, after the folder of its includer's name if it lies beside that.
    pub name: String,
    /// As from [`whole_path`].
    pub path: PathBuf,
    pub text: String,
}

/// The folders of `-I`. `current` is the process's at the build.
pub fn folders(options: &str, current: &Path) -> Vec<PathBuf> {
    values(options, "-I").into_iter().map(|folder| whole_path(current, folder)).collect()
}

/// It has no `..`, so it stays below any folder that it is put in.
fn whole_path(folder: &Path, name: &str) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in folder.join(name).components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            _ => whole.push(part),
        }
    }
    whole
}

/// All that the sources may include, whatever their `#if`s say. A name that a macro gives is missed.
pub fn read(sources: &[&str], options: &str, current: &Path) -> Vec<IncludedFile> {
    let folders = [vec![current.to_owned()], folders(options, current)].concat();
    let search = |name: &str| Vec::from_iter(folders.iter().map(|it| (name.into(), it.join(name))));
    let given = sources.iter().flat_map(|it| names(it)).chain(values(options, "-include"));
    // For each `#include`, the names and paths that it may mean.
    let mut wanted: Vec<Vec<(String, PathBuf)>> = given.map(search).collect();
    let mut files: Vec<IncludedFile> = Vec::new();
    while let Some(candidates) = wanted.pop() {
        let Some((name, found)) = candidates.into_iter().find(|(_, path)| path.is_file()) else {
            continue;
        };
        let path = whole_path(&found, "");
        if files.iter().any(|known| known.path == path) {
            continue;
        }
        let Ok(bytes) = fs::read(&found) else { continue };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        for inner in names(&text) {
            let beside = Path::new(&name).with_file_name(inner).display().to_string();
            wanted.push([vec![(beside, found.with_file_name(inner))], search(inner)].concat());
        }
        files.push(IncludedFile { name, path, text });
    }
    files
}

/// Whether an `#include` has a macro in place of a name.
pub fn has_macro_for_name(source: &str) -> bool {
    operands(source).any(|it| !it.starts_with(['"', '<']))
}

fn names(source: &str) -> impl Iterator<Item = &str> {
    operands(source).filter_map(|it| Some(it.strip_prefix(['"', '<'])?.split_once(['"', '>'])?.0))
}

fn operands(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        Some(directive.strip_prefix("include")?.trim_start())
    })
}
