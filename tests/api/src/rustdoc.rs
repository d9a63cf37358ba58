//! Asks Cargo for the features, and rustdoc for the items.

use crate::{items, Api, Fact, Record};
use kit::{root, succeeds};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

/// The features that change only how the crate is built. The others make up the sets.
const WITHOUT_API: [&str; 3] = ["bindgen", "default", "pkg-config"];

/// Hidden items are included because a hidden re-export of a visible item is still API.
const JSON: [&str; 3] = ["-Zunstable-options", "--output-format=json", "--document-hidden-items"];

const OUTPUT: &str = "doc/libopencl_sys.json";

/// Which sets of features to read. Each costs a run of rustdoc.
#[derive(Clone, Copy, PartialEq)]
pub enum Sets {
    Each,
    NoneAndAll,
}

/// The API with each of these sets of features. A set comes after all its subsets.
pub fn of_repository(chosen: Sets, record: &Record) -> Vec<Api> {
    // Two tests would overwrite each other's output.
    static FOLDERS: Mutex<()> = Mutex::new(());
    let _turn = FOLDERS.lock();

    let metadata = cargo().args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&metadata.stdout).expect("Cargo's metadata");
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|package| package["name"] == "libopencl-sys").unwrap();
    let features = package["features"].as_object().unwrap();

    let mut sets = vec![BTreeSet::new()];
    for feature in features.keys().filter(|name| !WITHOUT_API.contains(&name.as_str())) {
        let with = |set: &BTreeSet<_>| set | &BTreeSet::from([feature.clone()]);
        sets.extend(Vec::from_iter(sets.iter().map(with)));
    }
    let mut manifest = BTreeSet::new();
    for (name, enables) in features {
        manifest.insert(Fact::new("Cargo.toml", format!("features {name}")));
        let others = enables.as_array().unwrap().iter().filter_map(Value::as_str);
        for other in others.filter(|other| features.contains_key(*other)) {
            manifest.insert(Fact::new("Cargo.toml", format!("{name} enables {other}")));
            // It would be the same build as the set that names both.
            sets.retain(|set| !set.contains(name) || set.contains(other));
        }
    }
    if chosen == Sets::NoneAndAll {
        sets.drain(1..sets.len() - 1);
    }
    // Cargo locks its folder, so each half has its own.
    let half = |number: usize, sets: &[BTreeSet<String>]| {
        let folder = root().join(format!("target/api-{number}"));
        let facts = |features| &with_features(features, &folder, record) | &manifest;
        Vec::from_iter(sets.iter().map(|set| Api { facts: facts(set), features: set.clone() }))
    };
    let (first, second) = sets.split_at(sets.len() / 2);
    std::thread::scope(|scope| {
        let later = scope.spawn(|| half(1, second));
        half(0, first).into_iter().chain(later.join().unwrap()).collect()
    })
}

/// The API of a copy of `src/` in `folder`.
pub fn without_features(folder: &Path, record: &Record) -> Api {
    let mut command = Command::new("rustdoc");
    command.current_dir(folder).env("RUSTC_BOOTSTRAP", "1").env("CARGO_MANIFEST_DIR", folder);
    command.args(["src/lib.rs", "--edition=2021", "--crate-name=libopencl_sys"]);
    succeeds(command.args(JSON));
    Api { features: BTreeSet::new(), facts: read(folder, record) }
}

fn with_features(features: &BTreeSet<String>, folder: &Path, record: &Record) -> BTreeSet<Fact> {
    let list = Vec::from_iter(features.iter().cloned()).join(",");
    // Cargo would take another set's output for this one's.
    _ = std::fs::remove_file(folder.join(OUTPUT));
    let mut command = cargo();
    command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", folder);
    command.args(["rustdoc", "--lib", "--no-default-features", "--features", &list]);
    succeeds(command.args(&JSON[..2]).arg("--").arg(JSON[2]));
    read(folder, record)
}

fn cargo() -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(root()).env_remove("CARGO_BUILD_TARGET");
    command
}

fn read(folder: &Path, record: &Record) -> BTreeSet<Fact> {
    let json = std::fs::read_to_string(folder.join(OUTPUT)).expect("rustdoc's output");
    items::facts(&json.parse().unwrap(), &record.items())
}
