//! A UI Automation provider whose group either contains itself or never tells what it contains.
//!
//! The interfaces are declared here because the bindings cannot answer with a null pointer.

use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, S_OK, WPARAM};
use windows::Win32::System::Com::SAFEARRAY;
use windows::Win32::System::Ole::{SafeArrayCreateVector, SafeArrayPutElement};
use windows::Win32::System::Variant::{VARIANT, VT_I4};
use windows::Win32::UI::Accessibility::{
    self as sys, IRawElementProviderSimple, NavigateDirection, ProviderOptions, UIA_CONTROLTYPE_ID,
    UIA_PROPERTY_ID, UiaRect,
};
use windows::Win32::UI::WindowsAndMessaging::GetWindowRect;
use windows_core::{HRESULT, IUnknown, IUnknown_Vtbl, Interface, implement, interface};

#[interface("d6dd68d1-86fd-4332-8666-9abedea2d24c")]
unsafe trait Simple: IUnknown {
    fn options(&self, options: &mut ProviderOptions) -> HRESULT;
    fn pattern(&self, id: i32, pattern: *mut Option<IUnknown>) -> HRESULT;
    fn property(&self, id: UIA_PROPERTY_ID, value: *mut VARIANT) -> HRESULT;
    fn host(&self, host: *mut Option<IRawElementProviderSimple>) -> HRESULT;
}

#[interface("f7063da8-8359-439c-9297-bbc5299a7d87")]
unsafe trait Fragment: IUnknown {
    fn navigate(&self, direction: NavigateDirection, found: *mut Option<Fragment>) -> HRESULT;
    fn runtime_id(&self, id: *mut *mut SAFEARRAY) -> HRESULT;
    fn bounds(&self, bounds: *mut UiaRect) -> HRESULT;
    fn embedded_roots(&self, roots: *mut *mut SAFEARRAY) -> HRESULT;
    fn set_focus(&self) -> HRESULT;
    fn root(&self, root: *mut Option<Root>) -> HRESULT;
}

#[interface("620ce2a5-ab8f-40a9-86cb-de3c75599b58")]
unsafe trait Root: IUnknown {
    fn at(&self, x: f64, y: f64, found: *mut Option<Fragment>) -> HRESULT;
    fn focus(&self, found: *mut Option<Fragment>) -> HRESULT;
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Window,
    Before,
    Group,
    Inside,
}

#[implement(Simple, Fragment, Root)]
#[derive(Clone, Copy)]
struct Provider {
    window: isize,
    hangs: bool,
    part: Part,
}

pub fn offer(window: HWND, wparam: WPARAM, lparam: LPARAM, hangs: bool) -> LRESULT {
    let root: Simple = Provider { window: window.0 as isize, hangs, part: Part::Window }.into();
    let root: IRawElementProviderSimple = root.cast().unwrap();
    // SAFETY: the arguments are those of the message.
    unsafe { sys::UiaReturnRawElementProvider(window, wparam, lparam, &root) }
}

/// # Safety
///
/// `place` has to be a caller's out-pointer.
unsafe fn answer<T>(place: *mut T, value: T) -> HRESULT {
    // SAFETY: the caller gave room for one value.
    unsafe { place.write(value) };
    S_OK
}

impl Provider {
    fn identity(&self) -> (UIA_CONTROLTYPE_ID, &'static str) {
        match self.part {
            Part::Window => (sys::UIA_WindowControlTypeId, "Trees"),
            Part::Before => (sys::UIA_ButtonControlTypeId, "Before"),
            Part::Group => (sys::UIA_GroupControlTypeId, "Trouble"),
            Part::Inside => (sys::UIA_ButtonControlTypeId, "Inside"),
        }
    }

    fn neighbour(&self, direction: NavigateDirection) -> Option<Part> {
        let first_child = direction == sys::NavigateDirection_FirstChild;
        let (next, parent) = (
            direction == sys::NavigateDirection_NextSibling,
            direction == sys::NavigateDirection_Parent,
        );
        match self.part {
            Part::Group if first_child && self.hangs => {
                println!("hanging");
                loop {
                    std::thread::park();
                }
            }
            Part::Window if first_child => Some(Part::Before),
            Part::Group if first_child => Some(Part::Inside),
            // The group follows the button inside it as well as the one before it.
            Part::Before | Part::Inside if next => Some(Part::Group),
            Part::Before | Part::Group if parent => Some(Part::Window),
            Part::Inside if parent => Some(Part::Group),
            _ => None,
        }
    }
}

