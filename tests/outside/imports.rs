//! Modules import each other one way only.

use kit::{cases, root, Case};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

pub fn cases() -> Vec<Case> {
    cases![generator_imports_one_way, debug_imports_one_way]
}

/// The names that lead to a module or an item, from the crate's root on.
type ItemPath = Vec<String>;

fn generator_imports_one_way() {
    let folders = folders(&root().join("generator"), &["generator".into()]);
    let count: usize = folders.iter().map(|(folder, path)| follows_groups(folder, path)).sum();
    assert!(count > 20);
}

/// Its parts stand in groups. Within each of its folders, no files import each other in a circle.
fn debug_imports_one_way() {
    let (debug, path) = (root().join("src/debug"), ["debug".into()]);
    assert!(follows_groups(&debug, &path) > 8);
    let folders = folders(&debug, &path);
    assert!(folders.iter().any(|(folder, _)| folder.ends_with("checks/order")));
    for (folder, path) in folders {
        let mut left = sibling_imports(&folder, &path);
        // What is left when all that import nothing of the rest are taken away is in a circle.
        while let Some(leaf) =
            left.keys().find(|it| left[*it].iter().all(|it| !left.contains_key(it)))
        {
            left.remove(&leaf.clone());
        }
        assert!(left.is_empty(), "{folder:?} has a circle: {left:?}");
    }
}

/// A module may import only from those in the groups above its own in `mod.rs`. Gives their number.
fn follows_groups(folder: &Path, path: &[String]) -> usize {
    let (imports, mut above) = (sibling_imports(folder, path), BTreeSet::new());
    for group in groups(folder) {
        for name in &group {
            assert!(
                imports[name].is_subset(&above),
                "{folder:?}: {name} imports {:?}",
                imports[name]
            );
        }
        above.extend(group);
    }
    above.len()
}

fn groups(folder: &Path) -> Vec<Vec<String>> {
    let list = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let name = |line: &str| Some(line.split_once("mod ")?.1.strip_suffix(';')?.to_string());
    list.split("\n\n").map(|group| group.lines().filter_map(name).collect()).collect()
}

/// This module's folder, and those of all modules below it.
fn folders(folder: &Path, path: &[String]) -> Vec<(PathBuf, ItemPath)> {
    let mut found = vec![(folder.into(), path.to_vec())];
    for name in groups(folder).concat().into_iter().filter(|name| folder.join(name).is_dir()) {
        found.extend(folders(&folder.join(&name), &[path, &[name]].concat()));
    }
    found
}

/// For each module in a folder, the others there that it imports from by their names.
fn sibling_imports(folder: &Path, path: &[String]) -> BTreeMap<String, BTreeSet<String>> {
    let names = groups(folder).concat();
    let siblings = |name: &String| {
        let imports = imports(&folder.join(name), &[path, std::slice::from_ref(name)].concat());
        let inside = imports.iter().filter_map(|it| it.strip_prefix(path)?.first());
        (name.clone(), inside.filter(|&it| it != name && names.contains(it)).cloned().collect())
    };
    names.iter().map(siblings).collect()
}

/// All that a module and those below it import. `module` is its folder, or its file without `.rs`.
fn imports(module: &Path, path: &[String]) -> Vec<ItemPath> {
    let mut found = Vec::new();
    let file = if module.is_dir() { module.join("mod.rs") } else { module.with_extension("rs") };
    for name in if module.is_dir() { groups(module).concat() } else { Vec::new() } {
        found.extend(imports(&module.join(&name), &[path, &[name]].concat()));
    }
    let text = fs::read_to_string(file).unwrap();
    let starts = ["use super::", "use crate::"].into_iter().flat_map(|it| text.match_indices(it));
    for (start, _) in starts {
        let tree = text[start + "use ".len()..].split(';').next().unwrap();
        // The path so far, and that before each brace that is open.
        let (mut current, mut open) = (path.to_vec(), Vec::new());
        for piece in tree.split_inclusive(['{', '}', ',']) {
            for word in piece.split(|c: char| !c.is_alphanumeric() && c != '_') {
                match word {
                    "" | "self" => {}
                    "crate" => current.clear(),
                    "super" => _ = current.pop(),
                    _ => current.push(word.into()),
                }
            }
            found.push(current.clone());
            match piece.chars().last() {
                Some('{') => open.push(current.clone()),
                Some('}') => _ = open.pop(),
                _ => {}
            }
            current = open.last().cloned().unwrap_or_default();
        }
    }
    found
}
