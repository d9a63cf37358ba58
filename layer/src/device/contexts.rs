//! The program's contexts, and the checkers in them.

use super::checker::Checker;
use super::driver::{self, next, put, ObjectCount, Owned};
use super::log::Log;
use super::objects::Objects;
use super::sync::{self, lock, wait_until};
use super::{crashes, pending};
use libopencl_sys::*;
use protocol::device::ZONE_SIZE;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long launches wait for the checking kernel to be built and tried.
const SET_UP_LIMIT: Duration = Duration::from_secs(20);

pub static CONTEXTS: Objects<Context> = Objects::new();

pub struct Context {
    pub handle: cl_context,
    pub platform: cl_platform_id,
    pub layout: Layout,
    /// How many bytes go in front of a buffer, so that it stays aligned.
    pub padding: usize,
    pub largest_allocation: usize,
    pub own_objects: ObjectCount,
    pub shares_memory: bool,
    /// By device.
    checkers: Mutex<BTreeMap<usize, Arc<SetUp>>>,
    first_device: OnceLock<usize>,
    is_spread: AtomicBool,
}

// SAFETY: any thread may use an OpenCL object.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

/// How a buffer gets its zones.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The program gets a sub-buffer of a larger buffer.
    SubBuffer,
    /// The same at the offset 0, since on rusticl an image must be made of the larger buffer.
    SubBufferAtStart,
    /// The buffer uses part of our memory. PoCL makes no image of a sub-buffer, and some versions crash
    /// in a copy from one.
    HostMemory,
    NoZones,
}

struct SetUp {
    start: Instant,
    checker: OnceLock<Option<Arc<Checker>>>,
}

impl Context {
    unsafe fn new(handle: cl_context) -> Option<Self> {
        let devices: Vec<usize> = driver::list(next::clGetContextInfo, handle, CL_CONTEXT_DEVICES);
        let devices = Vec::from_iter(devices.into_iter().map(|it| it as cl_device_id));
        let platform = driver::info(next::clGetDeviceInfo, *devices.first()?, CL_DEVICE_PLATFORM)?;
        let (mut padding, mut largest_allocation, mut is_cpu, mut is_unified) =
            (ZONE_SIZE, u64::MAX, true, true);
        for &device in &devices {
            let small = |key| driver::info::<_, cl_uint>(next::clGetDeviceInfo, device, key);
            let large = |key| driver::info::<_, cl_ulong>(next::clGetDeviceInfo, device, key);
            padding = padding.max(small(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8);
            largest_allocation = largest_allocation.min(large(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?);
            is_cpu &= large(CL_DEVICE_TYPE)? & CL_DEVICE_TYPE_CPU != 0;
            is_unified &= small(CL_DEVICE_HOST_UNIFIED_MEMORY).is_some_and(|it| it != CL_FALSE);
        }
        let about = |key| driver::text(next::clGetPlatformInfo, platform, key);
        let layout = match &*about(CL_PLATFORM_NAME) {
            _ if about(CL_PLATFORM_VERSION).starts_with("OpenCL 1.0") => Layout::NoZones,
            "Portable Computing Language" if is_cpu => Layout::HostMemory,
            "Portable Computing Language" => Layout::NoZones,
            "rusticl" => Layout::SubBufferAtStart,
            _ => Layout::SubBuffer,
        };
        Some(Self {
            handle,
            platform,
            layout,
            padding,
            largest_allocation: largest_allocation.try_into().unwrap_or(usize::MAX),
            own_objects: ObjectCount::default(),
            shares_memory: is_cpu || is_unified,
            checkers: Mutex::default(),
            first_device: OnceLock::new(),
            is_spread: AtomicBool::new(false),
        })
    }

    pub fn note_queue_on(&self, device: cl_device_id) {
        let is_other = *self.first_device.get_or_init(|| device as usize) != device as usize;
        self.is_spread.fetch_or(is_other && !self.shares_memory, Relaxed);
    }

    /// Whether devices with separate memory are in use. A check would then have the driver move a
    /// whole buffer, and perhaps over what another device has just written.
    pub fn is_spread(&self) -> bool {
        self.is_spread.load(Relaxed)
    }

    /// The first call makes it, on a thread of its own: this one may be a driver's, in a callback.
    pub unsafe fn checker(&self, device: cl_device_id, log: &'static Log) -> Option<Arc<Checker>> {
        let mut is_first = false;
        let new = || {
            is_first = true;
            Arc::new(SetUp { start: Instant::now(), checker: OnceLock::new() })
        };
        let set_up = lock(&self.checkers).entry(device as usize).or_insert_with(new).clone();
        if is_first && !self.start(set_up.clone(), device as usize, log) {
            _ = set_up.checker.set(None);
        }
        wait_until(SET_UP_LIMIT.saturating_sub(set_up.start.elapsed()), || {
            set_up.checker.get().is_some()
        });
        set_up.checker.get()?.clone()
    }

    unsafe fn start(&self, set_up: Arc<SetUp>, device: usize, log: &'static Log) -> bool {
        let (objects, retained) = (self.own_objects.clone(), self.retained());
        sync::spawn(move || {
            let checker =
                retained.and_then(|it| Checker::new(it.handle, device as _, &objects, log));
            crashes::note_driver_of(device as _);
            crashes::install();
            _ = set_up.checker.set(checker.map(Arc::new));
        })
    }

    pub unsafe fn retained(&self) -> Option<Owned<_cl_context>> {
        driver::checked(next::clRetainContext(self.handle)).ok()?;
        Some(Owned::new(self.handle, next::clReleaseContext)?.counted_in(&self.own_objects))
    }

    pub fn ready_checkers(&self) -> Vec<Arc<Checker>> {
        lock(&self.checkers).values().filter_map(|it| it.checker.get()?.clone()).collect()
    }
}

type Notify = Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)>;

pub unsafe fn clCreateContext(
    properties: *const cl_context_properties,
    count: cl_uint,
    devices: *const cl_device_id,
    notify: Notify,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_context {
    let context = next::clCreateContext(properties, count, devices, notify, data, status);
    CONTEXTS.insert(context, || Context::new(context))
}

pub unsafe fn clCreateContextFromType(
    properties: *const cl_context_properties,
    kind: cl_device_type,
    notify: Notify,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_context {
    let context = next::clCreateContextFromType(properties, kind, notify, data, status);
    CONTEXTS.insert(context, || Context::new(context))
}

pub unsafe fn clRetainContext(context: cl_context) -> cl_int {
    let status = next::clRetainContext(context);
    // After its last release, a program may still get it from a query.
    if status == CL_SUCCESS && !CONTEXTS.retain(context) {
        CONTEXTS.insert(context, || Context::new(context));
    }
    status
}

pub unsafe fn clReleaseContext(context: cl_context) -> cl_int {
    if CONTEXTS.release(context).is_some() {
        pending::collect_all();
    }
    next::clReleaseContext(context)
}

pub unsafe fn clGetContextInfo(
    context: cl_context,
    key: cl_context_info,
    size: usize,
    value: *mut c_void,
    written: *mut usize,
) -> cl_int {
    let status = next::clGetContextInfo(context, key, size, value, written);
    if status == CL_SUCCESS && key == CL_CONTEXT_REFERENCE_COUNT && !value.is_null() {
        if let Some(record) = CONTEXTS.get(context) {
            let all = value.cast::<cl_uint>().read_unaligned();
            let programs = all.saturating_sub(record.own_objects.load(Relaxed));
            // That is too few on a driver which does not count a context's objects.
            put(value.cast(), programs.max(CONTEXTS.references(context)));
        }
    }
    status
}
