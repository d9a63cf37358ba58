//! Runs one call, and holds what the stub got against what was expected at each position.

use crate::calls::last_record;
use libopencl_sys::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CStr;

/// The code of a stub that fails.
pub const FAILURE: cl_int = -7777;
/// What a stub returns as a handle or an address.
pub const RESULT: usize = 0x7654_3210;
/// The bytes in a pixel of every image.
pub const PIXEL: usize = 4;

/// How much a call is given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fill {
    #[default]
    Full,
    /// Full lists, but nothing that C lets be null.
    Required,
    Empty,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    pub fill: Fill,
    /// Whether the stub fails.
    pub fails: bool,
    /// Which to get wrong, of the arguments that can be.
    pub spoils: Option<usize>,
}

pub struct Call {
    pub name: &'static str,
    pub stub: &'static str,
    pub has_status: bool,
    pub run: fn(),
}

/// Gets the bits of every argument while the stub runs, and may write results through them.
type Check = Box<dyn Fn(&[u64]) -> bool>;

#[derive(Default)]
struct Probe {
    plan: Plan,
    stub: &'static str,
    has_status: bool,
    checks: BTreeMap<usize, Check>,
    spoilable: usize,
    /// The mistake that was made, and the error that it must give.
    refusal: Option<(&'static str, Error)>,
    entries: usize,
    faults: Vec<String>,
}

thread_local!(static PROBE: RefCell<Probe> = RefCell::default());

extern "C" {
    fn set_inspector(inspector: Option<unsafe extern "C" fn() -> u64>);
}

impl Call {
    /// Gives the mistake, if an argument was spoilt.
    pub fn run(&self, plan: Plan) -> Option<&'static str> {
        PROBE.set(Probe { plan, stub: self.stub, has_status: self.has_status, ..Probe::default() });
        unsafe { set_inspector(Some(inspect)) };
        (self.run)();
        unsafe { set_inspector(None) };
        let Probe { faults, refusal, .. } = PROBE.take();
        assert!(faults.is_empty(), "{} with {plan:?}, {refusal:?}: {faults:#?}", self.name);
        refusal.map(|(mistake, _)| mistake)
    }
}

unsafe extern "C" fn inspect() -> u64 {
    let record = &*last_record();
    let function = CStr::from_ptr(record.function).to_str().unwrap();
    let got = Vec::from_iter(record.values[..record.count].iter().map(|value| value.bits));
    PROBE.with_borrow_mut(|probe| {
        if function != probe.stub {
            return probe.answer_question(function, &got);
        }
        probe.entries += 1;
        // The pointers of a call that should have been refused are not safe to follow.
        for (position, bits) in got.iter().enumerate().filter(|_| probe.refusal.is_none()) {
            if !probe.checks.get(&position).is_some_and(|check| check(&got)) {
                probe.faults.push(format!("parameter {position} is wrong, at {bits:#x}"));
                break;
            }
        }
        match (probe.has_status, probe.plan.fails) {
            (true, true) => FAILURE as u64,
            (false, false) => RESULT as u64,
            _ => 0,
        }
    })
}

impl Probe {
    /// Answers the only other calls that a checked function may make.
    unsafe fn answer_question(&mut self, function: &str, got: &[u64]) -> u64 {
        let may_ask = ["clEnqueueReadImage", "clEnqueueWriteImage", "clEnqueueMapImage"];
        let is_the_image = may_ask.contains(&self.stub) && self.checks[&1](&[0, got[0]]);
        let answer = match (function, got.get(1).map(|&key| key as cl_uint)) {
            ("clGetImageInfo", Some(CL_IMAGE_ELEMENT_SIZE)) if is_the_image => bytes_of(&PIXEL),
            ("clGetMemObjectInfo", Some(CL_MEM_TYPE)) if is_the_image => {
                bytes_of(&CL_MEM_OBJECT_IMAGE3D)
            }
            // For the platform whose turn it waits for.
            ("clGetPlatformIDs", _) if self.stub == "clCreateContextFromType" => return 0,
            _ => {
                self.faults.push(format!("it called {function}"));
                return FAILURE as u64;
            }
        };
        let fits = got[2] >= answer.len() as u64;
        u64::from(!(fits && write(got[3], &answer[..]) && write(got[4], &answer.len())))
    }
}

pub fn plan() -> Plan {
    PROBE.with_borrow(|probe| probe.plan)
}

pub fn expect(position: usize, check: impl Fn(&[u64]) -> bool + 'static) {
    PROBE.with_borrow_mut(|probe| probe.checks.insert(position, Box::new(check)));
}

/// Says whether this argument is the one to get wrong. If so, the call must be refused with `code`.
pub fn spoil(mistake: &'static str, code: cl_int) -> bool {
    PROBE.with_borrow_mut(|probe| {
        let is_chosen = probe.plan.spoils == Some(probe.spoilable);
        probe.spoilable += 1;
        probe.refusal = probe.refusal.or(is_chosen.then_some((mistake, Error(code))));
        is_chosen
    })
}

/// Holds a result against the plan. A success takes `calls` calls, and `is_right` judges its value.
pub fn judge<T>(result: Result<T, Error>, calls: usize, is_right: impl FnOnce(T) -> bool) {
    PROBE.with_borrow_mut(|probe| {
        // Only an allocator has no way to give its code.
        let is_allocator = ["clSVMAlloc", "clSVMAllocARM"].contains(&probe.stub);
        let failure = if is_allocator { CL_MEM_OBJECT_ALLOCATION_FAILURE } else { FAILURE };
        let expected = match probe.refusal {
            Some((_, error)) => (Err(error), 0),
            None if probe.plan.fails => (Err(Error(failure)), 1),
            None => (Ok(true), calls),
        };
        let seen = (result.map(is_right), probe.entries);
        if seen != expected {
            probe.faults.push(format!("the result and the calls are {seen:?}, not {expected:?}"));
        }
    })
}

/// For types without padding.
pub fn bytes_of<T: ?Sized>(value: &T) -> Vec<u8> {
    unsafe { std::slice::from_raw_parts((&raw const *value).cast(), size_of_val(value)).to_vec() }
}

/// Says whether `address` points to the bytes of `expected`.
pub fn holds<T: ?Sized>(address: u64, expected: &T) -> bool {
    let bytes =
        || unsafe { std::slice::from_raw_parts(address as *const u8, size_of_val(expected)) };
    address != 0 && bytes() == bytes_of(expected)
}

/// Writes `value` unless `address` is null, and says whether it has.
pub fn write<T: ?Sized>(address: u64, value: &T) -> bool {
    let bytes = bytes_of(value);
    if address != 0 {
        unsafe { (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) };
    }
    address != 0
}

/// The entry at `index` of a list of addresses or sizes.
pub fn entry(list: u64, index: usize) -> u64 {
    match list {
        0 => 0,
        _ => unsafe { *(list as *const usize).add(index) as u64 },
    }
}
