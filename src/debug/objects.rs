//! The record of the objects that the program has made through this crate.

use super::function::{Class, Version, MEMORY};
use super::{look_ups, place::Place, sync::lock};
use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use std::sync::{Mutex, MutexGuard};

/// How many released objects are remembered for certain.
const REMEMBERED: usize = 4096;

pub(super) struct Object {
    pub class: Class,
    pub address: usize,
    /// `None` for a device that was only found, which has no count.
    pub made: Option<Place>,
    pub origin: Origin,
    state: Mutex<State>,
}

/// What an object takes over from those that it is made of.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// Its platform's.
    pub version: Option<Version>,
    /// A queue's device, or the first one that a context was made with.
    pub device: Option<usize>,
    /// A number that only its context has.
    pub context: Option<usize>,
}

#[derive(Default)]
pub(super) struct State {
    /// The program's own.
    pub references: usize,
    /// The last release, and its number among all.
    released: Option<(Place, u64)>,
    /// Of a kernel: each argument that was set, and its object if it is one in the record.
    pub arguments: BTreeMap<u32, Option<Arc<Object>>>,
    /// Of a kernel, once the driver was asked.
    pub declaration: Option<Arc<Declaration>>,
    /// Of a buffer: whether all that the host has put in it is `f64`.
    pub holds_f64: bool,
}

/// What a driver says of a kernel.
pub(super) struct Declaration {
    pub name: String,
    pub count: Option<u32>,
    /// Empty if the driver does not tell.
    pub arguments: Vec<Argument>,
}

pub(super) struct Argument {
    pub name: String,
    /// As in `float*`.
    pub type_name: String,
    pub address_space: u32,
}

struct Record {
    objects: BTreeMap<(usize, Class), Arc<Object>>,
    releases: u64,
    /// The number of releases at which the old ones are next forgotten.
    next_sweep: u64,
}

static RECORD: Mutex<Record> =
    Mutex::new(Record { objects: BTreeMap::new(), releases: 0, next_sweep: 0 });

/// Drivers use an address again at once, so this replaces whatever was there.
pub(super) fn add(
    class: Class,
    address: usize,
    made: Option<Place>,
    origin: Origin,
) -> Arc<Object> {
    let state = Mutex::new(State { references: 1, ..State::default() });
    let object = Arc::new(Object { class, address, made, origin, state });
    let _earlier = lock(&RECORD).objects.insert((address, class), object.clone());
    object
}

/// Leaves out a released object if another, which was made unseen, may have its address.
pub(super) fn find(class: Class, address: usize) -> Option<Arc<Object>> {
    let object = lock(&RECORD).objects.get(&(address, class)).cloned();
    object.filter(|object| object.is_live() || !look_ups::may_hide(class))
}

/// Stops judging whatever is at `address`.
pub(super) fn forget(address: usize) {
    let objects = &mut lock(&RECORD).objects;
    while let Some((&key, _)) =
        objects.range((address, "")..).next().filter(|it| it.0 .0 == address)
    {
        objects.remove(&key);
    }
}

pub(super) fn forget_released(class: Class) {
    lock(&RECORD).objects.retain(|_, object| object.class != class || object.is_live());
}

/// The objects that the program has yet to release.
pub(super) fn held() -> Vec<Arc<Object>> {
    let record = lock(&RECORD);
    record.objects.values().filter(|it| it.made.is_some() && it.is_live()).cloned().collect()
}

impl Object {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(super) fn is_live(&self) -> bool {
        self.state().references > 0
    }

    pub(super) fn last_release(&self) -> Option<Place> {
        self.state().released.as_ref().map(|(place, _)| place.clone())
    }

    /// What a person calls it.
    pub(super) fn noun(&self) -> &'static str {
        let maker =
            self.made.as_ref().filter(|_| self.class == MEMORY).map_or("", |it| it.function);
        let nouns = [("Buffer", "buffer"), ("Image", "image"), ("Pipe", "pipe")];
        nouns.into_iter().find(|(word, _)| maker.contains(word)).map_or(self.class, |it| it.1)
    }

    /// Also takes back a release that has failed.
    pub(super) fn retain(&self) {
        let mut state = self.state();
        (state.references, state.released) = (state.references + 1, None);
    }

    /// Says whether there was a reference to give up.
    pub(super) fn release(&self, place: impl FnOnce() -> Place) -> bool {
        let mut state = self.state();
        let Some(references) = state.references.checked_sub(1).filter(|_| self.made.is_some())
        else {
            return false;
        };
        state.references = references;
        drop(state);
        if references == 0 {
            let released = (place(), lock(&RECORD).count_release());
            self.state().released = Some(released);
        }
        true
    }
}

impl Record {
    /// A sweep visits every object, so it comes only after releases in proportion to them.
    fn count_release(&mut self) -> u64 {
        self.releases += 1;
        if self.releases >= self.next_sweep {
            let number = |object: &Arc<Object>| object.state().released.as_ref().map(|it| it.1);
            let mut numbers = Vec::from_iter(self.objects.values().filter_map(number));
            numbers.sort_unstable();
            let oldest = numbers.iter().rev().nth(REMEMBERED).copied();
            self.objects.retain(|_, object| number(object).is_none_or(|it| Some(it) > oldest));
            self.next_sweep = self.releases + REMEMBERED.max(self.objects.len() / 2) as u64;
        }
        self.releases
    }
}
