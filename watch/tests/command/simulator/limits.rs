//! Which launches are replayed, for how long, and what the summary says of the rest.

use super::{assert_clean, launch, SIMULATED};
use crate::support::*;
use kit::{assert_contains, scratch, write, Case};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

pub fn cases() -> Vec<Case> {
    let tests: [(_, fn()); 9] = [
        ("one_source_that_is_built_often_is_replayed_for_three_sizes", three_sizes),
        ("an_aim_gets_all_groups_of_a_late_launch", aim),
        ("a_replay_ends_at_its_limit_on_time", limit_on_time),
        ("a_replay_ends_at_its_limit_on_memory", limit_on_memory),
        ("large_memory_gets_no_races_and_larger_no_replay", large_memory),
        ("a_signal_ends_the_wait_and_leaves_nothing", interrupted_wait),
        ("a_crash_and_strange_output_are_never_clean", faulty_oclgrind),
        ("without_oclgrind_the_summary_says_how_to_get_it", without_oclgrind),
        ("the_options_turn_it_off", turned_off),
    ];
    tests.map(|(name, test)| Case::new(format!("simulator::{name}"), test)).into()
}

const FILL: &str = "kernel void k(global int *v) {{ v[i] = i; }";
/// It reads out of bounds at the work-item that it is given.
const WRONG_AT: &str = "kernel void k(global int *v, int at) {{ if (i == at) v[0] = v[-1]; }";
const WRONG: &str = "kernel `k` reads 4 bytes outside argument 0, `global int* v`";
/// It ends on the device, and never in the simulator.
const ENDLESS: &str = "kernel void k(global int *v) {\n#ifdef __SPIR__\nwhile (v[1]) {}\n#endif\n}";

/// Puts a script before the real Oclgrind, which it may run as `$real`.
fn with_oclgrind<'a>(command: &'a mut Command, script: &str) -> &'a mut Command {
    let path = env::var("PATH").unwrap();
    let script = format!("#!/bin/sh\nreal=$(PATH='{path}' command -v oclgrind)\n{script}\n");
    let file = write(scratch().join("bin/oclgrind"), script);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    command.env("PATH", format!("{}:{path}", scratch().join("bin").display()))
}

fn three_sizes() {
    let rebuilt = "rebuild buffer:64 run:8:8 ".repeat(10);
    let mut command = launch(&[], FILL, "", &format!("{rebuilt}run:16:8 run:24:8 run:32:8"));
    assert_clean(&run(with_oclgrind(&mut command, "echo >>replays; exec $real \"$@\"")));
    assert_eq!(fs::read_to_string(scratch().join("replays")).unwrap().lines().count(), 3);
}

fn aim() {
    let steps = "buffer:8 int:-1 run:8192:8 run:8192:8 same int:4000 run:8192:8";
    assert_clean(&run(&mut launch(&["--simulate=k:2"], WRONG_AT, "", steps)));
    let aimed = run(&mut launch(&["--simulate=k:3", "--simulate=other"], WRONG_AT, "", steps));
    aimed.assert(0, &[WRONG], "1 error");
    assert_contains(
        &aimed.errors,
        &["work-item 4000 reads", "not checked: launch 1 of kernel `other`"],
    );
}

fn limit_on_time() {
    let run =
        run(launch(&[], ENDLESS, "", "buffer:2 run:1:1").env("OPENCL_WATCH_REPLAY_SECONDS", "1"));
    run.assert(0, &[], "0 errors");
    assert_contains(run.summary(), &["0 of 1 kernel", "since its replay takes more than 1 s"]);
}

fn limit_on_memory() {
    let source = "kernel void k(global int *v) {\n#ifdef __SPIR__\n\
        int huge[1 << 29], more[1 << 29]; *v = huge[*v] + more[*v];\n#endif\n}";
    let run = run(&mut launch(&[], source, "", "buffer:2 run:1:1"));
    run.assert(0, &[], "0 errors");
    assert_contains(run.summary(), &["0 of 1 kernel", "since its replay needs more than 3072 MiB"]);
}

fn large_memory() {
    let large = run(&mut launch(&[], WRONG_AT, "", "buffer:10000000 int:0 run:8:8"));
    large.assert(0, &[WRONG], "1 error");
    assert_contains(large.summary(), &[SIMULATED, "not checked: races in kernel `k`"]);
    let larger = run(&mut launch(&[], WRONG_AT, "", "buffer:67108865 int:0 run:8:8"));
    larger.assert(0, &[], "0 errors");
    assert_contains(larger.summary(), &["0 of 1 kernel", "more than 256 MiB"]);
}

fn interrupted_wait() {
    let mut command = launch(&["--simulate=k"], ENDLESS, "", "buffer:2 run:1:1 wait");
    let mut child = start(with_oclgrind(&mut command, "echo $$ >replay; exec $real \"$@\""));
    let children = format!("/proc/{0}/task/{0}/children", child.id());
    drop(child.stdin.take());
    let replay = || fs::read_to_string(scratch().join("replay")).unwrap_or_default();
    wait_until(|| replay().ends_with('\n') && fs::read_to_string(&children).unwrap().is_empty());
    send_signal("TERM", &child);
    let run = finish(child);
    run.assert(0, &[], "0 errors");
    assert_contains(run.summary(), &["since the command ended before its replay did"]);
    assert!(!fs::exists(format!("/proc/{}", replay().trim())).unwrap());
    assert_eq!(folders_in(&temporary()).len(), 0);
}

fn faulty_oclgrind() {
    let faults = [
        ("kill -SEGV $$", "Oclgrind crashed with signal 11"),
        ("exit 0", "Oclgrind ended early"),
        (
            "echo A new kind of error >&2; exec $real \"$@\"",
            "Oclgrind said what we cannot read: A new kind",
        ),
    ];
    for (script, reason) in faults {
        let run = run(with_oclgrind(&mut launch(&[], FILL, "", "buffer:8 run:8:8"), script));
        run.assert(0, &[], "0 errors");
        assert_contains(run.summary(), &["0 of 1 kernel", reason]);
    }
}

fn without_oclgrind() {
    // PoCL links a kernel with the system's tools, so the program gets the usual path.
    compiled("launch.c", &[]);
    let path = format!("PATH={}", env::var("PATH").unwrap());
    let source = "kernel void k() {}";
    let words = ["/usr/bin/env", &path, "./launch", source, "", "run:1:1"];
    let plain = run(watch(&["--allow=leak"]).args(words).env("PATH", ""));
    plain.assert(0, &[], "0 errors");
    assert_contains(
        plain.summary(),
        &["not checked: the inside of kernels", "apt install oclgrind"],
    );
    let aimed = run(watch(&["--simulate=k"]).args(words).env("PATH", ""));
    assert_eq!(aimed.status.code(), Some(125));
}

fn turned_off() {
    for option in ["--no-simulate", "--host-only"] {
        let run = run(&mut launch(&[option], WRONG_AT, "", "buffer:1024 int:-1 run:8:8"));
        run.assert(0, &[], "0 errors");
        assert_contains(run.summary(), &["no kernel was simulated"]);
    }
}
