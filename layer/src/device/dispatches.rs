//! A kernel with the sizes and the arguments of one launch, and the zones that follow from them.

use super::allocations::{self, Allocation};
use super::contexts::Context;
use super::driver;
use super::kernels::{Arguments, Identity, Kernel, Value, KERNELS};
use super::log::{self, Log};
use super::memory::Memory;
use super::zones::{Guard, Target};
use libopencl_sys::debug::__private::host;
use libopencl_sys::*;
use protocol::device::{Argument, Gap, Launch, MemoryKind, Range, TextId};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::Arc;

#[derive(Clone)]
pub struct Dispatch {
    pub kernel: Arc<Kernel>,
    pub arguments: Arc<Arguments>,
    pub range: Range,
    pub place: TextId,
}

/// Memory that a launch uses. This keeps its zones while the checks are enqueued.
pub enum Used {
    Object(Arc<Memory>),
    Pointer(Arc<Allocation>),
}

pub struct Use {
    pub memory: Used,
    argument: Option<u32>,
    is_whole: bool,
    /// False for memory that the kernel only might reach. That is checked at its release.
    pub is_checked: bool,
}

/// Gives nothing for what the driver will refuse.
pub unsafe fn range(
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
) -> Option<Range> {
    let dimensions = Some(dimensions as usize).filter(|it| (1..=3).contains(it))?;
    let read = |list: *const usize| {
        let list = driver::slice(list, dimensions);
        (!list.is_empty()).then(|| std::array::from_fn(|at| list.get(at).copied().unwrap_or(0)))
    };
    let [offset, global] = [offset, global].map(|list| read(list).unwrap_or_default());
    Some(Range { dimensions, offset, global, local: read(local) })
}

impl Use {
    pub fn guard(&self) -> Option<&Guard> {
        match &self.memory {
            Used::Object(memory) => memory.root().guarded.as_ref().map(|it| &it.guard),
            Used::Pointer(allocation) => allocation.guard.as_ref(),
        }
    }

    pub fn targets<'a>(&'a self, log: &'a Log) -> impl Iterator<Item = Target> + 'a {
        self.guard()
            .into_iter()
            .flat_map(move |guard| guard.targets(log, self.argument, self.is_whole))
    }
}

impl Dispatch {
    pub unsafe fn new(kernel: cl_kernel, range: Range, log: &Log) -> Option<Self> {
        let (kernel, place) = (KERNELS.get(kernel)?, log.place(&host::current_place()?));
        kernel.identity(log);
        Some(Self { arguments: kernel.arguments(), kernel, range, place })
    }

    /// Takes the launch's number. Each allocation is among the uses once.
    pub unsafe fn describe(&self, context: &Arc<Context>, log: &Log) -> (Launch, Vec<Use>) {
        let (identity, mut uses) = (self.kernel.identity(log), Vec::new());
        let values = self.arguments.values.iter().enumerate();
        let arguments =
            values.map(|(index, value)| self.argument(identity, index, value, &mut uses)).collect();
        let indirect = |allocation: Arc<Allocation>, is_checked| {
            allocation.shortfall.count();
            Use { memory: Used::Pointer(allocation), argument: None, is_whole: true, is_checked }
        };
        let listed = self.arguments.indirect_svm.iter().chain(&self.arguments.indirect_usm);
        uses.extend(
            listed.filter_map(|&address| allocations::around(address)).map(|it| indirect(it, true)),
        );
        if self.arguments.reaches_all_usm {
            uses.extend(
                allocations::take_unfilled_usm(context).into_iter().map(|it| indirect(it, false)),
            );
        }
        let id = |it: &Use| it.guard().map(|guard| guard.id);
        uses.retain(|it| it.guard().is_some_and(|guard| !guard.state.is_given_up.load(SeqCst)));
        uses.sort_by_key(id);
        uses.dedup_by_key(|it| id(it));
        let number = identity.launches.fetch_add(1, SeqCst) + 1;
        (
            Launch { kernel: identity.id, place: self.place, number, range: self.range, arguments },
            uses,
        )
    }

    unsafe fn argument(
        &self,
        identity: &Identity,
        index: usize,
        value: &Value,
        uses: &mut Vec<Use>,
    ) -> Argument {
        let (memory, kind, size, is_whole) = match value {
            Value::Memory(memory) => {
                let Some(memory) = memory.upgrade() else { return Argument::Unknown };
                let Memory { kind, size, .. } = *memory;
                if let MemoryKind::Image | MemoryKind::Pipe = kind {
                    return Argument::Memory { kind, size, allocation: None };
                }
                // A buffer in SVM or USM has that one's zones.
                match allocations::under(&memory) {
                    Some(allocation) => {
                        allocation.shortfall.count();
                        let is_whole = size == allocation.size;
                        if !is_whole {
                            memory.root().shortfall.count();
                        }
                        (Used::Pointer(allocation), kind, size, is_whole)
                    }
                    None => {
                        memory.shortfall.count();
                        memory.root().shortfall.count();
                        let is_whole = size == memory.root().size;
                        (Used::Object(memory), kind, size, is_whole)
                    }
                }
            }
            &Value::Pointer(address @ 1..) => {
                let Some(allocation) = allocations::around(address) else {
                    return self.foreign(Gap::HostMemory);
                };
                allocation.shortfall.count();
                let Allocation { kind, size, address: start, .. } = *allocation;
                (Used::Pointer(allocation), kind, size, address == start)
            }
            Value::Pointer(_) => return Argument::Null,
            Value::Sampler(_) => return Argument::Sampler,
            _ if identity.takes_memory(index) && value.is_null() => return Argument::Null,
            _ if identity.takes_memory(index) => return self.foreign(Gap::ForeignMemory),
            Value::Unknown => return Argument::Unknown,
            &Value::Size(size) => return Argument::Local(size),
            Value::Bytes(bytes) => {
                let start =
                    bytes.iter().take(8).rev().fold(0, |start, &byte| start << 8 | u64::from(byte));
                return Argument::Value { size: bytes.len(), start };
            }
        };
        let used = Use { memory, argument: Some(index as u32), is_whole, is_checked: true };
        let allocation = used.guard().map(|guard| guard.id);
        uses.push(used);
        Argument::Memory { kind, size, allocation }
    }

    fn foreign(&self, gap: Gap) -> Argument {
        if !self.kernel.has_counted_foreign.swap(true, SeqCst) {
            log::count(gap);
        }
        Argument::Unknown
    }
}
