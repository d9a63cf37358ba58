//! How many reports of one kind are printed from one place.

use super::place::{Line, Place, ResolvedPlace};
use super::report::{Kind, ReportData};
use crate::debug::system::lock;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use std::sync::Mutex;

/// From one line with the same callers.
const OF_A_SITE: usize = 3;
/// From one line, whatever its callers.
pub(crate) const OF_A_LINE: usize = 30;
/// How many stacks are remembered as spent.
const REMEMBERED: usize = 1024;

#[derive(Default)]
struct Counts {
    lines: BTreeMap<(u8, Line), usize>,
    sites: BTreeMap<(u8, ResolvedPlace), usize>,
    /// These need not be resolved again.
    spent: BTreeSet<Key>,
}

/// What makes two reports alike before their stacks are resolved.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    kind: u8,
    is_sure: bool,
    place: Place,
    kernel: Option<String>,
}

static COUNTS: Mutex<Option<Counts>> = Mutex::new(None);

pub(super) enum Admission {
    Admitted,
    Last,
    Refused,
}

impl Key {
    pub(super) fn new(kind: Kind, is_sure: bool, place: &Place, kernel: Option<String>) -> Self {
        Self { kind: kind as u8, is_sure, place: place.clone(), kernel }
    }
}

pub(super) fn is_spent(key: &Key) -> bool {
    lock(&COUNTS).as_ref().is_some_and(|it| it.spent.contains(key))
}

/// Counts a report that is about to be printed. Only those about a call are limited, and no trace.
pub(super) fn admit(report: &ReportData) -> Admission {
    let Some((_, site)) = limited_place(report) else { return Admission::Admitted };
    let (kind, mut counts) = (report.shown_kind() as u8, lock(&COUNTS));
    let Counts { lines, sites, .. } = counts.get_or_insert_with(Counts::default);
    let of_line = lines.entry((kind, site.innermost.clone())).or_default();
    let site = (kind, site.clone());
    if *of_line < OF_A_LINE && sites.get(&site) < Some(&OF_A_SITE) {
        let of_site = sites.entry(site).or_default();
        (*of_line, *of_site) = (*of_line + 1, *of_site + 1);
        return if *of_line == OF_A_LINE || *of_site == OF_A_SITE {
            Admission::Last
        } else {
            Admission::Admitted
        };
    }
    drop(counts);
    spend(report);
    Admission::Refused
}

/// No more of its like need be made.
pub(super) fn spend(report: &ReportData) {
    let Some((place, _)) = limited_place(report) else { return };
    let mut counts = lock(&COUNTS);
    let spent = &mut counts.get_or_insert_with(Counts::default).spent;
    if spent.len() == REMEMBERED {
        spent.clear();
    }
    spent.insert(Key::new(report.kind, report.is_sure, place, report.kernel.clone()));
}

fn limited_place(report: &ReportData) -> Option<&(Place, ResolvedPlace)> {
    report.at.as_ref().filter(|_| report.kind != Kind::Call)?.place.as_ref()
}

pub(super) fn clear() {
    *lock(&COUNTS) = None;
}
