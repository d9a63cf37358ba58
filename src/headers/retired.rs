//! Constants that Khronos has removed from the headers, and that old drivers still return.

use super::types::*;

/// `cl_khr_command_buffer` before revision 0.9.8: the command buffer is enqueued and has not
/// completed.
#[deprecated(
    note = "only drivers before cl_khr_command_buffer 0.9.8 return this; newer ones use the value \
            for CL_COMMAND_BUFFER_STATE_FINALIZED_KHR"
)]
pub const CL_COMMAND_BUFFER_STATE_PENDING_KHR: cl_command_buffer_state_khr = 2;

/// `cl_khr_command_buffer` before revision 0.9.3: the command buffer is invalid.
#[deprecated(note = "only drivers before cl_khr_command_buffer 0.9.3 return this")]
pub const CL_COMMAND_BUFFER_STATE_INVALID_KHR: cl_command_buffer_state_khr = 3;

/// `cl_khr_command_buffer` before revision 0.9.6: commands can be recorded for an out-of-order queue.
#[deprecated(note = "only drivers before cl_khr_command_buffer 0.9.6 set this; newer ones answer \
            CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR")]
pub const CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR: cl_device_command_buffer_capabilities_khr =
    1 << 3;
