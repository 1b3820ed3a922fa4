//! Providers that do not run under Wine, as their source or a log of them describes them.

use super::*;

#[test]
fn windows_terminal_shows_its_last_lines_and_gives_its_scrollback() {
    let terminal = widget(sys::UIA_TextControlTypeId, "PowerShell")
        .with(sys::UIA_FrameworkIdPropertyId, "XAML")
        .with(sys::UIA_ClassNamePropertyId, "TermControl")
        .holding([widget(sys::UIA_ScrollBarControlTypeId, "Vertical")])
        .showing("earlier\r\nPS> dir    \r\nnotes.txt  \r\n           \r\n");
    terminal.in_view.update(|[_, end]| [9, end]);
    let (window, node, element) = alone(terminal);
    assert!(node.is(States::TERMINAL));
    assert_eq!(node.value.as_deref(), Some("PS> dir\nnotes.txt"));
    assert!(element.text(TextPart::Whole, 100, &window.call()).unwrap().starts_with("earlier"));
}

#[test]
fn a_page_in_word_has_many_lines_holds_its_tables_and_is_read_to_its_end() {
    let text = "0123456789".repeat(10_000);
    let page = widget(sys::UIA_EditControlTypeId, "Page 1 content")
        .holding([widget(sys::UIA_TableControlTypeId, "Prices")])
        .showing(&text);
    page.longest_answer.set(Some(65_000));
    let (window, node, element) = alone(page);
    assert!(node.is(States::MULTILINE) && node.value.is_some_and(|it| it.starts_with("0123")));
    assert_eq!(size(&window.read()), 3);
    assert!(element.text(TextPart::Whole, 1_000_000, &window.call()).unwrap() == text);
}

#[test]
fn a_switch_in_a_clickable_card_is_found() {
    let switch = button("Bluetooth").with(sys::UIA_ToggleToggleStatePropertyId, 1);
    let card = button("Devices")
        .with(sys::UIA_FrameworkIdPropertyId, "XAML")
        .placed([0.0, 0.0, 600.0, 70.0])
        .holding([switch]);
    assert_eq!(size(&Window::of([card]).read()), 3);
}

#[test]
fn a_button_of_office_has_its_description_and_its_key_tip() {
    let arrow = button("More Options")
        .with(sys::UIA_FullDescriptionPropertyId, "Pick a paste option")
        .with(sys::UIA_AccessKeyPropertyId, "Alt, H, V");
    let (_, node, _) = alone(arrow);
    assert_eq!(node.hint.as_deref(), Some("Pick a paste option"));
    assert_eq!(node.shortcut.as_deref(), Some("Alt, H, V"));
}

#[test]
fn a_command_that_would_hold_its_app_in_a_dialog_is_clicked() {
    let is_clicked = |framework| {
        let item = widget(sys::UIA_MenuItemControlTypeId, "Open...");
        alone(item.with(sys::UIA_FrameworkIdPropertyId, framework)).1.is(States::CLICK_FIRST)
    };
    assert_eq!(["WinForm", "Win32", "XAML"].map(is_clicked), [true, true, false]);
}
