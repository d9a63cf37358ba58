//! Objects that are still held, on request and at exit.

use super::order;
use crate::debug::functions::Class;
use crate::debug::order::Certainty;
use crate::debug::record::{foreign_objects, RECORD};
use crate::debug::reports::{
    self, Delivery, Detail, Finding, Kind, Place, ResolvedPlace, OF_A_LINE,
};
use crate::debug::reports::{Report, ReportData};
use crate::debug::system::thread;
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

/// The objects and allocations that the program has made and not yet released, and the mappings that
/// it has not unmapped: one report for each function and place, with their count. It calls no driver.
///
/// The record is the whole process's, so a test that expects none needs a process to itself.
///
/// ```
/// use libopencl_sys::{debug::leaks, *};
/// use std::ptr::{null, null_mut};
///
/// unsafe {
///     let context = clCreateContextFromType(null(), CL_DEVICE_TYPE_ALL, None, null_mut(), null_mut());
///     assert_eq!(leaks()[0].function(), "clCreateContextFromType");
///     clReleaseContext(context);
/// }
/// assert!(leaks().is_empty());
/// ```
pub fn leaks() -> Vec<Report> {
    let found = thread::enter().map_or(Vec::new(), |_guard| find());
    found
        .into_iter()
        .map(|leak| leak.report)
        .filter(reports::is_for_the_program)
        .map(Report)
        .collect()
}

/// What is held, and what was not done to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct What {
    noun: &'static str,
    verb: &'static str,
}

struct Leak {
    report: ReportData,
    what: What,
    count: usize,
}

fn find() -> Vec<Leak> {
    let mut stacks = BTreeMap::<(Place, What), usize>::new();
    for object in RECORD.unreleased() {
        let verb = if object.class == Class::Allocation { "freed" } else { "released" };
        if let Some(place) = object.made.clone() {
            *stacks.entry((place, What { noun: object.noun(), verb })).or_default() += 1;
        }
    }
    for place in order::open_mappings() {
        *stacks.entry((place, What { noun: "mapping", verb: "unmapped" })).or_default() += 1;
    }
    // Each stack is resolved once, and several may resolve to one place.
    let mut lines = BTreeMap::<_, BTreeMap<ResolvedPlace, (Place, usize)>>::new();
    for ((place, what), count) in stacks {
        let site = place.site();
        let sites = lines.entry((site.innermost.clone(), place.function(), what)).or_default();
        sites.entry(site).or_insert((place, 0)).1 += count;
    }
    let mut leaks = Vec::new();
    for ((line, function, what), sites) in lines {
        let mut sites =
            Vec::from_iter(sites.into_iter().map(|(site, (place, count))| (site, place, count)));
        sites.sort_by_key(|&(.., count)| usize::MAX - count);
        let rest = sites.split_off(OF_A_LINE.min(sites.len()));
        let leak = |site, place: &Place, count, is_single_leak| {
            let made = Detail::at_site(format!("made by {function}"), place, site);
            let finding =
                Finding::from(what.headline(count)).with(foreign_objects::doubt()).with([made]);
            let mut report = ReportData::new(Kind::Leak, function, finding);
            report.is_sure = foreign_objects::certainty() == Certainty::Sure;
            report.is_single_leak = is_single_leak;
            Leak { report, what, count }
        };
        leaks.extend(
            sites.into_iter().map(|(site, place, count)| leak(site, &place, count, count == 1)),
        );
        if let Some((_, place, most)) = rest.first() {
            let count = rest.iter().map(|(.., count)| count).sum();
            leaks.push(leak(
                ResolvedPlace::with_unlisted_callers(line, rest.len()),
                place,
                count,
                *most == 1,
            ));
        }
    }
    leaks
}

impl What {
    fn headline(self, count: usize) -> String {
        format!(
            "{} {} never {}",
            counted(count, self.noun),
            if count == 1 { "was" } else { "were" },
            self.verb
        )
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At exit. Gives how many reports standard error has got, be they folded or not.
pub(crate) fn report_leaks() -> usize {
    let (mut printed, mut folded) = (0, BTreeMap::<_, usize>::new());
    for Leak { report, what, count } in find() {
        let delivery = reports::send(report);
        printed += usize::from(matches!(delivery, Delivery::Printed | Delivery::Folded));
        if delivery == Delivery::Folded {
            *folded.entry(what.noun).or_default() += count;
        }
    }
    if !folded.is_empty() {
        let headline = What { noun: "object", verb: "released" }.headline(folded.values().sum());
        let nouns =
            Vec::from_iter(folded.into_iter().map(|(noun, count)| counted(count, noun))).join(", ");
        let line = format!(
            "{headline} ({nouns}), but no place made more than one. OPENCL_STRICT=1 lists them"
        );
        reports::remark(Kind::Leak, "", line.into());
    }
    printed
}
