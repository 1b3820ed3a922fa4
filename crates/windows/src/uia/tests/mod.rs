//! Reading and acting against doubles, where every call that would cross to the app is counted.

mod doubles;
mod grids;
mod providers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    Abilities, Action, Block, CellAddress, CellPart, CellRange, Code, Expansion, Gap, Node, Range,
    Role, Scope, States, TextPart, Toggle, Tree, WindowId,
};
use windows::Win32::Foundation::E_FAIL;
use windows::Win32::UI::Accessibility as sys;

use self::doubles::{GONE, Widget, automation, calls, widget};
use super::Client;
use crate::accessibility::{Call, Element, Memory, Progress, walk};
use crate::win32::Hwnd;

/// One window of a pretend app, as the back end sees it.
struct Window {
    client: Arc<Client>,
    memory: Memory,
}

impl Window {
    fn of(children: impl IntoIterator<Item = &'static Widget>) -> Self {
        let root = widget(sys::UIA_WindowControlTypeId, "App").holding(children);
        Self {
            client: Client::new(automation(root)).unwrap(),
            memory: Memory::new(Self::handle(), 0),
        }
    }

    fn handle() -> Hwnd {
        WindowId(0).into()
    }

    fn call(&self) -> Call<'_> {
        Call::new(Self::handle(), &self.memory, Instant::now() + Duration::from_secs(600))
    }

    fn read_with(&self, scope: Scope, node_limit: usize) -> Tree {
        let (mut call, progress) = (self.call(), Progress::default());
        (call.scope, call.node_limit) = (scope, node_limit);
        walk(super::root(Arc::clone(&self.client), call.window, &call).unwrap(), &call, &progress)
            .unwrap();
        let tree = progress.into_inner().unwrap();
        self.memory.uia.learn_size(&tree);
        tree
    }

    fn read(&self) -> Tree {
        self.read_with(Scope::Visible, 10_000)
    }
}

/// A window with only `widget` in it, with its node and its element.
fn alone(widget: &'static Widget) -> (Window, Node, Arc<dyn Element>) {
    let window = Window::of([widget]);
    let tree = window.read();
    let node = tree[tree.children(Tree::ROOT)[0]].clone();
    let element = window.memory.element(&node.key).unwrap();
    assert!(calls().iter().all(|call| !call.contains("never requested")));
    (window, node, element)
}

fn button(name: &str) -> &'static Widget {
    widget(sys::UIA_ButtonControlTypeId, name)
}

fn group(buttons: usize) -> &'static Widget {
    widget(sys::UIA_GroupControlTypeId, "Group")
        .holding((0..buttons).map(|at| button(&at.to_string())))
}

fn size(tree: &Tree) -> usize {
    tree.walk(Tree::ROOT).count()
}

#[test]
fn a_large_window_costs_one_call_per_container_and_none_per_property() {
    let window = Window::of((0..4).map(|_| group(100)));
    for _ in 0..2 {
        assert_eq!(size(&window.read()), 405);
        assert_eq!(calls(), [&["ElementFromHandle"][..], &["FindAll"; 5]].concat());
    }
}

#[test]
fn a_window_known_to_be_small_costs_one_call_in_all_and_is_never_out_of_date() {
    let (first, hidden) = (group(10), button("Hidden").with(sys::UIA_IsOffscreenPropertyId, true));
    let window = Window::of([first, group(10), group(0), hidden]);
    let by_level = window.read();
    assert_eq!(calls().len(), 5);

    assert_eq!(window.read(), by_level);
    assert_eq!(calls(), ["ElementFromHandle"]);

    first.holding([button("New")]);
    assert_eq!(size(&window.read()), size(&by_level) + 1);
    assert_eq!(calls(), ["ElementFromHandle"]);
}

#[test]
fn a_small_window_that_turns_out_large_is_never_read_whole_again() {
    let hidden = group(2_000).with(sys::UIA_IsOffscreenPropertyId, true);
    let window = Window::of([button("Save"), hidden]);
    assert_eq!([window.read(), window.read()].map(|tree| size(&tree)), [2, 2]);
    calls();
    window.read();
    assert_eq!(calls(), ["ElementFromHandle", "FindAll"]);
    assert_eq!(size(&window.read_with(Scope::Everything, 10_000)), 2_003);
}

