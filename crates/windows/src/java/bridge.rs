//! The Java Access Bridge's library, and the thread on which it hears from Java's machines.
//!
//! The layouts are those of the JDK's `AccessBridgePackages.h`.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use desktop::{ChangeSink, Code, Error, Result, Subscription};
use parking_lot::{Mutex, MutexGuard};
use windows::Win32::Foundation::{HMODULE, HWND};
use windows::Win32::System::LibraryLoader::{
    GetProcAddress, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, LOAD_LIBRARY_SEARCH_SYSTEM32, LoadLibraryExW,
};
use windows_core::{BOOL, HSTRING, PCSTR};

use crate::accessibility::Call;
use crate::error::{self, Context as _};
use crate::pump;

/// One of Java's virtual machines.
pub type Vm = i32;
/// A reference to an object in one, which keeps it alive until it is released.
pub type Reference = i64;

const TURN_POLL: Duration = Duration::from_millis(1);

pub const LONG_TEXT: usize = 1024;
pub const SHORT_TEXT: usize = 256;

#[repr(C)]
pub struct ContextInfo {
    pub name: [u16; LONG_TEXT],
    pub description: [u16; LONG_TEXT],
    local_role: [u16; SHORT_TEXT],
    pub role: [u16; SHORT_TEXT],
    local_states: [u16; SHORT_TEXT],
    pub states: [u16; SHORT_TEXT],
    pub index: i32,
    pub child_count: i32,
    /// Left, top, width and height, which are all -1 for what does not show.
    pub area: [i32; 4],
    has_component: BOOL,
    pub has_action: BOOL,
    pub has_selection: BOOL,
    pub has_text: BOOL,
    interfaces: i32,
}

#[repr(C)]
pub struct TextInfo {
    pub length: i32,
    caret: i32,
    at_point: i32,
}

#[repr(C)]
pub struct TextSelection {
    pub start: i32,
    pub end: i32,
    text: [u16; LONG_TEXT],
}

#[repr(C)]
pub struct TableInfo {
    pub caption: Reference,
    pub summary: Reference,
    pub rows: i32,
    pub columns: i32,
    pub context: Reference,
    pub table: Reference,
}

#[repr(C)]
pub struct CellInfo {
    pub context: Reference,
    place: [i32; 5],
    is_selected: u8,
}

/// The names of actions.
#[repr(C)]
pub struct Actions<const N: usize> {
    pub count: i32,
    pub names: [[u16; SHORT_TEXT]; N],
}

type OnChange = unsafe extern "C" fn(Vm, Reference, Reference);

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        /// The library's exports.
        #[allow(non_snake_case, reason = "they keep their own names")]
        #[derive(Clone, Copy)]
        pub struct Functions {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Functions {
            fn of(library: HMODULE) -> Option<Self> {
                Some(Self {$(
                    // SAFETY: the name ends in a null, and the type is that of the JDK's header.
                    $name: unsafe {
                        let address = GetProcAddress(library, PCSTR(concat!(stringify!($name), "\0").as_ptr()))?;
                        std::mem::transmute::<unsafe extern "system" fn() -> isize, unsafe extern "C" fn($($argument),*) $(-> $result)?>(address)
                    },
                )*})
            }
        }
    };
}

functions! {
    Windows_run();
    releaseJavaObject(Vm, Reference);
    getAccessibleContextFromHWND(HWND, *mut Vm, *mut Reference) -> BOOL;
    getAccessibleContextInfo(Vm, Reference, *mut ContextInfo) -> BOOL;
    getAccessibleChildFromContext(Vm, Reference, i32) -> Reference;
    getAccessibleContextAt(Vm, Reference, i32, i32, *mut Reference) -> BOOL;
    getAccessibleActions(Vm, Reference, *mut Actions<256>) -> BOOL;
    doAccessibleActions(Vm, Reference, *const Actions<32>, *mut i32) -> BOOL;
    requestFocus(Vm, Reference) -> BOOL;
    getAccessibleTextInfo(Vm, Reference, *mut TextInfo, i32, i32) -> BOOL;
    getAccessibleTextRange(Vm, Reference, i32, i32, *mut u16, i16) -> BOOL;
    getAccessibleTextSelectionInfo(Vm, Reference, *mut TextSelection) -> BOOL;
    selectTextRange(Vm, Reference, i32, i32) -> BOOL;
    setTextContents(Vm, Reference, *const u16) -> BOOL;
    getCurrentAccessibleValueFromContext(Vm, Reference, *mut u16, i16) -> BOOL;
    getMinimumAccessibleValueFromContext(Vm, Reference, *mut u16, i16) -> BOOL;
    getMaximumAccessibleValueFromContext(Vm, Reference, *mut u16, i16) -> BOOL;
    getAccessibleSelectionFromContext(Vm, Reference, i32) -> Reference;
    addAccessibleSelectionFromContext(Vm, Reference, i32);
    clearAccessibleSelectionFromContext(Vm, Reference);
    getAccessibleTableInfo(Vm, Reference, *mut TableInfo) -> BOOL;
    getAccessibleTableColumnHeader(Vm, Reference, *mut TableInfo) -> BOOL;
    getAccessibleTableCellInfo(Vm, Reference, i32, i32, *mut CellInfo) -> BOOL;
    setFocusGainedFP(OnChange);
    setPropertyNameChangeFP(OnChange);
    setPropertySelectionChangeFP(OnChange);
    setPropertyStateChangeFP(OnChange);
    setPropertyTextChangeFP(OnChange);
    setPropertyValueChangeFP(OnChange);
}

