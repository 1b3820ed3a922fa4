//! Stand-ins for UI Automation's client objects, which behave as Microsoft documents them.
//!
//! A method that would cross to the app is logged. One that is not given answers `E_NOTIMPL`.
//! Nothing is ever freed, so there are no references to count.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::c_void;
use std::mem::ManuallyDrop;

use windows::Win32::Foundation::{E_INVALIDARG, E_NOINTERFACE, E_NOTIMPL, HWND, S_OK};
use windows::Win32::System::Ole::SafeArrayCreateVector;
use windows::Win32::System::Variant::{VARENUM, VARIANT, VT_ARRAY, VT_I4, VT_R8};
use windows::Win32::UI::Accessibility as sys;
use windows_core::{BOOL, BSTR, GUID, HRESULT, IUnknown, IUnknown_Vtbl, Interface};

use crate::com::Value;

type Raw = *mut c_void;

pub const GONE: HRESULT = HRESULT(sys::UIA_E_ELEMENTNOTAVAILABLE.cast_signed());

thread_local!(static LOG: RefCell<Vec<String>> = RefCell::default());

/// The calls that have crossed to the app since this was last asked.
pub fn calls() -> Vec<String> {
    LOG.take()
}

fn log(call: impl Into<String>) {
    LOG.with_borrow_mut(|log| log.push(call.into()));
}

/// An element as its app has it.
#[derive(Default)]
pub struct Widget {
    pub properties: RefCell<HashMap<i32, VARIANT>>,
    pub parent: Cell<Option<&'static Widget>>,
    pub children: RefCell<Vec<&'static Widget>>,
    pub patterns: RefCell<Vec<sys::UIA_PATTERN_ID>>,
    /// The text pattern's character units.
    pub units: RefCell<Vec<Vec<u16>>>,
    pub selection: Cell<[usize; 2]>,
    /// The units that are in view.
    pub in_view: Cell<[usize; 2]>,
    /// The most UTF-16 units in one answer, past which it is cut with no sign.
    pub longest_answer: Cell<Option<usize>>,
    /// Where each stretch of the text starts, and the element that has its attributes as properties.
    /// A stretch is a unit of format. One with a place in a grid is a cell.
    pub stretches: RefCell<Vec<(usize, &'static Widget)>>,
    /// A grid's rows, of which the first holds the headers.
    pub rows: RefCell<Vec<Vec<&'static Widget>>>,
    /// A virtualized item, or a removed one.
    pub unavailable: Cell<bool>,
    pub invoke_result: Cell<HRESULT>,
}

pub fn widget(kind: sys::UIA_CONTROLTYPE_ID, name: &str) -> &'static Widget {
    let widget: &Widget = Box::leak(Box::default());
    let id = array_variant(VT_I4, &[std::ptr::from_ref(widget) as i32]);
    widget
        .with(sys::UIA_RuntimeIdPropertyId, id)
        .with(sys::UIA_ControlTypePropertyId, kind.0)
        .with(sys::UIA_NamePropertyId, name)
}

/// `kind` has to be that of `T`.
fn array_variant<T: Copy>(kind: VARENUM, items: &[T]) -> VARIANT {
    let mut variant = VARIANT::default();
    // SAFETY: the array has room for the items, and the variant is told that it owns it.
    unsafe {
        let array = SafeArrayCreateVector(kind, 0, items.len() as u32);
        (*array).pvData.cast::<T>().copy_from(items.as_ptr(), items.len());
        let inner = &mut *variant.Anonymous.Anonymous;
        (inner.vt, inner.Anonymous.parray) = (VT_ARRAY | kind, array);
    }
    variant
}

impl Widget {
    pub fn with(&self, property: sys::UIA_PROPERTY_ID, value: impl Into<VARIANT>) -> &Self {
        self.properties.borrow_mut().insert(property.0, value.into());
        self
    }

