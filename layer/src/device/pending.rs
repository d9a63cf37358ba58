//! The checks that have been enqueued and not yet read.

use super::checker::Checker;
use super::driver::{self, next, OwnedEvent};
use super::log::{self, Log};
use super::pages::Slot;
use super::sync::{lock, wait_until};
use super::zones::{self, Target};
use crate::command;
use libopencl_sys::*;
use protocol::device::{reports, Check, Gap, Hit, Occasion, Position};
use protocol::Report;
use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// How many finished launches are kept, since a check on another queue may find what they wrote.
const HISTORY: usize = 64;

/// How many unfinished checks of a queue are passed over, in search of later ones that have finished.
const LOOK_AHEAD_AT_LAUNCH: usize = 2;
const LOOK_AHEAD_AT_WAIT: usize = 256;

struct Pending {
    check: Check,
    slot: Slot,
    /// Of each zone, and whether this check fills it.
    states: Vec<(Arc<zones::State>, bool)>,
    /// The event that the program has for the launch.
    launch_event: Option<usize>,
    /// Runs when the launch has ended, with true, or when that will never be known.
    on_end: Option<OnEnd>,
}

pub type OnEnd = Box<dyn FnOnce(bool) + Send>;

struct QueueChecks {
    checks: VecDeque<Pending>,
    checker: Weak<Checker>,
}

/// The last check of a launch whose event the program has.
#[derive(Clone)]
pub struct Follower {
    pub order: u64,
    pub queue: u32,
    pub event: Arc<OwnedEvent>,
}

struct State {
    queues: BTreeMap<u32, QueueChecks>,
    /// By the launch's event.
    followers: BTreeMap<usize, Follower>,
    /// Each with the last order that had been given out when it was read.
    history: VecDeque<(u64, Check)>,
}

static STATE: Mutex<State> = Mutex::new(State {
    queues: BTreeMap::new(),
    followers: BTreeMap::new(),
    history: VecDeque::new(),
});
static COUNT: AtomicUsize = AtomicUsize::new(0);

pub fn is_empty() -> bool {
    COUNT.load(SeqCst) == 0
}

/// Puts a check in the log. It must then be run or withdrawn.
pub unsafe fn add(
    checker: &Arc<Checker>,
    log: &'static Log,
    position: &Position,
    occasion: Occasion,
    targets: &[Target],
) -> Option<Slot> {
    let slot = checker.pages.take(log)?;
    let check = Check {
        position: position.clone(),
        occasion,
        zones: targets.iter().map(|it| it.zone).collect(),
    };
    slot.entry().write(&check);
    let states = Vec::from_iter(targets.iter().map(|it| (it.state.clone(), it.is_new)));
    for (state, _) in &states {
        state.unfinished_checks.fetch_add(1, SeqCst);
    }
    COUNT.fetch_add(1, SeqCst);
    let pending = Pending { check, slot: slot.clone(), states, launch_event: None, on_end: None };
    let new = || QueueChecks { checks: VecDeque::new(), checker: Arc::downgrade(checker) };
    lock(&STATE).queues.entry(position.queue).or_insert_with(new).checks.push_back(pending);
    Some(slot)
}

/// Takes back a check that was never enqueued, though its launch may have been.
pub fn withdraw(queue: u32, slot: &Slot, was_launched: bool) {
    let take = |it: &mut QueueChecks| {
        let at = it.checks.iter().rposition(|it| std::ptr::eq(it.slot.entry(), slot.entry()))?;
        it.checks.remove(at)
    };
    let pending = lock(&STATE).queues.get_mut(&queue).and_then(take);
    if let Some(pending) = pending {
        if was_launched {
            pending.states.iter().for_each(|(state, _)| state.forget_pattern());
        }
        pending.close(false);
    }
}

/// Notes the events of a launch and of its last check.
pub fn follow(position: &Position, launch_event: cl_event, check_event: OwnedEvent) {
    let follower =
        Follower { order: position.order, queue: position.queue, event: Arc::new(check_event) };
    let mut state = lock(&STATE);
    let Some(pending) = state.last_check(position) else { return };
    pending.launch_event = Some(launch_event as usize);
    let former = state.followers.insert(launch_event as usize, follower);
    drop(state);
    drop(former);
}

