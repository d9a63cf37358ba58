//! Objects that are still held, on request and at exit.

use super::order;
use crate::debug::functions::Class;
use crate::debug::record::RECORD;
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
    found.into_iter().filter(reports::is_for_the_program).map(Report).collect()
}

/// What is held, and what was not done to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct What {
    noun: &'static str,
    verb: &'static str,
}

fn find() -> Vec<ReportData> {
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
    let mut reports = Vec::new();
    for ((line, function, what), sites) in lines {
        let mut sites =
            Vec::from_iter(sites.into_iter().map(|(site, (place, count))| (site, place, count)));
        sites.sort_by_key(|&(.., count)| usize::MAX - count);
        let rest = sites.split_off(OF_A_LINE.min(sites.len()));
        let report = |site, place: &Place, count| {
            let made = Detail::at_site(format!("made by {function}"), place, site);
            ReportData::new(Kind::Leak, function, Finding::from(what.headline(count)).with([made]))
        };
        reports.extend(sites.into_iter().map(|(site, place, count)| report(site, &place, count)));
        if let Some((_, place, _)) = rest.first() {
            let count = rest.iter().map(|(.., count)| count).sum();
            reports.push(report(
                ResolvedPlace::with_unlisted_callers(line, rest.len()),
                place,
                count,
            ));
        }
    }
    reports
}

impl What {
    fn headline(self, count: usize) -> String {
        let Self { noun, verb } = self;
        match count {
            1 => format!("1 {noun} was never {verb}"),
            _ => format!("{count} {noun}s were never {verb}"),
        }
    }
}

/// At exit. Gives how many reports were printed.
pub(crate) fn report_leaks() -> usize {
    find().into_iter().map(reports::send).filter(|&it| it == Delivery::Printed).count()
}