    pub fn holding(
        &'static self,
        children: impl IntoIterator<Item = &'static Self>,
    ) -> &'static Self {
        let children = children.into_iter().inspect(|child| child.parent.set(Some(self)));
        self.children.borrow_mut().extend(children);
        self
    }

    /// Gives it its left, top, width and height.
    pub fn placed(&self, bounds: [f64; 4]) -> &Self {
        self.with(sys::UIA_BoundingRectanglePropertyId, array_variant(VT_R8, &bounds))
    }

    /// Gives it the text pattern, with all of `text` in view.
    pub fn showing(&self, text: &str) -> &Self {
        self.units.replace(text.encode_utf16().map(|unit| vec![unit]).collect());
        self.in_view.set([0, self.units.borrow().len()]);
        self.with(sys::UIA_IsTextPatternAvailablePropertyId, true).offering(sys::UIA_TextPatternId)
    }

    fn next_sibling(&self) -> Option<&'static Self> {
        let siblings = self.parent.get()?.children.borrow();
        siblings.iter().skip_while(|&&it| !std::ptr::eq(it, self)).nth(1).copied()
    }

    pub fn offering(&self, pattern: sys::UIA_PATTERN_ID) -> &Self {
        self.patterns.borrow_mut().push(pattern);
        self
    }

    fn get(&self, property: sys::UIA_PROPERTY_ID) -> VARIANT {
        self.properties.borrow().get(&property.0).cloned().unwrap_or_default()
    }
}

#[repr(C)]
struct Object<State> {
    table: *const usize,
    id: GUID,
    state: State,
}

/// Makes an object of an interface from its state and some of its methods.
macro_rules! double {
    ($interface:ty, $value:expr, |$state:ident: $type:ty| {
        $($method:ident($($argument:ident: $kind:ty),*) $body:block)*
    }) => {{
        let object: $interface = make::<$interface, $type>($value, |_table| {$(
            #[allow(non_snake_case, unused_unsafe, unused_variables, reason = "one shape serves every method")]
            unsafe extern "system" fn $method(this: Raw, $($argument: $kind),*) -> HRESULT {
                // SAFETY: `make` paired this table with this state, and the client passes live
                // doubles, and pointers with room for one answer.
                unsafe {
                    let $state = state_of::<$type>(this);
                    $body
                }
            }
            _table.$method = $method;
        )*});
        object
    }};
}

fn make<I: Interface, State>(state: State, fill: impl FnOnce(&mut I::Vtable)) -> I {
    extern "system" fn missing() -> HRESULT {
        E_NOTIMPL
    }
    extern "system" fn count(_: Raw) -> u32 {
        1
    }
    unsafe extern "system" fn query(this: Raw, id: *const GUID, found: *mut Raw) -> HRESULT {
        // SAFETY: every double starts as an `Object`, and the pointers are the client's.
        unsafe {
            let known = [IUnknown::IID, (*this.cast::<Object<()>>()).id].contains(&*id);
            found.write(if known { this } else { std::ptr::null_mut() });
            if known { S_OK } else { E_NOINTERFACE }
        }
    }
    let slots = size_of::<I::Vtable>() / size_of::<usize>();
    let table = vec![missing as *const () as usize; slots].leak().as_mut_ptr();
    // SAFETY: a table is all function pointers and starts with those of `IUnknown`. On 64-bit
    // Windows the caller removes the arguments, so `missing` can stand in for any method.
    unsafe {
        *table.cast() = IUnknown_Vtbl { QueryInterface: query, AddRef: count, Release: count };
        fill(&mut *table.cast());
        I::from_raw(Box::into_raw(Box::new(Object { table, id: I::IID, state })).cast())
    }
}

/// # Safety
///
/// `this` has to be a double that was made with a `State`.
unsafe fn state_of<State>(this: Raw) -> &'static State {
    // SAFETY: the caller knows the type, and a double is never freed.
    unsafe { &(*this.cast::<Object<State>>()).state }
}

/// # Safety
///
/// `place` has to be a caller's out-pointer for a `T`.
unsafe fn answer<T, Place>(place: *mut Place, value: T) -> HRESULT {
    // SAFETY: the caller gave room for one value.
    unsafe { place.cast::<T>().write(value) };
    S_OK
}

#[derive(Clone, Default)]
struct Request {
    properties: RefCell<Vec<sys::UIA_PROPERTY_ID>>,
    subtree: Cell<bool>,
}

/// A client for which every window is `root`.
pub fn automation(root: &'static Widget) -> sys::IUIAutomation {
    fn condition(on_screen_only: bool) -> sys::IUIAutomationCondition {
        make(on_screen_only, |_| ())
    }
    double!(sys::IUIAutomation, root, |root: &'static Widget| {
        CreateCacheRequest(out: *mut Raw) { answer(out, request()) }
        CreateTrueCondition(out: *mut Raw) { answer(out, condition(false)) }
        CreatePropertyCondition(id: sys::UIA_PROPERTY_ID, value: VARIANT, out: *mut Raw) {
            // The client still owns it.
            std::mem::forget(value);
            answer(out, condition(false))
        }
        CreateNotCondition(inner: Raw, out: *mut Raw) { answer(out, condition(true)) }
        RawViewWalker(out: *mut Raw) { answer(out, walker()) }
        ElementFromHandleBuildCache(window: HWND, request: Raw, out: *mut Raw) {
            log("ElementFromHandle");
            answer(out, element(root, state_of(request)))
        }
    })
}

