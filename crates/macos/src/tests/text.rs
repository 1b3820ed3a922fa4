use std::fs;

use desktop::Code;
use engine::action::Doubt;

use super::*;
use crate::ax::Value;
use crate::simulated::{Event, Fake, Program, editor};

const ROW: Rect = Rect::new(120, 150, 420, 174);

/// An app whose window Form holds `control`.
fn form(bundle_id: &str, control: &Fake) -> Agent {
    let program = Program::alone(bundle_id);
    program.window("Form", Rect::new(100, 100, 700, 500)).1.adopt(control);
    Agent::on(&program.mac)
}

#[test]
fn a_field_that_ignores_its_attributes_is_typed_into() {
    let city = controls::field("City", "Bergen", ROW);
    let agent = form("com.example.Form", &city);
    let replace = |old, new| Verb::ReplaceText { old, new, all: false };
    let steps = [
        (Verb::SetValue("Oslo 🦊"), "Oslo 🦊"),
        (replace("Oslo", "Lund"), "Lund 🦊"),
        (Verb::SetValue(""), ""),
    ];
    for (verb, kept) in steps {
        assert_confirmed(agent.act(target("Form", "City"), verb));
        assert_eq!(city.string("kept"), kept);
    }
}

#[test]
fn several_lines_are_pasted_and_the_clipboard_is_put_back() {
    let editor = editor::start(&Mac::new());
    editor.mac.world().clipboard = "the person's".into();
    assert_confirmed(
        Agent::on(&editor.mac).act(target("Untitled", "edit"), Verb::SetValue("one\ntwo")),
    );
    assert_eq!(editor::text(&editor).string("kept"), "one\ntwo");
    assert_eq!(editor.mac.world().clipboard, "the person's");
}

#[test]
fn text_that_the_app_may_not_have_noticed_is_never_confirmed() {
    let city = controls::field("City", "Bergen", ROW);
    let (agent, place) = (form("com.example.Form", &city), || target("Form", "City"));
    let effects = [
        agent.act_behind(place(), Verb::SetValue("Oslo")),
        agent.type_text(place(), Typing { background: true, ..typing(" S") }),
        agent.act_behind(place(), Verb::ReplaceText { old: "Oslo", new: "Lund", all: false }),
    ];
    assert_eq!(effects.map(effect), [const { Effect::Sent(Doubt::AppState) }; 3]);
    assert_eq!([city.string("AXValue"), city.string("kept")], ["Lund S", "Bergen"]);
}

#[test]
fn keys_that_a_browser_drops_while_it_is_behind_are_an_error() {
    let field =
        Fake::new("AXTextField").text("AXTitle", "Search").text("AXDOMIdentifier", "").at(ROW);
    let page = Fake::new("AXWebArea")
        .at(ROW)
        .holding(&[&field.text("AXValue", "").settable(&["AXValue"])]);
    let agent = form("com.google.Chrome", &page);
    controls::focus(&field);
    let behind =
        || agent.type_text(target("Form", "Search"), Typing { background: true, ..typing("a") });
    assert!(behind().unwrap_err().message.contains("retry without `background`"));
    field.on(Event::Text, |it| drop(it.text("AXValue", "a")));
    assert_eq!(effect(behind()), Effect::Sent(Doubt::PageState));
}

#[test]
fn a_terminal_gets_keys_shows_its_end_and_is_never_cleared() {
    let history = "old\n".repeat(1_000) + "$ ";
    let screen = controls::text_area("shell", &history, ROW)
        .with("AXNumberOfCharacters", Value::Number(4_002.0));
    let agent = form("com.apple.Terminal", &screen);
    controls::focus(&screen);
    let clearing = agent.type_text(target("Form", "shell"), Typing { clear: true, ..typing("ls") });
    assert_eq!(clearing.unwrap_err().code, Code::Unsupported);
    assert!(agent.snapshot(front()).unwrap().contains(r#"old\n$""#));
    agent.type_text(target("Form", "shell"), Typing { background: true, ..typing("ls") }).unwrap();
    assert_eq!(screen.string("kept"), history + "ls");
}

#[test]
fn a_slider_that_rejects_a_value_is_stepped_to_it_or_to_the_nearest() {
    let volume = controls::stepped_slider("Volume", 10.0, ROW);
    let agent = form("com.example.Form", &volume);
    let set = |value| agent.act_behind(target("Form", "Volume"), Verb::SetValue(value));
    for value in ["70", "20"] {
        assert_confirmed(set(value));
        assert_eq!(volume.get("AXValue"), Some(Value::Number(value.parse().unwrap())));
    }
    for (value, nearest) in [("43", "40"), ("42", "40"), ("68", "70")] {
        assert_eq!(set(value).unwrap_err().details["saw"], nearest);
    }
}

#[test]
fn a_save_sheet_gets_its_folder_and_its_name_apart() {
    let editor = editor::start(&Mac::new());
    let (agent, file) = (Agent::on(&editor.mac), editor.mac.path("Letters/To Zoë.txt"));
    let folder = file.parent().unwrap();
    fs::create_dir(folder).unwrap();
    agent.type_text(window("Untitled"), typing("Dear Zoë")).unwrap();
    assert_confirmed(agent.act(front(), Verb::Menu("File > Save")));
    let refusal = agent.act(front(), Verb::ChooseFile(folder.to_str().unwrap())).unwrap_err();
    assert_eq!(refusal.code, Code::InvalidArgument);
    assert_confirmed(agent.act(front(), Verb::ChooseFile(file.to_str().unwrap())));
    assert_eq!(fs::read_to_string(file).unwrap(), "Dear Zoë");
}

#[test]
fn an_open_panel_opens_the_file_and_nothing_in_place_of_a_missing_one() {
    let editor = editor::start(&Mac::new());
    let (agent, file) = (Agent::on(&editor.mac), editor.mac.path("note.txt"));
    let choose = || agent.act(window("Untitled"), Verb::ChooseFile(file.to_str().unwrap()));
    agent.act(front(), Verb::Menu("File > Open")).unwrap();
    assert_eq!((choose().unwrap_err().code, editor.windows().len()), (Code::NotFound, 1));
    fs::write(&file, "Harbour lights").unwrap();
    assert_confirmed(choose());
    assert_eq!(editor::text(&editor).string("kept"), "Harbour lights");
}

#[test]
fn a_save_under_another_name_is_not_confirmed() {
    let editor = editor::start(&Mac::new());
    crate::simulated::panels::save(&editor, &editor.windows()[0], |path| {
        fs::write(path.with_extension("rtf"), "").unwrap();
    });
    let file = editor.mac.path("letter");
    let saved = Agent::on(&editor.mac).act(front(), Verb::ChooseFile(file.to_str().unwrap()));
    assert_eq!(effect(saved), Effect::Sent(Doubt::NoFile));
    assert!(!file.exists() && file.with_extension("rtf").exists());
}
