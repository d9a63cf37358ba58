//! The crate keeps its record, and edits that would break a program do not get past it.

use api::{Api, Record, Sets};
use kit::{assert_contains, root, succeeds, write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

#[test]
fn the_api_is_as_recorded_with_no_feature_and_with_all() {
    is_as_recorded(Sets::NoneAndAll);
}

#[test]
#[ignore = "slow: scripts/test --all runs it"]
fn the_api_is_as_recorded_in_each_set_of_features() {
    is_as_recorded(Sets::Each);
}

fn is_as_recorded(sets: Sets) {
    let record = Record::committed();
    let apis = api::of_repository(sets, &record);
    if let Err(message) = record.is_kept_by(&apis).and(record.covers(&apis)) {
        panic!("\n{message}\n");
    }
}

/// The running test's own empty folder.
fn folder() -> PathBuf {
    let name = thread::current().name().unwrap().replace(':', "-");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?} to edit");
    text.replacen(from, to, 1)
}

#[test]
fn a_retyped_constant_a_changed_parameter_and_a_removed_field_are_each_caught() {
    let (folder, record) = (folder(), Record::committed());
    // rustdoc also reads the manual and the examples.
    succeeds(
        Command::new("cp").current_dir(root()).args(["-R", "src", "docs", "examples"]).arg(&folder),
    );
    for (file, from, to) in [
        (
            "constants",
            "CL_QUEUE_FAMILY_INTEL: cl_queue_properties",
            "CL_QUEUE_FAMILY_INTEL: cl_uint",
        ),
        (
            "functions",
            "fn clFlush(command_queue: cl_command_queue",
            "fn clFlush(command_queue: cl_context",
        ),
        ("types", "pub num_samples: cl_uint,", ""),
    ] {
        let path = folder.join(format!("src/generated/{file}.rs"));
        write(path.clone(), edited(&fs::read_to_string(path).unwrap(), from, to));
    }
    let api = api::without_features(&folder, &record);
    assert_contains(
        &record.is_kept_by(&[api]).unwrap_err(),
        &[
            "CL_QUEUE_FAMILY_INTEL\n  was: const u64\n  now: const u32\n",
            "clFlush\n  was: unsafe extern \"system\" fn(*mut _cl_command_queue) -> i32\n  now: ",
            "cl_image_desc.num_samples\n  was: u32\n  now: gone\n",
            "A released item has changed. Put it back",
        ],
    );
}

const SAMPLE: &str = include_str!("sample.rs.txt");

fn api_of(source: &str, record: &Record) -> [Api; 1] {
    let folder = folder();
    write(folder.join("src/lib.rs"), source);
    [api::without_features(&folder, record)]
}

fn record_of_sample() -> String {
    let empty = Record::parse("");
    empty.grown_by(&api_of(SAMPLE, &empty))
}

#[test]
fn a_break_in_any_kind_of_item_is_caught() {
    let record = Record::parse(&record_of_sample());
    let edits = [
        ("Count = u32", "Count = u64", "MOST"),
        ("(*mut u8);", "(*mut u8); #[cfg(any())]", "Table"),
        ("#[derive(Clone, Copy)]", "#[derive(Clone)]", "Kind"),
        ("One, Two", "One, Two, Three", "Kind"),
        ("pub x: Count", "pub x: Count, pub y: Count", "Point"),
        ("T: Copy,", "T: Copy + Send,", "call"),
        ("FnOnce(T) + Send", "Fn(T) + Send", "call"),
        ("const KEY: u32>(", "const KEY: u32, U>(", "info"),
        ("type Answer = u8", "type Answer = i8", "<Key<LIMIT> as Info>::Answer"),
        ("impl<T: Copy> Memory for [T]", "impl<T: Copy + Eq> Memory for [T]", "[A]"),
        ("fn size(&self) {}", "fn size(&self) {} fn more();", "Open"),
        ("pub const fn new", "pub fn new", "Key<A>::new"),
        ("$value:expr", "$value:literal", "twice"),
        ("pub use inner::*;", "pub use inner::{Count, LIMIT};", "MOST"),
    ];
    for (from, to, path) in edits {
        let verdict = record.is_kept_by(&api_of(&edited(SAMPLE, from, to), &record));
        assert_contains(&format!("\n{}", verdict.expect_err(to)), &[&format!("\n{path}\n  was: ")]);
    }
}

#[test]
fn what_no_program_can_see_is_no_change() {
    let record = Record::parse(&record_of_sample());
    let edits = [
        ("mod inner", "mod moved"),
        ("pub use inner::*;", "#[doc(hidden)] pub use moved::*;"),
        (
            "<T>(value: T, _: impl FnOnce(T) + Send) where T: Copy,",
            "<V: Copy>(other: V, _: impl Send + FnOnce(V))",
        ),
        ("pub x: Count", "pub x: u32"),
        ("const SEAL: ();", "const LOCK: (); #[doc(hidden)] type Wire;"),
        ("Info for Key<LIMIT>", "Info for Key<{ moved::LIMIT }>"),
        ("$value:expr", "$other:expr"),
        ("pub fn support()", "pub fn support(_: u8)"),
        ("fn hidden() {}", "fn hidden(_: u8) {}"),
    ];
    let source = edits.iter().fold(SAMPLE.to_owned(), |text, (from, to)| edited(&text, from, to));
    let apis = api_of(&source.replace("Sealed", "Closed"), &record);
    assert_eq!(record.is_kept_by(&apis).and(record.covers(&apis)), Ok(()));
}

#[test]
fn an_addition_is_no_break_and_only_adds_lines() {
    let before = record_of_sample();
    let record = Record::parse(&before);
    let source = edited(SAMPLE, "Clone, Copy", "Clone, Copy, Debug") + "pub use nested::Deep;";
    let mut apis = Vec::from(api_of(&source, &record));
    apis.extend(api_of(&(source + "pub fn extra() {}"), &record));
    apis[1].features.insert("more".into());
    assert_eq!(record.is_kept_by(&apis), Ok(()));
    assert_contains(&record.covers(&apis).unwrap_err(), &["run scripts/record-api"]);

    let after = record.grown_by(&apis);
    let (old, new): (Vec<_>, Vec<_>) =
        after.lines().partition(|line| before.lines().any(|old| old == *line));
    assert_eq!(old, Vec::from_iter(before.lines()));
    assert_eq!(
        new,
        ["Kind: implements Debug", "crate: re-exports nested::Deep", "extra: fn() #[more]"]
    );

    let grown = Record::parse(&after);
    assert_eq!(grown.is_kept_by(&apis).and(grown.covers(&apis)), Ok(()));
    apis[1].facts.retain(|fact| fact.path != "LIMIT");
    assert_contains(&grown.is_kept_by(&apis).unwrap_err(), &["LIMIT #[more]\n"]);
}

#[test]
fn only_the_item_that_is_named_is_dropped() {
    let record =
        Record::parse("Point: struct\nPoint.x: u32\nPoint::new: fn()\nPointer: type = u8\n");
    assert_eq!(record.without("Point").unwrap().items(), ["Pointer"].into());
    assert_contains(&record.without("Poin").err().unwrap(), &["no item \"Poin\""]);
}
