//! In a `mod.rs`, a module may import only from those in the groups above its own.

use kit::{cases, root, Case};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn cases() -> Vec<Case> {
    cases![generator_imports_one_way, debug_imports_one_way]
}

fn generator_imports_one_way() {
    let mut modules = vec![root().join("generator")];
    let mut count = 0;
    while let Some(module) = modules.pop() {
        modules.extend(module.is_dir().then(|| check(&module)).unwrap_or_default());
        count += 1;
    }
    assert!(count > 20);
}

/// Within one of its folders, the files are peers.
fn debug_imports_one_way() {
    assert!(check(&root().join("src/debug")).len() > 8);
}

/// Gives the file or folder of each module.
fn check(folder: &Path) -> Vec<PathBuf> {
    let list = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let groups = Vec::from_iter(list.split("\n\n").map(|group| {
        let names = group.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
        Vec::from_iter(names)
    }));
    let mut modules = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        for name in group {
            let path = folder.join(name);
            let path = if path.is_dir() { path } else { path.with_extension("rs") };
            let mut grep = Command::new("grep");
            grep.args(["-rhzoP", "--include=*.rs", r"\buse (super|crate)::[^;]*;"]).arg(&path);
            let imports = String::from_utf8(grep.output().unwrap().stdout).unwrap();
            let words = Vec::from_iter(imports.split(|c: char| !c.is_alphanumeric() && c != '_'));
            for later in groups[at..].iter().flatten().filter(|later| *later != name) {
                assert!(!words.contains(later), "{path:?} imports {later}");
            }
            modules.push(path);
        }
    }
    modules
}
