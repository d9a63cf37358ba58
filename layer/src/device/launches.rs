//! Puts our commands around a launch.

use super::checker::Checker;
use super::dispatches::{self, Dispatch, Use};
use super::driver::{self, next, own_event, OwnedEvent};
use super::last_checks::{is_unused, IS_EXITING};
use super::log::{self, Log};
use super::pages::Slot;
use super::queues::{Queue, QUEUES};
use super::saving::{self, Saving};
use super::zones::Target;
use super::{exit, pending};
use libopencl_sys::*;
use protocol::device::{Gap, Launch, Occasion, Position, Range, ZONES_OF_A_CHECK};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::Arc;

/// The end of the program's call.
#[derive(Clone, Copy)]
pub struct Events {
    pub count: cl_uint,
    pub waits: *const cl_event,
    pub event: *mut cl_event,
}

/// One call's launches: one, or those of a command buffer.
struct Submission<'a> {
    queue: &'a Queue,
    checker: &'a Arc<Checker>,
    log: &'static Log,
    /// Events of ours that the program's command is to wait for too.
    own_waits: Vec<Arc<OwnedEvent>>,
    /// They are in the log, and are enqueued after the program's command.
    checks: Vec<(Slot, Vec<Target>)>,
}

/// Has `enqueue` make the program's call. `is_replay` is for a command buffer.
pub unsafe fn submit(
    queue: &Queue,
    dispatches: &[Dispatch],
    is_replay: bool,
    events: Events,
    log: &'static Log,
    enqueue: impl FnOnce(Events) -> cl_int,
) -> cl_int {
    // The driver will refuse it.
    if (events.count == 0) != events.waits.is_null() {
        return enqueue(events);
    }
    if IS_EXITING.load(SeqCst) {
        return unchecked(Gap::AfterExit, enqueue(events));
    }
    let Some((checker, is_first)) = queue.checker(log) else {
        dispatches
            .iter()
            .for_each(|it| saving::decline(it, log, "the device could not be checked"));
        return unchecked(Gap::NoCheckKernel, enqueue(events));
    };
    if is_first {
        exit::register(queue.context.platform);
    }
    if checker.has_faulted.load(SeqCst) {
        return enqueue(events);
    }
    pending::collect_queue(queue.id);
    let submission = Submission { queue, checker, log, own_waits: Vec::new(), checks: Vec::new() };
    submission.run(dispatches, is_replay, events, enqueue)
}

pub fn unchecked(gap: Gap, status: cl_int) -> cl_int {
    if status == CL_SUCCESS {
        log::count(gap);
    }
    status
}

