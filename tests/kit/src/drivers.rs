//! What each driver must support, and where each is known to be faulty. docs/drivers.md tells users
//! the same.

pub use crate::faults::Fault;
use crate::{cache, pocl, write, Case, Failure};
use std::path::{Path, PathBuf};
use std::process::Command;
use Fault::*;

pub type Revision = (u32, u32, u32);

#[derive(Clone, Copy)]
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
    pub svm: bool,
    pub sub_devices: bool,
    pub sub_groups: bool,
    /// `cl_ext_buffer_device_address`.
    pub device_address: Option<Revision>,
    /// `cl_pocl_command_buffer_host_buffer`.
    pub host_buffer_commands: bool,
    /// Queries whose answer can be no value of its type, so that the checked form must refuse it.
    pub garbled_keys: &'static [&'static str],
    pub faults: &'static [Fault],
    /// Its version has no row, so `faults` are those of the versions around it.
    pub is_unlisted: bool,
}

#[derive(Clone, Copy)]
pub enum Library {
    /// The one named by this file in [`vendors`], if its name contains the second text.
    Registered(&'static str, &'static str),
    Debian(&'static str),
    /// A path below the cache folder.
    Conda(&'static str),
    /// Needs hardware, so it runs only when `OPENCL_TEST_DRIVERS` names it.
    Hardware(&'static str),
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
    svm: false,
    sub_devices: false,
    sub_groups: false,
    device_address: None,
    host_buffer_commands: false,
    garbled_keys: &[],
    faults: &[],
    is_unlisted: false,
};

const POCL: Driver =
    Driver { platform: "Portable Computing Language", svm: true, sub_devices: true, ..PLAIN };

/// The system's PoCL, for tests that need a working driver and not a certain version.
pub static SYSTEM_POCL: Driver =
    Driver { name: "pocl", library: Library::Registered("pocl.icd", ""), ..POCL };

pub static DRIVERS: &[Driver] = &[
    Driver {
        name: "pocl-3.1",
        library: Library::Registered("pocl.icd", "libpocl.so.2.10."),
        command_buffer: Some((0, 9, 0)),
        garbled_keys: &["CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR"],
        faults: &[
            Makes1dArrayByRowPitch,
            Transfers1dArrayByRowPitch,
            GivesNoProgramForFailedLink,
            CrashesInFillOfBufferImage,
            RefusesCopyOfBufferImage,
            CrashesInRectCopyFromSubBuffer,
            NoCallbackForFailedEvent,
            GarblesCommandBufferLists,
            LeavesOutUnbuiltDevices,
        ],
        ..POCL
    },
    Driver {
        name: "pocl-5.0",
        library: Library::Conda("pocl-5.0/lib/libpocl.so.2"),
        sub_groups: true,
        command_buffer: Some((0, 9, 4)),
        usm: true,
        faults: &[
            Makes1dArrayByRowPitch,
            Transfers1dArrayByRowPitch,
            GivesNoProgramForFailedLink,
            CrashesInFillOfBufferImage,
            RefusesCopyOfBufferImage,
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
        sub_groups: true,
        device_address: Some((0, 1, 0)),
        host_buffer_commands: true,
        command_buffer: Some((0, 9, 4)),
        usm: true,
        faults: &[
            Makes1dArrayByRowPitch,
            Transfers1dArrayByRowPitch,
            GivesNoProgramForFailedLink,
            CrashesInUsmFillOfOtherMemory,
            CrashesInRectCopyFromSubBuffer,
            NoCallbackForFailedEvent,
            LacksUsmMemset,
        ],
        ..POCL
    },
    Driver {
        name: "pocl-7.1",
        library: Library::Conda("pocl-7.1/lib/libpocl.so.2"),
        sub_groups: true,
        device_address: Some((1, 0, 2)),
        host_buffer_commands: true,
        command_buffer: Some((0, 9, 6)),
        mutable_dispatch: Some((0, 9, 3)),
        usm: true,
        faults: &[
            Makes1dArrayByRowPitch,
            Transfers1dArrayByRowPitch,
            GivesNoProgramForFailedLink,
            CrashesInUsmFillOfOtherMemory,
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
        sub_groups: true,
        platform: "Intel(R) OpenCL",
        svm: true,
        sub_devices: true,
        command_buffer: Some((1, 0, 0)),
        mutable_dispatch: Some((0, 9, 3)),
        usm: true,
        faults: &[
            Transfers1dArrayByRowPitch,
            FindsNoQueueIncompatible,
            RefusesUsmAdviceZero,
            RefusesUsmPlacementFlags,
        ],
        ..PLAIN
    },
    Driver {
        name: "intel-fpga",
        library: Library::Conda("intel-fpga/lib/intel-ocl-cpu/libintelocl_emu.so"),
        platform: "FPGA Emulation",
        sub_devices: true,
        host_pipes: true,
        images: false,
        garbled_keys: &["CL_DEVICE_PARTITION_PROPERTIES"],
        faults: &[ExitsOnDuplicateSymbol],
        ..PLAIN
    },
    Driver {
        name: "oclgrind",
        library: Library::Debian("/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
        platform: "Oclgrind",
        faults: &[
            Transfers1dArrayByRowPitch,
            IgnoresPitchesOfNewImage,
            CountsNoPaddingChannel,
            ExitsOnDuplicateSymbol,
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
        faults: &[
            GivesNoRowPitchFor1dArray,
            Transfers1dArrayByRowPitch,
            CountsBufferImageInBytes,
            LinksDuplicateSymbol,
            CrashesOnBadBinary,
            CrashesInPartition,
            FinishIgnoresFlushedCommands,
            NoCallbackForFailedEvent,
            AcceptsMisalignedSubBuffer,
        ],
        ..PLAIN
    },
    Driver {
        name: "nvidia",
        library: Library::Hardware("libnvidia-opencl.so.1"),
        platform: "NVIDIA",
        svm: true,
        semaphores: true,
        faults: &[
            AcceptsMisalignedSubBuffer,
            CallsBackWithoutTheFailure,
            MisreportsUnknownContextProperty,
            WaitIgnoresFailedUserEvent,
            GivesNoProgramForFailedLink,
            AcceptsBadBinary,
            MapsPadded3dImageWrongly,
            RefusesCopyTo1dArray,
        ],
        // It has no LUID, and answers with stale bytes.
        garbled_keys: &["CL_DEVICE_LUID"],
        ..PLAIN
    },
];

/// The drivers named in `OPENCL_TEST_DRIVERS`, or else all that need no hardware.
pub fn selected() -> Vec<&'static Driver> {
    if let Ok(names) = std::env::var("OPENCL_TEST_DRIVERS") {
        return names.split(',').map(named).collect();
    }
    let listed = DRIVERS.iter().filter(|driver| !matches!(driver.library, Library::Hardware(_)));
    let system = pocl::installed().filter(|driver| driver.name != "system-pocl-3.1");
    listed.chain(system).collect()
}

/// The row of that name. `pocl` is the system's PoCL, with what follows from its version.
pub fn named(name: &str) -> &'static Driver {
    if name == SYSTEM_POCL.name {
        return pocl::installed().unwrap_or(&SYSTEM_POCL);
    }
    let known: Vec<_> = DRIVERS.iter().map(|driver| driver.name).collect();
    let driver = DRIVERS.iter().find(|driver| driver.name == name);
    driver.unwrap_or_else(|| panic!("no driver {name:?}; there are \"pocl\" and {known:?}"))
}

/// The folder in which the ICD loader looks for drivers.
pub fn vendors() -> PathBuf {
    let chosen = std::env::var_os("OCL_ICD_VENDORS").filter(|folder| !folder.is_empty());
    chosen.unwrap_or("/etc/OpenCL/vendors".into()).into()
}

impl Driver {
    pub fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    /// Whether `faults` were seen in the very version that is installed.
    pub fn faults_are_certain(&self) -> bool {
        match self.library {
            _ if self.platform == POCL.platform => !self.is_unlisted,
            Library::Conda(_) => true,
            Library::Registered(..) | Library::Debian(_) => {
                std::fs::read_to_string("/etc/debian_version")
                    .is_ok_and(|text| text.starts_with("12."))
            }
            Library::Hardware(_) => false,
        }
    }

    /// What its `.icd` file must say, if the driver is installed.
    pub fn path(&self) -> Option<PathBuf> {
        match self.library {
            Library::Registered(file, version) => {
                let text = std::fs::read_to_string(vendors().join(file)).ok()?;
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
            let installer = match driver.library {
                Library::Registered(_, "") if driver.platform == POCL.platform => {
                    "scripts/test installs"
                }
                Library::Conda(_) => "scripts/test --all installs with micromamba",
                _ => "scripts/test --all installs on Debian 12",
            };
            case.needs(
                &format!("the driver {}, which {installer}", driver.name),
                driver.path().is_some(),
            )
        })
    }

    /// Runs the test on `driver`. If that has one of `faults`, the test must fail as the fault
    /// makes it; where the fault is not certain, it is skipped.
    pub fn on_faulty(self, driver: &Driver, faults: &[Fault]) -> Self {
        let case = self.on(&[driver]);
        let Some(fault) = faults.iter().find(|&&fault| driver.has(fault)) else { return case };
        let reason = format!("the driver's fault {fault:?}");
        match fault.failure() {
            _ if !driver.faults_are_certain() => {
                case.skip(format!("{reason}, seen in another version"))
            }
            // Without the fault, these scenarios take a fraction of a second.
            Failure::Hang => case.fails(Failure::Hang, reason).seconds(3),
            failure => case.fails(failure, reason),
        }
    }
}
