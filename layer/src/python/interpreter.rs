//! Reads this thread's frames from CPython's memory.
//!
//! CPython's own functions for that need its global lock, which a binding gives up during a call.
//! To take it could deadlock the program. But a thread's frames do not change while it is in our
//! code, so they can be read without it.

use std::borrow::Cow;
use std::ffi::{c_char, c_int, CStr};
use std::{iter, mem, slice, str};

type Object = *const u8;

/// Offsets in CPython's structs, on 64-bit systems.
struct Layout {
    version: &'static str,
    /// The pointers to follow from `PyThreadState` to the innermost frame.
    to_frame: &'static [usize],
    previous_frame: usize,
    code: usize,
    position: Position,
    /// Of `co_filename`, which `co_name` follows.
    file: usize,
    /// The size of `PyASCIIObject`.
    ascii_text: usize,
}

/// How a frame says where it is in its code.
enum Position {
    /// An `int` at `at`, which counts units of that many bytes.
    Index { at: usize, unit: c_int },
    /// A pointer at `at`, to the instructions that start at that offset in the code object.
    Pointer { at: usize, instructions: usize },
}

#[rustfmt::skip]
const LAYOUTS: [Layout; 7] = {
    use Position::*;
    [
        Layout { version: "3.8.", to_frame: &[24], previous_frame: 24, code: 32, position: Index { at: 104, unit: 1 }, file: 104, ascii_text: 48 },
        Layout { version: "3.9.", to_frame: &[24], previous_frame: 24, code: 32, position: Index { at: 104, unit: 1 }, file: 104, ascii_text: 48 },
        Layout { version: "3.10.", to_frame: &[24], previous_frame: 24, code: 32, position: Index { at: 96, unit: 2 }, file: 104, ascii_text: 48 },
        Layout { version: "3.11.", to_frame: &[56, 8], previous_frame: 48, code: 32, position: Pointer { at: 56, instructions: 184 }, file: 112, ascii_text: 48 },
        Layout { version: "3.12.", to_frame: &[56, 0], previous_frame: 8, code: 0, position: Pointer { at: 56, instructions: 192 }, file: 112, ascii_text: 40 },
        Layout { version: "3.13.", to_frame: &[72], previous_frame: 8, code: 0, position: Pointer { at: 56, instructions: 200 }, file: 112, ascii_text: 40 },
        Layout { version: "3.14.", to_frame: &[72], previous_frame: 8, code: 0, position: Pointer { at: 56, instructions: 208 }, file: 112, ascii_text: 40 },
    ]
};

// The same in all those versions.
const OBJECT_TYPE: usize = 8;
const STRING_LENGTH: usize = 16;
const STRING_STATE: usize = 32;
const IS_COMPACT_ASCII: u8 = 0b110_0000;
/// From 3.14 on, a frame keeps flags in these bits of its pointer to the code.
const TAGS: usize = 0b11;

/// None of these functions takes a lock or allocates.
pub struct Interpreter {
    layout: &'static Layout,
    code_type: usize,
    is_initialized: unsafe extern "C" fn() -> c_int,
    this_thread: unsafe extern "C" fn() -> Object,
    line_at: unsafe extern "C" fn(Object, c_int) -> c_int,
    character: unsafe extern "C" fn(Object, isize) -> u32,
}

/// # Safety
/// `T` is a pointer to what the symbol is.
unsafe fn symbol<T>(name: &CStr) -> Option<T> {
    // SAFETY: the name ends in a zero.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    // SAFETY: the caller's promise.
    (!address.is_null()).then(|| unsafe { mem::transmute_copy(&address) })
}

/// # Safety
/// The object has a `T` at that offset.
unsafe fn field<T>(object: Object, offset: usize) -> T {
    // SAFETY: the caller's promise.
    unsafe { object.add(offset).cast::<T>().read() }
}

impl Interpreter {
    pub fn find() -> Option<Self> {
        // SAFETY: the types are those of `Python.h`, and the version is a static string.
        unsafe {
            let version = symbol::<unsafe extern "C" fn() -> *const c_char>(c"Py_GetVersion")?;
            let version = CStr::from_ptr(version()).to_str().ok()?;
            // Builds without the global lock, or that trace references, have larger objects.
            let is_unusual = version.contains("free-threading")
                || symbol::<usize>(c"PyModule_Create2TraceRefs").is_some();
            let layout = LAYOUTS.iter().find(|layout| version.starts_with(layout.version));
            Some(Self {
                layout: layout.filter(|_| !is_unusual)?,
                code_type: symbol(c"PyCode_Type")?,
                is_initialized: symbol(c"Py_IsInitialized")?,
                this_thread: symbol(c"PyGILState_GetThisThreadState")?,
                line_at: symbol(c"PyCode_Addr2Line")?,
                character: symbol(c"PyUnicode_ReadChar")?,
            })
        }
    }

    /// Innermost first.
    ///
    /// # Safety
    /// This thread runs no Python while the frames are in use.
    pub unsafe fn stack(&self) -> impl Iterator<Item = Frame<'_>> {
        let follow = |object: Object, offset: &usize| {
            // SAFETY: the layout has a pointer there.
            Some(unsafe { field::<Object>(object, *offset) }).filter(|it| !it.is_null())
        };
        // SAFETY: both may be called at any time.
        let thread = unsafe { ((self.is_initialized)() != 0).then(|| (self.this_thread)()) };
        let thread = thread.filter(|thread| !thread.is_null());
        let innermost = thread.and_then(|it| self.layout.to_frame.iter().try_fold(it, follow));
        let frames =
            iter::successors(innermost, move |&it| follow(it, &self.layout.previous_frame));
        frames.filter_map(move |frame| {
            let code = follow(frame, &self.layout.code)?.map_addr(|address| address & !TAGS);
            // A frame that stands for a call from C has another object there.
            // SAFETY: every object has a type.
            let is_code =
                !code.is_null() && unsafe { field::<usize>(code, OBJECT_TYPE) } == self.code_type;
            is_code.then_some(Frame { interpreter: self, frame, code })
        })
    }
}

pub struct Frame<'a> {
    interpreter: &'a Interpreter,
    frame: Object,
    code: Object,
}

impl Frame<'_> {
    pub fn file(&self) -> Cow<'_, str> {
        self.string(self.interpreter.layout.file)
    }

    pub fn function(&self) -> Cow<'_, str> {
        self.string(self.interpreter.layout.file + size_of::<Object>())
    }

    pub fn line(&self) -> Option<u32> {
        // SAFETY: the frame is live, and the layout is its version's.
        unsafe {
            let byte = match self.interpreter.layout.position {
                Position::Index { at, unit } => field::<c_int>(self.frame, at) * unit,
                Position::Pointer { at, instructions } => {
                    let start = self.code.addr() + instructions;
                    field::<usize>(self.frame, at).wrapping_sub(start) as c_int
                }
            };
            (self.interpreter.line_at)(self.code, byte).try_into().ok()
        }
    }

    fn string(&self, offset: usize) -> Cow<'_, str> {
        // SAFETY: the code object has a string there, which lives as long as it does.
        unsafe {
            let string: Object = field(self.code, offset);
            let length: isize = field(string, STRING_LENGTH);
            if field::<u8>(string, STRING_STATE) & IS_COMPACT_ASCII == IS_COMPACT_ASCII {
                let text = string.add(self.interpreter.layout.ascii_text);
                return str::from_utf8_unchecked(slice::from_raw_parts(text, length as usize))
                    .into();
            }
            let codes = (0..length).map(|index| (self.interpreter.character)(string, index));
            codes.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        }
    }
}
