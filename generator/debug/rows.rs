//! What a function does, from its row in `commands.tsv` or `actions.tsv`.

use crate::generator::rewrite::Signature;
use crate::generator::{error::Result, model::Model, pattern::fits, table::Row};

pub struct Behavior {
    /// The row's action, or its kind of command.
    pub action: &'static str,
    /// An `Action`, as Rust.
    pub text: String,
}

/// With other headers than the pinned ones, a function that fits no row does something unknown.
pub fn behavior(name: &str, signature: &Signature, model: &Model) -> Result<Behavior> {
    let is_command = fits("clEnqueue%/clCommand%", name);
    let table = if is_command { &model.tables.commands } else { &model.tables.actions };
    let cells = match table.row(name).map(|row| (row, require_parameters(row, name, signature))) {
        Some((row, Ok(()))) => &row.values[..],
        Some((_, Err(fault))) if model.is_pinned => return Err(fault),
        None if is_command && model.is_pinned => {
            return Err(format!("say what {name} does, in generator/debug/commands.tsv"))
        }
        _ if is_command => &["Opaque", "-", "-"],
        _ => &["Other", "-"],
    };
    let text = match *cells {
        [kind, blocks, operands] => command(signature, kind, blocks, operands),
        _ => format!("Action::{}", cells[0]),
    };
    Ok(Behavior { action: cells[0], text })
}

/// The words of a cell, each with the sign that follows it.
fn words(cell: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_sign = |c: char| !c.is_alphanumeric() && c != '_';
    cell.split_inclusive(is_sign)
        .map(move |piece| piece.split_at(piece.trim_end_matches(is_sign).len()))
}

fn is_parameter(&(word, sign): &(&str, &str)) -> bool {
    word.starts_with(char::is_lowercase) && sign != "("
}

fn require_parameters(row: &Row, function: &str, signature: &Signature) -> Result<()> {
    for (name, _) in row.values.iter().flat_map(|cell| words(cell)).filter(is_parameter) {
        let is_there = signature.parameter(name).is_some();
        row.line.require(is_there, &format!("{function} has no parameter `{name}`"))?;
    }
    Ok(())
}

fn as_rust(cell: &str) -> String {
    let word = |it: (&str, &str)| [if is_parameter(&it) { "P::" } else { "" }, it.0, it.1].concat();
    words(cell).filter(|_| cell != "-").map(word).collect()
}

fn command(signature: &Signature, kind: &str, blocks: &str, operands: &str) -> String {
    let position = |types| signature.parameters.iter().position(|it| fits(types, &it.ty));
    let named = |at: usize| format!("P::{}", signature.parameters[at].name);
    let optional = |it: Option<String>| it.map_or("None".into(), |it| format!("Some({it})"));
    let [queue, command_buffer, end] =
        ["%cl_command_queue", "cl_command_buffer_khr", "*mut cl_event/*mut cl_sync_point_khr"]
            .map(|types| optional(position(types).map(named)));
    let waits = position("*const cl_event/*const cl_sync_point_khr").filter(|&at| at > 0);
    let waits = optional(waits.map(|at| format!("({}, {})", named(at - 1), named(at))));
    let blocks = optional((blocks != "-").then(|| as_rust(blocks)));
    format!(
        "Action::Command(&Command {{ kind: CommandKind::{}, queue: {queue}, command_buffer: {command_buffer}, \
         waits: {waits}, end: {end}, blocks: {blocks}, operands: &[{}] }})",
        as_rust(kind),
        as_rust(operands)
    )
}
