//! Menu bars, their closed submenus, and open popup menus.

use desktop::{Abilities, Action, Code, Node, NodeKey, Rect, Result, Role, Scope, States, Toggle};
use windows::Win32::Foundation::{FreeLibrary, HMODULE, RECT};
use windows::Win32::System::LibraryLoader::{
    EnumResourceNamesW, LOAD_LIBRARY_AS_DATAFILE, LOAD_LIBRARY_AS_IMAGE_RESOURCE, LoadLibraryExW,
};
use windows::Win32::UI::Input::KeyboardAndMouse::VK_RETURN;
use windows::Win32::UI::WindowsAndMessaging::{
    DestroyMenu, GW_OWNER, GetMenu, GetMenuInfo, GetMenuItemCount, GetMenuItemInfoW,
    GetMenuItemRect, HMENU, LoadMenuW, MENUINFO, MENUITEMINFOW, MFS_CHECKED, MFS_DISABLED,
    MFS_HILITE, MFT_SEPARATOR, MIIM_FTYPE, MIIM_ID, MIIM_STATE, MIIM_STRING, MIIM_SUBMENU,
    MIM_STYLE, MN_GETHMENU, MNS_NOTIFYBYPOS, RT_MENU, SC_KEYMENU, WM_CANCELMODE, WM_COMMAND,
    WM_INITMENUPOPUP, WM_KEYDOWN, WM_MENUCOMMAND, WM_SYSCOMMAND,
};
use windows_core::{BOOL, HSTRING, PCWSTR, PWSTR};

use super::hwnd::rect;
use super::window::operate;
use super::{Hwnd, caption};
use crate::accessibility::{Background, Call, Element, Found, unsupported};
use crate::process::Process;
use crate::{error, wide};

const MN_SELECTITEM: u32 = 0x01E5;

/// A menu bar, an open popup menu, or an item of either.
#[derive(Clone)]
pub struct Menu {
    window: Hwnd,
    origin: Origin,
    /// The positions that lead to the item. Empty for the bar or popup itself.
    path: Vec<u32>,
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Bar,
    Popup,
    /// The bar as the program's file describes it, without places or states.
    Template,
}

/// A menu handle. Windows checks one on every call.
#[derive(Clone, Copy)]
struct Handle(isize);

struct Entry {
    text: String,
    info: MENUITEMINFOW,
}

impl Menu {
    /// The menu bar of a top-level window, if it has one.
    pub fn bar(window: Hwnd, call: &Call) -> Option<Self> {
        let origin = match Handle::bar(window)?.len() {
            Some(0) => return None,
            Some(_) => Origin::Bar,
            None => call.memory.menu_template().map(|_| Origin::Template)?,
        };
        Some(Self { window, origin, path: Vec::new(), name: String::new() })
    }

    /// The menu that a window of class `#32768` shows.
    pub fn popup(window: Hwnd) -> Self {
        Self { window, origin: Origin::Popup, path: Vec::new(), name: String::new() }
    }

    /// The menu that the positions in `path` open.
    fn follow(&self, path: &[u32], call: &Call) -> Result<Handle> {
        let top = match self.origin {
            Origin::Bar => Handle::bar(self.window),
            Origin::Popup => Some(Handle(self.window.send(MN_GETHMENU, 0, 0, call.deadline)?)),
            Origin::Template => call.memory.menu_template().map(|template| template.0),
        };
        top.and_then(|top| {
            path.iter().try_fold(top, |menu, &position| menu.entry(position)?.submenu())
        })
        .ok_or_else(error::gone)
    }

    /// The menu that holds this item, its position there, and the item as it is now.
    fn locate(&self, call: &Call) -> Result<(Handle, u32, Entry)> {
        let (&position, above) = self.path.split_last().ok_or_else(error::gone)?;
        let menu = self.follow(above, call)?;
        let entry = menu.entry(position).filter(|entry| entry.name() == self.name);
        Ok((menu, position, entry.ok_or_else(error::gone)?))
    }

    fn key(&self) -> NodeKey {
        NodeKey::new(format!("m{}{:?}{}", self.window.id(), self.path, self.name))
    }