fn walker() -> sys::IUIAutomationTreeWalker {
    double!(sys::IUIAutomationTreeWalker, (), |nothing: ()| {
        GetParentElementBuildCache(from: Raw, request: Raw, out: *mut Raw) {
            log("GetParent");
            let parent = state_of::<Handle>(from).widget.parent.get();
            answer(out, parent.map(|it| element(it, state_of(request))))
        }
        GetNextSiblingElementBuildCache(from: Raw, request: Raw, out: *mut Raw) {
            log("GetNextSibling");
            let next = state_of::<Handle>(from).widget.next_sibling();
            answer(out, next.map(|it| element(it, state_of(request))))
        }
    })
}

fn request() -> sys::IUIAutomationCacheRequest {
    double!(sys::IUIAutomationCacheRequest, Request::default(), |request: Request| {
        AddProperty(id: sys::UIA_PROPERTY_ID) {
            request.properties.borrow_mut().push(id);
            S_OK
        }
        SetTreeScope(scope: sys::TreeScope) {
            request.subtree.set(scope == sys::TreeScope_Subtree);
            S_OK
        }
    })
}

struct Handle {
    widget: &'static Widget,
    request: Request,
    cache: HashMap<i32, VARIANT>,
}

fn element(widget: &'static Widget, request: &Request) -> sys::IUIAutomationElement {
    let cache = request.properties.borrow().iter().map(|&id| (id.0, widget.get(id))).collect();
    double!(sys::IUIAutomationElement, Handle { widget, request: request.clone(), cache }, |handle: Handle| {
        GetCachedPropertyValueEx(id: sys::UIA_PROPERTY_ID, exact: BOOL, out: *mut VARIANT) {
            let Some(value) = handle.cache.get(&id.0) else {
                log(format!("property {} was never requested", id.0));
                return E_INVALIDARG;
            };
            answer(out, value.clone())
        }
        GetCachedChildren(out: *mut Raw) {
            let children = handle.widget.children.borrow().clone();
            if !handle.request.subtree.get() {
                return E_INVALIDARG;
            }
            answer(out, (!children.is_empty()).then(|| array(children, &handle.request)))
        }
        FindAllBuildCache(scope: sys::TreeScope, condition: Raw, request: Raw, out: *mut Raw) {
            log("FindAll");
            let mut children = handle.widget.children.borrow().clone();
            if *state_of::<bool>(condition) {
                children.retain(|child| child.get(sys::UIA_IsOffscreenPropertyId).is_empty());
            }
            answer(out, array(children, state_of(request)))
        }
        BuildUpdatedCache(request: Raw, out: *mut Raw) {
            log("BuildUpdatedCache");
            if handle.widget.unavailable.get() {
                return GONE;
            }
            answer(out, element(handle.widget, state_of(request)))
        }
        GetCurrentPattern(id: sys::UIA_PATTERN_ID, out: *mut Raw) {
            log("GetCurrentPattern");
            let offered = handle.widget.patterns.borrow().contains(&id);
            answer(out, offered.then(|| pattern(handle.widget, id)))
        }
        GetCurrentPropertyValueEx(id: sys::UIA_PROPERTY_ID, exact: BOOL, out: *mut VARIANT) {
            answer(out, handle.widget.get(id))
        }
        SetFocus() { done("SetFocus") }
    })
}

fn array(widgets: Vec<&'static Widget>, request: &Request) -> sys::IUIAutomationElementArray {
    double!(sys::IUIAutomationElementArray, (widgets, request.clone()), |all: (Vec<&'static Widget>, Request)| {
        Length(out: *mut i32) { answer(out, all.0.len() as i32) }
        GetElement(index: i32, out: *mut Raw) { answer(out, element(all.0[index as usize], &all.1)) }
    })
}

fn done(call: impl Into<String>) -> HRESULT {
    log(call);
    S_OK
}

