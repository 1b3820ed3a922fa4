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

#[test]
fn a_document_in_word_has_pages_headings_tables_and_formats() {
    let plain = || widget(sys::UIA_TextControlTypeId, "");
    let with = |attribute: sys::UIA_TEXTATTRIBUTE_ID, value: i32| {
        plain().with(sys::UIA_PROPERTY_ID(attribute.0), value)
    };
    let cell = |column: i32| {
        plain()
            .with(sys::UIA_GridItemRowPropertyId, 0)
            .with(sys::UIA_GridItemColumnPropertyId, column)
    };
    let document = widget(sys::UIA_DocumentControlTypeId, "Report")
        .with(sys::UIA_FrameworkIdPropertyId, "Win32")
        .showing("Costs\rThey fell\u{c}a\u{7}b\u{7}\u{7}End");
    document.stretches.replace(vec![
        (0, with(sys::UIA_StyleIdAttributeId, sys::StyleId_Heading2.0)),
        (6, plain()),
        (11, with(sys::UIA_ForegroundColorAttributeId, 0xFF)),
        (16, cell(0)),
        (18, cell(1)),
        (20, plain()),
    ]);
    let (window, _, element) = alone(document);
    let expected = [
        Block::Page(1),
        Block::Heading(2, "Costs".into()),
        Block::Paragraph("They fell".into()),
        Block::Page(2),
        Block::Row(vec!["a".into(), "b".into()]),
        Block::Paragraph("End".into()),
    ];
    assert_eq!(element.blocks(&window.call()).unwrap(), expected);

    document.selection.set([8, 14]);
    let runs = element.runs(TextPart::Selection, &window.call()).unwrap();
    let runs: Vec<_> = runs.iter().map(|run| (run.text.as_str(), run.format.color)).collect();
    assert_eq!(runs, [("ey ", None), ("fel", Some([255, 0, 0]))]);
}
