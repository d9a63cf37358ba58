//! `scripts/watch` leaves a command as it is.

use super::{compiled, library, on_pocl, watched};
use kit::{assert_contains, fails, scratch, succeeds, write, Case};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

const NEVER_LOADED: &str = "OpenCL: the layer was never loaded";

pub fn cases() -> Vec<Case> {
    vec![
        on_pocl("script_keeps_input_output_folder_and_status", keeps_what_is_the_commands),
        on_pocl("script_passes_signals_both_ways", passes_signals_both_ways),
        on_pocl("script_says_if_the_layer_was_never_loaded", says_if_the_layer_was_never_loaded),
    ]
}

fn shell(text: &str) -> Command {
    let mut command = watched("sh");
    command.args(["-c", text]).current_dir(scratch());
    command
}

fn keeps_what_is_the_commands() {
    let mut command = shell("cat; pwd; echo \"$1 $OPENCL_LAYERS\"; echo error >&2; exit 42");
    command.stdin(File::open(write(scratch().join("input"), "input\n")).unwrap());
    let output = command.args(["sh", "a  *"]).env("OPENCL_LAYERS", "other.so").output().unwrap();
    let (folder, layer) = (scratch().canonicalize().unwrap(), library());
    let expected = format!("input\n{}\na  * other.so:{}\n", folder.display(), layer.display());
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert!(output.stderr.starts_with(b"error\n"), "{output:?}");
    assert_eq!(output.status.code(), Some(42));
    assert_eq!(watched("no-such-program").output().unwrap().status.code(), Some(127));
    assert_contains(&fails(&mut Command::new(command.get_program())), &["usage: "]);
}

fn passes_signals_both_ways() {
    for signal in [2, 9, 15] {
        let output = shell(&format!("kill -{signal} $$")).output().unwrap();
        assert_eq!(output.status.signal(), Some(signal), "{output:?}");
        assert!(output.stderr.starts_with(NEVER_LOADED.as_bytes()), "{output:?}");
    }
    let mut waiting =
        shell("trap 'exit 7' TERM; echo ready; for _ in $(seq 100); do sleep 0.1; done");
    let mut child = waiting.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    succeeds(Command::new("sh").args(["-c", &format!("kill {}", child.id())]));
    assert_eq!(child.wait().unwrap().code(), Some(7));
}

fn says_if_the_layer_was_never_loaded() {
    let program = compiled("mistakes.c", &[]);
    assert!(!succeeds(watched(&program).arg("name")).contains(NEVER_LOADED));
    // To the layer, that is a loader which ignores the variable.
    let output = succeeds(watched("env").args(["-u", "OPENCL_LAYERS"]).arg(&program).arg("name"));
    assert_contains(&output, &["status -46\n", NEVER_LOADED, "LD_PRELOAD="]);
}
