//! The program runs as it does alone, and no report is lost whatever its processes do.

use crate::support::*;
use kit::{assert_contains, cases, scratch, succeeds, write, Case};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        input_output_folder_and_status_are_the_programs,
        signal_masks_and_descriptors_are_the_programs,
        closed_output_reaches_the_reader,
        signals_reach_the_program,
        a_death_by_signal_stays_one_after_the_report_and_the_summary,
        the_program_goes_on_when_the_command_is_killed,
        a_child_that_outlives_the_command_goes_on,
        a_child_that_starts_after_the_command_is_undisturbed,
        reports_come_with_all_descriptors_closed,
        the_limit_on_repeats_holds_across_forks,
        a_million_repeats_take_bounded_memory_and_hide_no_other_report,
        each_of_64_processes_gets_its_first_report,
        within_itself_it_prints_once_and_both_count,
    ];
    let terminal = cases![the_terminal_is_the_programs_and_ctrl_c_comes_once];
    cases.extend(terminal.into_iter().map(|case| case.needs_program("script")));
    cases
}

fn shell(script: &str) -> std::process::Command {
    watch(&["sh", "-c", script])
}

fn input_output_folder_and_status_are_the_programs() {
    let input = File::open(write(scratch().join("input"), "input\n")).unwrap();
    let run = run(shell("cat; pwd; echo error >&2; exit 42").stdin(input));
    assert_eq!(run.output, format!("input\n{}\n", scratch().canonicalize().unwrap().display()));
    assert!(run.errors.starts_with("error\nOpenCL: "), "{run:#?}");
    assert_eq!(run.status.code(), Some(42));
}

fn signal_masks_and_descriptors_are_the_programs() {
    // The first 28 signals. Some later ones are the C library's own.
    let masks = r"sed -nE 's/^(SigBlk|SigIgn).*(.{7})$/\1 \2/p' /proc/self/status";
    let tools = [masks, "ls /proc/self/fd"];
    let set_ups = ["", "trap '' PIPE HUP INT CHLD; exec <&- 7</dev/null;"];
    for (set_up, tool) in set_ups.into_iter().flat_map(|it| tools.map(|tool| (it, tool))) {
        let [plain, watched] = ["", COMMAND].map(|wrapper| {
            run(in_scratch("bash").args(["-c", &format!("{set_up} exec {wrapper} {tool}")]))
        });
        assert!(watched.status.success() && !plain.output.is_empty(), "{watched:#?}");
        assert_eq!(watched.output, plain.output);
    }
}

fn closed_output_reaches_the_reader() {
    let mut child = start(&mut shell("echo ready; exec >&-; read -r _"));
    assert_eq!(child.stdout.as_mut().unwrap().read_to_end(&mut Vec::new()).unwrap(), 0);
    assert!(child.try_wait().unwrap().is_none());
    finish(child);
}

fn signals_reach_the_program() {
    for signal in ["TERM", "INT", "HUP", "USR1"] {
        let script = format!("trap 'exit 7' {signal}; echo ready; while :; do sleep 0.05; done");
        // A shell cannot trap what the tests' own parent has ignored.
        let child =
            start(in_scratch("env").args(["--default-signal", COMMAND, "sh", "-c", &script]));
        send_signal(signal, &child);
        finish(child).assert(7, &[], "0 errors");
    }
}

fn a_death_by_signal_stays_one_after_the_report_and_the_summary() {
    compile_steps();
    for signal in [9, 15] {
        let steps = ["./steps", "error", "signal", &signal.to_string()];
        let run = run(watch(&["--error-exitcode=9"]).args(steps));
        assert_eq!((run.status.signal(), run.headlines()), (Some(signal), vec![ERROR]), "{run:#?}");
        assert!(run.summary().starts_with("1 error and 0 warnings in 10 calls"), "{run:#?}");
    }
    let crash = run(&mut shell("./steps failure; ulimit -c 0; kill -SEGV $$"));
    assert_eq!((crash.status.signal(), crash.headlines()), (Some(11), vec![FAILURE]));
}

fn the_program_goes_on_when_the_command_is_killed() {
    compile_steps();
    let steps = ["./steps", "say", "ready", "wait", "error", "repeat", "1000", "say", "done"];
    let mut child = start(&mut watch(&steps));
    let input = child.stdin.take();
    child.kill().unwrap();
    child.wait().unwrap();
    drop(input);
    let run = finish(child);
    assert_eq!((&*run.output, &*run.errors), ("done\n", ""));
}

/// Runs a script whose child reads from descriptor 3 until the command has ended.
fn after_the_end(script: &str) -> Run {
    let mut child = start(&mut shell(&format!("exec 3<&0; {script}")));
    let input = child.stdin.take();
    child.wait().unwrap();
    drop(input);
    finish(child)
}

