//! The search for the system's library.

use crate::support::*;
use kit::{assert_contains, cases, shared_library, Case};
use libopencl_sys::*;

pub fn cases() -> Vec<Case> {
    let (first, second) = (answers(1), answers(2));
    let mut cases = cases![the_first_call_loads_the_library_privately];
    cases.extend([
        with_libraries(
            "every_candidate_is_reported",
            every_candidate_is_reported,
            None,
            "int other;",
        ),
        with_libraries("unwrap_prints_the_advice", unwrap_prints_the_advice, None, "int other;"),
        with_libraries(
            "the_versioned_name_is_tried_first",
            || assert_eq!(platforms().0, 1),
            Some(&first),
            &second,
        ),
        with_libraries(
            "the_plain_name_is_tried_next",
            || assert_eq!(platforms().0, 2),
            None,
            &second,
        ),
    ]);
    cases
}

/// Hides the system's library behind two made from C. `None` is a file that is no library.
pub fn with_libraries(name: &str, test: fn(), versioned: Option<&str>, plain: &str) -> Case {
    let (versioned, plain) = (versioned.map(String::from), plain.to_owned());
    Case::new(name, test).prepare(move |command, folder| {
        match &versioned {
            Some(source) => shared_library(source, folder.join("libOpenCL.so.1")),
            None => kit::write(folder.join("libOpenCL.so.1"), "not a library"),
        };
        shared_library(&plain, folder.join("libOpenCL.so"));
        command.env("LD_LIBRARY_PATH", folder);
    })
}

fn the_first_call_loads_the_library_privately() {
    assert!(!is_mapped("libOpenCL"));
    assert_eq!(platforms(), (CL_SUCCESS, 1));
    assert!(is_mapped("libOpenCL"));
    assert!(!is_global(c"clFinish"));
    assert_eq!(
        ["clFinish", "malloc", "clFinish\0", ""].map(dynamic::provides),
        [true, false, false, false]
    );
}

fn every_candidate_is_reported() {
    let [(first, why_first), (second, why_second)] = &attempts(dynamic::load())[..] else {
        panic!("two attempts")
    };
    assert_eq!([first, second], ["libOpenCL.so.1", "libOpenCL.so"]);
    assert_contains(why_first, &["file too short"]);
    assert_eq!(why_second, "it does not export clGetPlatformIDs");
    assert_contains(
        &dynamic::load().unwrap_err().to_string(),
        &["Install a driver", "libOpenCL.so.1: ", why_first, why_second],
    );
    assert_eq!(platforms(), (CL_PLATFORM_NOT_FOUND_KHR, 0));
}

fn unwrap_prints_the_advice() {
    let panic = std::panic::catch_unwind(|| dynamic::load().unwrap()).unwrap_err();
    let message = panic.downcast_ref::<String>().unwrap();
    assert_contains(message, &["Install a driver", &dynamic::load().unwrap_err().to_string()]);
}
