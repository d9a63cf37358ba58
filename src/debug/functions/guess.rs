//! What a function that has no description may do, guessed from its name.

use super::{signatures, Class, Function};

#[derive(Clone, Copy)]
enum Effect {
    /// It makes or changes objects of the classes that have their bit here.
    Hides(u32),
    SetsArgument,
    ChangesCount,
}

/// A part of a name, and what the functions that have it do.
struct Rule(&'static str, Effect);

/// The build stops unless the name of `example` has the word.
const fn rule(word: &'static str, example: &Function<'_>, effect: Effect) -> Rule {
    let (name, letters, mut start, mut length) = (example.name.as_bytes(), word.as_bytes(), 0, 0);
    while length < letters.len() {
        assert!(start + length < name.len(), "the example's name lacks the word");
        match name[start + length] == letters[length] {
            true => length += 1,
            false => (start, length) = (start + 1, 0),
        }
    }
    Rule(word, effect)
}

pub(crate) const fn bit(class: Class) -> u32 {
    1 << class as u32
}

static RULES: [Rule; 9] = [
    rule("Enqueue", &signatures::clEnqueueMemcpyINTEL, Effect::Hides(bit(Class::Event))),
    rule("Alloc", &signatures::clHostMemAllocINTEL, Effect::Hides(bit(Class::Allocation))),
    rule("Create", &signatures::clCreateCommandBufferKHR, Effect::Hides(u32::MAX)),
    rule("Import", &signatures::clImportMemoryARM, Effect::Hides(u32::MAX)),
    rule("Remap", &signatures::clRemapCommandBufferKHR, Effect::Hides(u32::MAX)),
    rule("SetKernelArg", &signatures::clSetKernelArgMemPointerINTEL, Effect::SetsArgument),
    rule("clRetain", &signatures::clRetainCommandBufferKHR, Effect::ChangesCount),
    rule("clRelease", &signatures::clReleaseCommandBufferKHR, Effect::ChangesCount),
    rule("Free", &signatures::clMemFreeINTEL, Effect::ChangesCount),
];

#[derive(Default)]
pub(crate) struct Guess {
    /// A [`bit`] for each class of which it may make or change objects.
    pub classes: u32,
    pub sets_argument: bool,
    /// Whether it retains, releases or frees its last argument.
    pub changes_count: bool,
}

impl Guess {
    pub(crate) fn of(name: &str) -> Self {
        let mut guess = Self::default();
        for Rule(_, effect) in RULES.iter().filter(|Rule(word, _)| name.contains(word)) {
            match *effect {
                Effect::Hides(classes) => guess.classes |= classes,
                Effect::SetsArgument => {
                    guess.classes |= bit(Class::Kernel);
                    guess.sets_argument = true;
                }
                Effect::ChangesCount => guess.changes_count = true,
            }
        }
        guess
    }
}