/// One runtime's library, which stays loaded.
pub struct Bridge {
    functions: Functions,
    /// Questions and answers pass through one block of shared memory.
    turn: Mutex<()>,
}

static BRIDGES: Mutex<BTreeMap<PathBuf, &Bridge>> = Mutex::new(BTreeMap::new());
static SINKS: Mutex<Vec<Weak<dyn Fn() + Send + Sync>>> = Mutex::new(Vec::new());

thread_local! {
    /// A callback is given nothing of ours, but runs on its library's thread.
    static OWN_BRIDGE: OnceCell<&'static Bridge> = const { OnceCell::new() };
}

impl Bridge {
    /// The one in `library`, which is started on first use.
    pub fn of(library: &Path, call: &Call) -> Result<&'static Self> {
        let mut bridges = BRIDGES.try_lock_until(call.deadline).ok_or_else(error::unresponsive)?;
        if let Some(bridge) = bridges.get(library) {
            return Ok(bridge);
        }
        let (path, (loaded, result)) = (library.to_owned(), mpsc::channel());
        let serve = move || {
            let bridge = Self::load(&path);
            if loaded.send(bridge.clone()).is_ok() {
                bridge.into_iter().for_each(Self::serve);
            }
        };
        let thread = std::thread::Builder::new().name("java bridge".into());
        thread.spawn(serve).map_err(|source| Error::io("start Java's bridge", &source))?;
        let bridge =
            result.recv().map_err(|_| Code::Io.because("Java's bridge did not start"))??;
        bridges.insert(library.to_owned(), bridge);
        Ok(bridge)
    }

    fn load(path: &Path) -> Result<&'static Self> {
        let flags = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32;
        // SAFETY: the path outlives the call, and is that of the library in an app's own runtime.
        let library = unsafe { LoadLibraryExW(&HSTRING::from(path), None, flags) }
            .context(format_args!("load {}", path.display()))?;
        let functions = Functions::of(library)
            .ok_or_else(|| Code::NoTree.because("this app's Access Bridge is too old"))?;
        // SAFETY: this is the thread that will take the messages of the window that it makes.
        unsafe { (functions.Windows_run)() };
        Ok(Box::leak(Box::new(Self { functions, turn: Mutex::new(()) })))
    }

    fn serve(&'static self) {
        OWN_BRIDGE.with(|slot| _ = slot.set(self));
        let it = self.functions;
        for listen in [
            it.setFocusGainedFP,
            it.setPropertyNameChangeFP,
            it.setPropertySelectionChangeFP,
            it.setPropertyStateChangeFP,
            it.setPropertyTextChangeFP,
            it.setPropertyValueChangeFP,
        ] {
            // SAFETY: each kind of callback starts with these arguments, and its caller removes them.
            unsafe { listen(on_change) };
        }
        // The library lists a new machine before it has mapped that one's memory, and frees one that
        // ends, so no question may be under way meanwhile. Java's answer may wait on an event that
        // it is sending to us.
        pump::run_guarded(|| {
            loop {
                match self.turn.try_lock_for(TURN_POLL) {
                    Some(turn) => break turn,
                    None => pump::answer_senders(),
                }
            }
        });
    }

    /// Its functions, for as long as the guard is held.
    pub fn take_turn(&self, call: &Call) -> Result<(&Functions, MutexGuard<'_, ()>)> {
        call.check_time()?;
        Ok((
            &self.functions,
            self.turn.try_lock_until(call.deadline).ok_or_else(error::unresponsive)?,
        ))
    }

    pub fn release(&self, vm: Vm, object: Reference) {
        if object != 0 {
            // SAFETY: the call takes only values, and sends them without the shared memory.
            unsafe { (self.functions.releaseJavaObject)(vm, object) };
        }
    }
}

/// Reports changes in any Java app that has been read.
pub fn subscribe(sink: ChangeSink) -> Subscription {
    let (own, mut sinks): (ChangeSink, _) = (Arc::new(move || sink()), SINKS.lock());
    sinks.retain(|sink| sink.strong_count() > 0);
    sinks.push(Arc::downgrade(&own));
    Box::new(own)
}

unsafe extern "C" fn on_change(vm: Vm, event: Reference, source: Reference) {
    SINKS.lock().iter().filter_map(Weak::upgrade).for_each(|sink| sink());
    if let Some(bridge) = OWN_BRIDGE.with(|slot| slot.get().copied()) {
        [event, source].into_iter().for_each(|object| bridge.release(vm, object));
    }
}
