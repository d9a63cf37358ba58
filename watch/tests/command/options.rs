//! What is shown, what counts as an error, and what the options refuse.

use crate::support::*;
use kit::{assert_contains, cases, scratch, write, Case};
use serde_json::json;

pub fn cases() -> Vec<Case> {
    cases![
        a_right_program_gets_only_the_summary,
        only_an_error_or_no_call_gives_the_exit_code,
        deny_makes_a_warning_an_error_and_shows_it,
        deny_unchecked_fails_a_run_with_a_gap,
        allow_goes_by_kind_function_and_place_and_beats_deny,
        suppressions_are_read_as_editors_save_them,
        own_errors_give_125_and_run_nothing,
        options_end_at_the_first_other_word,
        json_has_each_shown_report_and_the_summary,
        json_that_cannot_be_written_fails_the_run,
        a_log_and_a_name_stay_text,
        trace_prints_each_call_and_counts_none_as_a_report,
        strict_shows_suspicions_and_single_leaks,
    ]
}

fn steps(options: &[&str], steps: &[&str]) -> Run {
    run(watch(options).arg("./steps").args(steps))
}

fn a_right_program_gets_only_the_summary() {
    compile_steps();
    let run = steps(&["--error-exitcode=9", "--deny=unchecked"], &[]);
    assert_eq!(run.errors, "OpenCL: 0 errors and 0 warnings in 6 calls and 0 launches\n");
    assert!(run.status.success());
}

fn only_an_error_or_no_call_gives_the_exit_code() {
    compile_steps();
    let failing = ["--error-exitcode", "9"];
    steps(&[], &["error"]).assert(0, &[ERROR], "1 error and 0 warnings");
    steps(&failing, &["error"]).assert(9, &[ERROR], "1 error and 0 warnings");
    steps(&failing, &["error", "exit", "3"]).assert(9, &[ERROR], "1 error and 0 warnings");
    steps(&failing, &["failure", "exit", "3"]).assert(3, &[FAILURE], "0 errors and 1 warning");
    let nothing = run(watch(&failing).arg("true"));
    nothing.assert(9, &[], "0 errors and 0 warnings in 0 calls");
    assert_contains(nothing.summary(), &["not checked: the whole program"]);
}

fn strict_shows_suspicions_and_single_leaks() {
    compile_steps();
    let plain = steps(&[], &["suspicion", "leak"]);
    plain.assert(0, &[], "0 errors and 0 warnings");
    let hints =
        ["1 suspicion is hidden: see --strict", "1 object was made once and never released"];
    assert_contains(plain.summary(), &hints);
    let by_variable = run(watch(&["./steps", "suspicion", "leak"]).env("OPENCL_STRICT", "1"));
    for strict in [steps(&["--strict"], &["suspicion", "leak"]), by_variable] {
        assert!(strict.summary().starts_with("0 errors and 2 warnings"), "{strict:#?}");
        assert_contains(
            &strict.errors,
            &[&place("steps.c", "suspicion"), &place("steps.c", "leak")],
        );
        assert!(!strict.summary().contains("--strict"));
    }
    let two = ["2 buffers were never released"];
    steps(&[], &["leak", "leak"]).assert(0, &two, "0 errors and 1 warning");
}

fn deny_makes_a_warning_an_error_and_shows_it() {
    compile_steps();
    for kind in ["failure", "suspicion", "leak"] {
        let run = steps(&["--error-exitcode=9", "--deny", kind], &[kind]);
        assert_eq!((run.status.code(), run.headlines().len()), (Some(9), 1), "{run:#?}");
        assert_contains(&run.errors, &[&place("steps.c", kind), "OpenCL: 1 error and 0 warnings"]);
    }
}

fn deny_unchecked_fails_a_run_with_a_gap() {
    compile_steps();
    let with = |options: &[&str]| {
        run(watch(&["--error-exitcode=9"]).args(options).args(["sh", "-c", "./steps signal 9; :"]))
    };
    let gap = with(&[]);
    gap.assert(0, &[], "0 errors");
    assert_contains(gap.summary(), &["not checked: the leaks of 1 process"]);
    with(&["--deny=unchecked"]).assert(9, &[], "1 error");
    with(&["--deny=unchecked", "--allow=unchecked:leaks"]).assert(0, &[], "0 errors");
}

fn allow_goes_by_kind_function_and_place_and_beats_deny() {
    compile_steps();
    let with = |value| steps(&["--deny=failure", "--allow", value], &["failure", "error"]);
    for value in ["failure", "failure:CreateBuf", "failure:programs/*.c", "failure:fail"] {
        let run = with(value);
        run.assert(0, &[ERROR], "1 error and 0 warnings");
        assert_contains(run.summary(), &["1 report was allowed"]);
    }
    for value in ["leak", "failure:CreateImage", "failure:.c*programs", "mapped:fail"] {
        with(value).assert(0, &[FAILURE, ERROR], "2 errors");
    }
}

