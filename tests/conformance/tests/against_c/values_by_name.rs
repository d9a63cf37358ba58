//! Feature `names`, given the values that the C compiler has for the constants.

use conformance::{Topic, FACTS};
use libopencl_sys::{error_name, names};
use std::collections::HashMap;

type Namer = fn(i128) -> names::Name;
const NAMERS: &[(&str, Namer)] = include!(concat!(env!("OUT_DIR"), "/namers.rs"));

/// C's value of each constant.
fn values() -> HashMap<&'static str, i128> {
    let facts = FACTS.iter().filter(|fact| fact.topic == Topic::Value);
    facts.map(|fact| (fact.what, fact.c)).collect()
}

/// Each constant of the headers in their order, with its type in the crate and its value in C.
fn constants() -> Vec<(&'static str, &'static str, i128)> {
    let (text, values) = (include_str!("../../../../src/generated/constants.rs"), values());
    let rows = text.lines().filter_map(|line| line.strip_prefix("pub const ")?.split_once(": "));
    rows.filter_map(|(name, rest)| Some((name, rest.split_once(" =")?.0, *values.get(name)?)))
        .collect()
}

/// By the name's suffix, where the generator goes by its extension.
fn rank(name: &str) -> usize {
    let vendors = ["AMD", "APPLE", "ARM", "IMG", "INTEL", "NV", "QCOM"];
    match name.rsplit('_').next().unwrap() {
        "KHR" => 1,
        "EXT" => 2,
        suffix => 3 * usize::from(vendors.contains(&suffix)),
    }
}

#[test]
fn each_constant_gives_its_own_name_or_the_one_that_wins() {
    let (constants, mut count) = (constants(), 0);
    for &(name, ty, value) in &constants {
        let Some((_, namer)) = NAMERS.iter().find(|it| it.0 == ty && ty != "cl_version") else {
            continue;
        };
        let equals = constants.iter().filter(|other| (other.1, other.2) == (ty, value));
        let winner = equals.map(|other| other.0).min_by_key(|name| rank(name)).unwrap();
        // The sampler's core keys have another type than those of its extension.
        let core = name.strip_suffix("_KHR").filter(|_| ty == "cl_sampler_properties");
        assert_eq!(namer(value).as_str(), Some(core.unwrap_or(winner)), "{name}");
        count += 1;
    }
    assert!(count > 900, "{count}");
}

#[test]
fn each_constant_of_a_type_without_names_is_a_status_or_has_a_reason() {
    let rows = include_str!("../../../../generator/tables/unnamed.tsv").lines();
    let patterns = Vec::from_iter(
        rows.filter_map(|row| row.split_once('\t')).flat_map(|row| row.0.split('/')),
    );
    let fits = |pattern: &&str, name: &str| {
        let (first, last) =
            (pattern.split('%').next().unwrap(), pattern.rsplit('%').next().unwrap());
        name.starts_with(first)
            && name.ends_with(last)
            && pattern.split('%').all(|part| name.contains(part))
    };
    for (name, ty, value) in constants() {
        if NAMERS.iter().any(|it| it.0 == ty) || patterns.iter().any(|it| fits(it, name)) {
            continue;
        }
        let status = i32::try_from(value).expect(name);
        let is_command = ["CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"].contains(&name);
        let expected = match name {
            "CL_SUCCESS" => "CL_COMPLETE",
            _ if is_command => name,
            _ => error_name(status).filter(|_| ty == "cl_int").expect(name),
        };
        assert_eq!(names::execution_status(status).as_str(), Some(expected), "{name}");
    }
}

#[test]
fn no_function_gives_a_name_that_has_another_value() {
    let values = values();
    let mut all =
        Vec::from_iter(values.values().copied().filter(|value| i32::try_from(*value).is_ok()));
    all.sort();
    all.dedup();
    for (function, namer) in NAMERS {
        for &value in &all {
            let in_c = namer(value).as_str().and_then(|name| values.get(name));
            // A negative number is also the unsigned one with its bits.
            assert!(in_c.is_none_or(|&c| c as u32 == value as u32), "{function}({value})");
        }
    }
}
