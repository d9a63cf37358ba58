//! Puts `shim/shim.c` in the place of an ICD loader that has no layers.
//!
//! It goes on the library path, and is not preloaded. So only a program that asks for the loader
//! gets it, and once the folder is gone a program finds the real one without a word.

use crate::folder::Folder;
use anyhow::Result;
use std::ffi::{CStr, OsStr};
use std::os::unix::{ffi::OsStrExt, fs::symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, ffi::CString, fs, mem};

const SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shim.so"));
const FOLDER: &str = "shim";
const NAME: &str = "libOpenCL.so.1";
const PLAIN_NAME: &str = "libOpenCL.so";

/// Gives the folder for the library path, if the program's loader needs the shim.
pub fn install(folder: &Folder, layer: &Path, program: &OsStr) -> Result<Option<PathBuf>> {
    let loader = linked_loader(program).or_else(|| found_by_name(NAME));
    let Some(loader) = loader.and_then(without_layers) else { return Ok(None) };
    let Some(library) = Library::open(loader.as_os_str()) else { return Ok(None) };

    // A program may look a function up to learn whether the loader has it.
    let mut shim = SHIM.to_vec();
    for name in env!("SHIM_ENTRIES").split(' ').filter(|name| library.address(name).is_none()) {
        let symbol = format!("\0{name}\0");
        for at in memchr::memmem::find_iter(SHIM, &symbol) {
            shim[at + 1] = b'_';
        }
    }

    let shims = folder.path().join(FOLDER);
    fs::create_dir(&shims)?;
    folder.add_library(&format!("{FOLDER}/{NAME}"), &shim)?;
    symlink(loader, shims.join("loader"))?;
    symlink(layer, shims.join("layer"))?;
    if found_by_name(PLAIN_NAME).and_then(without_layers).is_some() {
        symlink(NAME, shims.join(PLAIN_NAME))?;
    }
    Ok(Some(shims))
}

/// The loader's whole path, if it has no layers. Within another command, that one's shim stands for it.
fn without_layers(loader: PathBuf) -> Option<PathBuf> {
    let loader = std::path::absolute(loader).ok()?;
    let is_shim = loader.parent()?.ends_with(FOLDER);
    let behind_shim = fs::read_link(loader.with_file_name("loader")).ok().filter(|_| is_shim);
    let loader = behind_shim.unwrap_or(loader);
    memchr::memmem::find(&fs::read(&loader).ok()?, b"OPENCL_LAYERS").is_none().then_some(loader)
}

/// A program may name its own folders for libraries. The dynamic linker tells without running it.
fn linked_loader(program: &OsStr) -> Option<PathBuf> {
    let program = match program.as_bytes().contains(&b'/') {
        true => PathBuf::from(program),
        false => env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join(program))
            .find(|file| file.is_file())?,
    };
    // SAFETY: it only reads a number.
    let linker = library_at(unsafe { libc::getauxval(libc::AT_BASE) } as usize)?;
    let program = program.canonicalize().ok().filter(|file| file.is_file())?;
    let list =
        Command::new(linker).arg("--list").arg(program).stdin(Stdio::null()).output().ok()?;
    let list = String::from_utf8_lossy(&list.stdout);
    let found = list.lines().find_map(|line| line.trim().strip_prefix(NAME)?.strip_prefix(" => "));
    Some(found?.rsplit_once(" (")?.0.into())
}

/// A loader opens no driver before its first call.
fn found_by_name(name: &str) -> Option<PathBuf> {
    library_at(Library::open(name.as_ref())?.address("clGetPlatformIDs")?)
}

fn library_at(address: usize) -> Option<PathBuf> {
    // SAFETY: the struct may be zero, and `dladdr` gives a name when it succeeds.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address as _, &mut info) != 0)
            .then(|| OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into())
    }
}

/// It is never closed.
struct Library(*mut libc::c_void);

impl Library {
    fn open(name: &OsStr) -> Option<Self> {
        let name = CString::new(name.as_bytes()).ok()?;
        // SAFETY: the name ends in a zero, and the program is about to load the same library.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY) };
        (!handle.is_null()).then_some(Self(handle))
    }

    fn address(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the library is open, and the name ends in a zero.
        Some(unsafe { libc::dlsym(self.0, name.as_ptr()) } as usize).filter(|&it| it != 0)
    }
}
