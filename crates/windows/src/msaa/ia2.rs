//! The parts of IAccessible2 that are used. Windows ships no header for it.
//!
//! Each interface is declared up to the last method called. The others only hold their places.

#![allow(dead_code, reason = "a method that is never called still takes a place in the table")]

use std::ffi::c_void;

use windows::Win32::System::Com::IServiceProvider;
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{IAccessible, IAccessible_Vtbl};
use windows_core::{BSTR, GUID, HRESULT, IUnknown, IUnknown_Vtbl, Interface, interface};

pub const ROLE_HEADING: i32 = 0x414;
pub const ROLE_LABEL: i32 = 0x419;
pub const ROLE_TOGGLE_BUTTON: i32 = 0x42A;
pub const STATE_DEFUNCT: i32 = 0x4;
pub const STATE_EDITABLE: i32 = 0x8;
pub const STATE_INVALID_ENTRY: i32 = 0x40;
pub const STATE_MODAL: i32 = 0x100;
pub const STATE_MULTI_LINE: i32 = 0x200;
pub const STATE_REQUIRED: i32 = 0x800;
const SCROLL_ANYWHERE: i32 = 6;

/// `IAccessible2`, which extends `IAccessible`.
#[derive(Clone)]
#[repr(transparent)]
pub struct Extended(IUnknown);

type Getter<T> = unsafe extern "system" fn(*mut c_void, *mut T) -> HRESULT;

#[repr(C)]
pub struct ExtendedTable {
    base: IAccessible_Vtbl,
    relations: [usize; 3],
    role: Getter<i32>,
    scroll_to: unsafe extern "system" fn(*mut c_void, i32) -> HRESULT,
    scroll_to_point: usize,
    group_position: usize,
    states: Getter<i32>,
    extended_roles_and_states: [usize; 5],
    unique_id: Getter<i32>,
    window_handle: usize,
    index_in_parent: usize,
    locale: usize,
    attributes: Getter<BSTR>,
}

// SAFETY: the type is one interface pointer, and the table and the id are those of `IAccessible2`.
unsafe impl Interface for Extended {
    type Vtable = ExtendedTable;
    const IID: GUID = GUID::from_u128(0xe89f726e_c4f4_4c19_bb19_b647d7fa8478);
}

impl Extended {
    /// The extension of `object`, if its app has one.
    pub fn of(object: &IAccessible) -> Option<Self> {
        // SAFETY: the id outlives the call.
        unsafe { object.cast::<IServiceProvider>().ok()?.QueryService(&IAccessible::IID) }.ok()
    }

    pub fn role(&self) -> Option<i32> {
        self.get(self.vtable().role)
    }

    pub fn states(&self) -> Option<i32> {
        self.get(self.vtable().states)
    }

    /// Its identity within its window.
    pub fn unique_id(&self) -> Option<i32> {
        self.get(self.vtable().unique_id).filter(|&id| id != 0)
    }

    /// One of its `name:value;` attributes.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let all = crate::com::string(&self.get(self.vtable().attributes)?);
        all.split(';')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix(':'))
            .map(str::to_owned)
    }

    pub fn scroll_into_view(&self) -> windows_core::Result<()> {
        // SAFETY: the method is this object's, and takes only a value.
        unsafe { (self.vtable().scroll_to)(self.as_raw(), SCROLL_ANYWHERE) }.ok()
    }

    fn get<T: Default>(&self, getter: Getter<T>) -> Option<T> {
        let mut value = T::default();
        // SAFETY: the method is this object's, and writes one `T`.
        unsafe { getter(self.as_raw(), &mut value) }.is_ok().then_some(value)
    }
}

/// `IAccessibleText`. Offsets count UTF-16 units.
#[interface("24fd2ffb-3aad-4a08-8335-a3ad89c0fb4b")]
pub unsafe trait Text: IUnknown {
    pub fn add_selection(&self, start: i32, end: i32) -> HRESULT;
    fn attributes(&self) -> HRESULT;
    pub fn caret_offset(&self, offset: *mut i32) -> HRESULT;
    fn character_extents(&self) -> HRESULT;
    pub fn selection_count(&self, count: *mut i32) -> HRESULT;
    fn offset_at_point(&self) -> HRESULT;
    pub fn selection(&self, index: i32, start: *mut i32, end: *mut i32) -> HRESULT;
    pub fn text(&self, start: i32, end: i32, text: *mut BSTR) -> HRESULT;
    fn text_before_offset(&self) -> HRESULT;
    fn text_after_offset(&self) -> HRESULT;
    fn text_at_offset(&self) -> HRESULT;
    fn remove_selection(&self) -> HRESULT;
    pub fn set_caret_offset(&self, offset: i32) -> HRESULT;
    pub fn set_selection(&self, index: i32, start: i32, end: i32) -> HRESULT;
    pub fn character_count(&self, count: *mut i32) -> HRESULT;
}

/// `IAccessibleEditableText`.
#[interface("a59aa09a-7011-4b65-939d-32b1fb5547e3")]
pub unsafe trait EditableText: IUnknown {
    fn copy_text(&self) -> HRESULT;
    fn delete_text(&self) -> HRESULT;
    fn insert_text(&self) -> HRESULT;
    fn cut_text(&self) -> HRESULT;
    fn paste_text(&self) -> HRESULT;
    pub fn replace_text(&self, start: i32, end: i32, text: *const BSTR) -> HRESULT;
}

/// `IAccessibleValue`.
#[interface("35855b5b-c566-4fd0-a7b1-e65465600394")]
pub unsafe trait Gauge: IUnknown {
    pub fn current(&self, value: *mut VARIANT) -> HRESULT;
    fn set_current(&self) -> HRESULT;
    pub fn maximum(&self, value: *mut VARIANT) -> HRESULT;
    pub fn minimum(&self, value: *mut VARIANT) -> HRESULT;
}

/// `IAccessibleTable2`.
#[interface("6167f295-06f0-4cdd-a1fa-02e25153d869")]
pub unsafe trait Grid: IUnknown {
    pub fn cell_at(&self, row: i32, column: i32, cell: *mut Option<IUnknown>) -> HRESULT;
    fn caption(&self) -> HRESULT;
    pub fn column_description(&self, column: i32, description: *mut BSTR) -> HRESULT;
    pub fn column_count(&self, count: *mut i32) -> HRESULT;
    pub fn row_count(&self, count: *mut i32) -> HRESULT;
}
