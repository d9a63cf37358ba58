//! Tells `driver.c` what to say.

use libopencl_sys::*;
use std::cell::RefCell;
use std::ffi::{c_char, c_void, CStr};
use std::ptr::{null, null_mut};

pub const CREATE_QUEUE: u64 = 0x10001;
pub const FINISH: u64 = 0x10002;
pub const RELEASE_QUEUE: u64 = 0x10003;
pub const ENQUEUE: u64 = 0x10004;
pub const LOOK_UP: u64 = 0x10005;
pub const LOOK_UP_FOR_PLATFORM: u64 = 0x10006;
#[cfg(feature = "checked")]
pub const CREATE: u64 = 0x10007;
#[cfg(feature = "checked")]
pub const SET_ARGUMENT: u64 = 0x10008;
#[cfg(feature = "checked")]
pub const REGISTER: u64 = 0x10009;
#[cfg(feature = "checked")]
pub const LINK: u64 = 0x1000A;
#[cfg(feature = "checked")]
pub const LINKED: u64 = 0x1000B;
pub const RELEASE: u64 = 0x1000C;
pub const WAIT: u64 = 0x1000D;
pub const MARKER: u64 = 0x1000E;
pub const WAIT_IN_QUEUE: u64 = 0x1000F;
pub const MARKER_WITH_LIST: u64 = 0x10010;
/// Answers each query that has no script of its own.
#[cfg(all(feature = "checked", feature = "names"))]
pub const ANY_KEY: u64 = 0x10011;

/// What one call gets.
#[derive(Clone, Default)]
pub struct Reply {
    pub status: cl_int,
    /// Whether the call succeeds although the buffer is too small.
    pub truncates: bool,
    /// The size that the driver reports.
    pub claimed: usize,
    pub bytes: Vec<u8>,
}

/// Exactly these bytes, with no zero added.
pub fn bytes(bytes: impl Into<Vec<u8>>) -> Reply {
    let bytes = bytes.into();
    Reply { claimed: bytes.len(), bytes, ..Reply::default() }
}

pub fn text(text: &str) -> Reply {
    bytes(format!("{text}\0"))
}

pub fn failure(status: cl_int) -> Reply {
    Reply { status, ..Reply::default() }
}

pub fn handles<T>(handles: &[*mut T]) -> Reply {
    Reply { truncates: true, ..values(handles) }
}

/// The bytes of these numbers or handles.
pub fn values<T: Copy>(values: &[T]) -> Reply {
    bytes(unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) })
}

/// The bytes of a `cl_name_version`.
pub fn record(name: &[u8], revision: cl_version) -> Vec<u8> {
    let mut record = [&revision.to_ne_bytes(), name].concat();
    record.resize(size_of::<cl_name_version>(), 0);
    record
}

#[repr(C)]
struct CReply(cl_int, cl_bool, usize, usize, *const u8);

#[repr(C)]
struct Call(*mut c_void, u64);

pub struct Mock {
    pub platform: cl_platform_id,
    object: unsafe extern "C" fn(usize) -> *mut c_void,
    script: unsafe extern "C" fn(*mut c_void, u64, *const CReply, usize),
    export: unsafe extern "C" fn(*const c_char, *const ()),
    take_calls: unsafe extern "C" fn(&mut *const Call) -> usize,
    /// Empties every slot that is newer than OpenCL 1.1.
    pub forget_1_2: unsafe extern "C" fn(),
    /// The bytes that the driver points at.
    kept: RefCell<Vec<Vec<Reply>>>,
}

/// A function or variable that the driver exports to tests. The driver notes the look-up.
pub unsafe fn control<F>(platform: cl_platform_id, name: &CStr) -> F {
    let address = clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr());
    assert!(!address.is_null(), "{name:?}");
    std::mem::transmute_copy(&address)
}

impl Mock {
    /// A platform of OpenCL 3.0, with no devices.
    pub unsafe fn open() -> Self {
        let mut platform = null_mut();
        check(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
        let mock = Self {
            platform,
            object: control(platform, c"mock_object"),
            script: control(platform, c"mock_script"),
            export: control(platform, c"mock_export"),
            take_calls: control(platform, c"mock_take_calls"),
            forget_1_2: control(platform, c"mock_forget_1_2"),
            kept: RefCell::default(),
        };
        mock.calls();
        mock
    }

    /// One of seven handles, of any type.
    pub unsafe fn handle<T>(&self, index: usize) -> *mut T {
        (self.object)(1 + index).cast()
    }

    /// Sets the replies to successive calls. The last is repeated.
    pub unsafe fn script<T>(&self, object: *mut T, key: impl Into<u64>, replies: &[Reply]) {
        let replies = replies.to_vec();
        let in_c = replies.iter().map(|r| {
            CReply(r.status, r.truncates.into(), r.claimed, r.bytes.len(), r.bytes.as_ptr())
        });
        (self.script)(object.cast(), key.into(), Vec::from_iter(in_c).as_ptr(), replies.len());
        self.kept.borrow_mut().push(replies);
    }

    /// Gives the platform a device for each extension list.
    pub unsafe fn devices<const N: usize>(&self, lists: [&str; N]) -> [cl_device_id; N] {
        let devices = std::array::from_fn(|index| self.handle(index));
        self.script(self.platform, CL_DEVICE_TYPE_ALL, &[handles(&devices)]);
        for (device, list) in devices.into_iter().zip(lists) {
            self.script(device, CL_DEVICE_PLATFORM, &[handles(&[self.platform])]);
            self.script(device, CL_DEVICE_EXTENSIONS, &[text(list)]);
        }
        devices
    }

    pub unsafe fn revision(&self, device: cl_device_id, extension: &str, revision: cl_version) {
        self.script(
            device,
            CL_DEVICE_EXTENSIONS_WITH_VERSION,
            &[bytes(record(extension.as_bytes(), revision))],
        );
    }

    pub unsafe fn export(&self, name: &'static CStr, function: *const ()) {
        (self.export)(name.as_ptr(), function);
    }

    /// This thread's commands and look-ups since the last time.
    pub unsafe fn calls(&self) -> Vec<(u64, *mut c_void)> {
        let mut list = null();
        let count = (self.take_calls)(&mut list);
        std::slice::from_raw_parts(list, count).iter().map(|call| (call.1, call.0)).collect()
    }
}
