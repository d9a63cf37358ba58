//! Feature `bindgen`: its output, and what it says when it cannot go on.

mod tables;

use crate::cargo::{at, build_folder, cargo, messages, needs_libclang, project};
use kit::{assert_contains, cases, fails, root, scratch, succeeds, write, Case};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn cases() -> Vec<Case> {
    let with_libclang = cases![
        generator_output_is_what_is_committed,
        generator_says_what_to_do_without_headers,
        generator_stops_at_what_it_cannot_classify,
        generator_takes_in_a_new_extension,
        generator_lets_khronos_take_over_a_vendors_name,
        generator_gives_a_new_extension_its_checked_form,
        generator_lets_debug_watch_a_new_extension,
        generator_names_new_constants_or_stops_only_for_that_feature,
        generator_stops_at_a_pointer_without_a_rule_only_for_the_checked_form,
    ];
    let others = cases![
        generator_gives_each_item_its_line_of_docs,
        generator_says_what_to_do_without_libclang
    ];
    with_libclang.into_iter().chain(tables::cases()).map(needs_libclang).chain(others).collect()
}

fn build() -> Command {
    let mut command = cargo("generator");
    command.args(["check", "--lib", "--no-default-features", "--features", "bindgen"]);
    command
}

/// The build script with `features`, run without Cargo, which would lock its folder meanwhile.
fn generator(features: &str) -> Command {
    let output = succeeds(build().args(["--features", features, "--message-format=json"]));
    let script = messages(&output).find(|message| message["target"]["kind"][0] == "custom-build");
    let script = script.expect("a message about the build script");
    let mut command = Command::new(script["filenames"][0].as_str().unwrap());
    command.env("CARGO_MANIFEST_DIR", root()).env("OUT_DIR", scratch());
    command.env("TARGET", "x86_64-pc-windows-gnu").env("CARGO_CFG_TARGET_OS", "windows");
    command.env_remove("OPENCL_HEADERS_DIR");
    command
}

/// A folder with the pinned headers, but `file` passed through `edit`.
fn edited_headers(file: &str, edit: impl Fn(String) -> String) -> PathBuf {
    for header in fs::read_dir(root().join("khronos-headers/CL")).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(header.path()).unwrap();
        write(
            scratch().join("CL").join(header.file_name()),
            if header.file_name() == file { edit(text) } else { text },
        );
    }
    scratch()
}

fn with_extension(body: &str) -> PathBuf {
    with_named_extension("cl_test_new (beta)", body)
}

fn with_named_extension(title: &str, body: &str) -> PathBuf {
    let stars = "*".repeat(60);
    edited_headers("cl_layer.h", |text| format!("{text}\n/{stars}\n* {title}\n{stars}/\n{body}\n"))
}

/// Checks a program against the bindings that are generated from `headers`.
fn type_checks(main: &str, features: &str, headers: PathBuf) {
    let mut command = project(&format!("{}, features = [{features}]", at(root())), main);
    command.arg("check").env("OPENCL_HEADERS_DIR", headers);
    succeeds(command.env("CARGO_TARGET_DIR", build_folder("generator")));
}

fn generator_output_is_what_is_committed() {
    let mut script = Command::new(root().join("scripts/regenerate"));
    script.arg("--check").env_remove("OPENCL_HEADERS_DIR");
    succeeds(
        script.envs(cargo("generator").get_envs().filter_map(|(name, value)| Some((name, value?)))),
    );
}

