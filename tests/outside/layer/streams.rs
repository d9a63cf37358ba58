//! A report does no harm, whatever has become of standard error.

use super::{compiled, on_pocl, reports, watched};
use kit::{assert_contains, scratch, succeeds, Case};

pub fn cases() -> Vec<Case> {
    vec![
        on_pocl("no_report_lands_in_a_file_of_the_programs", no_report_lands_in_a_file),
        on_pocl("a_broken_pipe_neither_kills_nor_changes_errno", a_broken_pipe_does_no_harm),
        on_pocl("a_daemon_does_not_keep_standard_error_open", || {
            succeeds(watched(compiled("streams.c", &[])).arg("daemon"));
        }),
        on_pocl("an_exit_from_a_callback_has_the_last_line", an_exit_has_the_last_line),
    ]
}

fn no_report_lands_in_a_file() {
    let (program, data) = (compiled("streams.c", &[]), scratch().join("data"));
    let output = succeeds(watched(&program).arg("closed").arg(&data));
    assert_eq!(reports(&output).0, ["clFinish failed with CL_INVALID_COMMAND_QUEUE (-36)"]);
    assert_eq!(succeeds(watched(&program).arg("all closed").arg(&data)), "errno stays\n");
    assert_eq!(std::fs::read_to_string(data).unwrap(), "");
}

fn a_broken_pipe_does_no_harm() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = watched(compiled("streams.c", &[])).arg("plain").stderr(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"errno stays\n"[..]));
}

fn an_exit_has_the_last_line() {
    let output = succeeds(watched(compiled("streams.c", &[])).arg("callback"));
    assert_contains(&output, &["the layer watched 4 calls", "It could not check leaks"]);
}
