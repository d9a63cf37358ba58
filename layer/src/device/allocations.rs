//! The record of SVM and USM. The program gets an address inside a larger allocation.

use super::contexts::{Context, CONTEXTS};
use super::driver::{self, next, Next};
use super::last_checks::{self, is_unused, IS_EXITING, PATIENCE};
use super::memory::Memory;
use super::pending;
use super::sync::lock;
use super::zones::{self, Base, Guard, Shortfall, HAS_UNKNOWN_FUNCTION};
use libopencl_sys::*;
use protocol::device::{Gap, MemoryKind, Side, ZONE_SIZE};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, Weak};

/// The size of a trial: a multiple of every pattern's.
pub const TRIAL: usize = 128;

pub struct Allocation {
    pub kind: MemoryKind,
    /// The program's.
    pub address: usize,
    pub size: usize,
    /// The driver's.
    pub base: usize,
    pub context_handle: usize,
    pub context: Weak<Context>,
    pub guard: Option<Guard>,
    pub shortfall: Shortfall,
}

/// By the driver's address.
static ALLOCATIONS: Mutex<BTreeMap<usize, Arc<Allocation>>> = Mutex::new(BTreeMap::new());
static UNFILLED_USM: Mutex<BTreeMap<usize, Arc<Allocation>>> = Mutex::new(BTreeMap::new());

/// What the program has freed while a check of ours still needed it.
static DEFERRED: Mutex<Vec<(Arc<Allocation>, Free)>> = Mutex::new(Vec::new());
type Free = Box<dyn FnOnce() + Send>;

/// The allocation that has `address` in it or in its zones.
pub fn around(address: usize) -> Option<Arc<Allocation>> {
    let allocations = lock(&ALLOCATIONS);
    let (_, allocation) = allocations.range(..=address).next_back()?;
    let end = allocation.address
        + allocation.size
        + if allocation.guard.is_some() { ZONE_SIZE } else { 0 };
    (address < end).then(|| allocation.clone())
}

/// The allocation into whose zones this range reaches.
pub fn exceeded(address: usize, size: usize) -> Option<Arc<Allocation>> {
    around(address).filter(|it| it.guard.is_some() && !it.holds(address, size))
}

/// The device USM that was made since the last call. Only a kernel can fill its zones.
pub fn take_unfilled_usm(context: &Arc<Context>) -> Vec<Arc<Allocation>> {
    let is_own = |it: &Allocation| it.context.as_ptr() == Arc::as_ptr(context);
    lock(&UNFILLED_USM).extract_if(.., |_, it| is_own(it)).map(|(_, it)| it).collect()
}

/// The allocation that a buffer, or its parent, uses as its host memory.
pub unsafe fn under(memory: &Memory) -> Option<Arc<Allocation>> {
    let root = memory.root();
    let address = root.host_address?;
    let context = || driver::info(next::clGetMemObjectInfo, root.handle as cl_mem, CL_MEM_CONTEXT);
    // To another context, it is memory like any other.
    around(address)
        .filter(|it| it.holds(address, root.size) && context() == Some(it.context_handle))
}

pub fn all() -> Vec<Arc<Allocation>> {
    lock(&ALLOCATIONS).values().cloned().collect()
}

impl Allocation {
    pub fn holds(&self, address: usize, size: usize) -> bool {
        address >= self.address
            && address.checked_add(size).is_some_and(|end| end <= self.address + self.size)
    }

    /// How many bytes lie before the program's.
    pub fn padding(&self) -> usize {
        self.address - self.base
    }

    /// Gives the error of `trial`, which gets memory of this kind with one byte less than [`TRIAL`]. So
    /// a call for that many stays within what any allocator rounds to.
    pub unsafe fn try_without_zones(
        &self,
        context: &Context,
        trial: impl FnOnce(*mut c_void) -> cl_int,
    ) -> Option<cl_int> {
        let Context { handle, platform, .. } = *context;
        let try_on = |memory: *mut c_void| {
            (!memory.is_null()).then(|| trial(memory)).filter(|&it| it != CL_SUCCESS)
        };
        if self.kind == MemoryKind::Svm {
            let memory = next::clSVMAlloc(handle, CL_MEM_READ_WRITE, TRIAL - 1, 0);
            let status = try_on(memory);
            next::clSVMFree(handle, memory);
            return status;
        }
        let allocate: Next<clHostMemAllocINTEL_fn> =
            driver::extension(platform, c"clHostMemAllocINTEL")?;
        let free: Next<clMemFreeINTEL_fn> = driver::extension(platform, c"clMemFreeINTEL")?;
        let memory = allocate(handle, std::ptr::null(), TRIAL - 1, 0, &mut 0);
        let status = try_on(memory);
        free(handle, memory);
        status
    }
}