fn generator_gives_each_item_its_line_of_docs() {
    let files = ["constants", "types", "functions", "extensions"]
        .map(|name| root().join(format!("src/generated/{name}.rs")));
    let text = files.map(|file| fs::read_to_string(file).unwrap()).concat();
    let lines = Vec::from_iter(
        text.lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("#[") || line.contains(" struct ")),
    );
    let docs_of = |item: &str| lines.windows(2).find(|pair| pair[1].contains(item)).expect(item)[0];
    let page = "[Reference](https://registry.khronos.org/OpenCL/specs/unified/refpages/man/html";
    assert_eq!(
        docs_of("fn clCreateSubBuffer("),
        format!("/// OpenCL 1.1. {page}/clCreateSubBuffer.html)")
    );
    assert_eq!(
        docs_of("fn clEnqueueTask("),
        format!("/// OpenCL 1.0, deprecated since OpenCL 2.0. {page}/clEnqueueTask.html)")
    );
    assert_contains(
        docs_of("fn clSetProgramReleaseCallback("),
        &["OpenCL 2.2, deprecated since OpenCL 3.0."],
    );
    assert_contains(docs_of("fn clGetKernelSuggestedLocalWorkSize("), &["OpenCL 3.1."]);
    assert_contains(
        docs_of("fn clEnqueueMemsetINTEL("),
        &["`cl_intel_unified_shared_memory`, deprecated."],
    );
    assert_eq!(docs_of("type clCommandFillImageKHR_fn "), "/// `cl_khr_command_buffer` (beta).");
    let constants = [
        (
            "CL_KERNEL_PRIVATE_MEM_SIZE",
            "OpenCL 1.1. A key of `clGetKernelWorkGroupInfo`, which answers `cl_ulong`.",
        ),
        (
            "CL_DEVICE_NAME",
            "OpenCL 1.0. A key of `clGetDeviceInfo`, which answers `char[]` (checked: `String`).",
        ),
        (
            "CL_MEM_READ_ONLY",
            "OpenCL 1.0. A flag of `cl_mem_flags`, for `clCreateBuffer` and others.",
        ),
        ("CL_RGBA", "OpenCL 1.0. A value of `cl_channel_order`, in a `cl_image_format`."),
        ("CL_INVALID_VALUE", "OpenCL 1.0. A status code."),
    ];
    for (name, docs) in constants {
        assert_eq!(docs_of(&format!("const {name}:")), format!("/// {docs}"));
    }
    assert_eq!(docs_of("struct cl_name_version "), "/// OpenCL 3.0.");
    for pair in lines.windows(2) {
        let is_item = ["pub const ", "pub type ", "pub struct ", "] fn "]
            .iter()
            .any(|mark| pair[1].contains(mark));
        assert!(
            !is_item || pair[0].starts_with("/// OpenCL ") || pair[0].starts_with("/// `cl_"),
            "{pair:?}"
        );
        // Khronos has no page for Apple's extensions, or for what is not in its headers.
        let marks = ["[Reference](https://", "`cl_APPLE_", "from outside the Khronos headers"];
        let has_link = marks.iter().any(|mark| pair[0].contains(mark));
        assert!(!pair[1].contains("] fn ") || has_link, "{pair:?}");
    }
}

fn generator_says_what_to_do_without_headers() {
    let remedies = ["scripts/setup", "OPENCL_HEADERS_DIR", "turn off feature `bindgen`"];
    let mut generator = generator("");
    let mut failure_with = |headers: &Path| fails(generator.env("OPENCL_HEADERS_DIR", headers));
    let output = failure_with(&scratch().join("absent"));
    assert_contains(
        &output,
        &[&remedies[..], &["cannot read the OpenCL header", "absent/CL/"]].concat(),
    );
    let output = failure_with(&edited_headers("cl_version.h", |text| {
        text.replace("CL_VERSION_3_1", "CL_VERSION_3_0")
    }));
    assert_contains(&output, &[&remedies[..], &["older than OpenCL 3.1"]].concat());
}

fn generator_says_what_to_do_without_libclang() {
    let output = fails(generator("").env("LIBCLANG_PATH", scratch()));
    assert_contains(&output, &["needs libclang", "libclang-dev", "LIBCLANG_PATH"]);
    assert!(!output.contains("panicked"), "{output}");
}

