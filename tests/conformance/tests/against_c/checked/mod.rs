//! What a C stub sees of each checked call, and what comes back. `oracle/checked.rs` writes the
//! calls; a function without a checked form, or with another signature, does not compile.

mod arguments;
mod callbacks;
mod outcomes;
mod probe;

use libopencl_sys::{checked as cl, *};
use probe::{Call, Fill, Plan};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_int, c_uint, c_void, CStr};
use {arguments::*, callbacks::*, outcomes::*};

extern "C" {
    fn c_key(row: usize) -> usize;
    fn c_size(row: usize) -> usize;
}

fn resolve(name: &CStr) -> *mut c_void {
    unsafe { crate::calls::stub_address(name.as_ptr()) }
}

// Every row has one form, which is needless for some.
#[allow(clippy::all)]
const CALLS: &[Call] = include!(concat!(env!("OUT_DIR"), "/checked.rs"));
#[allow(unused_parens, clippy::all)]
const KEYS: &[Call] = include!(concat!(env!("OUT_DIR"), "/keys.rs"));
/// Each function of the headers, and whether it is meant to have no checked form.
const FUNCTIONS: &[(&str, bool)] = include!(concat!(env!("OUT_DIR"), "/exempt.rs"));

fn run_all(calls: &[Call], fill: Fill, fails: bool) {
    for call in calls {
        call.run(Plan { fill, fails, spoils: None });
    }
}

#[test]
fn every_checked_function_passes_full_lists_and_returns_its_result() {
    run_all(CALLS, Fill::Full, false);
}

#[test]
fn every_checked_function_passes_null_for_what_is_optional() {
    run_all(CALLS, Fill::Required, false);
}

#[test]
fn every_checked_function_passes_empty_lists_as_zero_and_null() {
    run_all(CALLS, Fill::Empty, false);
}

#[test]
fn every_checked_function_returns_the_drivers_error() {
    run_all(CALLS, Fill::Full, true);
}

/// The oracle decides from C's parameters alone which mistakes a function can be given, so a rule
/// that reaches too few functions fails here. The tests above make the nearest legal calls.
#[test]
fn every_mistake_is_refused_by_every_function_that_it_fits() {
    let mut functions = BTreeMap::<_, BTreeSet<_>>::new();
    for call in CALLS {
        let plan = |number| Plan { fill: Fill::Full, fails: false, spoils: Some(number) };
        for mistake in (0..).map_while(|number| call.run(plan(number))) {
            functions.entry(mistake).or_default().insert((call.name, call.stub));
        }
    }
    let counts = Vec::from_iter(functions.iter().map(|(&mistake, all)| (mistake, all.len())));
    let expected = [
        ("a dimension too few", 4),
        ("a flag that has shared memory used", 7),
        ("a key without a value", 36),
        ("a list that is short", 8),
        ("a list too long to count", 87),
        ("a local size of 0", 2),
        ("a pitch that is short", 8),
        ("a property that has shared memory used", 3),
        ("a value that has not its key's size", 5),
        ("an empty pattern", 6),
        ("an empty region", 7),
        ("an offset that wraps round", 11),
        ("an origin that wraps round", 16),
        ("an unknown create type", 1),
        ("memory that ends in half a pattern", 4),
        ("memory that is short", 12),
        ("memory whose size overflows", 20),
        ("no dimension", 4),
    ];
    let can_be_made = |&(mistake, _): &(&str, _)| usize::BITS > 32 || !mistake.ends_with("count");
    assert_eq!(counts, Vec::from_iter(expected.into_iter().filter(can_be_made)));
}

#[test]
fn every_function_is_either_checked_or_exempt() {
    let rows = include_str!("../../../../../generator/checked/exempt.txt").lines();
    let rows = rows.filter(|row| !row.starts_with('#'));
    let globs = Vec::from_iter(rows.map(|row| row.split_once(": ").expect("a reason").0));
    let fits = |glob: &str, name: &str| match glob.split_once('%') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => glob == name,
    };
    for &(name, is_exempt) in FUNCTIONS {
        assert_eq!(globs.iter().any(|glob| fits(glob, name)), is_exempt, "{name} in exempt.txt");
        assert_eq!(CALLS.iter().any(|call| call.name == name), !is_exempt, "{name}");
    }
    for glob in globs {
        assert!(FUNCTIONS.iter().any(|(name, _)| fits(glob, name)), "unused: {glob}");
    }
}

#[test]
fn every_key_with_a_known_answer_asks_its_function_for_the_type_in_the_table() {
    let rows = include_str!("../../../../../generator/query-answers.tsv").lines();
    let rows = rows.filter(|row| !row.starts_with('#'));
    assert_eq!(KEYS.len(), rows.filter(|row| !row.ends_with("\t?")).count());
    for (fill, fails) in [(Fill::Full, false), (Fill::Empty, false), (Fill::Full, true)] {
        run_all(KEYS, fill, fails);
    }
}
