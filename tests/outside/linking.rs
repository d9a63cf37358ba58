//! Where the library is found on Linux, and what a program imports from it.

mod exporting;
mod statically;

use crate::cargo::{at, link_instructions, program, project, LinkInstructions};
use kit::{
    assert_contains, cases, drivers, fails, opencl_symbols, root, scratch, succeeds, write, Case,
};
use std::process::Command;

const ONLY_1_2: &str = include_str!("programs/only_1_2.rs");

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        linking_needs_no_dev_symlink_and_imports_nothing_newer_than_1_2,
        linking_works_against_a_folder_with_only_the_1_2_exports,
        linking_is_refused_for_a_lib_dir_without_the_library,
        linking_is_not_needed_with_feature_dynamic,
    ];
    cases.extend(
        cases![linking_tries_lib_dir_then_pkg_config_then_the_default]
            .into_iter()
            .map(|case| case.needs_program("pkg-config")),
    );
    cases.extend(exporting::cases().into_iter().chain(statically::cases()));
    cases.into_iter().map(|case| case.on(&[&drivers::SYSTEM_POCL])).collect()
}

/// Flags that put files which are no libraries ahead of the system's.
fn spoil(names: &[&str]) -> String {
    names.iter().for_each(|name| _ = write(scratch().join("spoilt").join(name), "not a library"));
    format!("-L{}", scratch().join("spoilt").display())
}

fn linking_needs_no_dev_symlink_and_imports_nothing_newer_than_1_2() {
    let output = succeeds(
        project(&at(root()), ONLY_1_2).arg("run").env("RUSTFLAGS", spoil(&["libOpenCL.so"])),
    );
    assert_contains(&output, &["read [4, 2]"]);
    let imports = opencl_symbols(&program());
    assert!(
        imports.len() > 15 && imports.iter().all(|(_, version)| version.as_str() <= "1.2"),
        "{imports:?}"
    );
}

fn linking_works_against_a_folder_with_only_the_1_2_exports() {
    let folder = scratch().join("old");
    kit::library_of_1_2(&folder);
    succeeds(project(&at(root()), ONLY_1_2).arg("build").env("OPENCL_LIB_DIR", &folder));
    // The system's library would have tagged the imports with versions.
    assert_eq!(opencl_symbols(&program()), []);
    let output =
        succeeds(Command::new(program()).env("LD_LIBRARY_PATH", &folder).env("LD_BIND_NOW", "1"));
    assert_contains(&output, &["read [4, 2]"]);
}

fn linking_tries_lib_dir_then_pkg_config_then_the_default() {
    let [named, configured] = ["named", "configured"].map(|name| scratch().join(name));
    write(named.join("libOpenCL.so"), "");
    write(configured.join("libOpenCL.so.1"), "");
    write(
        configured.join("OpenCL.pc"),
        format!(
            "Name: OpenCL\nDescription:\nVersion: 3.0\nLibs: -L{} -lOpenCL\n",
            configured.display()
        ),
    );
    let instructions = |options: &str, variable: &str, value: &std::path::Path| {
        let mut command = project(&(at(root()) + options), "fn main() {}");
        command
            .args(["check", "--message-format=json"])
            .env("PKG_CONFIG_PATH", &configured)
            .env(variable, value);
        link_instructions(&succeeds(&mut command))
    };
    let expected = |file: &str, paths| LinkInstructions {
        libraries: vec![format!("dylib:+verbatim={file}")],
        paths,
    };
    let native = |folder: &std::path::Path| vec![format!("native={}", folder.display())];
    assert_eq!(
        instructions("", "OPENCL_LIB_DIR", &named),
        expected("libOpenCL.so", native(&named))
    );
    assert_eq!(
        instructions("", "OPENCL_LIB_DIR", "".as_ref()),
        expected("libOpenCL.so.1", native(&configured))
    );
    let default = expected("libOpenCL.so.1", Vec::new());
    assert_eq!(instructions("", "PKG_CONFIG", "/absent/pkg-config".as_ref()), default);
    assert_eq!(instructions(", default-features = false", "OPENCL_LIB_DIR", "".as_ref()), default);
}

fn linking_is_refused_for_a_lib_dir_without_the_library() {
    for folder in [scratch(), "relative".into()] {
        let output =
            fails(project(&at(root()), ONLY_1_2).arg("build").env("OPENCL_LIB_DIR", &folder));
        assert_contains(
            &output,
            &[&format!("OPENCL_LIB_DIR is {folder:?}"), "libOpenCL.so.1", "unset it"],
        );
    }
}

fn linking_is_not_needed_with_feature_dynamic() {
    let flags = spoil(&["libOpenCL.so", "libOpenCL.so.1"]);
    fails(project(&at(root()), ONLY_1_2).arg("build").env("RUSTFLAGS", &flags));
    succeeds(
        project(&at(root()), ONLY_1_2)
            .arg("doc")
            .env("RUSTFLAGS", &flags)
            .env("RUSTDOCFLAGS", &flags),
    );
    let output = succeeds(
        project(&(at(root()) + ", features = ['dynamic']"), ONLY_1_2)
            .arg("run")
            .env("RUSTFLAGS", &flags),
    );
    assert_contains(&output, &["read [4, 2]"]);
    let without = fails(Command::new(program()).env("OPENCL_DYLIB_PATH", "/absent/libOpenCL.so"));
    assert_eq!(without, "Error: CL_PLATFORM_NOT_FOUND_KHR (-1001)\n");
}
