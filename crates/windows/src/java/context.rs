//! One of Java's `AccessibleContext`s, as safe calls. Offsets in text count UTF-16 units.

use std::ops::Range;
use std::time::{Duration, Instant};

use desktop::{Code, Point, Rect, Result};
use windows_core::{BOOL, HSTRING};

use super::bridge::{
    Actions, Bridge, CellInfo, ContextInfo, Functions, Reference, SHORT_TEXT, TableInfo, TextInfo,
    TextSelection, Vm,
};
use crate::accessibility::Call;
use crate::win32::Hwnd;
use crate::{error, wide};

/// A library that has just started, or a machine that has, takes a moment to hear of the other.
const GREETING_POLL: Duration = Duration::from_millis(20);

/// The most text in one answer is 10,240 units.
const PIECE: i32 = 8_000;

pub struct Context {
    bridge: &'static Bridge,
    vm: Vm,
    object: Reference,
}

/// What a context says of itself. The role and the states are in English.
pub struct Info {
    pub name: String,
    pub description: String,
    pub role: String,
    states: String,
    /// Empty if it does not show.
    pub bounds: Rect,
    /// Its number among its siblings.
    pub index: usize,
    pub child_count: usize,
    pub has_action: bool,
    pub has_text: bool,
}

impl Info {
    pub fn is(&self, state: &str) -> bool {
        self.states.split(',').any(|own| own == state)
    }
}

/// Which of the numbers of a slider, a spinner or a progress bar.
#[derive(Clone, Copy)]
pub enum Number {
    Current,
    Least,
    Greatest,
}

/// The rows and columns of a table, or of its header.
pub struct Grid {
    table: Context,
    pub rows: usize,
    pub columns: usize,
}

impl Drop for Context {
    fn drop(&mut self) {
        self.bridge.release(self.vm, self.object);
    }
}

impl Context {
    pub fn of_window(bridge: &'static Bridge, window: Hwnd, call: &Call) -> Result<Self> {
        let give_up = Instant::now() + call.deadline.saturating_duration_since(Instant::now()) / 2;
        loop {
            let (mut vm, mut object) = (0, 0);
            let (functions, turn) = bridge.take_turn(call)?;
            // SAFETY: both numbers outlive the call.
            let is_known = unsafe {
                (functions.getAccessibleContextFromHWND)(window.raw(), &mut vm, &mut object)
            };
            drop(turn);
            if is_known.as_bool() && object != 0 {
                return Ok(Self { bridge, vm, object });
            }
            if Instant::now() >= give_up {
                return Err(Code::Unresponsive
                    .because("this Java app's Access Bridge does not answer, so wait and retry"));
            }
            std::thread::sleep(GREETING_POLL);
        }
    }

    fn send<T>(
        &self,
        call: &Call,
        request: impl FnOnce(&Functions, Vm, Reference) -> T,
    ) -> Result<T> {
        let (functions, _turn) = self.bridge.take_turn(call)?;
        Ok(request(functions, self.vm, self.object))
    }

    /// Has `request` fill in a `T`.
    ///
    /// # Safety
    ///
    /// Any bytes have to be a valid `T`.
    unsafe fn fetch<T>(
        &self,
        call: &Call,
        request: impl FnOnce(&Functions, Vm, Reference, *mut T) -> BOOL,
    ) -> Result<Box<T>> {
        let mut answer = Box::<T>::new_zeroed();
        let is_filled =
            self.send(call, |it, vm, object| request(it, vm, object, answer.as_mut_ptr()))?;
        // SAFETY: the caller vouches for any bytes.
        is_filled.as_bool().then(|| unsafe { answer.assume_init() }).ok_or_else(error::gone)
    }

    fn relative(&self, object: Reference) -> Option<Self> {
        (object != 0).then(|| Self { bridge: self.bridge, vm: self.vm, object })
    }

