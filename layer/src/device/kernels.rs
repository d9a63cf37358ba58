//! The program's kernels and their arguments.

use super::driver::{self, next, Next};
use super::log::Log;
use super::memory::{Memory, MEMORY};
use super::objects::Objects;
use super::programs::{self, Origin, PROGRAMS};
use super::samplers::{Sampler, SAMPLERS};
use super::sync::lock;
use libopencl_sys::debug::__private::host;
use libopencl_sys::*;
use protocol::device::{KernelText, Range, TextId};
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock, Weak};

/// A driver that takes any index must not make the record huge.
const MOST_ARGUMENTS: cl_uint = 4096;

pub static KERNELS: Objects<Kernel> = Objects::new();

pub struct Kernel {
    handle: usize,
    program: usize,
    pub origin: Origin,
    arguments: Mutex<Arc<Arguments>>,
    identity: OnceLock<Identity>,
    /// Whether the summary has counted memory of another API among its arguments.
    pub has_counted_foreign: AtomicBool,
    /// Whether the command has been told that a launch of it could not be saved.
    pub has_declined: AtomicBool,
}

/// What is learnt at a kernel's first launch.
pub struct Identity {
    pub text: KernelText,
    pub id: TextId,
    /// Of all kernels with this name.
    pub launches: Arc<AtomicU64>,
    /// The sizes that have been offered to the simulator, of all kernels with this name and source.
    pub samples: Arc<Mutex<Vec<Range>>>,
}

#[derive(Clone, Default)]
pub struct Arguments {
    pub values: Vec<Value>,
    /// SVM and USM that the kernel reaches through pointers in memory.
    pub indirect_svm: Vec<usize>,
    pub indirect_usm: Vec<usize>,
    /// It may reach any USM in that way.
    pub reaches_all_usm: bool,
}

#[derive(Clone)]
pub enum Value {
    Unknown,
    Bytes(Vec<u8>),
    /// A size with no value: local memory, or a null buffer.
    Size(usize),
    /// An argument does not keep its memory.
    Memory(Weak<Memory>),
    Pointer(usize),
    Sampler(Sampler),
}

impl Value {
    /// What `clSetKernelArg` was given.
    pub unsafe fn of(size: usize, value: *const c_void) -> Self {
        if value.is_null() {
            return Self::Size(size);
        }
        if size == size_of::<cl_mem>() {
            let handle = value.cast::<*mut c_void>().read_unaligned();
            if let Some(memory) = MEMORY.get(handle) {
                return Self::Memory(Arc::downgrade(&memory));
            }
            if let Some(sampler) = SAMPLERS.get(handle) {
                return Self::Sampler(*sampler);
            }
        }
        Self::Bytes(driver::slice(value.cast(), size).into())
    }

    pub fn is_null(&self) -> bool {
        match self {
            Self::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            Self::Size(_) | Self::Pointer(0) => true,
            _ => false,
        }
    }
}

impl Arguments {
    pub fn set(&mut self, index: cl_uint, value: Value) {
        if index < MOST_ARGUMENTS {
            self.values.resize(self.values.len().max(index as usize + 1), Value::Unknown);
            self.values[index as usize] = value;
        }
    }
}

impl Identity {
    /// Whether the argument is declared as a pointer to global or constant memory, or as an image.
    pub fn takes_memory(&self, index: usize) -> bool {
        let Some(Some(declaration)) = self.text.declarations.get(index) else { return false };
        let first = declaration.split_once(' ').map_or("", |(first, _)| first);
        ["global", "constant", "read_only", "write_only", "read_write"].contains(&first)
    }
}

impl Kernel {
    fn new(handle: cl_kernel, program: usize, arguments: Arc<Arguments>) -> Self {
        PROGRAMS.retain(program as cl_program);
        Self {
            handle: handle as usize,
            program,
            origin: programs::origin(program as cl_program),
            arguments: Mutex::new(arguments),
            identity: OnceLock::new(),
            has_counted_foreign: AtomicBool::new(false),
            has_declined: AtomicBool::new(false),
        }
    }

    pub fn arguments(&self) -> Arc<Arguments> {
        lock(&self.arguments).clone()
    }

