//! Holds the names in `api.txt` against the headers.

use std::collections::HashSet;

struct Name {
    path: &'static str,
    /// The row of `left-out.txt` that covers it.
    left_out_by: Option<&'static str>,
}

static IN_HEADERS: &[Name] = include!(concat!(env!("OUT_DIR"), "/names.rs"));

fn rows(list: &'static str) -> HashSet<&'static str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with(['#', '['])).collect()
}

fn public() -> HashSet<String> {
    api::Record::parse(include_str!("../../api.txt")).paths()
}

#[test]
fn every_name_in_the_headers_is_either_public_or_left_out() {
    let public = public();
    let odd =
        IN_HEADERS.iter().filter(|name| public.contains(name.path) == name.left_out_by.is_some());
    let odd: Vec<_> = odd.map(|name| name.path).collect();
    assert!(
        odd.is_empty(),
        "in both api.txt and left-out.txt, or in neither (run scripts/record-api): {odd:#?}"
    );
}

#[test]
fn every_reason_to_leave_something_out_still_applies() {
    for row in rows(include_str!("../../../../generator/left-out.txt")) {
        assert!(IN_HEADERS.iter().any(|name| name.left_out_by == Some(row)), "unused: {row}");
        assert!(
            row.split_once(": ").is_some_and(|(_, reason)| !reason.is_empty()),
            "no reason: {row}"
        );
    }
}

#[test]
fn every_required_name_is_public() {
    let paths = public();
    let public: HashSet<_> = paths.iter().filter_map(|path| path.rsplit("::").next()).collect();
    let required = rows(include_str!("../../required-names.txt"));
    assert_eq!(required.len(), 38 + 84 + 1);
    assert_eq!(required.difference(&public).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
#[allow(deprecated)]
fn retired_names_keep_their_last_meaning() {
    assert_eq!(libopencl_sys::CL_COMMAND_BUFFER_STATE_PENDING_KHR, 2_u32);
}
