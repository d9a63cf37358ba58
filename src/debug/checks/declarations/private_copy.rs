//! Builds a private copy of a program, and releases it.

use crate::debug::driver::{about, ask, make, Driver};
use crate::debug::functions::Class;
use crate::debug::record::{Build, TranslationUnit, RECORD};
use crate::debug::system::includes;
use crate::headers::*;
use alloc::{ffi::CString, string::String, vec, vec::Vec};
use core::ptr::{null, null_mut};

/// More than this are a garbage answer.
const MOST_KERNELS: cl_uint = 1 << 16;

/// How a unit of the copy differs from the program's.
#[derive(Clone, Default)]
pub(super) struct SourceEdit {
    pub before: String,
    pub after: String,
    pub options: &'static str,
}

/// An object of the mode's own.
pub(super) struct Private {
    pub address: usize,
    class: Class,
    driver: Driver,
}

impl Private {
    fn new(driver: Driver, class: Class, address: usize) -> Option<Self> {
        (address != 0).then(|| Self { address, class, driver })
    }
}

impl Drop for Private {
    fn drop(&mut self) {
        _ = match self.class {
            Class::Context => ask!(self.driver, clReleaseContext(self.address as _)),
            Class::Program => ask!(self.driver, clReleaseProgram(self.address as _)),
            _ => ask!(self.driver, clReleaseKernel(self.address as _)),
        };
    }
}

/// Gives `question` a copy that has a change for each unit, unless that cannot be built.
pub(super) fn ask<T>(
    driver: Driver,
    build: &Build,
    edits: &[SourceEdit],
    question: impl FnOnce(usize) -> Option<T>,
) -> Option<T> {
    let devices = &build.devices[..];
    let is_usable = |&device: &usize| match RECORD.find(Class::Device, device) {
        Some(known) => known.is_live(),
        None => driver.platform_with(device).is_some(),
    };
    let is_unchanged = |unit| files(unit).is_some();
    if devices.is_empty() || !devices.iter().all(is_usable) || !build.units.iter().all(is_unchanged)
    {
        return None;
    }
    let private;
    let context = match own_context(driver, build) {
        Some(own) => own,
        None => {
            let (count, list) = (devices.len() as _, devices.as_ptr().cast());
            let made = make!(driver, clCreateContext(null(), count, list, None, null_mut()));
            private = Private::new(driver, Class::Context, made)?;
            private.address
        }
    };
    let program = Builder { driver, context, devices }.whole(build, edits)?;
    question(program.address)
}

/// The program's context, if the copy cannot show in it. A new one is dear on a GPU.
fn own_context(driver: Driver, build: &Build) -> Option<usize> {
    let own = build.context.as_ref().filter(|it| it.is_live())?;
    // On Oclgrind, a build changes the bytes of the binaries of the context's other programs.
    let device = *build.devices.first()?;
    let name = about!(driver, clGetDeviceInfo(device)).text(CL_DEVICE_NAME)?;
    (!own.context()?.has_callback && !name.starts_with("Oclgrind")).then_some(own.address)
}

/// The files that a unit may include, if they are as they were at the program's own build.
pub(super) fn files(unit: &TranslationUnit) -> Option<Vec<Vec<u8>>> {
    includes::read(unit.texts(), &unit.options).filter(|it| includes::checksum(it) == unit.files)
}

/// New kernels of a program that is built.
pub(super) fn kernels(driver: Driver, program: usize) -> Option<Vec<Private>> {
    let (program, mut count) = (program as _, 0);
    let status = ask!(driver, clCreateKernelsInProgram(program, 0, null_mut(), &mut count));
    if status != CL_SUCCESS || count > MOST_KERNELS {
        return None;
    }
    let mut kernels = vec![null_mut(); count as usize];
    ask!(driver, clCreateKernelsInProgram(program, count, kernels.as_mut_ptr(), null_mut()));
    kernels.into_iter().map(|it| Private::new(driver, Class::Kernel, it as usize)).collect()
}

struct Builder<'a> {
    driver: Driver,
    context: usize,
    devices: &'a [usize],
}

impl Builder<'_> {
    fn whole(&self, build: &Build, edits: &[SourceEdit]) -> Option<Private> {
        let units = build.units.iter().zip(edits);
        let units = units.map(|(unit, edit)| self.unit(unit, edit, build.is_linked));
        let mut units: Vec<_> = units.collect::<Option<_>>()?;
        if !build.is_linked {
            return units.pop();
        }
        let (inputs, (count, devices)) = (addresses(&units), list(self.devices));
        let (context, (length, inputs)) = (self.context as _, list(&inputs));
        let linked = make!(
            self.driver,
            clLinkProgram(context, count, devices, null(), length, inputs, None, null_mut())
        );
        // What a failed link gives has no kernels.
        Private::new(self.driver, Class::Program, linked)
    }

    fn unit(
        &self,
        unit: &TranslationUnit,
        edit: &SourceEdit,
        only_compiles: bool,
    ) -> Option<Private> {
        let source = unit.source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&unit.source);
        // The source may end in a comment, or with a backslash.
        let text = [edit.before.as_bytes(), b"#line 1\n", source, b"\n\n", edit.after.as_bytes()];
        let program = self.program(&text.concat())?;
        // Some compilers print the count of their warnings.
        let options = CString::new([&unit.options[..], b" -w", edit.options.as_bytes()].concat());
        let (options, (count, devices)) = (options.ok()?, list(self.devices));
        let (it, options) = (program.address as _, options.as_ptr());
        let headers = unit.headers.iter().map(|(_, header)| self.program(header));
        let headers: Vec<_> = headers.collect::<Option<_>>()?;
        let names = Vec::from_iter(unit.headers.iter().map(|(name, _)| name.as_ptr() as usize));
        let inputs = addresses(&headers);
        let ((length, inputs), names, none) = (list(&inputs), list(&names).1, null_mut());
        let status = match only_compiles {
            true => ask!(
                self.driver,
                clCompileProgram(it, count, devices, options, length, inputs, names, None, none)
            ),
            false => ask!(self.driver, clBuildProgram(it, count, devices, options, None, none)),
        };
        (status == CL_SUCCESS).then_some(program)
    }

    fn program(&self, source: &[u8]) -> Option<Private> {
        let source = CString::new(source).ok()?;
        let (context, mut text) = (self.context as _, source.as_ptr());
        let made = make!(self.driver, clCreateProgramWithSource(context, 1, &mut text, null()));
        Private::new(self.driver, Class::Program, made)
    }
}

fn addresses(objects: &[Private]) -> Vec<usize> {
    objects.iter().map(|object| object.address).collect()
}

/// The count and the pointer of a list of addresses.
fn list<T>(addresses: &[usize]) -> (cl_uint, *mut T) {
    match addresses {
        [] => (0, null_mut()),
        _ => (addresses.len() as _, addresses.as_ptr().cast_mut().cast()),
    }
}