fn generator_stops_at_what_it_cannot_classify() {
    let cases = [
        (
            "#define CL_NEW_END -1",
            "the constant CL_NEW_END (CL/cl_layer.h:",
            "generator/tables/types-by-name.tsv",
        ),
        (
            "/* cl_no_such_type */\n#define CL_NEW 1",
            "the constant CL_NEW ",
            "generator/tables/types-by-name.tsv",
        ),
        ("#define CL_NEW(x) x", "the macro CL_NEW ", "generator/left-out.txt"),
        ("typedef long cl_new;", "cl_new, which has no form", "generator/rewrite.rs"),
        (
            "typedef union { int a; char b; } cl_new;",
            "cl_new, which has no form",
            "generator/rewrite.rs",
        ),
        ("extern cl_float\nclNew(void);", "clNew, which returns cl_float", "src/calls/missing.rs"),
        (
            "typedef struct _cl_new { union { int a; char b[9]; }; } cl_new;",
            "_cl_new__bindgen_ty_1, which",
            "generator/rewrite.rs",
        ),
        (
            "typedef struct __attribute__((packed)) _cl_new { char a; int b; } cl_new;",
            "_cl_new, which",
            "generator/rewrite.rs",
        ),
        (
            "typedef struct __attribute__((aligned(64))) _cl_new { int a; } cl_new;",
            "_cl_new, which",
            "generator/rewrite.rs",
        ),
        (
            "/* cl_device_info */\n#define CL_NEW -1",
            "the headers in",
            "does not fit cl_device_info",
        ),
        (
            "/* cl_device_info */\n#define CL_NEW ((cl_bitfield)1 << 40)",
            "the headers in",
            "does not fit cl_device_info",
        ),
        ("#include <vulkan.h>", "the headers in", "generator/include/"),
    ];
    let mut generator = generator("");
    for (body, what, remedy) in cases {
        assert_contains(
            &fails(generator.env("OPENCL_HEADERS_DIR", with_extension(body))),
            &[&format!("cannot classify {what}"), remedy],
        );
    }
}

fn generator_takes_in_a_new_extension() {
    let body = "/* cl_mem_flags */\n#define CL_NEW_FLAG (1 << 3)\nextern cl_int\nclNewTEST(cl_mem buffer);";
    let main = "use libopencl_sys::*;
        const _: () = assert!(CL_NEW_FLAG == 8_u64);
        fn main() { let _: unsafe fn(&ext::TestNew, cl_mem) -> cl_int = ext::TestNew::clNewTEST; }";
    type_checks(main, "'bindgen'", with_extension(body));
}

fn generator_lets_khronos_take_over_a_vendors_name() {
    // Each kind of declaration, spelled otherwise than in generator/vendors/names.h.
    let body = "typedef cl_ulong cl_mem_flags_NV;
        typedef struct _cl_device_topology_amd { cl_uint type; cl_uint rest[5]; } cl_device_topology_amd;
        /* cl_device_info */
        #define CL_DEVICE_PCI_BUS_ID_NV (0x4000 + 8)
        extern cl_mem
        clCreateBufferNV(cl_context c, cl_mem_flags flags, cl_mem_flags_NV more, size_t size, void *host_ptr, cl_int *errcode_ret);";
    let main = "use libopencl_sys::*;
        const _: () = assert!(CL_DEVICE_PCI_BUS_ID_NV == 0x4008 && CL_MEM_PINNED_NV == 2);
        fn main() {
            let _ = (cl_device_topology_amd::default().rest, ext::NvCreateBuffer::clCreateBufferNV);
            let _: Result<cl_uint, _> = unsafe { checked::info::<CL_DEVICE_PCI_BUS_ID_NV>(0 as cl_device_id) };
        }";
    type_checks(main, "'bindgen', 'checked'", with_named_extension("cl_nv_create_buffer", body));
}

