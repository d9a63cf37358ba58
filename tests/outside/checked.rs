//! Feature `checked` in a user's program: what the compiler says, and what the program contains.

use crate::cargo::{at, program, project};
use kit::{assert_contains, cases, fails, opencl_symbols, root, succeeds, Case};
use std::collections::BTreeSet;
use std::process::Command;

pub fn cases() -> Vec<Case> {
    cases![
        checked_misuse_of_a_key_is_told_in_plain_words,
        checked_imports_only_the_functions_that_are_used,
        checked_with_dynamic_holds_only_the_functions_that_are_used,
    ]
}

fn checked_misuse_of_a_key_is_told_in_plain_words() {
    let other_object = "this key is for another kind of object";
    let no_query = "this constant is not the key of a query with a known answer";
    let cases = [
        ("info::<CL_DEVICE_NAME>(kernel)", other_object, "clGetDeviceInfo"),
        ("info::<CL_KERNEL_WORK_GROUP_SIZE>(kernel)", other_object, "`(kernel, device)`"),
        ("info::<CL_RGBA>(kernel)", no_query, "clGetDeviceInfo::<T>"),
        ("info::<CL_MEM_ALLOC_SIZE_INTEL>(kernel)", no_query, "on its checked table"),
        (
            "usm.checked().info::<CL_DEVICE_NAME>(todo!())",
            no_query,
            "not a query that is known here",
        ),
    ];
    for (query, message, hint) in cases {
        let main = format!(
            "#![allow(unused)]
            use libopencl_sys::{{checked::info, *}};
            unsafe fn ask(kernel: cl_kernel, usm: ext::IntelUnifiedSharedMemory) {{ unsafe {{ {query}; }} }}
            fn main() {{}}"
        );
        let output = fails(project(&(at(root()) + ", features = ['checked']"), &main).arg("check"));
        let mut errors = output.lines().filter(|line| line.starts_with("error[")).peekable();
        assert!(errors.peek().is_some() && errors.all(|line| line.contains(message)), "{output}");
        assert_contains(&output, &[hint]);
    }
}

const PROGRAM: &str = "use libopencl_sys::{checked::{self as cl, info}, *};
    fn main() -> Result<(), Error> {
        unsafe {
            let devices = cl::clGetDeviceIDs(cl::clGetPlatformIDs()?[0], CL_DEVICE_TYPE_ALL)?;
            println!(\"{}\", info::<CL_DEVICE_NAME>(devices[0])?);
            cl::clReleaseContext(cl::clCreateContext(&[], &devices, None)?)
        }
    }";

const USED: [&str; 5] = [
    "clCreateContext",
    "clGetDeviceIDs",
    "clGetDeviceInfo",
    "clGetPlatformIDs",
    "clReleaseContext",
];

/// Without optimization, which could hide a stray reference.
fn build(features: &str) {
    let mut command = project(&format!("{}, features = [{features}]", at(root())), PROGRAM);
    succeeds(command.arg("build"));
}

fn checked_imports_only_the_functions_that_are_used() {
    build("'checked'");
    let imports =
        BTreeSet::from_iter(opencl_symbols(&program()).into_iter().map(|symbol| symbol.0));
    assert_eq!(Vec::from_iter(imports), USED);
}

fn checked_with_dynamic_holds_only_the_functions_that_are_used() {
    build("'checked', 'dynamic'");
    // By its symbols, since the loader has a list of all the names.
    let symbols = succeeds(Command::new("nm").arg("--demangle").arg(program()));
    let words = BTreeSet::from_iter(symbols.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let is_function = |word: &&str| {
        word.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    assert_eq!(Vec::from_iter(words.into_iter().filter(is_function)), USED);
}
