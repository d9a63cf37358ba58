//! Functions that the program calls through addresses of its own, and so behind the mode.

use super::BlindSpot;
use crate::debug::functions::{signatures, Class, Function};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// What the functions whose names have `word` can do unseen.
struct Effect {
    word: &'static str,
    hidden: u32,
}

const fn bit(class: Class) -> u32 {
    1 << class as u32
}

/// The build stops unless the name of `example` has the word.
const fn effect(word: &'static str, example: &Function<'_>, hidden: u32) -> Effect {
    let (name, letters, mut start, mut length) = (example.name.as_bytes(), word.as_bytes(), 0, 0);
    while length < letters.len() {
        assert!(start + length < name.len(), "the example's name lacks the word");
        match name[start + length] == letters[length] {
            true => length += 1,
            false => (start, length) = (start + 1, 0),
        }
    }
    Effect { word, hidden }
}

static EFFECTS: [Effect; 6] = [
    effect("Enqueue", &signatures::clEnqueueMemcpyINTEL, bit(Class::Event)),
    effect("Alloc", &signatures::clHostMemAllocINTEL, bit(Class::Allocation)),
    effect("SetKernelArg", &signatures::clSetKernelArgMemPointerINTEL, bit(Class::Kernel)),
    effect("Create", &signatures::clCreateCommandBufferKHR, u32::MAX),
    effect("Import", &signatures::clImportMemoryARM, u32::MAX),
    effect("Remap", &signatures::clRemapCommandBufferKHR, u32::MAX),
];

/// A bit for each class.
static HIDDEN: AtomicU32 = AtomicU32::new(0);

/// The program now has the address of this function.
pub(crate) fn note(function: &str) {
    for effect in EFFECTS.iter().filter(|effect| function.contains(effect.word)) {
        HIDDEN.fetch_or(effect.hidden, Relaxed);
        BlindSpot::LookedUpFunction.count();
    }
}

/// Whether the program may make or change objects of this class unseen.
pub(crate) fn may_hide(class: Class) -> bool {
    HIDDEN.load(Relaxed) & bit(class) != 0
}
