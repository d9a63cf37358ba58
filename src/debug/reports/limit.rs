//! How many reports of one kind are printed from one place.

use super::place::{Line, Place, Site};
use super::Kind;
use crate::debug::system::lock;
use alloc::collections::{BTreeMap, BTreeSet};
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
    sites: BTreeMap<(u8, Site), usize>,
    /// These need not be resolved again.
    spent: BTreeSet<(u8, Place)>,
}

static COUNTS: Mutex<Option<Counts>> = Mutex::new(None);

pub(super) enum Turn {
    Early,
    Last,
    TooLate,
}

pub(super) fn is_spent(kind: Kind, place: &Place) -> bool {
    lock(&COUNTS).as_ref().is_some_and(|it| it.spent.contains(&(kind as u8, place.clone())))
}

/// Counts a report that is about to be printed.
pub(super) fn take_turn(kind: Kind, place: &Place, site: Site) -> Turn {
    let mut counts = lock(&COUNTS);
    let Counts { lines, sites, spent } = counts.get_or_insert_with(Counts::default);
    let of_line = lines.entry((kind as u8, site.innermost.clone())).or_default();
    let site = (kind as u8, site);
    if *of_line < OF_A_LINE && sites.get(&site) < Some(&OF_A_SITE) {
        let of_site = sites.entry(site).or_default();
        (*of_line, *of_site) = (*of_line + 1, *of_site + 1);
        return if *of_line == OF_A_LINE || *of_site == OF_A_SITE {
            Turn::Last
        } else {
            Turn::Early
        };
    }
    if spent.len() == REMEMBERED {
        spent.clear();
    }
    spent.insert((kind as u8, place.clone()));
    Turn::TooLate
}

pub(super) fn clear() {
    *lock(&COUNTS) = None;
}