#[test]
fn a_window_with_a_grid_is_never_read_whole() {
    let window = Window::of([widget(sys::UIA_DataGridControlTypeId, "Orders")]);
    window.read();
    calls();
    window.read();
    assert_eq!(calls(), ["ElementFromHandle", "FindAll", "FindAll"]);
}

#[test]
fn the_budget_stops_the_calls() {
    let window = Window::of((0..50).map(|_| group(100)));
    let tree = window.read_with(Scope::Visible, 100);
    assert_eq!((size(&tree), tree.gap(), calls().len()), (100, Some(Gap::Budget), 3));
}

#[test]
fn a_loop_ends_both_ways_of_reading() {
    let looping = group(1);
    looping.holding([looping]);
    let window = Window::of([looping]);
    assert_eq!(
        [window.read(), window.read()].map(|tree| (size(&tree), tree.gap())),
        [(3, None); 2]
    );
}

#[test]
fn pattern_properties_describe_the_node() {
    let node = |widget| alone(widget).1;
    let gift = node(
        widget(sys::UIA_CheckBoxControlTypeId, "Gift")
            .with(sys::UIA_ToggleToggleStatePropertyId, 2),
    );
    assert_eq!(
        (gift.role, gift.toggle, gift.abilities),
        (Role::CheckBox, Some(Toggle::Mixed), Abilities::PRESS)
    );

    let radio = widget(sys::UIA_RadioButtonControlTypeId, "Large");
    assert_eq!(
        node(radio.with(sys::UIA_SelectionItemIsSelectedPropertyId, true)).toggle,
        Some(Toggle::On)
    );

    let expansion = |state: i32| {
        let item = widget(sys::UIA_TreeItemControlTypeId, "Item");
        node(item.with(sys::UIA_ExpandCollapseExpandCollapseStatePropertyId, state)).expansion
    };
    assert_eq!([1, 3].map(expansion), [Some(Expansion::Expanded), None]);

    let slider = node(
        widget(sys::UIA_SliderControlTypeId, "Volume")
            .with(sys::UIA_RangeValueValuePropertyId, 7.0)
            .with(sys::UIA_RangeValueMinimumPropertyId, 1.0)
            .with(sys::UIA_RangeValueMaximumPropertyId, 11.0),
    );
    assert_eq!(
        (slider.value.as_deref(), slider.range),
        (Some("7"), Some(Range { min: 1.0, max: 11.0 }))
    );

    let page = node(
        widget(sys::UIA_DocumentControlTypeId, "Page")
            .with(sys::UIA_FrameworkIdPropertyId, "Chrome")
            .with(sys::UIA_ScrollVerticalScrollPercentPropertyId, 25.0)
            .with(sys::UIA_ScrollHorizontalScrollPercentPropertyId, -1.0),
    );
    assert_eq!(page.states, States::WEB | States::CLIPS);
    assert_eq!((page.scroll.vertical, page.scroll.horizontal), (Some(25.0), None));

    let plain = node(button("Save"));
    assert_eq!(plain, Node { name: "Save".into(), ..Node::new(plain.key.clone(), Role::Button) });
}

#[test]
fn a_lone_surrogate_in_a_name_is_replaced() {
    let name = windows_core::BSTR::from_wide(&[0x41, 0xD83E]);
    assert_eq!(alone(button("").with(sys::UIA_NamePropertyId, name)).1.name, "A\u{FFFD}");
}

#[test]
fn a_password_is_neither_described_nor_read() {
    let field = widget(sys::UIA_EditControlTypeId, "PIN").offering(sys::UIA_ValuePatternId);
    let (window, node, element) = alone(
        field
            .with(sys::UIA_IsPasswordPropertyId, true)
            .with(sys::UIA_ValueValuePropertyId, "CANARY-7731"),
    );
    assert_eq!(node.value, None);
    assert_eq!(
        element.text(TextPart::Whole, 100, &window.call()).unwrap_err().code,
        Code::PermissionDenied
    );
}

