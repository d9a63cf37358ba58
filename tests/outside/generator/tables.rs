//! Slips in the generator's data files.

use super::generator;
use kit::{assert_contains, cases, fails, root, scratch, succeeds, write, Case};
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn cases() -> Vec<Case> {
    cases![
        generator_stops_at_a_malformed_line,
        generator_stops_at_a_row_that_names_what_is_not_there,
        generator_stops_at_what_applies_to_nothing_only_with_the_pinned_headers,
        generator_stops_at_a_function_without_a_sentence_only_with_the_pinned_headers,
        generator_stops_at_a_command_without_a_row_only_with_the_pinned_headers,
        generator_stops_at_a_renamed_parameter_only_with_the_pinned_headers,
    ]
}

const RULES: &str = "checked/rules.txt";
const ANSWERS: &str = "query-answers.tsv";
const VENDORS: &str = "vendors/query-answers.tsv";

/// A file, some of its text, what replaces that, and what the generator must then say.
type Slip = (&'static str, &'static str, &'static str, &'static str);

/// The generator without features, which reads a copy of its files.
fn in_a_copy() -> Command {
    let mut copy = Command::new("cp");
    succeeds(
        copy.current_dir(root()).args(["-R", "generator", "khronos-headers", "src"]).arg(scratch()),
    );
    let mut command = generator("");
    command.env("CARGO_MANIFEST_DIR", scratch());
    command
}

/// Makes the slip in the copy, and gives the message with the file and the slip's last line.
fn plant(&(file, from, to, message): &Slip) -> String {
    let path = scratch().join("generator").join(file);
    let text = fs::read_to_string(&path).unwrap();
    let (before, after) = text.split_once(from).unwrap_or_else(|| panic!("no {from:?} in {file}"));
    write(path, [before, to, after].concat());
    format!("generator/{file}:{}: {message}", [before, to].concat().lines().count())
}

fn each_stops(slips: &[Slip]) {
    let mut generator = in_a_copy();
    for slip @ (file, ..) in slips {
        let expected = plant(slip);
        assert_contains(&fails(&mut generator), &[&expected]);
        let file = Path::new("generator").join(file);
        fs::copy(root().join(&file), scratch().join(file)).unwrap();
    }
}

fn generator_stops_at_a_malformed_line() {
    each_stops(&[
        (
            RULES,
            "first   rectangle_end(buffer",
            "frist   rectangle_end(buffer",
            "`frist` is no keyword",
        ),
        (RULES, "safety  The value", "saftey  The value", "`saftey` is no keyword"),
        (RULES, "generic T: Channel", "generic", "expected a keyword and its text"),
        (RULES, "for     %BufferRect", "for     %BufferRect\nfor     %", "a rule has one `for`"),
        (RULES, "generic T: Channel", "gives   A\ngives   B", "this repeats a `gives`"),
        (RULES, "see     value: %", "see     value", "expected `NAME: TYPE`"),
        (RULES, "see     value: %", "take    value: %", "`take` has a checked type"),
        (RULES, "padded_color($1)", "padded_color($2)", "a $ here stands for nothing"),
        (RULES, "check($call)", "check(call)", "`around` has a $call"),
        (RULES, "# ---- Values", "for     clFinish", "this rule does nothing"),
        (
            RULES,
            "# ---- Values",
            "take    %: *const struct | &$T1\n\ntake    %: *const struct | &$T1",
            "this repeats",
        ),
        (
            ANSWERS,
            "CL_MEM_SIZE\tclGetMemObjectInfo\t",
            "CL_MEM_SIZE clGetMemObjectInfo ",
            "expected 3 cells",
        ),
        (ANSWERS, "CL_MEM_SIZE\t", "CL_MEM_SIZE \t", "a cell is empty, or has spaces around it"),
        (
            ANSWERS,
            "CL_MEM_HOST_PTR\t",
            "CL_MEM_SIZE\t",
            "this repeats generator/query-answers.tsv:",
        ),
        (VENDORS, "\toverride", "", "this repeats generator/query-answers.tsv:"),
        (VENDORS, "CL_DEVICE_TOPOLOGY_AMD", "CL_DEVICE_OTHER_AMD", "there is no earlier row"),
        ("checked/exempt.txt", "clIcd%: ", "clIcd% ", "expected 2 cells, parted by `: `"),
    ]);
}

