use desktop::{Abilities, Alignment, Rect, States, Toggle, WindowId, Windows};

use super::*;
use crate::simulated::{Event, Fake, Mac, Program, later};

const PLACE: Rect = Rect::new(100, 100, 700, 500);
const INSIDE: Rect = Rect::new(110, 150, 200, 170);

/// One window that holds `content`.
struct Bench {
    pad: Program,
    trees: Trees<Mac>,
    id: WindowId,
    window: Fake,
}

impl Bench {
    fn new(content: &[&Fake]) -> Self {
        Self::on(Program::alone("com.example.Pad"), content)
    }

    fn on(pad: Program, content: &[&Fake]) -> Self {
        let (id, window) = pad.window("Note", PLACE);
        Self { trees: Trees::new(pad.mac.manager()), pad, id, window: window.holding(content) }
    }

    fn read_by(&self, scope: Scope, deadline: Instant) -> Tree {
        let windows = self.trees.windows.list().unwrap();
        let window = windows.iter().find(|window| window.id == self.id).unwrap();
        let request = TreeRequest {
            root: None,
            scope,
            node_limit: 1000,
            with_cells: true,
            with_identifiers: true,
        };
        self.trees.read(window, &request, deadline).unwrap()
    }

    /// All but the window itself.
    fn nodes(&self, scope: Scope) -> Vec<Node> {
        let tree = self.read_by(scope, later());
        tree.walk(Tree::ROOT).skip(1).map(|index| tree[index].clone()).collect()
    }

    fn id_of(&self, role: Role) -> NodeId {
        let nodes = self.nodes(Scope::Everything);
        let node = nodes.into_iter().rfind(|node| node.role == role).unwrap();
        NodeId { window: self.id, key: node.key }
    }

    fn act(&self, role: Role, action: Action) -> Result<()> {
        self.trees.act(&self.id_of(role), &action, later())
    }

    /// Gives the app File > Save, and returns that item.
    fn add_menus(&self) -> Fake {
        let save = Fake::new("AXMenuItem").text("AXTitle", "Save").offering("AXPress");
        let file = Fake::new("AXMenuBarItem").text("AXTitle", "File").at(Rect::new(60, 0, 99, 24));
        file.holding(&[&Fake::new("AXMenu").holding(&[&save])]);
        self.pad.element.link("AXMenuBar", &Fake::new("AXMenuBar").holding(&[&file]));
        save
    }
}

fn button(title: &str) -> Fake {
    Fake::new("AXButton").text("AXTitle", title).at(INSIDE).offering("AXPress")
}

fn label(text: &str) -> Fake {
    Fake::new("AXStaticText").text("AXValue", text)
}

