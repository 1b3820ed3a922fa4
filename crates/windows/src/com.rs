//! COM objects and values as plain Rust.

use std::ops::Deref;
use std::time::Duration;

use desktop::Result;
use windows::Win32::System::Com::SAFEARRAY;
use windows::Win32::System::Variant::{
    VARENUM, VARIANT, VT_ARRAY, VT_BOOL, VT_BSTR, VT_DISPATCH, VT_I4, VT_R8, VT_UNKNOWN,
};
use windows_core::{BSTR, IUnknown, Interface};

use crate::accessibility::Call;
use crate::error::{self, Context};

const BUSY_PAUSE: Duration = Duration::from_millis(10);

/// An interface that was obtained on a worker, and is only called on workers.
#[derive(Clone)]
pub struct Mta<T: Interface>(pub T);

// SAFETY: the workers share the multithreaded apartment, whose objects and proxies any of its
// threads may call at any time, and that apartment lasts as long as the process.
unsafe impl<T: Interface> Send for Mta<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Interface> Sync for Mta<T> {}

impl<T: Interface> Deref for Mta<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Makes a call that only reads, again for as long as the app says that it is busy.
pub fn read<T>(
    doing: &str,
    call: &Call,
    attempt: impl Fn() -> windows_core::Result<T>,
) -> Result<T> {
    loop {
        call.check_time()?;
        match attempt() {
            Err(source) if error::is_busy(source.code()) => std::thread::sleep(BUSY_PAUSE),
            result => return result.context(doing),
        }
    }
}

/// The text of a string from an app. A lone surrogate becomes U+FFFD.
pub fn string(text: &BSTR) -> String {
    String::from_utf16_lossy(text)
}

/// A `VARIANT`, read as exactly the type that it holds.
#[derive(Default)]
pub struct Value(pub VARIANT);

impl Value {
    pub fn flag(&self) -> Option<bool> {
        // SAFETY: the type says which member is set.
        self.is(VT_BOOL).then(|| unsafe { self.0.Anonymous.Anonymous.Anonymous.boolVal }.as_bool())
    }

    pub fn int(&self) -> Option<i32> {
        // SAFETY: the type says which member is set.
        self.is(VT_I4).then(|| unsafe { self.0.Anonymous.Anonymous.Anonymous.lVal })
    }

    pub fn number(&self) -> Option<f64> {
        // SAFETY: the type says which member is set.
        self.is(VT_R8).then(|| unsafe { self.0.Anonymous.Anonymous.Anonymous.dblVal })
    }

    pub fn text(&self) -> Option<String> {
        // SAFETY: the type says which member is set.
        self.is(VT_BSTR).then(|| string(unsafe { &self.0.Anonymous.Anonymous.Anonymous.bstrVal }))
    }

    pub fn object<T: Interface>(&self) -> Option<T> {
        let holds_one = self.is(VT_UNKNOWN) || self.is(VT_DISPATCH);
        // SAFETY: the type says that an interface is set, and every interface is an `IUnknown`.
        let object: &Option<IUnknown> =
            holds_one.then(|| unsafe { &*self.0.Anonymous.Anonymous.Anonymous.punkVal })?;
        object.as_ref()?.cast().ok()
    }

    pub fn ints(&self) -> &[i32] {
        // SAFETY: `VT_I4` is `i32`.
        unsafe { self.array(VT_I4) }
    }

    pub fn numbers(&self) -> &[f64] {
        // SAFETY: `VT_R8` is `f64`.
        unsafe { self.array(VT_R8) }
    }

    fn is(&self, kind: VARENUM) -> bool {
        self.0.vt() == kind
    }

    /// # Safety
    ///
    /// `T` has to be the type that `kind` names.
    unsafe fn array<T>(&self, kind: VARENUM) -> &[T] {
        if !self.is(VT_ARRAY | kind) {
            return &[];
        }
        // SAFETY: the variant owns an array of `T`, whose header states its shape.
        unsafe {
            match self.0.Anonymous.Anonymous.Anonymous.parray.as_ref() {
                Some(&SAFEARRAY { cDims: 1, pvData: data, rgsabound: [bound], .. })
                    if !data.is_null() =>
                {
                    std::slice::from_raw_parts(data.cast(), bound.cElements as usize)
                }
                _ => &[],
            }
        }
    }
}