fn generator_gives_a_new_extension_its_checked_form() {
    let body = "extern cl_mem\nclNewTEST(cl_context context, const cl_mem_properties *properties, \
        const char *name, cl_bool blocking, size_t size, const void *ptr, \
        cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event, \
        cl_int *errcode_ret);";
    let main = "use libopencl_sys::*;
        type Table = checked::Table<ext::TestNew>;
        fn main() {
            let _: fn(ext::TestNew) -> Table = ext::TestNew::checked;
            let _: unsafe fn(
                &Table, cl_context, &[cl_mem_properties], &std::ffi::CStr, bool, *const [f32],
                &[cl_event], Option<&mut cl_event>,
            ) -> Result<cl_mem, Error> = Table::clNewTEST;
        }";
    type_checks(main, "'bindgen', 'checked'", with_extension(body));
}

fn generator_stops_at_a_pointer_without_a_rule_only_for_the_checked_form() {
    let parameters = ["void *blob", "const cl_uint *numbers", "char *name", "size_t *sizes"];
    let mut with_checked = generator("checked");
    for parameter in parameters {
        let headers =
            with_extension(&format!("extern cl_int\nclNewTEST(cl_mem buffer, {parameter});"));
        let name = parameter.split_once('*').unwrap().1;
        assert_contains(
            &fails(with_checked.env("OPENCL_HEADERS_DIR", headers)),
            &[
                &format!("cannot classify the parameter {name} of clNewTEST"),
                "generator/checked/rules.txt",
            ],
        );
    }
    let body = format!("extern cl_int\nclNewTEST({});", parameters.join(", "));
    succeeds(build().env("OPENCL_HEADERS_DIR", with_extension(&body)));
}

fn generator_names_new_constants_or_stops_only_for_that_feature() {
    let mut with_names = generator("names");
    let body = "typedef cl_bitfield cl_new_flags;\n/* cl_new_flags */\n#define CL_NEW_FLAG 4\n\
        /* cl_command_type */\n#define CL_COMMAND_NEW 0x7777";
    succeeds(with_names.env("OPENCL_HEADERS_DIR", with_extension(body)));
    let names = fs::read_to_string(scratch().join("names.rs")).unwrap();
    assert_contains(&names, &["names!(flags cl_new_flags: CL_NEW_FLAG);", " CL_COMMAND_NEW"]);

    let headers = with_extension("/* cl_uint */\n#define CL_NEW 1");
    let remedy = "generator/tables/unnamed.tsv";
    assert_contains(&fails(&mut with_names), &["CL_NEW, which no function can name", remedy]);
    succeeds(generator("").env("OPENCL_HEADERS_DIR", headers));
}

fn generator_lets_debug_watch_a_new_extension() {
    let body = "typedef struct _cl_widget_khr *cl_widget_khr;
        extern cl_widget_khr\nclCreateWidgetKHR(cl_context context, cl_mem_flags flags, cl_int *errcode_ret);
        extern cl_int\nclReleaseWidgetKHR(cl_widget_khr widget);";
    let main = r#"use libopencl_sys::*;
        extern "system" fn create() -> usize { 0x123456 }
        extern "system" fn release() -> cl_int { CL_SUCCESS }
        fn main() {
            let resolve = |name: &std::ffi::CStr| if name == c"clCreateWidgetKHR" { create as _ } else { release as _ };
            unsafe {
                let table = ext::TestNew::load_with(None, resolve).unwrap();
                let widget = table.clCreateWidgetKHR(std::ptr::null_mut(), CL_MEM_READ_ONLY, &mut 0);
                println!("{:?}", debug::leaks());
                table.clReleaseWidgetKHR(widget);
                table.clReleaseWidgetKHR(widget);
            }
        }"#;
    let mut command = project(&(at(root()) + ", features = ['bindgen', 'debug']"), main);
    command.args(["run", "-q"]).env("OPENCL_HEADERS_DIR", with_extension(body));
    command.env("CARGO_TARGET_DIR", build_folder("generator")).env("OPENCL_TRACE", "1");
    let reports = [
        "1 widget was never released\n  made by clCreateWidgetKHR at user::main",
        "flags = CL_MEM_READ_ONLY) gave 0x123456",
        "clReleaseWidgetKHR: `widget` is a widget that was already released",
    ];
    assert_contains(&succeeds(&mut command), &reports);
}