fn pattern(widget: &'static Widget, id: sys::UIA_PATTERN_ID) -> IUnknown {
    macro_rules! pattern {
        ($interface:ident, |$it:ident| $methods:tt) => {
            double!(sys::$interface, widget, |$it: &'static Widget| $methods).into()
        };
    }
    match id {
        sys::UIA_InvokePatternId => pattern!(IUIAutomationInvokePattern, |it| {
            Invoke() {
                log("Invoke");
                it.invoke_result.get()
            }
        }),
        sys::UIA_TogglePatternId => {
            pattern!(IUIAutomationTogglePattern, |it| { Toggle() { done("Toggle") } })
        }
        sys::UIA_SelectionItemPatternId => {
            pattern!(IUIAutomationSelectionItemPattern, |it| { Select() { done("Select") } })
        }
        sys::UIA_ScrollItemPatternId => pattern!(IUIAutomationScrollItemPattern, |it| {
            ScrollIntoView() { done("ScrollIntoView") }
        }),
        sys::UIA_ExpandCollapsePatternId => pattern!(IUIAutomationExpandCollapsePattern, |it| {
            Expand() { done("Expand") }
            Collapse() { done("Collapse") }
            CurrentExpandCollapseState(out: *mut sys::ExpandCollapseState) {
                answer(out, sys::ExpandCollapseState_Collapsed)
            }
        }),
        sys::UIA_ValuePatternId => pattern!(IUIAutomationValuePattern, |it| {
            SetValue(text: Raw) {
                done(format!("SetValue {}", *(&raw const text).cast::<BSTR>()))
            }
            CurrentValue(out: *mut Raw) {
                answer(out, BSTR::from(Value(it.get(sys::UIA_ValueValuePropertyId)).text().unwrap()))
            }
        }),
        sys::UIA_RangeValuePatternId => pattern!(IUIAutomationRangeValuePattern, |it| {
            SetValue(number: f64) { done(format!("SetRange {number}")) }
        }),
        sys::UIA_VirtualizedItemPatternId => pattern!(IUIAutomationVirtualizedItemPattern, |it| {
            Realize() {
                it.unavailable.set(false);
                done("Realize")
            }
        }),
        sys::UIA_ItemContainerPatternId => pattern!(IUIAutomationItemContainerPattern, |it| {
            FindItemByProperty(after: Raw, id: sys::UIA_PROPERTY_ID, value: VARIANT, out: *mut Raw) {
                let name = ManuallyDrop::new(Value(value)).text();
                let item = it.rows.borrow().iter().flatten().copied().find(|item| Value(item.get(id)).text() == name);
                answer(out, item.map(|item| element(item, &Request::default())))
            }
        }),
        sys::UIA_GridPatternId => pattern!(IUIAutomationGridPattern, |it| {
            CurrentRowCount(out: *mut i32) { answer(out, it.rows.borrow().len() as i32 - 1) }
            CurrentColumnCount(out: *mut i32) { answer(out, it.rows.borrow()[0].len() as i32) }
            GetItem(row: i32, column: i32, out: *mut Raw) {
                log("GetItem");
                let rows = it.rows.borrow();
                match rows.get(row as usize + 1).and_then(|row| row.get(column as usize)) {
                    Some(cell) => answer(out, element(cell, &Request::default())),
                    None => E_INVALIDARG,
                }
            }
        }),
        sys::UIA_TablePatternId => pattern!(IUIAutomationTablePattern, |it| {
            GetCurrentColumnHeaders(out: *mut Raw) {
                answer(out, array(it.rows.borrow()[0].clone(), &Request::default()))
            }
        }),
        sys::UIA_TextPatternId => pattern!(IUIAutomationTextPattern, |it| {
            DocumentRange(out: *mut Raw) { answer(out, range(it, [0, it.units.borrow().len()])) }
            GetSelection(out: *mut Raw) { answer(out, ranges(it, it.selection.get())) }
            GetVisibleRanges(out: *mut Raw) { answer(out, ranges(it, it.in_view.get())) }
        }),
        sys::UIA_SelectionPattern2Id => pattern!(IUIAutomationSelectionPattern2, |it| {
            CurrentFirstSelectedItem(out: *mut Raw) { answer(out, selected_end(it, 0)) }
            CurrentLastSelectedItem(out: *mut Raw) { answer(out, selected_end(it, 1)) }
        }),
        sys::UIA_SpreadsheetPatternId => pattern!(IUIAutomationSpreadsheetPattern, |it| {
            GetItemByName(name: Raw, out: *mut Raw) {
                let name = Some((*(&raw const name).cast::<BSTR>()).to_string());
                let is_named = |cell: &&Widget| Value(cell.get(sys::UIA_NamePropertyId)).text() == name;
                match it.rows.borrow().iter().flatten().copied().find(is_named) {
                    Some(cell) => answer(out, element(cell, &Request::default())),
                    None => E_INVALIDARG,
                }
            }
        }),
        _ => panic!("pattern {id:?} has no double"),
    }
}

fn selected_end(grid: &Widget, end: usize) -> sys::IUIAutomationElement {
    element(grid.children.borrow()[grid.selection.get()[end]], &Request::default())
}

fn ranges(widget: &'static Widget, ends: [usize; 2]) -> sys::IUIAutomationTextRangeArray {
    double!(sys::IUIAutomationTextRangeArray, Span { widget, ends: Cell::new(ends) }, |it: Span| {
        Length(out: *mut i32) { answer(out, 1) }
        GetElement(index: i32, out: *mut Raw) { answer(out, range(it.widget, it.ends.get())) }
    })
}

struct Span {
    widget: &'static Widget,
    ends: Cell<[usize; 2]>,
}

impl Span {
    fn stretch(&self) -> &'static Widget {
        let stretches = self.widget.stretches.borrow();
        stretches
            .iter()
            .rfind(|(start, _)| *start <= self.ends.get()[0])
            .map_or(self.widget, |it| it.1)
    }

    /// Where the `unit` that holds `from` ends.
    fn end_of(&self, unit: sys::TextUnit, from: usize) -> usize {
        let (units, stretches) = (self.widget.units.borrow(), self.widget.stretches.borrow());
        let is_end = |&at: &usize| match unit {
            sys::TextUnit_Format => stretches.iter().any(|(start, _)| *start == at),
            sys::TextUnit_Paragraph => matches!(units[at - 1][..], [0x7 | 0xC | 0xD]),
            _ => units[at - 1] == [0xC],
        };
        (from + 1..units.len()).find(is_end).unwrap_or(units.len())
    }

    /// An end that passes the other takes it along.
    fn set(&self, end: sys::TextPatternRangeEndpoint, at: usize) -> HRESULT {
        let [start, stop] = self.ends.get();
        self.ends.set(if end.0 == 0 { [at, stop.max(at)] } else { [start.min(at), at] });
        S_OK
    }
}

