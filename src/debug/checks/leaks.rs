//! Objects that are still held, on request and at exit.

use super::order;
use crate::calls::system;
use crate::debug::functions::Class;
use crate::debug::record::RECORD;
use crate::debug::reports::{self, Finding, Kind, Place, Report, LAST_FAILURE, OF_A_LINE};
use crate::debug::system::{lock, thread};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::cell::Cell;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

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
    thread::enter().map_or(Vec::new(), |_visit| find())
}

/// What is held, and what was not done to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct What {
    noun: &'static str,
    verb: &'static str,
}

fn find() -> Vec<Report> {
    let mut stacks = BTreeMap::<(Place, What), usize>::new();
    for object in RECORD.held() {
        let verb = if object.class == Class::Allocation { "freed" } else { "released" };
        if let Some(place) = object.made.clone() {
            *stacks.entry((place, What { noun: object.noun(), verb })).or_default() += 1;
        }
    }
    for place in order::open_mappings() {
        *stacks.entry((place, What { noun: "mapping", verb: "unmapped" })).or_default() += 1;
    }
    // Each stack is resolved once, and several may lead to one site.
    let mut lines = BTreeMap::<_, BTreeMap<_, usize>>::new();
    for ((place, what), count) in stacks {
        let site = place.site();
        let sites = lines.entry((site.innermost.clone(), place.function, what)).or_default();
        *sites.entry(site).or_default() += count;
    }
    let mut reports = Vec::new();
    for ((line, function, what), sites) in lines {
        let mut sites = Vec::from_iter(sites);
        sites.sort_by_key(|&(_, count)| usize::MAX - count);
        let rest = sites.split_off(OF_A_LINE.min(sites.len()));
        let listed = sites.iter().map(|(site, count)| (site.describe(), *count));
        let others = format!("{}\n  called from {} further places", line.describe(), rest.len());
        let others = (others, rest.iter().map(|(_, count)| count).sum());
        for (place, count) in listed.chain([others]).filter(|&(_, count)| count > 0) {
            let finding = Finding::from(what.headline(count));
            let finding = finding.with([format!("made by {function} {place}")]);
            reports.push(Report::new(Kind::Leak, function, &finding));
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

/// The process that made the first object. A forked child does not answer for its parent's.
static MAKER: AtomicI32 = AtomicI32::new(0);

std::thread_local!(static IS_EXITING: Cell<bool> = const { Cell::new(false) });

pub(crate) fn answer_for_this_process() {
    if MAKER.load(Relaxed) == 0 {
        MAKER.store(system::process(), Relaxed);
    }
}

pub(crate) fn is_our_process() -> bool {
    MAKER.load(Relaxed) == system::process()
}

/// Whether this thread is reporting the leaks at exit, when drivers may be gone.
pub(crate) fn is_exiting() -> bool {
    IS_EXITING.try_with(Cell::get).unwrap_or(false)
}

/// At exit. Leaks often follow from a failure that ended the program early, and must not bury it.
pub(crate) fn report_leaks() {
    let failure = lock(&LAST_FAILURE).take();
    _ = IS_EXITING.try_with(|it| it.set(true));
    let mut printed = 0;
    for leak in find().iter().filter(|leak| !reports::offer(leak)) {
        reports::print(leak);
        printed += 1;
    }
    _ = IS_EXITING.try_with(|it| it.set(false));
    if let Some(failure) = failure.filter(|_| printed > 1) {
        let headline =
            String::from("what was never released may follow from this earlier failure:");
        reports::say(&Report::new(Kind::Leak, "", &Finding::from(headline).with(failure)));
    }
}
