//! The command's options that the layer needs.

use serde::{Deserialize, Serialize};
use std::{fs, io, path::Path};

const FILE: &str = "settings.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// False with `--host-only`.
    pub checks_device: bool,
    /// False with `--host-only` or `--no-simulate`, and without Oclgrind.
    pub simulates: bool,
    pub aims: Vec<Aim>,
}

/// A value of `--simulate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub kernel: String,
    /// A process's first launch of the kernel is 1.
    pub launch: u64,
}

impl Settings {
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(FILE), serde_json::to_vec(self)?)
    }

    pub fn read(folder: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join(FILE))?)?)
    }

    pub fn is_aimed_at(&self, kernel: &str, launch: u64) -> bool {
        self.aims.iter().any(|aim| aim.kernel == kernel && aim.launch == launch)
    }
}