    pub fn info(&self, call: &Call) -> Result<Info> {
        // SAFETY: the structure is plain numbers, and the call writes one.
        let raw: Box<ContextInfo> = unsafe {
            self.fetch(call, |it, vm, object, out| (it.getAccessibleContextInfo)(vm, object, out))
        }?;
        let [left, top, width, height] = raw.area;
        Ok(Info {
            name: wide::until_null(&raw.name),
            description: wide::until_null(&raw.description),
            role: wide::until_null(&raw.role),
            states: wide::until_null(&raw.states),
            bounds: if width > 0 { Rect::sized(left, top, width, height) } else { Rect::default() },
            index: usize::try_from(raw.index).unwrap_or(0),
            child_count: usize::try_from(raw.child_count).unwrap_or(0),
            has_action: raw.has_action.as_bool(),
            has_text: raw.has_text.as_bool(),
        })
    }

    pub fn child(&self, index: usize, call: &Call) -> Result<Self> {
        // SAFETY: the call takes only values.
        let child = self.send(call, |it, vm, object| unsafe {
            (it.getAccessibleChildFromContext)(vm, object, index as i32)
        })?;
        self.relative(child).ok_or_else(error::gone)
    }

    /// What is drawn at `point` inside it.
    pub fn at(&self, point: Point, call: &Call) -> Result<Option<Self>> {
        let mut inner = 0;
        let _ = self.send(call, |it, vm, object| {
            // SAFETY: the number outlives the call.
            unsafe { (it.getAccessibleContextAt)(vm, object, point.x, point.y, &mut inner) }
        })?;
        Ok(self.relative(inner))
    }

    pub fn first_selected(&self, call: &Call) -> Result<Option<Self>> {
        // SAFETY: the call takes only values.
        Ok(self.relative(self.send(call, |it, vm, object| unsafe {
            (it.getAccessibleSelectionFromContext)(vm, object, 0)
        })?))
    }

    pub fn clear_selection(&self, call: &Call) -> Result<()> {
        // SAFETY: the call takes only values.
        self.send(call, |it, vm, object| unsafe {
            (it.clearAccessibleSelectionFromContext)(vm, object)
        })
    }

    pub fn select_child(&self, index: usize, call: &Call) -> Result<()> {
        // SAFETY: the call takes only values.
        self.send(call, |it, vm, object| unsafe {
            (it.addAccessibleSelectionFromContext)(vm, object, index as i32)
        })
    }

    /// Says whether it has an action to do. Their names are in the app's language, and the first
    /// is the default.
    pub fn do_first_action(&self, call: &Call) -> Result<bool> {
        // SAFETY: the structure is plain numbers, and the call writes one.
        let offered = unsafe {
            self.fetch(call, |it, vm, object, out| (it.getAccessibleActions)(vm, object, out))
        }?;
        let wanted = Actions { count: 1, names: [offered.names[0]; 32] };
        // SAFETY: the list and the number outlive the call.
        let perform = |it: &Functions, vm, object| unsafe {
            (it.doAccessibleActions)(vm, object, &wanted, &mut 0)
        };
        Ok(offered.count > 0 && self.send(call, perform).map(|_| true)?)
    }

    pub fn focus(&self, call: &Call) -> Result<bool> {
        // SAFETY: the call takes only values.
        self.send(call, |it, vm, object| unsafe { (it.requestFocus)(vm, object) }.as_bool())
    }

    pub fn number(&self, which: Number, call: &Call) -> Result<Option<f64>> {
        let get = |it: &Functions| match which {
            Number::Current => it.getCurrentAccessibleValueFromContext,
            Number::Least => it.getMinimumAccessibleValueFromContext,
            Number::Greatest => it.getMaximumAccessibleValueFromContext,
        };
        let mut text = [0; SHORT_TEXT];
        // SAFETY: the call is told the room in `text`.
        let _ = self.send(call, |it, vm, object| unsafe {
            get(it)(vm, object, text.as_mut_ptr(), SHORT_TEXT as i16)
        })?;
        Ok(wide::until_null(&text).parse().ok())
    }