/// Has `on_end` called when the launch, whose check is yet to be enqueued, has ended.
pub fn on_end(position: &Position, on_end: OnEnd) {
    let mut state = lock(&STATE);
    match state.last_check(position) {
        Some(pending) => pending.on_end = Some(on_end),
        None => {
            drop(state);
            on_end(false)
        }
    }
}

/// The unfinished checks of the launches that have these events. What waits for a launch can wait for
/// its check too, since that waits for nothing else.
pub unsafe fn followers(events: &[cl_event]) -> Vec<Follower> {
    if events.is_empty() || is_empty() {
        return Vec::new();
    }
    let state = lock(&STATE);
    let follower =
        |&event: &cl_event| Some((event, state.followers.get(&(event as usize))?.clone()));
    let mut found = Vec::from_iter(events.iter().filter_map(follower));
    drop(state);
    let queue =
        |event| driver::info::<_, usize>(next::clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    // The program may have released the launch's event, and got its address again in another context.
    found.retain(|(event, it)| {
        queue(*event) == queue(it.event.handle) && driver::has_completed(it.event.handle).is_ok()
    });
    found.into_iter().map(|(_, it)| it).collect()
}

/// An event of ours would keep the queue, and so its context.
pub fn forget_events(queue: u32) {
    let events = Vec::from_iter(lock(&STATE).followers.extract_if(.., |_, it| it.queue == queue));
    drop(events);
}

pub fn collect_queue(queue: u32) {
    collect(queue..=queue, LOOK_AHEAD_AT_LAUNCH);
}

pub fn collect_all() {
    collect(0..=u32::MAX, LOOK_AHEAD_AT_WAIT);
}

/// Collects until `is_done`, and gives whether that came true in time.
pub fn collect_until(limit: Duration, is_done: impl Fn() -> bool) -> bool {
    wait_until(limit, || {
        collect_all();
        is_done()
    })
}

/// Reads the outcomes that have arrived, and reports their hits.
fn collect(queues: std::ops::RangeInclusive<u32>, look_ahead: usize) {
    let Some(log) = log::existing().filter(|_| !is_empty()) else { return };
    let (mut finished, mut skipped) = (Vec::new(), Vec::new());
    let mut state = lock(&STATE);
    for (_, queue) in state.queues.range_mut(queues) {
        queue.take_finished(look_ahead, &mut finished, &mut skipped);
    }
    if finished.is_empty() {
        return;
    }
    let reports = state.overruns(&finished, log);
    let events =
        Vec::from_iter(finished.iter().chain(&skipped).filter_map(|it| state.take_follower(it)));
    state.remember(&finished);
    drop(state);
    drop(events);
    for report in reports {
        command::link().map(|link| link.report(report));
    }
    finished.into_iter().for_each(|pending| pending.close(true));
    skipped.into_iter().for_each(|pending| pending.abandon(Some(Gap::FailedUserEvent)));
}

/// The checkers that have unfinished launches.
pub fn busy_checkers() -> Vec<Arc<Checker>> {
    let state = lock(&STATE);
    let busy =
        state.queues.values().filter(|it| it.checks.iter().any(|it| it.check.launch().is_some()));
    let mut checkers = Vec::from_iter(busy.filter_map(|it| it.checker.upgrade()));
    drop(state);
    checkers.sort_by_key(Arc::as_ptr);
    checkers.dedup_by_key(|it| Arc::as_ptr(it));
    checkers
}

/// Gives up on the checks of one checker or of all, and gives them.
pub fn abandon(checker: Option<&Arc<Checker>>, gap: Option<Gap>) -> Vec<Check> {
    let is_chosen = |it: &QueueChecks| {
        checker.is_none_or(|checker| it.checker.as_ptr() == Arc::as_ptr(checker))
    };
    let mut state = lock(&STATE);
    let all = Vec::from_iter(
        state.queues.extract_if(.., |_, it| is_chosen(it)).flat_map(|(_, it)| it.checks),
    );
    let events = Vec::from_iter(all.iter().filter_map(|it| state.take_follower(it)));
    drop(state);
    drop(events);
    let checks = all.iter().map(|it| it.check.clone()).collect();
    all.into_iter().for_each(|pending| pending.abandon(gap));
    checks
}

impl QueueChecks {
    /// A check is `skipped` if the driver has run one that follows it, as after a failed event.
    fn take_finished(
        &mut self,
        look_ahead: usize,
        finished: &mut Vec<Pending>,
        skipped: &mut Vec<Pending>,
    ) {
        let mut at = 0;
        while at < self.checks.len().min(look_ahead) {
            if !self.checks[at].slot.has_finished() {
                at += 1;
                continue;
            }
            let epoch = self.checks[at].check.position.epoch;
            let earlier =
                self.checks.range(..at).take_while(|it| it.check.position.epoch < epoch).count();
            for pending in self.checks.drain(..earlier) {
                // It may have finished since it was looked at.
                if pending.slot.has_finished() { &mut *finished } else { &mut *skipped }
                    .push(pending);
            }
            at -= earlier;
            finished.extend(self.checks.remove(at));
        }
    }
}

impl State {
    fn last_check(&mut self, position: &Position) -> Option<&mut Pending> {
        let checks = &mut self.queues.get_mut(&position.queue)?.checks;
        let recent =
            checks.iter_mut().rev().take_while(|it| it.check.position.epoch >= position.epoch);
        recent
            .filter(|it| it.check.launch().is_some())
            .find(|it| it.check.position.order == position.order)
    }

    fn take_follower(&mut self, pending: &Pending) -> Option<Follower> {
        let event = pending.launch_event?;
        // The driver may have given the address to a later launch's event.
        let is_own = self.followers.get(&event)?.order == pending.check.position.order;
        is_own.then(|| self.followers.remove(&event))?
    }

    fn overruns(&self, finished: &[Pending], log: &Log) -> Vec<Report> {
        let mut found = Vec::new();
        for Pending { check, slot, .. } in finished {
            for hit in reports::distinct(slot.outcome().hits(check).collect()) {
                found.extend(self.overrun(check, &hit, finished, log));
            }
        }
        found
    }

    fn overrun(&self, check: &Check, hit: &Hit, finished: &[Pending], log: &Log) -> Option<Report> {
        if check.launch().is_some()
            && log.with_texts(|it| it.has_reported(&reports::key(hit, &[check])))
        {
            return None;
        }
        let pending =
            self.queues.values().flat_map(|it| &it.checks).chain(finished).map(|it| &it.check);
        let recent = self.history.iter().filter(|(read_at, _)| *read_at >= check.position.order);
        let others = Vec::from_iter(pending.chain(recent.map(|(_, it)| it)));
        let suspects = reports::suspects(check, hit, &others);
        log.mark_reported(reports::key(hit, &suspects))
            .then(|| log.with_texts(|texts| reports::overrun(check, hit, &suspects, texts)))?
    }

    fn remember(&mut self, finished: &[Pending]) {
        self.queues.retain(|_, it| !it.checks.is_empty());
        // Only a check that is unfinished now can have run at the same time.
        let is_concurrent = |Pending { check, .. }: &&Pending| {
            let oldest = self.queues.values().filter_map(|it| it.checks.front());
            check.launch().is_some()
                && oldest.into_iter().any(|it| !it.check.position.follows(&check.position))
        };
        let kept = finished.iter().rev().filter(is_concurrent).take(HISTORY);
        self.history.extend(kept.map(|it| (log::last_order(), it.check.clone())));
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
    }
}

impl Pending {
    fn close(self, has_run: bool) {
        for (state, is_new) in &self.states {
            state.is_filled.fetch_or(has_run && *is_new, SeqCst);
            state.unfinished_checks.fetch_sub(1, SeqCst);
        }
        self.slot.give_back();
        if let Some(on_end) = self.on_end {
            on_end(has_run);
        }
        COUNT.fetch_sub(1, SeqCst);
    }

    /// Its memory stays in use, since the check may yet run.
    fn abandon(self, gap: Option<Gap>) {
        self.states.iter().for_each(|(state, _)| state.forget_pattern());
        if let (Some(gap), Some(_)) = (gap, self.check.launch()) {
            log::count(gap);
        }
        self.slot.abandon();
        if let Some(on_end) = self.on_end {
            on_end(false);
        }
        COUNT.fetch_sub(1, SeqCst);
    }
}