    /// The first call needs the kernel to be live.
    pub unsafe fn identity(&self, log: &Log) -> &Identity {
        type Samples = BTreeMap<(String, Option<u64>), Arc<Mutex<Vec<Range>>>>;
        static LAUNCHES: Mutex<BTreeMap<String, Arc<AtomicU64>>> = Mutex::new(BTreeMap::new());
        static SAMPLES: Mutex<Samples> = Mutex::new(BTreeMap::new());
        if let Some(identity) = self.identity.get() {
            return identity;
        }
        let handle = self.handle as cl_kernel;
        let name = driver::text(next::clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
        let count = driver::info(next::clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS).unwrap_or(0);
        let declarations =
            (0..MOST_ARGUMENTS.min(count)).map(|index| host::argument_declaration(handle, index));
        let text = KernelText { name: name.clone(), declarations: declarations.collect() };
        let launches = lock(&LAUNCHES).entry(name.clone()).or_default().clone();
        let samples = lock(&SAMPLES)
            .entry((name, self.origin.as_ref().ok().map(|it| it.hash)))
            .or_default()
            .clone();
        self.identity.get_or_init(|| Identity { id: log.kernel(&text), text, launches, samples })
    }
}

/// Makes the change if the driver's call has succeeded.
fn changed(status: cl_int, kernel: cl_kernel, change: impl FnOnce(&mut Arguments)) -> cl_int {
    if let Some(kernel) = KERNELS.get(kernel).filter(|_| status == CL_SUCCESS) {
        change(Arc::make_mut(&mut lock(&kernel.arguments)));
    }
    status
}

fn made(kernel: cl_kernel, program: cl_program) -> cl_kernel {
    KERNELS.insert(kernel, || Some(Kernel::new(kernel, program as usize, Arc::default())))
}

pub unsafe fn clCreateKernel(
    program: cl_program,
    name: *const c_char,
    status: *mut cl_int,
) -> cl_kernel {
    made(next::clCreateKernel(program, name, status), program)
}

pub unsafe fn clCreateKernelsInProgram(
    program: cl_program,
    room: cl_uint,
    kernels: *mut cl_kernel,
    total: *mut cl_uint,
) -> cl_int {
    let mut own_total = 0;
    let total = if total.is_null() && !kernels.is_null() { &raw mut own_total } else { total };
    let status = next::clCreateKernelsInProgram(program, room, kernels, total);
    if status == CL_SUCCESS && !kernels.is_null() {
        for &kernel in driver::slice(kernels, room.min(*total) as usize) {
            made(kernel, program);
        }
    }
    status
}

pub unsafe fn clCloneKernel(source: cl_kernel, status: *mut cl_int) -> cl_kernel {
    let clone = next::clCloneKernel(source, status);
    KERNELS.insert(clone, || {
        KERNELS.get(source).map(|it| Kernel::new(clone, it.program, it.arguments()))
    })
}

pub unsafe fn clRetainKernel(kernel: cl_kernel) -> cl_int {
    KERNELS.retain(kernel);
    next::clRetainKernel(kernel)
}

pub unsafe fn clReleaseKernel(kernel: cl_kernel) -> cl_int {
    if let Some(record) = KERNELS.release(kernel) {
        PROGRAMS.release(record.program as cl_program);
    }
    next::clReleaseKernel(kernel)
}

pub unsafe fn clSetKernelArg(
    kernel: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    changed(next::clSetKernelArg(kernel, index, size, value), kernel, |it| {
        it.set(index, Value::of(size, value))
    })
}

pub unsafe fn clSetKernelArgSVMPointer(
    kernel: cl_kernel,
    index: cl_uint,
    address: *const c_void,
) -> cl_int {
    let status = next::clSetKernelArgSVMPointer(kernel, index, address);
    changed(status, kernel, |it| it.set(index, Value::Pointer(address as usize)))
}

pub unsafe fn clSetKernelArgMemPointerINTEL(
    next: Next<clSetKernelArgMemPointerINTEL_fn>,
    kernel: cl_kernel,
    index: cl_uint,
    address: *const c_void,
) -> cl_int {
    changed(next(kernel, index, address), kernel, |it| {
        it.set(index, Value::Pointer(address as usize))
    })
}

pub unsafe fn clSetKernelArgSVMPointerARM(
    next: Next<clSetKernelArgSVMPointerARM_fn>,
    kernel: cl_kernel,
    index: cl_uint,
    address: *const c_void,
) -> cl_int {
    changed(next(kernel, index, address), kernel, |it| {
        it.set(index, Value::Pointer(address as usize))
    })
}

pub unsafe fn clSetKernelArgDevicePointerEXT(
    next: Next<clSetKernelArgDevicePointerEXT_fn>,
    kernel: cl_kernel,
    index: cl_uint,
    address: cl_mem_device_address_ext,
) -> cl_int {
    changed(next(kernel, index, address), kernel, |it| it.set(index, Value::Unknown))
}

pub unsafe fn clSetKernelExecInfo(
    kernel: cl_kernel,
    key: cl_kernel_exec_info,
    size: usize,
    value: *const c_void,
) -> cl_int {
    let addresses = || {
        let bytes: &[u8] = driver::slice(value.cast(), size);
        bytes.as_chunks().0.iter().map(|&it| usize::from_ne_bytes(it)).collect()
    };
    changed(next::clSetKernelExecInfo(kernel, key, size, value), kernel, |arguments| match key {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => arguments.indirect_svm = addresses(),
        CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL => arguments.indirect_usm = addresses(),
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL
            ..=CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL => {
            arguments.reaches_all_usm |= !Value::of(size, value).is_null()
        }
        _ => {}
    })
}
