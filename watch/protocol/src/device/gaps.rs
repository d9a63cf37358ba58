//! What the checks on the device had to leave out. The summary counts each.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    HostMemory,
    ForeignMemory,
    Properties,
    NoRoom,
    Image,
    SubBufferEdge,
    UnknownFunction,
    DriverIgnoresOffset,
    DriverLacksSubBuffers,
    SeparateMemory,
    NoCheckKernel,
    NoRoomForCheck,
    FailedUserEvent,
    SeveralQueues,
    UnknownObject,
    AfterExit,
}

impl Gap {
    pub const ALL: [Self; 16] = [
        Self::HostMemory,
        Self::ForeignMemory,
        Self::Properties,
        Self::NoRoom,
        Self::Image,
        Self::SubBufferEdge,
        Self::UnknownFunction,
        Self::DriverIgnoresOffset,
        Self::DriverLacksSubBuffers,
        Self::SeparateMemory,
        Self::NoCheckKernel,
        Self::NoRoomForCheck,
        Self::FailedUserEvent,
        Self::SeveralQueues,
        Self::UnknownObject,
        Self::AfterExit,
    ];

    /// As in "writes outside 2 buffers in the host's own memory".
    pub fn describe(self, count: u64) -> String {
        let counted = |one, many| format!("{count} {}", if count == 1 { one } else { many });
        let (buffers, launches) = (counted("buffer", "buffers"), counted("launch", "launches"));
        let allocations = counted("allocation", "allocations");
        match self {
            Self::HostMemory => format!("writes outside {allocations} in the host's own memory"),
            Self::ForeignMemory => {
                format!("writes outside memory of another API, in {}", counted("kernel", "kernels"))
            }
            Self::Properties => format!("writes outside {buffers} with properties or a vendor's flags"),
            Self::NoRoom => format!("writes outside {allocations} with no room for guard zones"),
            Self::Image => format!("writes outside {buffers} of which an image was made"),
            Self::SubBufferEdge => {
                format!("writes from {} into the rest of the parent", counted("sub-buffer", "sub-buffers"))
            }
            Self::UnknownFunction => format!(
                "writes before {allocations}, since the program looked up a function that would see \
                a guard zone there"
            ),
            Self::DriverIgnoresOffset => {
                format!("writes before {buffers}, since this driver's images would see a guard zone there")
            }
            Self::DriverLacksSubBuffers => {
                format!("writes outside {buffers}, since guard zones need sub-buffers that act as buffers")
            }
            Self::SeparateMemory => {
                format!("the guard zones of {launches}, on a remote device or on several with separate memory")
            }
            Self::NoCheckKernel => {
                format!("{launches} on the device, since the checking kernel could not be built or run")
            }
            Self::NoRoomForCheck => format!("{launches} on the device, for lack of memory"),
            Self::FailedUserEvent => format!("{launches} on the device, since a user event failed"),
            Self::SeveralQueues => {
                format!("{} of a command buffer that spans queues or was remapped", counted("replay", "replays"))
            }
            Self::UnknownObject => {
                format!("{launches} on the device, since the call that made the kernel or queue was not seen")
            }
            Self::AfterExit => format!("{launches} on the device, since the process was exiting"),
        }
    }
}
