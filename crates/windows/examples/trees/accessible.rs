//! A form that exists only in MSAA: one object, which answers for its simple children.

use std::sync::LazyLock;

use parking_lot::Mutex;
use windows::Win32::Foundation::{E_INVALIDARG, E_NOTIMPL, HWND, LRESULT, RECT, S_FALSE, WPARAM};
use windows::Win32::System::Com::{
    DISPATCH_FLAGS, DISPPARAMS, EXCEPINFO, IDispatch, IDispatch_Impl, ITypeInfo,
};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{self as sys, IAccessible, IAccessible_Impl};
use windows::Win32::UI::WindowsAndMessaging::GetWindowRect;
use windows_core::{BSTR, GUID, Interface, PCWSTR, Result, implement};

const CHECKED: i32 = 0x10;
const PROTECTED: i32 = 0x2000_0000;

struct Part {
    role: u32,
    name: &'static str,
    value: String,
    state: i32,
}

/// The form, then its children.
static PARTS: LazyLock<Mutex<Vec<Part>>> = LazyLock::new(|| {
    let part = |role, name, value: &str, state| Part { role, name, value: value.into(), state };
    Mutex::new(vec![
        part(sys::ROLE_SYSTEM_CLIENT, "Order", "", 0),
        part(sys::ROLE_SYSTEM_TEXT, "City", "Oslo", 0),
        part(sys::ROLE_SYSTEM_TEXT, "PIN", "CANARY-7731", PROTECTED),
        part(sys::ROLE_SYSTEM_CHECKBUTTON, "Gift", "", 0),
        part(sys::ROLE_SYSTEM_LISTITEM, "Apples", "", 0),
        part(sys::ROLE_SYSTEM_PUSHBUTTON, "Add fruit", "", 0),
    ])
});

#[implement(IAccessible)]
struct Form(isize);

pub fn offer(window: HWND, wparam: WPARAM) -> LRESULT {
    let form: IAccessible = Form(window.0 as isize).into();
    // SAFETY: the id outlives the call, and `wparam` is that of the message.
    unsafe { sys::LresultFromObject(&IAccessible::IID, wparam, &form) }
}

fn number(child: &VARIANT) -> i32 {
    // SAFETY: a child id is always a 32-bit number.
    unsafe { child.Anonymous.Anonymous.Anonymous.lVal }
}

fn with<T>(child: &VARIANT, deed: impl FnOnce(&mut Part) -> T) -> Result<T> {
    PARTS.lock().get_mut(number(child) as usize).map(deed).ok_or(E_INVALIDARG.into())
}

/// Methods that the form does not have.
macro_rules! absent {
    ($($method:ident($($argument:ty),*) -> $answer:ty;)*) => {$(
        fn $method(&self, $(_: $argument),*) -> Result<$answer> {
            Err(E_NOTIMPL.into())
        }
    )*};
}

impl IDispatch_Impl for Form_Impl {
    absent! {
        GetTypeInfoCount() -> u32;
        GetTypeInfo(u32, u32) -> ITypeInfo;
        GetIDsOfNames(*const GUID, *const PCWSTR, u32, u32, *mut i32) -> ();
        Invoke(i32, *const GUID, u32, DISPATCH_FLAGS, *const DISPPARAMS, *mut VARIANT, *mut EXCEPINFO, *mut u32) -> ();
    }
}

impl IAccessible_Impl for Form_Impl {
    fn accChildCount(&self) -> Result<i32> {
        Ok(PARTS.lock().len() as i32 - 1)
    }

    fn get_accChild(&self, _: &VARIANT) -> Result<IDispatch> {
        Err(S_FALSE.into())
    }

    fn get_accName(&self, child: &VARIANT) -> Result<BSTR> {
        with(child, |part| part.name.into())
    }

    fn get_accValue(&self, child: &VARIANT) -> Result<BSTR> {
        with(child, |part| part.value.as_str().into())
    }

    fn get_accRole(&self, child: &VARIANT) -> Result<VARIANT> {
        with(child, |part| part.role.cast_signed().into())
    }

    fn get_accState(&self, child: &VARIANT) -> Result<VARIANT> {
        with(child, |part| part.state.into())
    }

    fn accLocation(
        &self,
        left: *mut i32,
        top: *mut i32,
        width: *mut i32,
        height: *mut i32,
        child: &VARIANT,
    ) -> Result<()> {
        let (row, mut frame) = (number(child), RECT::default());
        // SAFETY: `frame` outlives the call, and the others are the caller's out-pointers.
        unsafe {
            GetWindowRect(HWND(self.0 as _), &mut frame)?;
            (*left, *top, *width, *height) = (frame.left + 20, frame.top + 20 + 30 * row, 200, 24);
        }
        Ok(())
    }

    fn accDoDefaultAction(&self, child: &VARIANT) -> Result<()> {
        let name = with(child, |part| {
            if part.role == sys::ROLE_SYSTEM_CHECKBUTTON {
                part.state ^= CHECKED;
            }
            part.name
        })?;
        if name == "Add fruit" {
            let pears = Part {
                role: sys::ROLE_SYSTEM_LISTITEM,
                name: "Pears",
                value: String::new(),
                state: 0,
            };
            PARTS.lock().insert(4, pears);
        }
        println!("pressed {name}");
        Ok(())
    }

    fn put_accValue(&self, child: &VARIANT, value: &BSTR) -> Result<()> {
        with(child, |part| {
            part.value = value.to_string();
            println!("{} = {value}", part.name);
        })
    }

    absent! {
        accParent() -> IDispatch;
        get_accDescription(&VARIANT) -> BSTR;
        get_accHelp(&VARIANT) -> BSTR;
        get_accHelpTopic(*mut BSTR, &VARIANT) -> i32;
        get_accKeyboardShortcut(&VARIANT) -> BSTR;
        accFocus() -> VARIANT;
        accSelection() -> VARIANT;
        get_accDefaultAction(&VARIANT) -> BSTR;
        accSelect(i32, &VARIANT) -> ();
        accNavigate(i32, &VARIANT) -> VARIANT;
        accHitTest(i32, i32) -> VARIANT;
        put_accName(&VARIANT, &BSTR) -> ();
    }
}
