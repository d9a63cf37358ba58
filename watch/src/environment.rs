//! The variables that bring the layer into the program.

use crate::{folder::Folder, options::Options};
use anyhow::Result;
use protocol::FOLDER_VARIABLE;
use std::path::{Path, PathBuf};
use std::{env, process::Command};

const LAYER: &[u8] = include_bytes!(env!("LAYER"));
const LAYER_NAME: &str = env!("LAYER_NAME");

/// The folder of the command that this one runs within.
pub fn outer_folder() -> Option<PathBuf> {
    env::var_os(FOLDER_VARIABLE).map(PathBuf::from).filter(|folder| folder.is_dir())
}

/// Writes the layer to the folder, and gives the program's command.
pub fn watched_command(options: &Options, folder: &Folder) -> Result<Command> {
    let layer = folder.add_library(LAYER_NAME, LAYER)?;
    let mut command = Command::new(&options.command[0]);
    command.args(&options.command[1..]);
    command.env(FOLDER_VARIABLE, folder.path()).env("OPENCL_WATCH_LAYER", &layer);
    if options.trace {
        command.env("OPENCL_TRACE", "1");
    }

    // Another copy of our layer would watch each call again. The last in the list is next to the program.
    let is_foreign = |it: &PathBuf| it != Path::new("") && !it.ends_with(LAYER_NAME);
    let others = list("OPENCL_LAYERS").into_iter().filter(is_foreign);
    command.env("OPENCL_LAYERS", env::join_paths(others.chain([layer.clone()]))?);

    #[cfg(target_os = "linux")]
    if let Some(shims) = crate::shim::install(folder, &layer, &options.command[0])? {
        let folders = [shims].into_iter().chain(list("LD_LIBRARY_PATH"));
        command.env("LD_LIBRARY_PATH", env::join_paths(folders)?);
    }
    Ok(command)
}

fn list(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).filter(|value| !value.is_empty());
    value.iter().flat_map(env::split_paths).collect()
}
