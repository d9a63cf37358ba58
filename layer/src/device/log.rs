//! This process's log, which the command reads: its pages, its texts and its counts.

use super::sync::{self, lock};
use crate::command;
use libopencl_sys::debug::__private::host::Place;
use protocol::device::log::{Header, Outcomes, Page, Writer};
use protocol::device::{Gap, KernelText, PlaceText, Text, TextId, Texts};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock};
use std::{iter::zip, thread, time::Duration};

/// They hold 262,144 unfinished checks, in 128 MiB.
const MOST_PAGES: usize = 2048;
const MIRROR_INTERVAL: Duration = Duration::from_millis(20);

pub struct Log {
    writer: Writer,
    pages: Mutex<Vec<PageState>>,
    texts: Mutex<Interned>,
}

struct PageState {
    page: &'static Page,
    is_taken: bool,
    /// Where the device writes the page's outcomes, if it cannot write to the page.
    mirrored: Option<&'static Outcomes>,
}

#[derive(Default)]
struct Interned {
    texts: Texts,
    places: BTreeMap<Place, TextId>,
    kernels: BTreeMap<KernelText, TextId>,
}

static LOG: OnceLock<Option<Log>> = OnceLock::new();
/// A forked child would write to its parent's pages.
static IS_FORKED: AtomicBool = AtomicBool::new(false);

pub fn get() -> Option<&'static Log> {
    extern "C" fn in_child() {
        IS_FORKED.store(true, Relaxed);
    }
    let create = || {
        let writer = Writer::create(command::link()?.folder()).ok()?;
        // SAFETY: the handler is removed when this library is unloaded.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
        Some(Log { writer, pages: Mutex::default(), texts: Mutex::default() })
    };
    LOG.get_or_init(create);
    existing()
}

pub fn existing() -> Option<&'static Log> {
    LOG.get()?.as_ref().filter(|_| !IS_FORKED.load(Relaxed))
}

/// Adds one to the summary's count.
pub fn count(gap: Gap) {
    static TOLD: Once = Once::new();
    match (get(), command::link()) {
        (Some(log), _) => _ = log.header().gaps[gap as usize].fetch_add(1, Relaxed),
        (None, Some(link)) => TOLD.call_once(|| {
            link.unchecked("the launches of a process that was forked after its parent's, or had no room for their log")
        }),
        (None, None) => {}
    }
}

static ORDER: AtomicU64 = AtomicU64::new(0);

pub fn next_order() -> u64 {
    ORDER.fetch_add(1, Relaxed) + 1
}

pub fn last_order() -> u64 {
    ORDER.load(Relaxed)
}

impl Log {
    pub fn header(&self) -> &'static Header {
        self.writer.header
    }

    pub fn take_page(&self) -> Option<&'static Page> {
        let mut pages = lock(&self.pages);
        if let Some(free) = pages.iter_mut().find(|it| !it.is_taken) {
            free.is_taken = true;
            return Some(free.page);
        }
        let page = (pages.len() < MOST_PAGES).then(|| self.writer.add_page().ok())??;
        pages.push(PageState { page, is_taken: true, mirrored: None });
        Some(page)
    }

    pub fn give_back(&self, page: &'static Page) {
        self.set(PageState { page, is_taken: false, mirrored: None });
    }

    /// Copies `outcomes` to `page` again and again. They need to live only until that is given back.
    pub fn mirror(&'static self, page: &'static Page, outcomes: &'static Outcomes) {
        static STARTED: Once = Once::new();
        self.set(PageState { page, is_taken: true, mirrored: Some(outcomes) });
        STARTED.call_once(|| {
            sync::spawn(move || loop {
                thread::sleep(MIRROR_INTERVAL);
                self.update_mirrors();
            });
        });
    }

    fn set(&self, state: PageState) {
        if let Some(it) = lock(&self.pages).iter_mut().find(|it| std::ptr::eq(it.page, state.page))
        {
            *it = state;
        }
    }

    /// Gives whether every check has now finished. A signal's handler may call this.
    pub fn update_mirrors(&self) -> bool {
        let Ok(pages) = self.pages.try_lock() else { return false };
        let mut is_finished = true;
        for PageState { page, mirrored, .. } in pages.iter() {
            for (index, (entry, outcome)) in zip(&page.entries, &page.outcomes).enumerate() {
                if entry.owner().is_some() {
                    if let Some(outcomes) = mirrored {
                        outcome.copy_from(&outcomes[index]);
                    }
                    is_finished &= outcome.is_of(entry);
                }
            }
        }
        is_finished
    }

    /// A place is resolved now, since the process may be gone when it is needed.
    pub fn place(&self, place: &Place) -> TextId {
        if let Some(&id) = lock(&self.texts).places.get(place) {
            return id;
        }
        let text = PlaceText {
            function: place.function().into(),
            description: place.describe(),
            frames: command::frames(place.frames()),
        };
        let mut interned = lock(&self.texts);
        let Interned { texts, places, .. } = &mut *interned;
        *places.entry(place.clone()).or_insert_with(|| self.add(texts, Text::Place(text)))
    }

    pub fn kernel(&self, kernel: &KernelText) -> TextId {
        let mut interned = lock(&self.texts);
        let Interned { texts, kernels, .. } = &mut *interned;
        *kernels
            .entry(kernel.clone())
            .or_insert_with(|| self.add(texts, Text::Kernel(kernel.clone())))
    }

    /// Gives whether this is the first time.
    pub fn mark_reported(&self, key: String) -> bool {
        let texts = &mut lock(&self.texts).texts;
        let is_new = !texts.has_reported(&key);
        if is_new {
            self.add(texts, Text::Reported(key));
        }
        is_new
    }

    pub fn with_texts<T>(&self, body: impl FnOnce(&Texts) -> T) -> T {
        body(&lock(&self.texts).texts)
    }

    fn add(&self, texts: &mut Texts, text: Text) -> TextId {
        // On a full disk, the command can only say that launches were left unfinished.
        _ = self.writer.add_text(texts.0.len(), &text);
        texts.0.push(text);
        texts.0.len() - 1
    }
}
