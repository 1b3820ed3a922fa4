//! One of each classic control, and a line of output for each notification that they send.

use windows::Win32::Foundation::{HWND, LPARAM, WPARAM};
use windows::Win32::System::LibraryLoader::LoadLibraryW;
use windows::Win32::UI::Controls::{self as controls, LVITEMW, NMLISTVIEW, TBBUTTON};
use windows::Win32::UI::WindowsAndMessaging::{self as sys, HMENU, WINDOW_EX_STYLE, WINDOW_STYLE};
use windows_core::{HSTRING, PWSTR, w};

const NOTES: i32 = 1;
const SMALL: i32 = 2;
const LARGE: i32 = 3;
const COLOUR: i32 = 4;
const NUMBERS: i32 = 5;
const VOLUME: i32 = 6;
const TOPPINGS: i32 = 7;
const ASK: i32 = 8;
const BOLD: i32 = 9;
const OTHER: i32 = 100;

fn send(control: HWND, message: u32, wparam: usize, lparam: isize) -> isize {
    // SAFETY: each caller passes what its message takes, alive for the call.
    unsafe { sys::SendMessageW(control, message, Some(WPARAM(wparam)), Some(LPARAM(lparam))) }.0
}

pub fn fill(window: HWND) {
    let add =
        |class: &str, text: &str, id: i32, style: i32, [left, top, width, height]: [i32; 4]| {
            let style = sys::WS_CHILD | sys::WS_VISIBLE | WINDOW_STYLE(style.cast_unsigned());
            let (class, text, id) = (HSTRING::from(class), HSTRING::from(text), HMENU(id as _));
            // SAFETY: the strings outlive the call.
            unsafe {
                sys::CreateWindowExW(
                    WINDOW_EX_STYLE(0),
                    &class,
                    &text,
                    style,
                    left,
                    top,
                    width,
                    height,
                    Some(window),
                    Some(id),
                    None,
                    None,
                )
            }
            .unwrap()
        };
    let field = |label: &str, class, id, style, [left, top, width, height]: [i32; 4]| {
        add("Static", label, OTHER, 0, [left, top, 70, 20]);
        add(class, "", id, style, [left + 70, top, width, height])
    };
    // SAFETY: the name is static.
    unsafe {
        controls::InitCommonControls();
        LoadLibraryW(w!("msftedit.dll")).unwrap();
    }

    let tools = add("ToolbarWindow32", "", OTHER, 0, [0; 4]);
    let bold = TBBUTTON {
        idCommand: BOLD,
        fsState: controls::TBSTATE_ENABLED as u8,
        fsStyle: controls::BTNS_CHECK as u8,
        iString: w!("Bold").as_ptr() as isize,
        ..Default::default()
    };
    send(tools, controls::TB_BUTTONSTRUCTSIZE, size_of::<TBBUTTON>(), 0);
    send(tools, controls::TB_ADDBUTTONSW, 1, &raw const bold as isize);
    send(tools, controls::TB_AUTOSIZE, 0, 0);

    let notes = field("&Notes", "RICHEDIT50W", NOTES, sys::ES_MULTILINE, [10, 60, 220, 80]);
    send(notes, sys::WM_SETTEXT, 0, w!("one 😀\r\ntwo\r\nthree four").as_ptr() as isize);
    send(notes, controls::RichEdit::EM_SETEVENTMASK, 0, controls::RichEdit::ENM_CHANGE as isize);
    let pin = field("PIN", "Edit", OTHER, sys::ES_PASSWORD, [10, 150, 220, 20]);
    send(pin, sys::WM_SETTEXT, 0, w!("CANARY-7731").as_ptr() as isize);

    let starts_group = sys::WS_GROUP.0.cast_signed();
    add("Button", "Size", OTHER, sys::BS_GROUPBOX, [10, 180, 290, 50]);
    let small =
        add("Button", "Small", SMALL, sys::BS_AUTORADIOBUTTON | starts_group, [20, 200, 100, 20]);
    add("Button", "Large", LARGE, sys::BS_AUTORADIOBUTTON, [130, 200, 100, 20]);
    send(small, sys::BM_SETCHECK, 1, 0);
    add("Button", "Ask", ASK, starts_group, [10, 240, 100, 24]);

    let colour = field("Colour", "ComboBox", COLOUR, sys::CBS_DROPDOWNLIST, [10, 280, 220, 100]);
    for name in [w!("Red"), w!("Green"), w!("Blue")] {
        send(colour, sys::CB_ADDSTRING, 0, name.as_ptr() as isize);
    }
    field("Volume", "msctls_trackbar32", VOLUME, 0, [10, 320, 220, 30]);

    let numbers = field("Numbers", "ListBox", NUMBERS, sys::LBS_NOTIFY, [320, 60, 200, 100]);
    for number in 0..300 {
        send(
            numbers,
            sys::LB_ADDSTRING,
            0,
            HSTRING::from(format!("Number {number}")).as_ptr() as isize,
        );
    }
    let toppings = field(
        "Toppings",
        "SysListView32",
        TOPPINGS,
        controls::LVS_LIST as i32,
        [320, 180, 200, 100],
    );
    send(toppings, controls::LVM_SETEXTENDEDLISTVIEWSTYLE, 0, controls::LVS_EX_CHECKBOXES as isize);
    for (index, name) in (0..).zip([w!("Olives"), w!("Basil")]) {
        let text = PWSTR(name.as_ptr().cast_mut());
        let item = LVITEMW {
            mask: controls::LVIF_TEXT,
            iItem: index,
            pszText: text,
            ..Default::default()
        };
        send(toppings, controls::LVM_INSERTITEMW, 0, &raw const item as isize);
    }
}

