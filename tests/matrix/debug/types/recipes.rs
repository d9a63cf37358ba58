//! The ways to build a program, which its copy must follow.

use super::*;
use kit::drivers::{Driver, SYSTEM_POCL};
use kit::Case;
use std::ffi::CString;

const IS_FLOAT: &str = "is `float`";

pub unsafe fn included_files_count_while_they_are_unchanged(s: &Session) {
    let folder = kit::scratch();
    kit::write(folder.join("outer.h"), "#include \"inner.h\"\n");
    let define = |number| kit::write(folder.join("inner.h"), format!("typedef {number} number;\n"));
    let source = "#include \"outer.h\"\nkernel void a(number n) {} kernel void b(number n) {}";
    let options = CString::new(format!("-D REAL=float -I {}", folder.display())).unwrap();
    define("REAL");
    let [early, late] = [(); 2].map(|()| program(s.context, source, &options));
    seen(cl::clSetKernelArg(kernel(early, c"a"), 0, &2)).is(Argument, SET, &[IS_FLOAT]);

    define("int");
    seen(cl::clSetKernelArg(kernel(late, c"a"), 0, &2.0_f32).unwrap()).is_nothing();
    // The first copy has answered for all kernels.
    seen(cl::clSetKernelArg(kernel(early, c"b"), 0, &2)).is(Argument, SET, &[IS_FLOAT]);
}

pub unsafe fn each_linked_unit_has_its_own_types(s: &Session) {
    listen();
    let text = |source| cl::clCreateProgramWithSource(s.context, &[source]).unwrap();
    let header = text("typedef NUMBER number; int same(int x);");
    let units = [
        ("#include \"own.h\"\nkernel void first(number n) { same(1); }", c"-D NUMBER=float"),
        (
            "#include \"own.h\"\nint same(int x) { return x; } kernel void second(number n) {}",
            c"-D NUMBER=int",
        ),
    ];
    let units = units.map(|(source, options)| {
        let unit = text(source);
        cl::clCompileProgram(unit, &[], options, &[header], &[c"own.h"]).unwrap();
        unit
    });
    let linked = cl::clLinkProgram(s.context, &[], c"", &units, None).unwrap();
    for part in [header, units[0], units[1]] {
        cl::clReleaseProgram(part).unwrap();
    }
    let [first, second] = [c"first", c"second"].map(|name| kernel(linked, name));
    seen(cl::clSetKernelArg(first, 0, &2)).is(Argument, SET, &["`number n`", IS_FLOAT]);
    seen(cl::clSetKernelArg(second, 0, &2.0_f32)).is(Argument, SET, &["`number` is `int`"]);
    cl::clSetKernelArg(first, 0, &2.0_f32).unwrap();
    seen(cl::clSetKernelArg(second, 0, &2).unwrap()).is_nothing();
}

pub unsafe fn kernels_without_arguments_hide_no_others(s: &Session) {
    let source = "kernel void none() {} kernel void nothing(void) {} kernel void k(real r) {}";
    for is_released in [false, true] {
        let program = program(s.context, source, UNTOLD);
        let k = kernel(program, c"k");
        if is_released {
            cl::clReleaseProgram(program).unwrap();
        }
        seen(cl::clSetKernelArg(k, 0, &2)).is(Argument, SET, &["`real r`", IS_FLOAT]);
        seen(cl::clSetKernelArg(k, 0, &2.0_f32).unwrap()).is_nothing();
    }
}

/// PoCL can have two devices, if it is told so before its first call.
pub fn with_two_devices(driver: &'static Driver) -> Option<Case> {
    let name = format!("{}::debug::types::recipes::all_devices_must_agree", driver.name);
    let case = Case::new(name, || unsafe { all_devices_must_agree() }).on(&[driver]);
    let case = case.prepare(|it, _| _ = it.env("POCL_DEVICES", "pthread pthread"));
    (driver.platform == SYSTEM_POCL.platform).then_some(case)
}

unsafe fn all_devices_must_agree() {
    let context = cl::clCreateContextFromType(&[], CL_DEVICE_TYPE_ALL, None).unwrap();
    let devices = cl::info::<CL_CONTEXT_DEVICES>(context).unwrap();
    assert_eq!(devices.len(), 2);
    let program = program(context, "kernel void k(real r) {}", UNTOLD);
    let k = kernel(program, c"k");
    seen(cl::clSetKernelArg(k, 0, &2)).is(Argument, SET, &[IS_FLOAT]);
    cl::clReleaseKernel(k).unwrap();

    // An integer is now right for one of them.
    cl::clBuildProgram(program, &devices[..1], c"-D REAL=int").unwrap();
    let k = kernel(program, c"k");
    cl::clSetKernelArg(k, 0, &2.0_f32).unwrap();
    seen(cl::clSetKernelArg(k, 0, &2).unwrap()).is_nothing();
    cl::clReleaseKernel(k).unwrap();

    cl::clBuildProgram(program, &devices, c"-D REAL=int").unwrap();
    seen(cl::clSetKernelArg(kernel(program, c"k"), 0, &2.0_f32)).is(Argument, SET, &["is `int`"]);
}