impl Simple_Impl for Provider_Impl {
    unsafe fn options(&self, options: &mut ProviderOptions) -> HRESULT {
        *options = sys::ProviderOptions_ServerSideProvider;
        S_OK
    }

    unsafe fn pattern(&self, _: i32, pattern: *mut Option<IUnknown>) -> HRESULT {
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(pattern, None) }
    }

    unsafe fn property(&self, id: UIA_PROPERTY_ID, value: *mut VARIANT) -> HRESULT {
        let (kind, name) = self.identity();
        let known = match id {
            sys::UIA_ControlTypePropertyId => kind.0.into(),
            sys::UIA_NamePropertyId => name.into(),
            sys::UIA_IsControlElementPropertyId | sys::UIA_IsEnabledPropertyId => true.into(),
            _ => VARIANT::default(),
        };
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(value, known) }
    }

    unsafe fn host(&self, host: *mut Option<IRawElementProviderSimple>) -> HRESULT {
        // SAFETY: it is the caller's out-pointer, and the handle is only a value.
        unsafe {
            let system = (self.part == Part::Window)
                .then(|| sys::UiaHostProviderFromHwnd(HWND(self.window as _)).ok());
            answer(host, system.flatten())
        }
    }
}

impl Fragment_Impl for Provider_Impl {
    unsafe fn navigate(
        &self,
        direction: NavigateDirection,
        found: *mut Option<Fragment>,
    ) -> HRESULT {
        let neighbour = self.neighbour(direction).map(|part| Provider { part, ..self.this }.into());
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(found, neighbour) }
    }

    unsafe fn runtime_id(&self, id: *mut *mut SAFEARRAY) -> HRESULT {
        let numbers = [sys::UiaAppendRuntimeId as i32, self.part as i32];
        // SAFETY: it is the caller's out-pointer, and the array has room for both numbers.
        unsafe {
            if self.part == Part::Window {
                return answer(id, std::ptr::null_mut());
            }
            let array = SafeArrayCreateVector(VT_I4, 0, 2);
            for (index, number) in (0..).zip(&numbers) {
                SafeArrayPutElement(array, &index, std::ptr::from_ref(number).cast()).unwrap();
            }
            answer(id, array)
        }
    }

    unsafe fn bounds(&self, bounds: *mut UiaRect) -> HRESULT {
        let (top, height) = match self.part {
            Part::Window => (0.0, 0.0),
            Part::Before => (50.0, 30.0),
            Part::Group => (100.0, 100.0),
            Part::Inside => (120.0, 30.0),
        };
        let mut frame = RECT::default();
        // SAFETY: `frame` outlives the call, and `bounds` is the caller's out-pointer.
        unsafe {
            GetWindowRect(HWND(self.window as _), &mut frame).unwrap();
            let (left, top) = (f64::from(frame.left) + 20.0, f64::from(frame.top) + top);
            answer(bounds, UiaRect { left, top, width: height * 3.0, height })
        }
    }

    unsafe fn embedded_roots(&self, roots: *mut *mut SAFEARRAY) -> HRESULT {
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(roots, std::ptr::null_mut()) }
    }

    unsafe fn set_focus(&self) -> HRESULT {
        S_OK
    }

    unsafe fn root(&self, root: *mut Option<Root>) -> HRESULT {
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(root, Some(Provider { part: Part::Window, ..self.this }.into())) }
    }
}

impl Root_Impl for Provider_Impl {
    unsafe fn at(&self, _: f64, _: f64, found: *mut Option<Fragment>) -> HRESULT {
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(found, None) }
    }

    unsafe fn focus(&self, found: *mut Option<Fragment>) -> HRESULT {
        // SAFETY: it is the caller's out-pointer.
        unsafe { answer(found, None) }
    }
}