    pub fn text_length(&self, call: &Call) -> Result<i32> {
        // SAFETY: the structure is plain numbers, and the call writes one.
        let info: Box<TextInfo> = unsafe {
            self.fetch(call, |it, vm, object, out| {
                (it.getAccessibleTextInfo)(vm, object, out, 0, 0)
            })
        }?;
        Ok(info.length)
    }

    pub fn text(&self, range: Range<i32>, call: &Call) -> Result<String> {
        let mut units = Vec::new();
        for start in range.clone().step_by(PIECE as usize) {
            let last = range.end.min(start.saturating_add(PIECE)) - 1;
            // SAFETY: the piece is plain numbers, and the call is told its room.
            let piece: Box<[u16; PIECE as usize + 1]> = unsafe {
                self.fetch(call, |it, vm, object, out: *mut [u16; PIECE as usize + 1]| {
                    (it.getAccessibleTextRange)(
                        vm,
                        object,
                        start,
                        last,
                        out.cast(),
                        PIECE as i16 + 1,
                    )
                })
            }?;
            units.extend(piece.iter().take_while(|&&unit| unit != 0));
        }
        Ok(String::from_utf16_lossy(&units))
    }

    pub fn text_selection(&self, call: &Call) -> Result<Range<i32>> {
        // SAFETY: the structure is plain numbers, and the call writes one.
        let selection: Box<TextSelection> = unsafe {
            self.fetch(call, |it, vm, object, out| {
                (it.getAccessibleTextSelectionInfo)(vm, object, out)
            })
        }?;
        Ok(selection.start..selection.end)
    }

    pub fn select_text(&self, range: Range<i32>, call: &Call) -> Result<bool> {
        self.send(call, |it, vm, object| {
            // SAFETY: the call takes only values.
            unsafe { (it.selectTextRange)(vm, object, range.start, range.end) }.as_bool()
        })
    }

    pub fn set_text(&self, text: &HSTRING, call: &Call) -> Result<bool> {
        self.send(call, |it, vm, object| {
            // SAFETY: the text ends in a null, and outlives the call.
            unsafe { (it.setTextContents)(vm, object, text.as_ptr()) }.as_bool()
        })
    }

    /// Its cells, or those of its `header`, if it is a table.
    pub fn grid(&self, header: bool, call: &Call) -> Result<Option<Grid>> {
        let get = |it: &Functions| {
            if header { it.getAccessibleTableColumnHeader } else { it.getAccessibleTableInfo }
        };
        // SAFETY: the structure is plain numbers, and the call writes one.
        let info: Box<TableInfo> =
            match unsafe { self.fetch(call, |it, vm, object, out| get(it)(vm, object, out)) } {
                Err(error) if error.code == Code::Stale => return Ok(None),
                info => info?,
            };
        [info.caption, info.summary, info.context]
            .into_iter()
            .for_each(|it| self.bridge.release(self.vm, it));
        let [rows, columns] =
            [info.rows, info.columns].map(|count| usize::try_from(count).unwrap_or(0));
        Ok(self.relative(info.table).map(|table| Grid { table, rows, columns }))
    }
}

impl Grid {
    /// All cells share one renderer, so each is read before the next is asked for.
    pub fn text(&self, row: usize, column: usize, call: &Call) -> Result<String> {
        // SAFETY: the structure is plain numbers, and the call writes one.
        let cell: Box<CellInfo> = unsafe {
            self.table.fetch(call, |it, vm, table, out| {
                (it.getAccessibleTableCellInfo)(vm, table, row as i32, column as i32, out)
            })
        }?;
        self.table
            .relative(cell.context)
            .map_or(Ok(String::new()), |cell| Ok(cell.info(call)?.name))
    }
}
