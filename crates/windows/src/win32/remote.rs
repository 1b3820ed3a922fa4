//! Memory inside another process, for the common controls' messages, whose pointers Windows does
//! not carry across.

use std::cell::Cell;
use std::ffi::c_void;
use std::time::Instant;

use desktop::{Rect, Result};
use windows::Win32::System::Diagnostics::Debug::{ReadProcessMemory, WriteProcessMemory};
use windows::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAllocEx, VirtualFreeEx,
};
use windows::Win32::System::Threading::{PROCESS_VM_OPERATION, PROCESS_VM_READ, PROCESS_VM_WRITE};

use super::Hwnd;
use crate::error::{self, Context};
use crate::process::Process;
use crate::wide;

/// The block holds a structure, then the text that the structure points to.
const RECORD_BYTES: usize = 128;
/// Some messages are not told the room for their text, and state its length in 16 bits.
const BLOCK_BYTES: usize = RECORD_BYTES + 2 * 65_536;

/// A block of another process's memory.
pub struct Remote {
    process: Process,
    pid: u32,
    address: usize,
    pointer_bytes: usize,
    /// An unanswered message may still write to the block, which then has to stay.
    lent: Cell<bool>,
}

/// A member of a structure.
#[derive(Clone, Copy)]
pub enum Field {
    /// Four bytes.
    Int(u32),
    /// A handle, or a number as wide as a pointer.
    Word(usize),
    /// The address of the room for text.
    Text,
}

impl Remote {
    /// The most UTF-16 units of an item's text that are read.
    pub const TEXT_UNITS: u32 = 4096;

    pub fn new(pid: u32) -> Result<Self> {
        let rights = PROCESS_VM_OPERATION | PROCESS_VM_READ | PROCESS_VM_WRITE;
        let process = Process::open_for(pid, rights)?;
        let kind = MEM_COMMIT | MEM_RESERVE;
        // SAFETY: the system picks the address, in another process.
        let block =
            unsafe { VirtualAllocEx(process.raw(), None, BLOCK_BYTES, kind, PAGE_READWRITE) };
        if block.is_null() {
            return Err(error::last("share memory with the app"));
        }
        let pointer_bytes = if process.is_32_bit() { 4 } else { 8 };
        Ok(Self { process, pid, address: block as usize, pointer_bytes, lent: Cell::new(false) })
    }

    /// Whether it can carry a message to a window of `pid`.
    pub fn serves(&self, pid: u32) -> bool {
        self.pid == pid && !self.lent.get()
    }

    /// Sends a message that takes the structure `record`.
    pub fn send(
        &self,
        window: Hwnd,
        message: u32,
        wparam: usize,
        record: &[Field],
        deadline: Instant,
    ) -> Result<isize> {
        let mut bytes = lay_out(record, self.pointer_bytes, self.address + RECORD_BYTES);
        // The last two bytes empty the text.
        bytes.resize(RECORD_BYTES + 2, 0);
        let (target, source) = (self.address as *const c_void, bytes.as_ptr().cast());
        // SAFETY: the length is that of `bytes`, and fits the block.
        unsafe { WriteProcessMemory(self.process.raw(), target, source, bytes.len(), None) }
            .context("write to the app's memory")?;
        self.lend(window, message, wparam, self.address, deadline)
    }

    /// Sends a message that takes room for a string, and returns the string. The message answers
    /// with its length in the low 16 bits, or with -1.
    pub fn ask_text(
        &self,
        window: Hwnd,
        message: u32,
        wparam: usize,
        deadline: Instant,
    ) -> Result<String> {
        let length = self.lend(window, message, wparam, self.address + RECORD_BYTES, deadline)?;
        if length as i32 == -1 || length as u16 == 0 { Ok(String::new()) } else { self.text() }
    }

