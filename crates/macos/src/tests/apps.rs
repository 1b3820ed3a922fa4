use desktop::Code;
use engine::action::{Arrangement, Doubt};

use super::*;
use crate::simulated::{editor, finder, menus};

#[test]
fn a_window_on_another_space_is_named_as_such_and_reached_unseen() {
    let mac = Mac::new();
    let (editor, _finder) = (editor::start(&mac), finder::list_view(&mac));
    let (away, element) = editor.window("Away", Rect::new(50, 50, 400, 400));
    mac.change(away, |surface| surface.title = "Away".into());
    mac.send_to_another_space(away);

    let agent = Agent::on(&mac);
    assert!(agent.snapshot(window("Away")).unwrap_err().message.contains("on another desktop"));
    assert_confirmed(agent.call(|it| action::arrange(it, Some("Away"), Arrangement::Focus)));
    assert_eq!((mac.space(), editor.key_window()), (1, Some(element)));
}

#[test]
fn an_app_is_hidden_and_comes_back() {
    let mac = Mac::new();
    let (editor, finder, agent) = (editor::start(&mac), finder::list_view(&mac), Agent::on(&mac));
    assert_confirmed(agent.call(|it| action::hide(it, "TextEdit")));
    assert!(editor.element.is("AXHidden") && finder.is_in_front());
    assert_confirmed(agent.call(|it| action::switch(it, "TextEdit")));
    assert!(!editor.element.is("AXHidden") && editor.is_in_front());
}

#[test]
fn quitting_ends_the_app_with_or_without_a_window() {
    for has_window in [true, false] {
        let editor = editor::start(&Mac::new());
        if !has_window {
            editor.close(&editor.windows()[0]);
        }
        assert_confirmed(Agent::on(&editor.mac).call(|it| action::quit(it, "TextEdit")));
        assert!(editor.mac.program("TextEdit").is_none());
    }
}

#[test]
fn quitting_stops_at_a_question_and_spares_the_dock() {
    let mac = Mac::new();
    let (editor, agent) = (editor::start(&mac), Agent::on(&mac));
    agent.type_text(window("TextEdit"), typing("unsaved")).unwrap();
    for _ in 0..2 {
        assert_eq!(
            effect(agent.call(|it| action::quit(it, "TextEdit"))),
            Effect::Sent(Doubt::Asks)
        );
    }
    assert_eq!(editor::text(&editor).string("kept"), "unsaved");

    menus::dock(&mac, 830, &[&editor]);
    assert_eq!(agent.call(|it| action::quit(it, "Dock")).unwrap_err().code, Code::Unsupported);
    assert!(mac.program("Dock").is_some());
}

#[test]
fn an_app_is_launched_behind_the_one_in_front() {
    let mac = Mac::new();
    let (finder, agent) = (finder::list_view(&mac), Agent::on(&mac));
    mac.world().installed.push(("TextEdit", editor::start));
    // The second time, it runs already.
    for _ in 0..2 {
        assert_confirmed(agent.call(|it| action::launch(it, "TextEdit", true)));
        assert!(finder.is_in_front() && mac.program("TextEdit").is_some());
    }
    assert_confirmed(agent.call(|it| action::launch(it, "TextEdit", false)));
    assert!(!finder.is_in_front());
}

#[test]
fn quitting_finder_only_closes_its_windows() {
    let mac = Mac::new();
    let (finder, agent) = (finder::list_view(&mac), Agent::on(&mac));
    editor::document(&finder, "Downloads", "");
    finder.close(finder.windows().iter().find(|it| it.string("AXTitle") == "Documents").unwrap());
    let quit = || agent.call(|it| action::quit(it, "Finder"));
    assert_confirmed(quit());
    assert_eq!(quit().unwrap_err().code, Code::Unsupported);
    assert!(finder.windows().is_empty() && mac.program("Finder").is_some());
}

#[test]
fn a_quit_is_confirmed_only_once_the_process_has_gone() {
    let mac = Mac::new();
    let (backup, agent) = (super::menus::backup(&mac), Agent::on(&mac));
    backup.element.flag("busy", true);
    let quit = agent.call(|it| action::quit(it, "Backup"));
    assert_eq!(effect(quit), Effect::Sent(Doubt::StillRunning));
    assert!(agent.backend.windows.list().unwrap().iter().all(|it| it.app != backup.app));
    assert!(mac.program("Backup").is_some());
}

#[test]
fn an_app_with_no_window_is_not_said_to_be_hidden() {
    let mac = Mac::new();
    menus::dock(&mac, 830, &[&editor::start(&mac)]);
    super::menus::backup(&mac);
    for name in ["Dock", "Backup"] {
        let refusal = Agent::on(&mac).call(|it| action::hide(it, name)).unwrap_err();
        assert_eq!(refusal.code, Code::Unsupported);
        assert!(!mac.program(name).unwrap().element.is("AXHidden"));
    }
}
