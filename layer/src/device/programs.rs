//! How the program's programs were made, so that the simulator can make them again.

use super::driver::{self, next};
use super::objects::Objects;
use super::sync::lock;
use crate::command;
use libopencl_sys::*;
use protocol::includes;
use protocol::launch::{self, Unit};
use std::env::current_dir;
use std::ffi::{c_char, c_uchar, c_void, CStr};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

/// A kernel counts as a reference to its program.
pub static PROGRAMS: Objects<Program> = Objects::new();

/// A recipe, or the reason why there is none.
pub type Origin = Result<Arc<Recipe>, &'static str>;

pub const UNKNOWN: &str = "its source is not known";

pub struct Program {
    source: Result<String, &'static str>,
    built: Mutex<Origin>,
}

pub struct Recipe {
    pub program: launch::Program,
    /// The same in every process.
    pub hash: u64,
}

pub fn origin(program: cl_program) -> Origin {
    PROGRAMS.get(program).map_or(Err(UNKNOWN), |it| lock(&it.built).clone())
}

fn recipe(units: Vec<Unit>, link_options: Option<String>) -> Arc<Recipe> {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((&units, &link_options));
    let program =
        launch::Program { units, link_options, folder: current_dir().unwrap_or_default() };
    Arc::new(Recipe { program, hash })
}

fn unit(source: String, options: String, headers: Vec<(String, String)>) -> Unit {
    let mut included = Vec::new();
    if command::link().is_some_and(|link| link.settings().simulates) {
        let texts = headers.iter().map(|(_, text)| text).chain([&source]);
        let texts = Vec::from_iter(texts.map(String::as_str));
        included = includes::read(&texts, &options, &current_dir().unwrap_or_default());
    }
    Unit { source, options, headers, included }
}

fn without_source(program: cl_program, reason: &'static str) -> cl_program {
    PROGRAMS
        .insert(program, || Some(Program { source: Err(reason), built: Mutex::new(Err(reason)) }))
}

pub unsafe fn clCreateProgramWithSource(
    context: cl_context,
    count: cl_uint,
    strings: *mut *const c_char,
    lengths: *const usize,
    status: *mut cl_int,
) -> cl_program {
    let program = next::clCreateProgramWithSource(context, count, strings, lengths, status);
    PROGRAMS.insert(program, || {
        let (mut bytes, lengths) = (Vec::new(), driver::slice(lengths, count as usize));
        for (index, &string) in driver::slice(strings, count as usize).iter().enumerate() {
            let part = match lengths.get(index) {
                Some(&length @ 1..) => driver::slice(string.cast(), length),
                _ if string.is_null() => &[],
                _ => CStr::from_ptr(string).to_bytes(),
            };
            // A length often includes the final zero.
            bytes.extend(part.iter().filter(|&&byte| byte != 0));
        }
        Some(Program {
            source: Ok(String::from_utf8_lossy(&bytes).into()),
            built: Mutex::new(Err(UNKNOWN)),
        })
    })
}

pub unsafe fn clCreateProgramWithBinary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const c_uchar,
    statuses: *mut cl_int,
    status: *mut cl_int,
) -> cl_program {
    let program = next::clCreateProgramWithBinary(
        context, count, devices, lengths, binaries, statuses, status,
    );
    without_source(program, "it comes from a binary")
}

pub unsafe fn clCreateProgramWithIL(
    context: cl_context,
    code: *const c_void,
    length: usize,
    status: *mut cl_int,
) -> cl_program {
    without_source(
        next::clCreateProgramWithIL(context, code, length, status),
        "it comes from SPIR-V",
    )
}

pub unsafe fn clRetainProgram(program: cl_program) -> cl_int {
    PROGRAMS.retain(program);
    next::clRetainProgram(program)
}

pub unsafe fn clReleaseProgram(program: cl_program) -> cl_int {
    PROGRAMS.release(program);
    next::clReleaseProgram(program)
}

type Notify = Option<unsafe extern "system" fn(cl_program, *mut c_void)>;

/// The recipe is there before `build` runs, since its callback may make a kernel.
unsafe fn building(
    program: cl_program,
    options: *const c_char,
    headers: Vec<(String, String)>,
    build: impl FnOnce() -> cl_int,
) -> cl_int {
    let Some(record) = PROGRAMS.get(program) else { return build() };
    let Ok(source) = record.source.clone() else { return build() };
    let unit = unit(source, driver::string(options), headers);
    let former = std::mem::replace(&mut *lock(&record.built), Ok(recipe(vec![unit], None)));
    let status = build();
    if status != CL_SUCCESS {
        *lock(&record.built) = former;
    }
    status
}

pub unsafe fn clBuildProgram(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    building(program, options, Vec::new(), || {
        next::clBuildProgram(program, count, devices, options, notify, data)
    })
}

pub unsafe fn clCompileProgram(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    headers: cl_uint,
    sources: *const cl_program,
    names: *mut *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    let pairs =
        driver::slice(names, headers as usize).iter().zip(driver::slice(sources, headers as usize));
    let known = pairs.filter_map(|(&name, &it)| {
        Some((driver::string(name), PROGRAMS.get(it)?.source.clone().ok()?))
    });
    building(program, options, known.collect(), || {
        next::clCompileProgram(
            program, count, devices, options, headers, sources, names, notify, data,
        )
    })
}

pub unsafe fn clLinkProgram(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    inputs: cl_uint,
    list: *const cl_program,
    notify: Notify,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_program {
    let program =
        next::clLinkProgram(context, count, devices, options, inputs, list, notify, data, status);
    PROGRAMS.insert(program, || {
        let parts: Result<Vec<_>, _> =
            driver::slice(list, inputs as usize).iter().map(|&it| origin(it)).collect();
        let units =
            parts.map(|parts| parts.iter().flat_map(|it| it.program.units.clone()).collect());
        let built = units.map(|units| recipe(units, Some(driver::string(options))));
        Some(Program { source: Err(UNKNOWN), built: Mutex::new(built) })
    })
}