pub fn report(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) {
    // SAFETY: the call takes only values.
    let ask =
        |id, message| send(unsafe { sys::GetDlgItem(Some(window), id) }.unwrap(), message, 0, 0);
    match (message, wparam.0 as u16 as i32, (wparam.0 >> 16) as u32) {
        (sys::WM_COMMAND, NOTES, sys::EN_CHANGE) => {
            let mut text = [0; 256];
            // SAFETY: the slice carries its length.
            let length = unsafe { sys::GetDlgItemTextW(window, NOTES, &mut text) };
            println!("notes {:?}", String::from_utf16_lossy(&text[..length as usize]));
        }
        (sys::WM_COMMAND, SMALL | LARGE, sys::BN_CLICKED) => {
            println!(
                "small {} large {}",
                ask(SMALL, sys::BM_GETCHECK),
                ask(LARGE, sys::BM_GETCHECK)
            );
        }
        (sys::WM_COMMAND, COLOUR, sys::CBN_SELCHANGE) => {
            println!("colour {}", ask(COLOUR, sys::CB_GETCURSEL))
        }
        (sys::WM_COMMAND, NUMBERS, sys::LBN_SELCHANGE) => {
            println!("number {}", ask(NUMBERS, sys::LB_GETCURSEL))
        }
        (sys::WM_COMMAND, BOLD, _) => println!("bold"),
        (sys::WM_COMMAND, ASK, sys::BN_CLICKED) => {
            // SAFETY: the strings are static.
            let answer = unsafe {
                sys::MessageBoxW(Some(window), w!("Go on?"), w!("Question"), sys::MB_YESNO)
            };
            println!("yes {}", answer == sys::IDYES);
        }
        (sys::WM_HSCROLL, ..) => println!("volume {}", ask(VOLUME, sys::WM_USER)),
        (sys::WM_NOTIFY, TOPPINGS, _) => {
            // SAFETY: every notification starts with a header, which says what follows it.
            unsafe {
                if (*(lparam.0 as *const controls::NMHDR)).code == controls::LVN_ITEMCHANGED {
                    let change = &*(lparam.0 as *const NMLISTVIEW);
                    println!("topping {} checked {}", change.iItem, change.uNewState >> 12 == 2);
                }
            }
        }
        _ => {}
    }
}
