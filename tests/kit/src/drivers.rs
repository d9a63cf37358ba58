//! What each driver must support, and where each is known to be faulty. docs/drivers.md tells users
//! the same.

use crate::{cache, write, Case};
use std::path::{Path, PathBuf};
use std::process::Command;
use Fault::*;

pub type Revision = (u32, u32, u32);

pub struct Driver {
    pub name: &'static str,
    pub library: Library,
    /// What the platform's name contains.
    pub platform: &'static str,
    pub command_buffer: Option<Revision>,
    pub mutable_dispatch: Option<Revision>,
    pub usm: bool,
    pub host_pipes: bool,
    pub semaphores: bool,
    pub images: bool,
    pub faults: &'static [Fault],
}

pub enum Library {
    /// The one named by this file in `/etc/OpenCL/vendors`, if its name contains the second text.
    Registered(&'static str, &'static str),
    Debian(&'static str),
    /// A path below the cache folder.
    Conda(&'static str),
    /// Needs hardware, so it runs only when `OPENCL_TEST_DRIVERS` names it.
    Hardware(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    CrashesInRectCopyFromSubBuffer,
    NoCallbackForFailedEvent,
    NoCallbackForCompletedEvent,
    HangsWhileUserEventIsOpen,
    CallsBackWithoutTheFailure,
    WaitIgnoresFailedUserEvent,
    AcceptsMisalignedSubBuffer,
    MisreportsUnknownContextProperty,
    GarblesCommandBufferLists,
    GivesMarkerEventForReplay,
    AcceptsUnknownCommandProperty,
    /// No error in the driver, but that code cannot be provoked.
    FindsNoQueueIncompatible,
    RefusesMutableUpdate,
    GivesDeviceForHostAllocation,
    LacksUsmMemset,
    RefusesUsmAdviceZero,
    RefusesUsmPlacementFlags,
    RefusesSharedAllocationWithoutDevice,
}

const PLAIN: Driver = Driver {
    name: "",
    library: Library::Debian(""),
    platform: "",
    command_buffer: None,
    mutable_dispatch: None,
    usm: false,
    host_pipes: false,
    semaphores: false,
    images: true,
    faults: &[],
};

const POCL: Driver = Driver { platform: "Portable Computing Language", ..PLAIN };

/// The distribution's PoCL, for tests that need a working driver and not a certain version.
pub static SYSTEM_POCL: Driver =
    Driver { name: "pocl", library: Library::Registered("pocl.icd", ""), ..POCL };

pub static DRIVERS: &[Driver] = &[
    Driver {
        name: "pocl-3.1",
        library: Library::Registered("pocl.icd", "libpocl.so.2.10."),
        command_buffer: Some((0, 9, 0)),
        faults: &[
            CrashesInRectCopyFromSubBuffer,
            NoCallbackForFailedEvent,
            GarblesCommandBufferLists,
        ],
        ..POCL
    },
    Driver {
        name: "pocl-5.0",
        library: Library::Conda("pocl-5.0/lib/libpocl.so.2"),
        command_buffer: Some((0, 9, 4)),
        usm: true,
        faults: &[
            CrashesInRectCopyFromSubBuffer,
            NoCallbackForFailedEvent,
            GivesDeviceForHostAllocation,
            LacksUsmMemset,
        ],
        ..POCL
    },
    Driver {
        name: "pocl-6.0",
        library: Library::Conda("pocl-6.0/lib/libpocl.so.2"),
        command_buffer: Some((0, 9, 4)),
        usm: true,
        faults: &[CrashesInRectCopyFromSubBuffer, NoCallbackForFailedEvent, LacksUsmMemset],
        ..POCL
    },
    Driver {
        name: "pocl-7.1",
        library: Library::Conda("pocl-7.1/lib/libpocl.so.2"),
        command_buffer: Some((0, 9, 6)),
        mutable_dispatch: Some((0, 9, 3)),
        usm: true,
        faults: &[
            CallsBackWithoutTheFailure,
            GivesMarkerEventForReplay,
            AcceptsUnknownCommandProperty,
            RefusesMutableUpdate,
            GivesDeviceForHostAllocation,
            LacksUsmMemset,
            RefusesSharedAllocationWithoutDevice,
        ],
        ..POCL
    },
    Driver {
        name: "intel-cpu",
        library: Library::Conda("intel-cpu/lib/intel-ocl-cpu/libintelocl.so"),
        platform: "Intel(R) OpenCL",
        command_buffer: Some((1, 0, 0)),
        mutable_dispatch: Some((0, 9, 3)),
        usm: true,
        faults: &[FindsNoQueueIncompatible, RefusesUsmAdviceZero, RefusesUsmPlacementFlags],
        ..PLAIN
    },
    Driver {
        name: "intel-fpga",
        library: Library::Conda("intel-fpga/lib/intel-ocl-cpu/libintelocl_emu.so"),
        platform: "FPGA Emulation",
        host_pipes: true,
        images: false,
        ..PLAIN
    },
    Driver {
        name: "oclgrind",
        library: Library::Debian("/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
        platform: "Oclgrind",
        faults: &[
            NoCallbackForCompletedEvent,
            HangsWhileUserEventIsOpen,
            AcceptsMisalignedSubBuffer,
            MisreportsUnknownContextProperty,
        ],
        ..PLAIN
    },
    Driver {
        name: "rusticl",
        library: Library::Registered("rusticl.icd", ""),
        platform: "rusticl",
        faults: &[NoCallbackForFailedEvent, AcceptsMisalignedSubBuffer],
        ..PLAIN
    },
    Driver {
        name: "nvidia",
        library: Library::Hardware("libnvidia-opencl.so.1"),
        platform: "NVIDIA",
        semaphores: true,
        faults: &[
            AcceptsMisalignedSubBuffer,
            CallsBackWithoutTheFailure,
            MisreportsUnknownContextProperty,
            WaitIgnoresFailedUserEvent,
        ],
        ..PLAIN
    },
];

/// The drivers named in `OPENCL_TEST_DRIVERS`, or else all that need no hardware.
pub fn selected() -> Vec<&'static Driver> {
    match std::env::var("OPENCL_TEST_DRIVERS") {
        Ok(names) => names.split(',').map(named).collect(),
        Err(_) => DRIVERS
            .iter()
            .filter(|driver| !matches!(driver.library, Library::Hardware(_)))
            .collect(),
    }
}

pub fn named(name: &str) -> &'static Driver {
    let known: Vec<_> = DRIVERS.iter().map(|driver| driver.name).collect();
    let driver = DRIVERS.iter().find(|driver| driver.name == name);
    driver.unwrap_or_else(|| panic!("no driver {name:?}; there are {known:?}"))
}

impl Driver {
    pub fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    /// What its `.icd` file must say, if the driver is installed.
    pub fn path(&self) -> Option<PathBuf> {
        match self.library {
            Library::Registered(file, version) => {
                let text =
                    std::fs::read_to_string(Path::new("/etc/OpenCL/vendors").join(file)).ok()?;
                text.contains(version).then(|| text.trim().into())
            }
            Library::Debian(path) | Library::Conda(path) => {
                Some(cache().join(path)).filter(|path| path.exists())
            }
            Library::Hardware(name) => Some(name.into()),
        }
    }
}

/// Makes `libraries` the only drivers that `command` sees. The `.icd` files go into `folder`.
pub fn select<'a>(
    command: &'a mut Command,
    folder: &Path,
    libraries: &[PathBuf],
) -> &'a mut Command {
    // The Khronos loader needs the final slash.
    let vendors = folder.join("vendors/");
    std::fs::create_dir_all(&vendors).unwrap();
    for (number, library) in libraries.iter().enumerate() {
        write(vendors.join(format!("{number}.icd")), format!("{}\n", library.display()));
    }
    command
        .env("OCL_ICD_VENDORS", vendors)
        .env_remove("OCL_ICD_FILENAMES")
        .env_remove("OPENCL_LAYERS");
    // rusticl has no device without these.
    command.env("LP_CL", "1").env("RUSTICL_ENABLE", "llvmpipe")
}

impl Case {
    /// Runs the test with just these drivers.
    pub fn on(self, drivers: &[&Driver]) -> Self {
        let libraries: Vec<_> = drivers.iter().filter_map(|driver| driver.path()).collect();
        let case = self.prepare(move |command, folder| _ = select(command, folder, &libraries));
        drivers.iter().fold(case, |case, driver| {
            let source = if let Library::Conda(_) = driver.library {
                "micromamba"
            } else {
                "Debian 12's apt-get"
            };
            let what =
                format!("the driver {}, which scripts/test installs with {source}", driver.name);
            case.needs(&what, driver.path().is_some())
        })
    }
}
