//! A place leads to the line that the user can act on, and reports are counted by it.

// A call is the argument of `seen` so that both are on one line, whatever it gives.
#![allow(clippy::unit_arg)]

#[path = "registry/src/wrapper.rs"]
mod wrapper;

use super::*;
use std::hint::black_box;

const LEFT_OUT: &str = "further reports like this one are left out";

/// The lines of the place that follows `start`, each without its folder.
fn lines_after(text: &str, start: &str) -> Vec<String> {
    let mut lines = text.split_once(start).expect(start).1.lines();
    let first = lines.next();
    let all = first.into_iter().chain(lines.take_while(|line| line.starts_with("    ")));
    all.map(short).collect()
}

fn short(place: &str) -> String {
    place.trim().rsplit('/').next().unwrap().into()
}

/// Fails, and gives the place of that.
unsafe fn helper() -> String {
    placed(clFinish(null_mut())).1
}

pub unsafe fn a_place_leads_through_a_wrapper_and_a_helper(mock: &Mock) {
    listen();
    let context = known_context(mock, 0);
    let make = || placed(wrapper::Buffer::new(context));
    let ((buffer, in_helper), made) = placed(make());
    let handle = buffer.0;
    let (_, dropped) = placed(drop(buffer));
    let text = seen(cl::release(handle)).reports[0].to_string();

    let birth = lines_after(&text, "made by clCreateBuffer at ");
    assert!(birth[0].starts_with("wrapper.rs:"), "{text}");
    assert_eq!(birth[1..3], [short(&in_helper), short(&made)], "{text}");
    let release = lines_after(&text, "released by clReleaseMemObject at ");
    assert!(release[0].starts_with("wrapper.rs:"), "{text}");
    assert_eq!(release[1], short(&dropped), "{text}");
}

pub unsafe fn many_callers_take_a_few_lines(_: &Mock) {
    unsafe fn even(depth: u32) {
        _ = if depth == 0 { helper() } else { black_box(odd(depth - 1)) };
    }
    unsafe fn odd(depth: u32) -> String {
        even(depth);
        String::new()
    }
    listen();
    let text = seen(even(50)).reports[0].to_string();
    let lines = lines_after(&text, "\n  at ");
    assert!(lines.len() == 7 && lines[4] == "…", "{text}");
}

pub unsafe fn each_caller_of_a_helper_gets_its_three_reports(_: &Mock) {
    let text = printed(|| {
        for _ in 0..5 {
            helper();
            helper();
        }
        helper();
    });
    let reports = Vec::from_iter(text.split("OpenCL: ").skip(1));
    let is_last = Vec::from_iter(reports.iter().map(|report| report.contains(LEFT_OUT)));
    assert_eq!(is_last, [false, false, false, false, true, true, false], "{text}");
}

pub unsafe fn a_line_that_many_paths_reach_gets_thirty_reports(_: &Mock) {
    unsafe fn branch(depth: u32) {
        if depth == 0 {
            return drop(helper());
        }
        branch(depth - 1);
        branch(depth - 1);
        branch(depth - 1);
        branch(depth - 1);
        branch(depth - 1);
    }
    let text = printed(|| branch(3));
    assert_eq!(text.matches("OpenCL: ").count(), 30, "{text}");
    assert!(text.ends_with(&format!("{LEFT_OUT}\n")), "{text}");
}

pub unsafe fn leaks_through_one_helper_are_counted_by_their_callers(mock: &Mock) {
    let make = |index| lone_buffer!(mock, index);
    let (_, kept) = placed(make(0));
    let (_, lost) = placed((1..6).for_each(|index| _ = make(index)));
    let leaks = Vec::from_iter(debug::leaks().iter().map(|leak| leak.to_string()));
    assert_eq!(leaks.len(), 2, "{leaks:#?}");
    kit::assert_contains(&leaks[0], &["5 buffers were never released", &lost]);
    kit::assert_contains(&leaks[1], &["1 buffer was never released", &kept]);
}
