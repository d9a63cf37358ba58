//! What it means for order that an object is created, given to a kernel, released or freed.

use super::hazards::Hazard;
use super::host_accesses::Deallocation;
use super::{accesses, early_frees, tracker, waits};
use crate::debug::call::{self, Call, Outcome};
use crate::debug::functions::action::{Allocation, ArgumentValue};
use crate::debug::functions::{Action, Class, Returns, Role, P};
use crate::debug::order::Id;
use crate::debug::record::{CommandType, EventState, Memory, MemoryType, Object, RECORD};
use crate::debug::reports::collects_suspicions;
use crate::debug::system::lock;
use crate::headers::*;
use alloc::{sync::Arc, vec::Vec};
use core::{ops::Range, sync::atomic::Ordering::Relaxed};

pub(super) enum LifetimeEvent {
    MakesMemory,
    SetsExecInfo,
    /// With the commands that the free waits for.
    Frees(Arc<Object>, Vec<Id>),
    Releases(Arc<Object>),
}

impl LifetimeEvent {
    pub(super) fn record_before(call: &Call<'_>, found: &mut Vec<Hazard>) -> Option<Self> {
        match (call.function.action, call.function.returns) {
            (Action::SetsArgument(ArgumentValue::Value), _) => None,
            (Action::SetsArgument(ArgumentValue::Pointer), _)
                if is_known(call.size(P::arg_value)?) =>
            {
                None
            }
            (Action::SetsArgument(_) | Action::SetsUpKernel, _) => {
                call.first(Class::Kernel)?.kernel()?.is_indirect.store(true, Relaxed);
                matches!(call.function.action, Action::SetsUpKernel).then_some(Self::SetsExecInfo)
            }
            (Action::Frees | Action::FreesAfterUse | Action::FreesSomehow, _) => {
                let allocation = call.first(Class::Allocation)?;
                Some(Self::Frees(allocation.clone(), free(call, &addresses(allocation)?, found)))
            }
            (_, Returns::Made(Class::MemoryObject | Class::Allocation)) => Some(Self::MakesMemory),
            (Action::Other, _) => {
                let released = call.live().find(|it| matches!(it.role, Role::Released(_)))?;
                Some(Self::Releases(released.object.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn record_after(self, call: &Call<'_>, outcome: &Outcome, found: &mut Vec<Hazard>) {
        if outcome.status.is_err() {
            return;
        }
        match self {
            Self::MakesMemory => {
                if let Some(memory) = outcome.made.as_ref().and_then(|it| it.memory()) {
                    make(call, memory, found);
                }
            }
            Self::SetsExecInfo => _ = list_pointers(call),
            Self::Frees(allocation, users) => {
                tracker::with(found, |it| users.into_iter().for_each(|id| it.model.end(id)));
                release(&allocation, found);
            }
            Self::Releases(object) => release(&object, found),
        }
    }
}

/// Gives the commands that the free waits for.
fn free(call: &Call<'_>, block: &Range<usize>, found: &mut Vec<Hazard>) -> Vec<Id> {
    if !call.frees_after_use() {
        let deallocation = Deallocation { verb: "freed", place: call.place().clone() };
        tracker::with(found, |tracker| early_frees::deallocate(tracker, block, deallocation));
        return Vec::new();
    }
    tracker::with(found, |tracker| {
        tracker.close_samples(block);
        let is_indirect = |&id: &Id| {
            let command_type = tracker.model.graph().info(id).map(|it| &it.info.command_type);
            matches!(command_type, Some(CommandType::Launch { is_indirect: true, .. }))
        };
        let indirect = tracker.host_accesses.unbounded.all().into_iter().filter(is_indirect);
        indirect.chain(tracker.host_accesses.invalidate(block)).collect()
    })
}

/// Notes the allocations that a kernel may reach through pointers in its memory.
fn list_pointers(call: &Call<'_>) -> Option<()> {
    const LISTS: [cl_uint; 3] = [
        CL_KERNEL_EXEC_INFO_SVM_PTRS,
        CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM,
        CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
    ];
    let key = Some(call.word(P::param_name)? as cl_uint).filter(|key| LISTS.contains(key))?;
    let count = call.size(P::param_value_size)? / size_of::<usize>();
    let pointers = call::list(call.word(P::param_value)?, count as u64);
    let listed = Vec::from_iter(pointers.filter_map(|it| Some((key, RECORD.allocation_at(it)?))));
    let mut exec_info = lock(&call.first(Class::Kernel)?.kernel()?.exec_info);
    exec_info.retain(|&(earlier, _)| earlier != key);
    exec_info.extend(listed);
    Some(())
}

fn addresses(allocation: &Object) -> Option<Range<usize>> {
    accesses::extent(allocation).map(|region| region.span())
}

fn is_known(pointer: usize) -> bool {
    pointer == 0 || RECORD.allocation_at(pointer).is_some_and(|it| !it.is_destroyed())
}

fn make(call: &Call<'_>, memory: &Memory, found: &mut Vec<Hazard>) {
    let (space, host) = (memory.space(), call.size(P::host_ptr).unwrap_or(0));
    let is_backed = host != 0 && memory.flags & CL_MEM_USE_HOST_PTR != 0;
    // What it is made of can be filled through it, unseen.
    let views = call.live().filter(|_| memory.parent.is_none()).map(|it| it.object.clone());
    let sources = Vec::from_iter(views.chain(RECORD.allocation_at(host).filter(|_| is_backed)));
    tracker::with(found, |tracker| {
        for source in sources.iter().filter_map(|it| it.memory()) {
            tracker.model.mark_initialized(source.space());
        }
        if memory.parent.is_some() {
            return;
        }
        tracker.host_accesses.stop_backing(space);
        match starts_empty(call, memory) {
            true => tracker.model.mark_uninitialized(space),
            false => tracker.model.mark_initialized(space),
        }
        if is_backed {
            let end = host.saturating_add(call.host_size(memory).unwrap_or(usize::MAX));
            tracker.host_accesses.back(space, host..end);
        }
    });
}

/// Whether it has no values, and only commands can give it any.
fn starts_empty(call: &Call<'_>, memory: &Memory) -> bool {
    // A property may share it with another API, or give it an address.
    let has_properties = call.target::<u64>(P::properties).is_some_and(|first| first != 0);
    let is_for_commands = memory.memory_type == MemoryType::Allocation(Allocation::Device)
        || accesses::needs_mapping(memory);
    is_for_commands && memory.size > 0 && !call.is_set(P::host_ptr) && !has_properties
}

fn release(object: &Object, found: &mut Vec<Hazard>) {
    if collects_suspicions() {
        waits::flush(object);
    }
    if object.is_live() {
        return;
    }
    if let Some(memory) = object.memory().filter(|it| it.parent.is_none()) {
        tracker::with(found, |tracker| {
            tracker.model.mark_initialized(memory.space());
            tracker.host_accesses.stop_backing(memory.space());
            if object.class == Class::Allocation {
                tracker.mappings.forget_allocation(memory.space());
            }
        });
    }
    if let Some(EventState::Open { user_event: Some(user_event), .. }) =
        object.event().map(|it| *lock(&it.state))
    {
        tracker::with(found, |tracker| {
            let graph = tracker.model.graph();
            let behind = graph.behind(user_event);
            if let Some((user_event, first)) =
                graph.info(user_event).zip(behind.first().and_then(|&id| graph.info(id)))
            {
                let (event, first) = (user_event.info.clone(), first.info.clone());
                tracker.found.push(Hazard::Abandoned { event, first, count: behind.len() });
            }
        });
    }
}
