//! Whose a Python file is.

use std::collections::BTreeMap;
use std::{fs, path::Path, sync::Mutex};

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    User,
    /// Code from `python3 -c`, or that was given to `exec`, which packages do too.
    Snippet,
    Package,
    Interpreter,
}

/// A program may compile code under ever new names.
const REMEMBERED: usize = 4096;

pub fn of(file: &str) -> Owner {
    static KNOWN: Mutex<BTreeMap<String, Owner>> = Mutex::new(BTreeMap::new());
    // It does not wait, since a forked child may have the lock of a thread that it lacks.
    let Ok(mut known) = KNOWN.try_lock() else { return find(file) };
    if let Some(&owner) = known.get(file) {
        return owner;
    }
    if known.len() == REMEMBERED {
        known.clear();
    }
    *known.entry(file.into()).or_insert(find(file))
}

fn find(file: &str) -> Owner {
    let path = Path::new(file);
    let mut folders = path.ancestors().skip(1);
    let is_for_packages =
        |it: &Path| it.ends_with("site-packages") || it.ends_with("dist-packages");
    let is_standard = |it: &Path| it.join("os.py").exists() && it.join("encodings").exists();
    let prompts = ["<stdin>", "<python-input", "<ipython-input"];
    if prompts.iter().any(|start| file.starts_with(start)) {
        Owner::User
    } else if file == "<string>" {
        Owner::Snippet
    } else if file.starts_with('<') {
        Owner::Interpreter
    } else if folders.clone().any(is_for_packages) {
        Owner::Package
    } else if folders.clone().any(is_standard) || is_launcher(path) {
        Owner::Interpreter
    } else if folders.any(|folder| was_installed_in(folder, path)) {
        Owner::Package
    } else {
        Owner::User
    }
}

/// As `bin/pytest`, which only starts a package. After `pip install --user`, no Python is beside it.
fn is_launcher(file: &Path) -> bool {
    let is_pips = || fs::read_to_string(file).is_ok_and(|text| text.contains("sys.argv[0] = "));
    file.parent()
        .is_some_and(|it| it.ends_with("bin") && (it.join("python3").exists() || is_pips()))
}

/// `pip install --target` puts packages in any folder, with a record of their files.
fn was_installed_in(folder: &Path, file: &Path) -> bool {
    let Some(name) = file.strip_prefix(folder).ok().and_then(Path::to_str) else { return false };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries
        .filter(|entry| entry.extension().is_some_and(|it| it == "dist-info"))
        .filter_map(|package| fs::read_to_string(package.join("RECORD")).ok())
        .any(|record| record.lines().any(|line| line.split(',').next() == Some(name)))
}