impl Submission<'_> {
    unsafe fn run(
        mut self,
        dispatches: &[Dispatch],
        is_replay: bool,
        events: Events,
        enqueue: impl FnOnce(Events) -> cl_int,
    ) -> cl_int {
        let (queue, log) = (self.queue, self.log);
        let waits = driver::slice(events.waits, events.count as usize);
        let turn = queue.begin_launch();
        let after = self.wait_for_checks_of(waits);
        let mut position = Position { order: 0, queue: queue.id, epoch: turn.epoch, after };
        let (mut all_uses, mut saving) = (Vec::new(), None);
        for dispatch in dispatches {
            position.order = log::next_order();
            let (launch, mut uses) = dispatch.describe(&queue.context, log);
            let is_reached = |it: &Use| it.guard().is_none_or(|guard| self.checker.reaches(guard));
            if !uses.is_empty() && (queue.context.is_spread() || !uses.iter().all(is_reached)) {
                log::count(Gap::SeparateMemory);
                uses.clear();
            }
            match is_replay {
                true => saving::decline(dispatch, log, "it is launched from a command buffer"),
                false => saving = Saving::start(queue, dispatch, launch.number, waits, log),
            }
            let is_prepared = self.prepare(&position, &uses).is_some();
            if !is_prepared || self.reserve(&position, launch, &uses).is_none() {
                uses.iter().filter_map(Use::guard).for_each(|guard| guard.state.forget_pattern());
                log::count(Gap::NoRoomForCheck);
            }
            all_uses.push(uses);
        }
        self.own_waits.extend(saving.iter().flat_map(Saving::events));

        let mut own = null_mut();
        let event =
            if events.event.is_null() && !queue.is_in_order { &raw mut own } else { events.event };
        let status = if self.own_waits.is_empty() {
            enqueue(Events { event, ..events })
        } else {
            let all = Vec::from_iter(
                waits.iter().copied().chain(self.own_waits.iter().map(|it| it.handle)),
            );
            enqueue(Events { count: all.len() as cl_uint, waits: all.as_ptr(), event })
        };
        if let Some(saving) = saving {
            saving.finish(status == CL_SUCCESS, &position);
        }
        if status != CL_SUCCESS {
            self.checks.iter().for_each(|(slot, _)| pending::withdraw(queue.id, slot, false));
            for dispatch in dispatches {
                dispatch.kernel.identity(log).launches.fetch_sub(1, SeqCst);
            }
            return status;
        }
        let (launch_event, _own) = (event.as_ref().copied(), own_event(own));
        if let Some((check_event, launch_event)) =
            self.check(launch_event).zip(events.event.as_ref())
        {
            pending::follow(&position, *launch_event, check_event);
        }
        status
    }

    /// A launch that waits for another must not run beside that one's check. Gives their orders.
    unsafe fn wait_for_checks_of(&mut self, waits: &[cl_event]) -> Vec<u64> {
        let mut followers = pending::followers(waits);
        followers.retain(|it| it.queue != self.queue.id || !self.queue.is_in_order);
        self.own_waits.extend(followers.iter().map(|it| it.event.clone()));
        followers.iter().map(|it| it.order).collect()
    }

    /// Fills the zones that are new, and checks those to which the host has had access.
    unsafe fn prepare(&mut self, position: &Position, uses: &[Use]) -> Option<()> {
        let (queue, mut targets) = (self.queue, Vec::new());
        for (used, guard) in uses.iter().filter_map(|it| Some((it, it.guard()?))) {
            let state = &guard.state;
            let is_new =
                !state.is_filled.load(SeqCst) && state.filling_queue.load(SeqCst) != queue.id;
            if state.was_mapped.swap(false, SeqCst)
                || is_new
                || guard.is_host_visible && is_unused(guard)
            {
                targets.extend(used.targets(self.log).map(|target| Target { is_new, ..target }));
            }
        }
        let waits = Vec::from_iter(self.own_waits.iter().map(|it| it.handle));
        for targets in targets.chunks(ZONES_OF_A_CHECK) {
            let slot = pending::add(self.checker, self.log, position, Occasion::Before, targets)?;
            let event = self.checker.run(queue.handle, &slot, targets, &waits, !queue.is_in_order);
            let event = event.inspect_err(|_| pending::withdraw(queue.id, &slot, false)).ok()?;
            self.own_waits.extend(event.filter(|_| !queue.is_in_order).map(Arc::new));
        }
        for target in targets.iter().filter(|it| it.is_new && queue.is_in_order) {
            target.state.filling_queue.store(queue.id, SeqCst);
        }
        Some(())
    }

    /// Puts the launch in the log before the driver has it, since it may crash the process at once. One
    /// with no zones gets a check too, which shows that it has ended.
    unsafe fn reserve(&mut self, position: &Position, launch: Launch, uses: &[Use]) -> Option<()> {
        let mut rest = Vec::from_iter(
            uses.iter().filter(|it| it.is_checked).flat_map(|it| it.targets(self.log)),
        );
        let mut add = |launch, targets: Vec<Target>| {
            let slot =
                pending::add(self.checker, self.log, position, Occasion::After(launch), &targets)?;
            self.checks.push((slot, targets));
            Some(())
        };
        while rest.len() > ZONES_OF_A_CHECK {
            add(launch.clone(), rest.drain(..ZONES_OF_A_CHECK).collect())?;
        }
        add(launch, rest)
    }

    /// Enqueues the checks one after the other. Gives the last one's event if the launch has one.
    unsafe fn check(&self, launch_event: Option<cl_event>) -> Option<OwnedEvent> {
        let mut last: Option<OwnedEvent> = None;
        for (slot, targets) in &self.checks {
            let before = last
                .as_ref()
                .map(|it| it.handle)
                .or(launch_event)
                .filter(|_| !self.queue.is_in_order);
            match self.checker.run(
                self.queue.handle,
                slot,
                targets,
                before.as_slice(),
                launch_event.is_some(),
            ) {
                Ok(event) => last = event,
                // The launch stays in the log, since it may be the one that has made the device fault.
                Err(_) if self.checker.is_dead(self.log) => return None,
                Err(_) => {
                    pending::withdraw(self.queue.id, slot, true);
                    log::count(Gap::NoRoomForCheck);
                }
            }
        }
        last
    }
}

unsafe fn launch(
    queue: cl_command_queue,
    kernel: cl_kernel,
    range: Option<Range>,
    events: Events,
    enqueue: impl FnOnce(Events) -> cl_int,
) -> cl_int {
    let Some(range) = range else { return enqueue(events) };
    let Some(log) = log::get() else { return unchecked(Gap::AfterExit, enqueue(events)) };
    match (QUEUES.get(queue), Dispatch::new(kernel, range, log)) {
        (Some(queue), Some(dispatch)) => submit(&queue, &[dispatch], false, events, log, enqueue),
        _ => unchecked(Gap::UnknownObject, enqueue(events)),
    }
}

pub unsafe fn clEnqueueNDRangeKernel(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    launch(
        queue,
        kernel,
        dispatches::range(dimensions, offset, global, local),
        Events { count, waits, event },
        |it| {
            next::clEnqueueNDRangeKernel(
                queue, kernel, dimensions, offset, global, local, it.count, it.waits, it.event,
            )
        },
    )
}

pub unsafe fn clEnqueueTask(
    queue: cl_command_queue,
    kernel: cl_kernel,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    launch(queue, kernel, dispatches::range(1, &0, &1, &1), Events { count, waits, event }, |it| {
        next::clEnqueueTask(queue, kernel, it.count, it.waits, it.event)
    })
}