    fn item_node(&self, menu: Handle, position: u32, entry: &Entry) -> Node {
        let state = entry.info.fState;
        let mut node = Node::new(self.key(), Role::MenuItem);
        node.name.clone_from(&self.name);
        node.abilities = Abilities::PRESS;
        node.shortcut = entry.text.split_once('\t').map(|(_, keys)| keys.trim().to_owned());
        node.identifier = entry.submenu().is_none().then(|| entry.info.wID.to_string());
        if self.origin != Origin::Template {
            node.states.set(States::DISABLED, state.0 & MFS_DISABLED.0 != 0);
            node.states.set(States::FOCUSED, state.contains(MFS_HILITE));
            node.toggle = state.contains(MFS_CHECKED).then_some(Toggle::On);
            if self.path.len() == 1 {
                node.bounds = menu.area(self.window, position);
            }
        }
        node.states.set(States::OFFSCREEN, node.bounds.is_empty());
        node
    }

    fn run(&self, action: &Action, call: &Call) -> Result<()> {
        let (menu, position, entry) = self.locate(call)?;
        if self.item_node(menu, position, &entry).is(States::DISABLED) {
            return Err(
                Code::Disabled.because(format!("the menu item {:?} is disabled", self.name))
            );
        }
        let opens = entry.submenu().is_some();
        match (action, self.origin) {
            (Action::Collapse, _) if opens => {
                let owner = Hwnd::new(self.window.thread_info().hwndMenuOwner);
                owner.map_or(Ok(()), |owner| owner.post(WM_CANCELMODE, 0, 0))
            }
            (Action::Press | Action::Expand, Origin::Popup)
                if opens || *action == Action::Press =>
            {
                self.window.post(MN_SELECTITEM, position as usize, 0)?;
                self.window.post(WM_KEYDOWN, VK_RETURN.0.into(), 0)
            }
            (Action::Press, _) if !opens && self.follow(&[], call)?.notifies_by_position() => {
                self.window.post(WM_MENUCOMMAND, position as usize, menu.0)
            }
            (Action::Press, _) if !opens => {
                self.window.post(WM_COMMAND, entry.info.wID as usize, 0)
            }
            (Action::Press | Action::Expand, _) if opens && self.path.len() == 1 => {
                let key = caption(&entry.text).1.or(self.name.chars().next()).unwrap_or_default();
                self.window.post(
                    WM_SYSCOMMAND,
                    SC_KEYMENU as usize,
                    key.to_ascii_lowercase() as isize,
                )
            }
            _ => Err(unsupported(action)),
        }
    }
}

impl Element for Menu {
    fn describe(&self, call: &Call) -> Result<Node> {
        if !self.path.is_empty() {
            let (menu, position, entry) = self.locate(call)?;
            return Ok(self.item_node(menu, position, &entry));
        }
        let menu = self.follow(&[], call)?;
        let role = if self.origin == Origin::Popup { Role::Menu } else { Role::MenuBar };
        let mut node = Node::new(self.key(), role);
        let items = (0..menu.len().unwrap_or(0)).map(|position| menu.area(self.window, position));
        node.bounds = items.filter(|area| !area.is_empty()).reduce(Rect::union).unwrap_or_default();
        Ok(node)
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        let Ok(menu) = self.follow(&self.path, call) else { return Ok(Vec::new()) };
        if let (Origin::Bar, Some(&position)) = (self.origin, self.path.last()) {
            // Apps fill in, check and disable the items only when a menu is about to open.
            self.window.send(
                WM_INITMENUPOPUP,
                menu.0.cast_unsigned(),
                position as isize,
                call.deadline,
            )?;
        }
        let items = (0..menu.len().unwrap_or(0)).filter_map(|position| {
            let entry =
                menu.entry(position).filter(|entry| !entry.info.fType.contains(MFT_SEPARATOR))?;
            let item =
                Self { path: [&self.path[..], &[position]].concat(), name: entry.name(), ..*self };
            let node = item.item_node(menu, position, &entry);
            // A submenu of a popup opens as a window of its own, and is operated there.
            let descends = call.scope == Scope::Everything && self.origin != Origin::Popup;
            Some(if descends && entry.submenu().is_some() {
                Found::branch(node, item)
            } else {
                Found::leaf(node, item)
            })
        });
        Ok(items.collect())
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        if self.path.is_empty() {
            return Err(unsupported(action));
        }
        operate(self.window, action, call, || self.run(action, call))
    }

    fn background(&self, action: &Action) -> Background {
        Background::always_if(
            self.origin != Origin::Popup && self.path.len() > 1 && *action == Action::Press,
        )
    }
}