fn generator_stops_at_a_row_that_names_what_is_not_there() {
    each_stops(&[
        (ANSWERS, "\tclGetPipeInfo", "\tclGetPypeInfo", "the headers have no such query function"),
        (ANSWERS, "\tcl_build_status", "\tcl_build_state", "the headers have no such type"),
        ("tables/types-by-name.tsv", "\tcl_uchar", "\tcl_byte", "the headers have no such type"),
        ("tables/versions.tsv", "\t1.1", "\t1.3", "OpenCL has no such version"),
    ]);
}

fn generator_stops_at_what_applies_to_nothing_only_with_the_pinned_headers() {
    let mut generator = in_a_copy();
    let slips = [
        (
            RULES,
            "for     %BufferRect",
            "for     %BufferRect/clNoSuch",
            "`clNoSuch` applies to nothing",
        ),
        (RULES, "%origin/region:", "%origin/region/regoin:", "`regoin` applies to nothing"),
        (RULES, "# ---- Results", "take    no_such: % | -", "this rule applies to nothing"),
        (ANSWERS, "CL_MEM_OFFSET", "CL_MEM_OFSET", "`CL_MEM_OFSET` applies to nothing"),
        ("tables/irregular.tsv", "_DEVICE_DEFAULT", "_DEFAULT", "`CL_QUEUE_DEFAULT` applies"),
        ("tables/versions.tsv", "_PRIVATE_MEM_SIZE", "_PRIVATE", "`CL_KERNEL_PRIVATE` applies"),
        ("tables/adapted.tsv", "FillImageKHR", "FillKHR", "`clCommandFillKHR` applies"),
        ("docs/parameters.tsv", "(kernel_name)", "(name)", "`clCreateKernel(name)` applies"),
        ("left-out.txt", "type __cl_", "tpye __cl_", "`tpye __cl_%` applies"),
        // An earlier row always wins over this one.
        ("tables/types-by-name.tsv", "# The rest.", "CL_M_E\tcl_double", "`CL_M_E` applies"),
    ];
    let expected = slips.each_ref().map(plant);
    assert_contains(&fails(&mut generator), &expected.each_ref().map(String::as_str));
    succeeds(generator.env("OPENCL_HEADERS_DIR", root().join("khronos-headers")));
}

fn generator_stops_at_a_function_without_a_sentence_only_with_the_pinned_headers() {
    let mut generator = in_a_copy();
    plant(&("docs/sentences.tsv", "clFinish\t", "# ", ""));
    let message = "say what clFinish does, in generator/docs/sentences.tsv";
    assert_contains(&fails(&mut generator), &[message]);
    succeeds(generator.env("OPENCL_HEADERS_DIR", root().join("khronos-headers")));
}

fn generator_stops_at_a_command_without_a_row_only_with_the_pinned_headers() {
    let mut generator = in_a_copy();
    for (row, name) in
        [("/clCommandFillBufferKHR", "clCommandFillBufferKHR"), ("/clEnqueueTask", "clEnqueueTask")]
    {
        plant(&("debug/commands.tsv", row, "", ""));
        let message = format!("say what {name} does, in generator/debug/commands.tsv");
        assert_contains(&fails(&mut generator), &[&message]);
    }
    succeeds(generator.env("OPENCL_HEADERS_DIR", root().join("khronos-headers")));
}

fn generator_stops_at_a_renamed_parameter_only_with_the_pinned_headers() {
    let (mut generator, header) = (in_a_copy(), "khronos-headers/CL/cl.h");
    let text = fs::read_to_string(root().join(header)).unwrap();
    let names = [
        ("dst_buffer", "commands.tsv", "clEnqueueCopyBuffer"),
        ("execution_status", "actions.tsv", "clSetUserEventStatus"),
    ];
    for (name, table, function) in names {
        let (before, after) = text.split_once(&format!("\n{function}(")).unwrap();
        let after = after.replacen(name, "renamed", 1);
        write(scratch().join(header), format!("{before}\n{function}({after}"));
        let message = format!("{function} has no parameter `{name}`");
        assert_contains(&fails(&mut generator), &[&format!("generator/debug/{table}:"), &message]);
    }
    succeeds(generator.env("OPENCL_HEADERS_DIR", scratch().join("khronos-headers")));
}