fn names(nodes: &[Node]) -> Vec<&str> {
    nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_control_is_described_in_two_requests() {
    let wrap = Fake::new("AXCheckBox").text("AXDescription", "Wrap").text("AXIdentifier", "wrap");
    wrap.with("AXValue", Value::Number(2.0)).flag("AXEnabled", false).at(INSIDE);
    let node = Bench::new(&[&wrap]).nodes(Scope::Visible).remove(0);
    assert_eq!((node.role, &*node.name, node.bounds), (Role::CheckBox, "Wrap", INSIDE));
    assert_eq!((node.identifier.as_deref(), node.toggle), (Some("wrap"), Some(Toggle::Mixed)));
    assert_eq!((node.states, node.abilities), (States::DISABLED, Abilities::PRESS));
    assert_eq!(wrap.state().reads.len(), 2);
}

#[test]
fn a_password_is_never_asked_for() {
    let field = Fake::new("AXTextField").text("AXSubrole", "AXSecureTextField");
    let bench = Bench::new(&[&field.text("AXValue", "CANARY-7731")]);
    assert!(bench.nodes(Scope::Visible)[0].is(States::PASSWORD));
    let read = bench.trees.text(&bench.id_of(Role::Edit), TextPart::Whole, 99, later());
    assert_eq!(read.unwrap_err().code, Code::PermissionDenied);
    assert!(!field.was_asked_for("AXValue"));
}

#[test]
fn what_is_scrolled_away_or_in_a_closed_menu_is_only_searched() {
    let below = button("Below").at(INSIDE.shifted(0, 200));
    let area = Fake::new("AXScrollArea").at(Rect { bottom: 300, ..PLACE });
    let bench = Bench::new(&[&area.holding(&[&button("Shown"), &below])]);
    bench
        .add_menus()
        .text("AXMenuItemCmdChar", "S")
        .with("AXMenuItemCmdModifiers", Value::Number(1.0));
    assert_eq!(names(&bench.nodes(Scope::Visible)), ["Shown", "File"]);

    let all = bench.nodes(Scope::Everything);
    assert_eq!(names(&all), ["Shown", "Below", "File", "Save"]);
    let save = all.last().unwrap();
    assert_eq!((save.shortcut.as_deref(), save.states), (Some("Shift+Cmd+S"), States::OFFSCREEN));
}

#[test]
fn a_long_table_costs_its_visible_rows_and_can_be_paged() {
    let row = |number: usize| {
        let cell = Fake::new("AXCell").holding(&[&label(&format!("row {number}"))]);
        Fake::new("AXRow").holding(&[&cell])
    };
    let rows: Vec<_> = (0..2000).map(row).collect();
    let heading = Fake::new("AXButton").text("AXSubrole", "AXSortButton").text("AXTitle", "Name");
    let table = Fake::new("AXTable").link("AXHeader", &Fake::new("AXGroup").holding(&[&heading]));
    table.with("AXVisibleRows", Value::Elements(rows[..2].into()));
    let bench = Bench::new(&[&table.with("AXRows", Value::Elements(rows))]);

    let nodes = bench.nodes(Scope::Visible);
    assert_eq!((names(&nodes), nodes[0].row_count), (vec!["Name", "row 0", "row 1"], Some(2000)));
    assert!(!table.was_asked_for("AXRows"));
    let page = bench.trees.table(&bench.id_of(Role::Table), (1999..2050).into(), later()).unwrap();
    assert_eq!((page.headers, page.rows), (vec!["Name".into()], vec![vec!["row 1999".into()]]));
}

#[test]
fn a_vanished_element_is_skipped_and_a_hung_one_ends_the_walk() {
    let [gone, hung] = [Fault::Gone, Fault::Silent].map(|fault| {
        let element = button("Broken");
        element.state().fault = Some(fault);
        element
    });
    let bench = Bench::new(&[&gone, &button("First"), &hung, &button("Last")]);
    assert_eq!(names(&bench.nodes(Scope::Visible)), ["First"]);
    assert_eq!(bench.read_by(Scope::Visible, later()).gap(), Some(Gap::Deadline));
}

#[test]
fn a_key_follows_its_element_and_goes_stale_with_it() {
    let save = button("Save");
    let bench = Bench::new(&[&save]);
    let id = bench.id_of(Role::Button);
    bench.window.holding(&[&button("New"), &save]);
    assert_eq!(bench.id_of(Role::Button), id);
    save.state().fault = Some(Fault::Gone);
    assert_eq!(bench.trees.refresh(&id, later()).unwrap_err().code, Code::Stale);
}

#[test]
fn a_press_that_runs_a_dialog_is_done_once_and_counts() {
    let open = button("Open");
    open.state().action_fault = Some(Fault::Silent);
    assert_eq!(Bench::new(&[&open]).act(Role::Button, Action::Press), Ok(()));
    assert_eq!(open.state().done, ["AXPress"]);
}

#[test]
fn a_failure_after_a_press_leaves_the_outcome_unknown() {
    let open = button("Open");
    open.state().action_fault = Some(Fault::Failed(-25200));
    let outcome = Bench::new(&[&open]).act(Role::Button, Action::Press);
    assert_eq!(outcome.unwrap_err().code, Code::Unresponsive);
}

#[test]
fn a_menu_command_goes_to_the_window_that_it_was_found_under() {
    let bench = Bench::new(&[]);
    let save = bench.add_menus();
    bench.window.settable(&["AXMain"]);
    assert!(bench.trees.acts_in_background(&bench.id_of(Role::MenuItem), &Action::Press));

    bench.pad.window("Other", PLACE);
    assert!(!bench.trees.acts_in_background(&bench.id_of(Role::MenuItem), &Action::Press));
    bench.act(Role::MenuItem, Action::Press).unwrap();
    assert_eq!(bench.window.get("AXMain"), Some(Value::Flag(true)));
    assert_eq!(save.state().done, ["AXPress"]);
}

#[test]
fn a_selection_is_counted_in_utf16() {
    let area = Fake::new("AXTextArea").text("AXValue", "a🦊bc").settable(&["AXSelectedTextRange"]);
    Bench::new(&[&area]).act(Role::Edit, Action::SelectText(2..3)).unwrap();
    assert_eq!(area.get("AXSelectedTextRange"), Some(Value::Range(3..4)));
}

#[test]
fn only_the_start_of_a_long_document_is_fetched() {
    let area = Fake::new("AXTextArea").text("AXValue", &"🦊".repeat(5000));
    let bench = Bench::new(&[&area.with("AXNumberOfCharacters", Value::Number(10_000.0))]);
    assert_eq!(bench.nodes(Scope::Visible)[0].value, Some("🦊".repeat(Node::VALUE_LIMIT)));
    assert!(!area.was_asked_for("AXValue"));
}

#[test]
fn a_pages_focused_field_gets_keys_and_a_native_one_the_attribute() {
    let field = Fake::new("AXTextField").settable(&["AXSelectedText"]);
    let bench = Bench::new(&[&field]);
    bench.pad.element.link("AXFocusedUIElement", &field);
    bench.act(Role::Edit, Action::InsertText("one".into())).unwrap();
    field.text("AXDOMIdentifier", "").on(Event::Text, |it| drop(it.text("AXValue", "two")));
    bench.act(Role::Edit, Action::InsertText("two".into())).unwrap();
    assert_eq!(field.get("AXSelectedText"), Some(Value::Text("one".into())));
    assert_eq!(field.state().done, ["keys two"]);
}

#[test]
fn a_view_that_cannot_show_itself_is_centred_by_the_scroll_bar() {
    let bar = Fake::new("AXScrollBar").settable(&["AXValue"]);
    let content = Fake::new("AXGroup").at(Rect::new(100, 100, 700, 1300));
    content.holding(&[&button("Far").at(Rect::new(110, 890, 200, 910))]);
    let area = Fake::new("AXScrollArea").at(PLACE).link("AXVerticalScrollBar", &bar);
    let bench = Bench::new(&[&area.holding(&[&content])]);
    bench.act(Role::Button, Action::ScrollIntoView).unwrap();
    assert_eq!(bar.get("AXValue"), Some(Value::Number(0.75)));
    bench.act(Role::Button, Action::ScrollTo(Alignment::Top)).unwrap();
    assert_eq!(bar.get("AXValue"), Some(Value::Number(790.0 / 800.0)));
}

#[test]
fn details_tell_what_a_control_opens_and_where_a_row_stands() {
    let list = Fake::new("AXList");
    let combo = Fake::new("AXComboBox").with("AXARIAControls", Value::Elements(vec![list.clone()]));
    let row = Fake::new("AXRow").with("AXIndex", Value::Number(2.0));
    let slider = Fake::new("AXSlider").with("AXValueIncrement", Value::Number(5.0));
    let bench = Bench::new(&[&combo, &list, &row, &slider]);
    let details = |role| bench.trees.details(&bench.id_of(role), later()).unwrap();
    assert_eq!(details(Role::ComboBox).controls, [bench.id_of(Role::List).key]);
    assert_eq!((details(Role::Row).position, details(Role::Slider).step), (Some(2), Some(5.0)));
    row.with("AXARIARowIndex", Value::Number(900.0));
    assert_eq!(details(Role::Row).position, Some(899));
}

#[test]
fn a_hit_tells_the_elements_own_parts_from_a_cover() {
    let save = button("Save").holding(&[&label("Save").at(INSIDE)]);
    let bench = Bench::new(&[&save]);
    let id = bench.id_of(Role::Button);
    let hit = |point| bench.trees.hit(&id, point, later()).unwrap();
    assert_eq!(hit(INSIDE.centre()), Hit::Element);
    let window = bench.read_by(Scope::Visible, later())[Tree::ROOT].key.clone();
    assert_eq!(hit(PLACE.centre()), Hit::Container(window));
    bench.window.holding(&[&save, &Fake::new("AXImage").at(PLACE)]);
    let Hit::Cover(key) = hit(INSIDE.centre()) else { panic!("the image covers the button") };
    let cover = bench.trees.refresh(&NodeId { key, ..id.clone() }, later()).unwrap();
    assert_eq!(cover.role, Role::Image);
}

#[test]
fn electron_is_switched_on_and_a_missing_page_is_owned_up_to() {
    let bench = Bench::new(&[]);
    bench.pad.element.settable(&["AXManualAccessibility", "AXEnhancedUserInterface"]);
    assert_eq!(bench.read_by(Scope::Visible, Instant::now()).gap(), Some(Gap::DormantPage));
    assert_eq!(bench.pad.element.get("AXManualAccessibility"), Some(Value::Flag(true)));
    assert_eq!(bench.pad.element.get("AXEnhancedUserInterface"), None);

    bench.window.holding(&[&Fake::new("AXWebArea")]);
    assert_eq!(bench.read_by(Scope::Visible, later()).gap(), None);
}

#[test]
fn a_browsers_switch_is_put_back() {
    let pad = Program::alone("com.google.Chrome.canary");
    let app = pad.element.settable(&["AXEnhancedUserInterface"]);
    let bench = Bench::on(pad, &[&Fake::new("AXWebArea")]);
    bench.nodes(Scope::Visible);
    assert_eq!(app.get("AXEnhancedUserInterface"), Some(Value::Flag(true)));
    bench.trees.close();
    assert_eq!(app.get("AXEnhancedUserInterface"), Some(Value::Flag(false)));
}

#[test]
fn a_browser_is_moved_with_its_switch_off_and_its_page_is_awaited_again() {
    const SWITCH: &str = "AXEnhancedUserInterface";
    let pad = Program::alone("com.google.Chrome");
    let app = pad.element.settable(&[SWITCH]);
    let bench = Bench::on(pad, &[&Fake::new("AXWebArea")]);
    bench.nodes(Scope::Visible);

    let moved = bench.trees.windows.browsers().without_animation(&app, later(), || {
        assert_eq!(app.get(SWITCH), Some(Value::Flag(false)));
        bench.window.holding(&[]);
        Err(Fault::Unsupported)
    });
    assert_eq!((moved, app.get(SWITCH)), (Err(Fault::Unsupported), Some(Value::Flag(true))));
    assert_eq!(bench.read_by(Scope::Visible, Instant::now()).gap(), Some(Gap::DormantPage));
}