fn range(widget: &'static Widget, ends: [usize; 2]) -> sys::IUIAutomationTextRange {
    use sys::TextPatternRangeEndpoint as End;
    double!(sys::IUIAutomationTextRange, Span { widget, ends: Cell::new(ends) }, |span: Span| {
        Clone(out: *mut Raw) { answer(out, range(span.widget, span.ends.get())) }
        GetText(limit: i32, out: *mut Raw) {
            let [start, stop] = span.ends.get();
            let mut text = span.widget.units.borrow()[start..stop].concat();
            text.truncate(usize::try_from(limit).unwrap_or(usize::MAX));
            text.truncate(span.widget.longest_answer.get().unwrap_or(usize::MAX));
            answer(out, BSTR::from_wide(&text))
        }
        GetAttributeValue(id: sys::UIA_TEXTATTRIBUTE_ID, out: *mut VARIANT) {
            answer(out, span.stretch().get(sys::UIA_PROPERTY_ID(id.0)))
        }
        GetEnclosingElement(out: *mut Raw) { answer(out, element(span.stretch(), &Request::default())) }
        CompareEndpoints(end: End, other: Raw, other_end: End, out: *mut i32) {
            let theirs = state_of::<Span>(other).ends.get()[other_end.0 as usize];
            answer(out, span.ends.get()[end.0 as usize].cmp(&theirs) as i32)
        }
        MoveEndpointByRange(end: End, other: Raw, other_end: End) {
            span.set(end, state_of::<Span>(other).ends.get()[other_end.0 as usize])
        }
        MoveEndpointByUnit(end: End, unit: sys::TextUnit, count: i32, moved: *mut i32) {
            let from = span.ends.get()[end.0 as usize];
            let to = match unit {
                sys::TextUnit_Character => from.saturating_add_signed(count as isize).min(span.widget.units.borrow().len()),
                _ => span.end_of(unit, from),
            };
            moved.write(to as i32 - from as i32);
            span.set(end, to)
        }
        Select() {
            span.widget.selection.set(span.ends.get());
            S_OK
        }
    })
}