impl Handle {
    fn bar(window: Hwnd) -> Option<Self> {
        // SAFETY: the call takes only the handle.
        let menu = unsafe { GetMenu(window.raw()) };
        (!menu.is_invalid()).then_some(Self(menu.0 as isize))
    }

    fn raw(self) -> HMENU {
        HMENU(self.0 as *mut _)
    }

    /// `None` if the system does not show us this menu.
    fn len(self) -> Option<u32> {
        // SAFETY: the call takes only the handle.
        u32::try_from(unsafe { GetMenuItemCount(Some(self.raw())) }).ok()
    }

    fn entry(self, position: u32) -> Option<Entry> {
        let mut text = [0; 512];
        let mut info = MENUITEMINFOW {
            cbSize: size_of::<MENUITEMINFOW>() as u32,
            fMask: MIIM_FTYPE | MIIM_ID | MIIM_STATE | MIIM_STRING | MIIM_SUBMENU,
            dwTypeData: PWSTR(text.as_mut_ptr()),
            cch: text.len() as u32,
            ..Default::default()
        };
        // SAFETY: `info` states its own size and the room in `text`.
        unsafe { GetMenuItemInfoW(self.raw(), position, true, &mut info) }.ok()?;
        Some(Entry { text: wide::until_null(&text), info })
    }

    fn area(self, window: Hwnd, position: u32) -> Rect {
        let mut area = RECT::default();
        // SAFETY: `area` outlives the call. A failure leaves it empty.
        let _ = unsafe { GetMenuItemRect(Some(window.raw()), self.raw(), position, &mut area) };
        rect(area)
    }

    fn notifies_by_position(self) -> bool {
        let mut info = MENUINFO {
            cbSize: size_of::<MENUINFO>() as u32,
            fMask: MIM_STYLE,
            ..Default::default()
        };
        // SAFETY: `info` states its size.
        unsafe { GetMenuInfo(self.raw(), &mut info) }.is_ok()
            && info.dwStyle.contains(MNS_NOTIFYBYPOS)
    }
}

impl Entry {
    fn name(&self) -> String {
        caption(self.text.split('\t').next().unwrap_or_default()).0
    }

    fn submenu(&self) -> Option<Handle> {
        (!self.info.hSubMenu.is_invalid()).then_some(Handle(self.info.hSubMenu.0 as isize))
    }
}

/// Our own copy of a program's menu bar, for when the system does not show us the live one.
pub struct MenuTemplate(Handle);

impl MenuTemplate {
    /// Of the menus in the file of a main window's program, the one with the most titles.
    pub fn load(window: Hwnd) -> Option<Self> {
        if window.related(GW_OWNER).is_some() {
            return None;
        }
        let path = HSTRING::from(Process::open(window.pid()).ok()?.path()?);
        let mut menus: Vec<Self> = Vec::new();
        // SAFETY: the file is mapped as data, so none of it runs, and menus outlive their module.
        // `load_each` is given the vector that it expects.
        unsafe {
            let flags = LOAD_LIBRARY_AS_DATAFILE | LOAD_LIBRARY_AS_IMAGE_RESOURCE;
            let module = LoadLibraryExW(&path, None, flags).ok()?;
            let _ =
                EnumResourceNamesW(Some(module), RT_MENU, Some(load_each), &raw mut menus as isize);
            let _ = FreeLibrary(module);
        }
        menus.into_iter().rev().max_by_key(Self::titles)
    }

    fn titles(&self) -> usize {
        let entries = (0..self.0.len().unwrap_or(0)).filter_map(|position| self.0.entry(position));
        entries.filter(|entry| entry.submenu().is_some() && !entry.text.is_empty()).count()
    }
}

impl Drop for MenuTemplate {
    fn drop(&mut self) {
        // SAFETY: we loaded the menu, and no window shows it.
        let _ = unsafe { DestroyMenu(self.0.raw()) };
    }
}

unsafe extern "system" fn load_each(module: HMODULE, _: PCWSTR, name: PCWSTR, list: isize) -> BOOL {
    // SAFETY: the system passes a resource name of `module`, and the vector from `load`.
    unsafe {
        let menu =
            LoadMenuW(Some(module.into()), name).map(|menu| MenuTemplate(Handle(menu.0 as isize)));
        (*(list as *mut Vec<MenuTemplate>)).extend(menu);
    }
    true.into()
}