    /// Sends a message that fills a rectangle starting as `record`, and returns that in the
    /// window's own coordinates. It is empty if the control declines.
    pub fn ask_rect(
        &self,
        window: Hwnd,
        message: u32,
        wparam: usize,
        record: &[Field],
        deadline: Instant,
    ) -> Result<Rect> {
        if self.send(window, message, wparam, record, deadline)? == 0 {
            return Ok(Rect::default());
        }
        let [left, top, right, bottom] = self.ints()?;
        Ok(Rect::new(left, top, right, bottom))
    }

    /// The address of the structure's second number, for a message that takes two pointers.
    pub fn second_int(&self) -> usize {
        self.address + size_of::<i32>()
    }

    /// The start of the structure, as the last message left it.
    pub fn ints<const N: usize>(&self) -> Result<[i32; N]> {
        self.read(0)
    }

    /// The four-byte member that follows `before` in the structure.
    pub fn int_after(&self, before: &[Field]) -> Result<i32> {
        self.read(self.size_of(before)).map(|[value]| value)
    }

    /// How many bytes `record` takes in the other process.
    pub fn size_of(&self, record: &[Field]) -> usize {
        lay_out(record, self.pointer_bytes, 0).len()
    }

    /// The text that the last message left.
    pub fn text(&self) -> Result<String> {
        let units: [u16; Self::TEXT_UNITS as usize] = self.read(RECORD_BYTES)?;
        Ok(wide::until_null(&units))
    }

    fn lend(
        &self,
        window: Hwnd,
        message: u32,
        wparam: usize,
        address: usize,
        deadline: Instant,
    ) -> Result<isize> {
        if Instant::now() >= deadline {
            return Err(error::unresponsive());
        }
        window
            .send(message, wparam, address.cast_signed(), deadline)
            .inspect_err(|_| self.lent.set(true))
    }

    fn read<T: Copy + Default + Into<i32>, const N: usize>(&self, offset: usize) -> Result<[T; N]> {
        let mut values = [T::default(); N];
        let (source, size) = ((self.address + offset) as *const c_void, size_of_val(&values));
        // SAFETY: the size is that of `values`, which are integers, so any bytes are valid.
        unsafe {
            ReadProcessMemory(self.process.raw(), source, values.as_mut_ptr().cast(), size, None)
        }
        .context("read the app's memory")?;
        Ok(values)
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if !self.lent.get() {
            // SAFETY: the block is ours, and every message that was given it has been answered.
            let _ = unsafe {
                VirtualFreeEx(self.process.raw(), self.address as *mut _, 0, MEM_RELEASE)
            };
        }
    }
}

/// The bytes of a C structure in a process whose pointers take `pointer_bytes`.
fn lay_out(record: &[Field], pointer_bytes: usize, text_address: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(RECORD_BYTES + 2);
    for field in record {
        let (value, width) = match *field {
            Field::Int(value) => (u64::from(value), 4),
            Field::Word(value) => (value as u64, pointer_bytes),
            Field::Text => (text_address as u64, pointer_bytes),
        };
        bytes.resize(bytes.len().next_multiple_of(width), 0);
        bytes.extend(&value.to_le_bytes()[..width]);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use windows::Win32::UI::Controls::TVITEMW;

    use super::Field::{Int, Text, Word};
    use super::*;

    const TREE_ITEM: &[Field] = &[Int(1), Word(2), Int(3), Int(4), Text, Int(6)];

    #[test]
    fn a_record_for_our_own_bitness_matches_the_system_structure() {
        let bytes = lay_out(TREE_ITEM, size_of::<usize>(), 5);
        assert_eq!(bytes[offset_of!(TVITEMW, hItem)], 2);
        assert_eq!(bytes[offset_of!(TVITEMW, pszText)], 5);
        assert_eq!(bytes[offset_of!(TVITEMW, cchTextMax)], 6);
    }

    #[test]
    fn a_record_for_a_32_bit_app_has_no_padding() {
        let expected: Vec<u8> = (1..=6_u32).flat_map(u32::to_le_bytes).collect();
        assert_eq!(lay_out(TREE_ITEM, 4, 5), expected);
    }
}
