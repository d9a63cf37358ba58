//! `extension!` in other crates.

use crate::cargo::{at, cargo, project};
use kit::{assert_contains, cases, fails, root, scratch, succeeds, write, Case};

pub fn cases() -> Vec<Case> {
    cases![
        a_table_needs_no_std_no_prelude_and_no_certain_crate_name,
        a_declaration_past_a_limit_says_which
    ]
}

fn a_table_needs_no_std_no_prelude_and_no_certain_crate_name() {
    let library = r#"//! A user's crate.
        #![no_std]
        #![no_implicit_prelude]
        #![deny(warnings, missing_docs, missing_debug_implementations, unreachable_pub, unused_qualifications, clippy::pedantic)]
        #![forbid(deprecated, unused_imports, unused_variables)]
        use ::renamed::{cl_int, cl_mem};

        /// Takes a name that the macro might use.
        pub type Result = cl_int;

        /// Neither `Copy` nor `Debug`.
        #[allow(missing_debug_implementations)]
        #[repr(C)]
        pub struct Own(pub [u64; 4]);

        ::renamed::extension! {
            /// Public.
            pub struct Public = "cl_test_public" {
                /// Documented.
                fn clCreateTEST(flags_NV: u64, last: cl_int, errcode_ret: *mut cl_int,) -> cl_mem;
                pub fn clWideTEST(a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8) -> Result;
            }
            /// With parameters of other types.
            pub struct Other = "cl_test_other" {
                fn clOwnTEST(own: Own, place: &mut cl_mem, text: &u8, real: f64, call: extern "C" fn()) -> *const u8;
            }
            /// Without functions.
            pub struct Empty = "cl_test_empty" {}
        }

        /// Uses only one method of a private table.
        #[must_use]
        pub fn private() -> bool {
            ::renamed::extension! { struct Private = "cl_test_private" { fn clUnusedTEST(); } }
            unsafe { Private::load(::core::ptr::null_mut()) }.is_ok()
        }"#;
    write(scratch().join("src/lib.rs"), library);
    for (edition, features) in
        [("2018", ""), ("2024", ""), ("2018", "'debug'"), ("2024", "'debug'")]
    {
        let source = format!("{}, features = [{features}]", at(root()));
        let dependency = format!("renamed = {{ package = 'libopencl-sys', {source} }}");
        let manifest = format!(
            "[package]\nname = 'user'\nedition = '{edition}'\n[dependencies]\n{dependency}\n"
        );
        write(scratch().join("Cargo.toml"), manifest);
        let output = succeeds(cargo("declared").current_dir(scratch()).arg("clippy"));
        assert!(output.contains("Checking user") && !output.contains("warning"), "{output}");
    }
}

fn a_declaration_past_a_limit_says_which() {
    let check = |name: &str, functions: &str| {
        let main = format!("libopencl_sys::extension! {{ pub struct T = {name:?} {{ {functions} }} }} fn main() {{}}");
        let mut command = project(&at(root()), &main);
        command.arg("check");
        command
    };
    let functions = |count| String::from_iter((0..count).map(|number| format!("fn f{number}();")));
    succeeds(&mut check("cl_a", &functions(32)));
    for (name, functions, message) in [
        ("cl_a", &*functions(33), "a table has at most 32 functions"),
        ("cl_a", "fn f() -> f32;", "a table's function cannot return `f32`"),
        ("cl_a", "fn f(_: u8);", "with a name for each parameter"),
        ("", "", "the extension's name is empty"),
        ("cl_a cl_b", "", "an extension's name is one word"),
    ] {
        assert_contains(&fails(&mut check(name, functions)), &[message]);
    }
}
