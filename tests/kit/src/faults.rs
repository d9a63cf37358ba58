//! The drivers' faults, and how each shows in a scenario that meets it.

use crate::Failure::{self, *};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    CrashesInRectCopyFromSubBuffer,
    NoCallbackForFailedEvent,
    NoCallbackForCompletedEvent,
    HangsWhileUserEventIsOpen,
    FinishIgnoresFlushedCommands,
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
    CrashesInUsmFillOfOtherMemory,
    Makes1dArrayByRowPitch,
    Transfers1dArrayByRowPitch,
    IgnoresPitchesOfNewImage,
    /// No error in the driver, but the crate asks for more memory than it needs.
    CountsNoPaddingChannel,
    CrashesInFillOfBufferImage,
    RefusesCopyOfBufferImage,
    CountsBufferImageInBytes,
    GivesNoRowPitchFor1dArray,
    GivesNoProgramForFailedLink,
    LeavesOutUnbuiltDevices,
    ExitsOnDuplicateSymbol,
    LinksDuplicateSymbol,
    CrashesOnBadBinary,
    CrashesInPartition,
    AcceptsBadBinary,
    MapsPadded3dImageWrongly,
    RefusesCopyTo1dArray,
}

impl Fault {
    pub(crate) fn failure(self) -> Failure {
        use Fault::*;
        const ACCEPTED: &str = "it was created";
        match self {
            CrashesInRectCopyFromSubBuffer
            | CrashesInUsmFillOfOtherMemory
            | CrashesInFillOfBufferImage
            | CrashesOnBadBinary
            | CrashesInPartition => Crash,
            NoCallbackForFailedEvent | NoCallbackForCompletedEvent | HangsWhileUserEventIsOpen => {
                Hang
            }
            ExitsOnDuplicateSymbol => Exit("'defined_twice': symbol multiply defined"),
            FinishIgnoresFlushedCommands => Panic(&["the status after clFinish"]),
            CallsBackWithoutTheFailure => Panic(&[", 0, 42))\n right: Some(("]),
            WaitIgnoresFailedUserEvent => Panic(&["CL_SUCCESS (0)\n right: CL_EXEC_STATUS_ERROR"]),
            AcceptsMisalignedSubBuffer => Panic(&[ACCEPTED]),
            MisreportsUnknownContextProperty => Panic(&[ACCEPTED, "right: CL_INVALID_PROPERTY"]),
            GarblesCommandBufferLists => Panic(&["the listed queue"]),
            GivesMarkerEventForReplay => Panic(&["left: 4606\n right: 4776"]),
            AcceptsUnknownCommandProperty => Panic(&["CL_SUCCESS (0)\n right: CL_INVALID_VALUE"]),
            FindsNoQueueIncompatible => Panic(&["CL_SUCCESS (0)\n right: CL_INCOMPATIBLE_COMMAND"]),
            RefusesMutableUpdate => {
                Panic(&["the recording: CL_INVALID_VALUE", "the update: CL_INVALID_VALUE"])
            }
            GivesDeviceForHostAllocation => Panic(&["the host allocation's device"]),
            RefusesUsmPlacementFlags => Panic(&["left: Err(CL_INVALID_PROPERTY"]),
            RefusesSharedAllocationWithoutDevice => Panic(&["left: Err(CL_INVALID_DEVICE"]),
            Makes1dArrayByRowPitch => Panic(&["left: [1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 6,"]),
            Transfers1dArrayByRowPitch => Panic(&["written with [0, 64]"]),
            IgnoresPitchesOfNewImage => {
                Panic(&["left: [1, 2, 3, 4, 5, 0, 0, 0,", "pitches 20, 80"])
            }
            CountsNoPaddingChannel => Panic(&["memory for the order 0x10BA: CL_INVALID_VALUE"]),
            RefusesCopyOfBufferImage => Panic(&["between images: CL_INVALID_MEM_OBJECT"]),
            CountsBufferImageInBytes => {
                Panic(&["left: [101, 2, 3, 4]", "left: [151587073, 9, 3,", "left: [257, 0, 3,"])
            }
            GivesNoRowPitchFor1dArray => Panic(&["pitches 0, 64"]),
            GivesNoProgramForFailedLink => Panic(&["the log: CL_INVALID_PROGRAM"]),
            LinksDuplicateSymbol => Panic(&[")\n right: Err(CL_LINK_PROGRAM_FAILURE"]),
            AcceptsBadBinary => Panic(&["left: (Ok(0x"]),
            MapsPadded3dImageWrongly => Panic(&["pitches 32, 160"]),
            RefusesCopyTo1dArray => Panic(&["from a buffer: CL_INVALID_VALUE"]),
            LacksUsmMemset | RefusesUsmAdviceZero | LeavesOutUnbuiltDevices => {
                panic!("scenarios ask for {self:?} with `has`, and must pass")
            }
        }
    }
}
