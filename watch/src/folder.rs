//! The run's private folder.
//!
//! It lies within another, and both have random names. Other users see only the outer name. So when
//! both are gone, nobody can put a library where a late child would look for the layer.

use anyhow::{bail, Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};
use tempfile::TempDir;

const PREFIX: &str = "opencl-watch-";
/// Locked for as long as the folder's command lives.
const LOCK: &str = "opencl-watch.lock";
/// What a socket's address has room for, beside our own names.
const LONGEST_PARENT: usize = 75;

pub struct Folder {
    path: PathBuf,
    _lock: File,
    _outer: TempDir,
}

impl Folder {
    /// Also removes the folders of commands that were killed.
    pub fn create() -> Result<Self> {
        let others = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from);
        let mut failures = Vec::new();
        for parent in [env::temp_dir()].iter().chain(others.iter().filter(|_| cfg!(unix))) {
            match Self::create_in(parent) {
                Ok(folder) => return Ok(folder),
                Err(error) => failures.push(format!("{}: {error}", parent.display())),
            }
        }
        bail!("cannot make a temporary folder. Set TMPDIR\n  {}", failures.join("\n  "))
    }

    fn create_in(parent: &Path) -> Result<Self> {
        let parent = std::path::absolute(parent)?;
        let name = parent.to_str().context("the path is not UTF-8")?;
        // The lists of layers and of library folders have no way to escape these.
        let special: &[char] = if cfg!(windows) { &[';'] } else { &[':', ';', '$'] };
        anyhow::ensure!(!name.contains(special), "the path has one of {special:?}");
        anyhow::ensure!(name.len() <= LONGEST_PARENT, "the path is too long for a socket");

        let outer = private_folder(PREFIX, 8, &parent)?;
        // Under another name until it is locked, so that no other run takes this one for dead.
        let lock = File::create(outer.path().join("new"))?;
        lock.lock()?;
        fs::rename(outer.path().join("new"), outer.path().join(LOCK))?;
        let path = private_folder("", 20, outer.path())?.keep();
        remove_abandoned(&parent, outer.path());
        Ok(Self { path, _lock: lock, _outer: outer })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a library that the program can load, and gives its path.
    pub fn add_library(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path.join(name);
        #[cfg(target_os = "linux")]
        if noexec::is_set(&self.path) {
            noexec::link_to_memory(&path, bytes).context("the temporary folder is noexec")?;
            return Ok(path);
        }
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // A process that outlives the command could otherwise add a file during the removal.
        _ = fs::rename(&self.path, self.path.with_file_name("ended"));
    }
}

fn private_folder(prefix: &str, random: usize, parent: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).rand_bytes(random).tempdir_in(parent)
}

fn remove_abandoned(parent: &Path, own: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let folder = entry.path();
        let is_a_runs = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && folder != own
            && have_one_owner(&folder, own);
        if is_a_runs && File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            _ = fs::remove_dir_all(folder);
        }
    }
}

#[cfg(unix)]
fn have_one_owner(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let owner = |path: &Path| path.symlink_metadata().ok().map(|it| it.uid());
    owner(a) == owner(b)
}

/// Each user has a temporary folder of their own.
#[cfg(windows)]
fn have_one_owner(_: &Path, _: &Path) -> bool {
    true
}

#[cfg(target_os = "linux")]
mod noexec {
    use std::os::fd::{FromRawFd, IntoRawFd};
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    use std::{ffi::CString, fs::File, io, io::Write, mem, path::Path, process};

    pub fn is_set(folder: &Path) -> bool {
        let path = CString::new(folder.as_os_str().as_bytes()).expect("a folder that exists");
        // SAFETY: the struct is plain numbers, and the path ends in a zero.
        unsafe {
            let mut mount: libc::statvfs = mem::zeroed();
            libc::statvfs(path.as_ptr(), &mut mount) == 0 && mount.f_flag & libc::ST_NOEXEC != 0
        }
    }

    /// The link leads to a file in this process's memory, which is on no mount.
    pub fn link_to_memory(link: &Path, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: the name ends in a zero.
        let descriptor = unsafe { libc::memfd_create(c"opencl-watch".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new.
        let mut file = unsafe { File::from_raw_fd(descriptor) };
        file.write_all(bytes)?;
        symlink(format!("/proc/{}/fd/{}", process::id(), file.into_raw_fd()), link)
    }
}