fn suppressions_are_read_as_editors_save_them() {
    compile_steps();
    let files = [
        "failure:clCreateBuffer\nmapped\n",
        "\u{feff}Failure : clCreateBuffer \r\n\r\n# a comment\r\n\tMAPPED # another",
    ];
    for text in files {
        write(scratch().join("allowed"), text);
        steps(&["--suppressions=allowed"], &["failure", "error"]).assert(
            0,
            &[],
            "0 errors and 0 w",
        );
    }
}

fn own_errors_give_125_and_run_nothing() {
    write(scratch().join("allowed"), "leak\r\n\r\nleek:main\r\n");
    let refusals = [
        ("--suppressions=allowed", "allowed:3: there is no kind `leek`. The kinds are argument, "),
        ("--suppressions=missing", "cannot read missing"),
        ("--json=missing/file", "cannot write missing/file"),
        ("--allow=leek", "there is no kind `leek`"),
        ("--allow=leak:", "the pattern after `:` is missing"),
        ("--deny=leak:main", "there is no kind `leak:main`"),
        ("--error-exitcode=256", "1..=255"),
        ("--simulate=blur:0", "the first is 1"),
        ("--stricter", "unexpected argument"),
    ];
    for (option, message) in refusals {
        let run = run(&mut watch(&[option, "echo", "ran"]));
        assert_eq!((run.status.code(), &*run.output), (Some(125), ""), "{run:#?}");
        assert_contains(&run.errors, &[message]);
    }
    let code = |words: &[&str]| run(&mut watch(words)).status.code();
    let codes = [code(&[]), code(&["./allowed"]), code(&["no-such-program"]), code(&["--help"])];
    assert_eq!(codes, [125, 126, 127, 0].map(Some));
}

fn options_end_at_the_first_other_word() {
    let words = ["printf", "%s,", "--strict", "--", "--help", "a  *"];
    for before in [&[][..], &["--"], &["--strict"], &["--strict", "--strict"]] {
        assert_eq!(run(watch(before).args(words)).output, "--strict,--,--help,a  *,");
    }
    assert_eq!(run(&mut watch(&["echo", "--", "--json"])).output, "-- --json\n");
}

fn json_has_each_shown_report_and_the_summary() {
    compile_steps();
    let script = "echo $$; exec ./steps error suspicion failure wait";
    let child = start(&mut watch(&["--json=out", "sh", "-c", &format!("echo; {script}")]));
    wait_until(|| {
        std::fs::read_to_string(scratch().join("out")).unwrap().matches('\n').count() == 2
    });
    let run = finish(child);
    let [error, failure, summary] = &json_lines("out")[..] else { panic!("{run:#?}") };
    let expected = json!({
        "kind": "mapped",
        "error": true,
        "text": run.errors.split("\nOpenCL: ").next(),
        "function": "clEnqueueWriteBuffer",
        "kernel": null,
        "file": source("steps.c"),
        "line": line("steps.c", "error"),
        "pid": run.output.trim().parse::<u32>().unwrap(),
    });
    assert_eq!(error, &expected);
    assert_eq!((&failure["kind"], &failure["error"]), (&json!("failure"), &json!(false)));
    let fields = ["kind", "errors", "warnings", "calls", "launches", "unchecked"];
    assert_eq!(json!(fields.map(|field| &summary[field])), json!(["summary", 1, 1, 16, 0, []]));
}

fn json_that_cannot_be_written_fails_the_run() {
    let run = run(&mut watch(&["--json=/dev/full", "true"]));
    assert_eq!(run.status.code(), Some(125));
    assert_contains(&run.errors, &["OpenCL: 0 errors", "cannot write /dev/full"]);
}

fn a_log_and_a_name_stay_text() {
    let run = run(watch(&["--json=out"]).arg(compiled("bad_text.c", &[])));
    assert_eq!(run.headlines().len(), 2, "{run:#?}");
    assert!(!run.errors.contains(['\x1b', '\r']), "{run:#?}");
    let lines = json_lines("out");
    assert_contains(lines[0]["text"].as_str().unwrap(), &["\"quoted\\ "]);
    assert_contains(lines[1]["text"].as_str().unwrap(), &["a\"\\u{1b}[2J"]);
    assert_eq!(lines.len(), 3);
}

fn trace_prints_each_call_and_counts_none_as_a_report() {
    compile_steps();
    let run = steps(&["--trace", "--json=out"], &["repeat", "5"]);
    assert_eq!(run.headlines().iter().filter(|it| it.starts_with("clCreateBuffer(")).count(), 5);
    assert!(run.summary().starts_with("0 errors and 3 warnings in 11 calls"), "{run:#?}");
    assert_eq!(json_lines("out").len(), 4);
}
