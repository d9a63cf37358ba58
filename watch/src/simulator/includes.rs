//! Gives a replay the included files as they were at the program's build.

use anyhow::{ensure, Result};
use protocol::includes::{folders, has_macro_for_name};
use protocol::launch::{Program, Unit};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// A folder that stands for `/`, and holds only the files that one unit includes.
pub struct SavedTree(pub PathBuf);

impl SavedTree {
    fn path_of(&self, original: &Path) -> PathBuf {
        self.0.join(original.strip_prefix("/").unwrap_or(original))
    }

    /// Writes the files, enters the program's folder among them, and gives the options that find them.
    pub fn enter(&self, program: &Program, unit: &Unit) -> Result<String> {
        let headers = unit.headers.iter().map(|(_, text)| text);
        let mut texts =
            unit.included.iter().map(|it| &it.text).chain(headers).chain([&unit.source]);
        // That file was not saved, and may have changed.
        ensure!(!texts.any(|it| has_macro_for_name(it)), "a macro names a file that it includes");
        for file in &unit.included {
            let is_unchanged =
                || fs::read(&file.path).is_ok_and(|it| String::from_utf8_lossy(&it) == file.text);
            ensure!(
                Path::new(&file.name).is_relative() || is_unchanged(),
                "{}, which it includes by its whole path, has changed since the build",
                file.name
            );
            let path = self.path_of(&file.path);
            fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
            fs::write(path, &file.text)?;
        }
        fs::create_dir_all(self.path_of(&program.folder))?;
        env::set_current_dir(self.path_of(&program.folder))?;

        let originals =
            [vec![program.folder.clone()], folders(&unit.options, &program.folder)].concat();
        let all = originals.iter().map(|it| self.path_of(it));
        Ok(Vec::from_iter(all.map(|it| format!("-I \"{}\"", it.display()))).join(" "))
    }
}