fn a_child_that_outlives_the_command_goes_on() {
    compile_steps();
    let child = "./steps failure say ready wait error say done <&3 >log";
    let script = format!("({child}; cat log) & until [ -s log ]; do sleep 0.02; done; echo");
    let run = after_the_end(&script);
    assert_eq!((&*run.output, run.headlines()), ("ready\ndone\n", vec![FAILURE]));
    assert_contains(run.summary(), &["not checked: the leaks of 1 process"]);
    assert_eq!(folders_in(&temporary()).len(), 0);
}

pub fn a_child_that_starts_after_the_command_is_undisturbed() {
    compile_steps();
    let run = after_the_end("(read -r _ <&3; ./steps error say done 2>&1) & echo");
    assert_eq!((&*run.output, run.headlines()), ("done\n", vec![]));
}

fn reports_come_with_all_descriptors_closed() {
    compile_steps();
    run(&mut watch(&["./steps", "failure", "close", "error"])).assert(0, &[FAILURE, ERROR], "1 e");
}

fn the_limit_on_repeats_holds_across_forks() {
    compile_steps();
    let run = run(&mut watch(&["--json=out", "./steps", "children", "8"]));
    run.assert(0, &[FAILURE; 3], "0 errors and 3 warnings in 14 calls");
    assert_eq!(run.errors.matches("further repeats are not shown").count(), 1);
    let lines = json_lines("out");
    assert_ne!(lines[0]["pid"], lines[1]["pid"]);
}

fn peak_kib(child: &std::process::Child) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

fn a_million_repeats_take_bounded_memory_and_hide_no_other_report() {
    compile_steps();
    let steps = ["./steps", "repeat", "1000000", "error", "say", "ready", "wait"];
    let child = start(&mut watch(&steps));
    assert!(peak_kib(&child) < 64 << 10, "{} KiB", peak_kib(&child));
    let headlines = [FAILURE, FAILURE, FAILURE, ERROR];
    finish(child).assert(0, &headlines, "1 error and 3 warnings in 1,000,012 calls");
}

fn each_of_64_processes_gets_its_first_report() {
    compile_steps();
    // Without symbols, a place has the program's name. So no two processes share one.
    succeeds(in_scratch("strip").arg("steps"));
    let script = "for n in $(seq 64); do cp steps p$n; done; \
        for n in $(seq 64); do ./p$n repeat 100 & done; wait; echo ready; read -r _ || :";
    // The reports would fill a pipe.
    let redirected = ["-c", "exec \"$@\" 2>errors", "sh", COMMAND, "sh", "-c", script];
    let child = start(in_scratch("sh").args(redirected));
    assert!(peak_kib(&child) < 64 << 10, "{} KiB", peak_kib(&child));
    let run = finish(child);
    let run = Run { errors: fs::read_to_string(scratch().join("errors")).unwrap(), ..run };
    run.assert(0, &[FAILURE; 64 * 3], "0 errors and 192 warnings in 6,784 calls");
}

fn within_itself_it_prints_once_and_both_count() {
    compile_steps();
    let inner = [COMMAND, "./steps", "error", "suspicion"];
    let run = run(watch(&["--error-exitcode=9", "--json=out"]).args(inner));
    let summary =
        "1 error and 0 warnings in 15 calls and 0 launches. 1 suspicion is hidden: see --strict";
    run.assert(9, &[ERROR, summary], summary);
    assert_eq!(json_lines("out").len(), 2);
}

fn the_terminal_is_the_programs_and_ctrl_c_comes_once() {
    let program = "trap 'echo interrupted' INT; test -t 0 -a -t 1 -a -t 2 && echo ready; \
        until [ -e done ]; do sleep 0.05; done; exit 7";
    write(scratch().join("program"), program);
    let line = format!("exec env --default-signal {COMMAND} sh program");
    let mut script = in_scratch("script");
    script.args(["-qefc", &line, "log"]).env("TERM", "xterm").env_remove("NO_COLOR");
    let mut child = start(&mut script);
    child.stdin.as_mut().unwrap().write_all(b"\x03").unwrap();
    wait_until(|| fs::read_to_string(scratch().join("log")).unwrap().contains("interrupted"));
    write(scratch().join("done"), "");
    wait_until(|| child.try_wait().unwrap().is_some());
    let run = finish(child);
    assert_eq!((run.status.code(), run.output.matches("interrupted").count()), (Some(7), 1));
    assert_contains(&run.output, &["\x1b[1mOpenCL: 0 errors"]);
}