#[test]
fn each_action_uses_its_pattern_once() {
    for (pattern, action, expected) in [
        (sys::UIA_InvokePatternId, Action::Press, "Invoke"),
        (sys::UIA_TogglePatternId, Action::Press, "Toggle"),
        (sys::UIA_SelectionItemPatternId, Action::Press, "Select"),
        (sys::UIA_ExpandCollapsePatternId, Action::Press, "Expand"),
        (sys::UIA_ExpandCollapsePatternId, Action::Collapse, "Collapse"),
        (sys::UIA_SelectionItemPatternId, Action::Select, "Select"),
        (sys::UIA_ValuePatternId, Action::SetText("控制 😀".into()), "SetValue 控制 😀"),
        (sys::UIA_RangeValuePatternId, Action::SetNumber(2.5), "SetRange 2.5"),
        (sys::UIA_ValuePatternId, Action::SetNumber(3.0), "SetValue 3"),
        (sys::UIA_ScrollItemPatternId, Action::ScrollIntoView, "ScrollIntoView"),
        (sys::UIA_InvokePatternId, Action::Focus, "SetFocus"),
    ] {
        let (window, _, element) = alone(button("It").offering(pattern));
        element.act(&action, &window.call()).unwrap();
        let deeds: Vec<_> =
            calls().into_iter().filter(|call| call != "GetCurrentPattern").collect();
        assert_eq!(deeds, [expected]);
    }
}

#[test]
fn a_failed_press_says_whether_anything_was_done_and_is_not_repeated() {
    let disabled = windows_core::HRESULT(sys::UIA_E_ELEMENTNOTENABLED.cast_signed());
    for (result, expected) in
        [(GONE, None), (disabled, Some(Code::Disabled)), (E_FAIL, Some(Code::Unresponsive))]
    {
        let target =
            button("It").offering(sys::UIA_InvokePatternId).offering(sys::UIA_TogglePatternId);
        target.invoke_result.set(result);
        let (window, _, element) = alone(target);
        assert_eq!(
            element.act(&Action::Press, &window.call()).err().map(|error| error.code),
            expected
        );
        assert_eq!(calls(), ["GetCurrentPattern", "Invoke"]);
    }
    let (window, _, element) = alone(button("Inert"));
    assert_eq!(element.act(&Action::Press, &window.call()).unwrap_err().code, Code::Unsupported);
}

#[test]
fn a_removed_element_is_stale() {
    let target = button("It");
    let (window, node, element) = alone(target);
    assert_eq!(element.describe(&window.call()), Ok(node));
    target.unavailable.set(true);
    assert_eq!(element.describe(&window.call()).unwrap_err().code, Code::Stale);
}

#[test]
fn text_is_selected_by_characters_whatever_the_provider_counts() {
    let text = "a😀\r\n\u{200E}b😀c\r\nend";
    let by_cluster = ["a", "😀", "\r\n", "\u{200E}b", "😀", "c", "\r\n", "e", "n", "d"];
    let by_cluster = by_cluster.map(|unit| unit.encode_utf16().collect()).to_vec();
    for units in [by_cluster, text.encode_utf16().map(|unit| vec![unit]).collect()] {
        let document =
            widget(sys::UIA_DocumentControlTypeId, "Letter").offering(sys::UIA_TextPatternId);
        document.units.replace(units);
        let (window, _, element) = alone(document);
        let call = window.call();
        assert_eq!(element.text(TextPart::Whole, 2, &call).unwrap(), "a😀");
        for (characters, expected) in
            [(1..2, "😀"), (6..8, "😀c"), (10..13, "end"), (10..99, "end"), (2..2, "")]
        {
            element.act(&Action::SelectText(characters), &call).unwrap();
            assert_eq!(element.text(TextPart::Selection, 100, &call).unwrap(), expected);
        }
    }
}