pub struct Request {
    pub context: cl_context,
    pub kind: MemoryKind,
    pub size: usize,
    pub alignment: cl_uint,
    pub is_host_visible: bool,
}

impl Request {
    /// `allocate` takes the size, and whether that includes zones.
    pub unsafe fn make(self, allocate: impl Fn(usize, bool) -> *mut c_void) -> *mut c_void {
        free_deferred();
        let Some(context) = CONTEXTS.get(self.context) else { return allocate(self.size, false) };
        let (offset, gap) = match HAS_UNKNOWN_FUNCTION.load(SeqCst) {
            true => (0, Some(Gap::UnknownFunction)),
            false => (ZONE_SIZE.max(self.alignment as usize), None),
        };
        let has_room = (1..=context.largest_allocation.saturating_sub(offset + ZONE_SIZE))
            .contains(&self.size);
        let padded = has_room.then(|| allocate(offset + self.size + ZONE_SIZE, true) as usize);
        let (base, address, guard) = match padded {
            Some(base @ 1..) => (base, base + offset, self.guard(&context, base, offset)),
            _ => match allocate(self.size, false) as usize {
                0 => return std::ptr::null_mut(),
                base => (base, base, None),
            },
        };
        let allocation = Allocation {
            kind: self.kind,
            address,
            size: self.size,
            base,
            context_handle: self.context as usize,
            context: Arc::downgrade(&context),
            shortfall: Shortfall::new(if guard.is_some() { gap } else { Some(Gap::NoRoom) }),
            guard,
        };
        let allocation = Arc::new(allocation);
        if self.kind == MemoryKind::Usm && !self.is_host_visible {
            lock(&UNFILLED_USM).insert(base, allocation.clone());
        }
        let mut allocations = lock(&ALLOCATIONS);
        // These went with their context.
        allocations.extract_if(base..address + self.size, |_, _| true).for_each(drop);
        allocations.insert(base, allocation);
        address as _
    }

    unsafe fn guard(&self, context: &Context, start: usize, offset: usize) -> Option<Guard> {
        let base = match self.kind {
            MemoryKind::Usm => Base::Usm(
                start,
                driver::extension(context.platform, c"clSetKernelArgMemPointerINTEL")?,
            ),
            _ => Base::Svm(start),
        };
        let mut guard = Guard::new(zones::next_id(), self.kind, base, offset, self.size)?;
        if self.is_host_visible {
            if let Some(front) = offset.checked_sub(ZONE_SIZE) {
                zones::fill((start + front) as _, guard.id, Side::Front);
            }
            zones::fill((start + offset + self.size) as _, guard.id, Side::Back);
            guard.state.is_filled.store(true, SeqCst);
            guard.is_host_visible = true;
        }
        Some(guard)
    }
}

/// Takes the allocation that starts at `address` out of the record, and checks it a last time.
pub unsafe fn retire(
    context: cl_context,
    kind: MemoryKind,
    address: *mut c_void,
) -> Option<Arc<Allocation>> {
    let is_it = |it: &Arc<Allocation>| {
        (it.address, it.kind, it.context_handle) == (address as usize, kind, context as usize)
    };
    let base = around(address as usize).filter(is_it)?.base;
    let allocation = lock(&ALLOCATIONS).remove(&base)?;
    lock(&UNFILLED_USM).remove(&base);
    if let (Some(guard), Some(context)) = (&allocation.guard, allocation.context.upgrade()) {
        if !IS_EXITING.load(SeqCst) {
            pending::collect_until(PATIENCE, || is_unused(guard));
        }
        last_checks::at_release(&context, guard);
    }
    Some(allocation)
}

/// `next` frees an address of the driver's, now or when our checks have ended.
pub unsafe fn free(
    context: cl_context,
    kind: MemoryKind,
    address: *mut c_void,
    next: impl FnOnce(cl_context, *mut c_void) -> cl_int + Send + 'static,
) -> cl_int {
    let Some(allocation) = retire(context, kind, address) else { return next(context, address) };
    let base = allocation.base;
    if allocation.guard.as_ref().is_none_or(is_unused) {
        return next(context, base as _);
    }
    if let Some(context) = allocation.context.upgrade().and_then(|it| it.retained()) {
        let later = move || {
            let context = context;
            next(context.handle, base as _);
        };
        lock(&DEFERRED).push((allocation, Box::new(later)));
    }
    CL_SUCCESS
}

pub fn free_deferred() {
    let is_due = |(allocation, _): &mut (Arc<Allocation>, _)| {
        allocation.guard.as_ref().is_none_or(is_unused)
    };
    let due = Vec::from_iter(lock(&DEFERRED).extract_if(.., is_due));
    due.into_iter().for_each(|(_, free)| free());
}
