use engine::action::Drag;

use super::*;
use crate::simulated::{Program, editor, finder};

/// Runs `check` on each view, behind an editor that has the keys.
fn in_both_views(check: impl Fn(&Agent, &Program)) {
    for view in [finder::list_view, finder::icon_view] {
        let mac = Mac::new();
        editor::start(&mac);
        check(&Agent::on(&mac), &view(&mac));
    }
}

fn file(name: &str) -> Locator {
    target("Finder", name)
}

#[test]
fn a_click_on_a_files_name_selects_it_and_brings_finder_to_the_front() {
    in_both_views(|agent, finder| {
        assert_confirmed(agent.click(file("Report.pdf"), CLICK));
        assert_eq!((&*finder::selection(finder), finder.is_in_front()), ("Report.pdf", true));
    });
}

#[test]
fn a_file_is_selected_and_opened_from_behind() {
    in_both_views(|agent, finder| {
        assert_confirmed(agent.click(file("Notes.txt"), Click { background: true, ..CLICK }));
        agent.act_behind(file("Report.pdf"), Verb::Press).unwrap();
        assert_eq!(
            [finder::selection(finder), finder.element.string("log")],
            ["Notes.txt", "opened Report.pdf"]
        );
        assert!(!finder.is_in_front());
    });
}

#[test]
fn a_file_has_a_context_menu() {
    in_both_views(|agent, finder| {
        agent.act(file("Notes.txt"), Verb::Menu("Move to Trash")).unwrap();
        assert_eq!(finder.element.string("log"), "trashed Notes.txt");
    });
}

#[test]
fn a_file_is_dragged_into_a_folder() {
    in_both_views(|agent, finder| {
        let (from, button) = (Some(file("Report.pdf")), Button::Left);
        let drag =
            Drag { from, path: Vec::new(), side: None, button, modifiers: &[], duration: None };
        agent.call(|context| action::drag(context, &file("Archive"), &drag)).unwrap();
        assert_eq!(finder.element.string("log"), "moved Report.pdf to Archive");
    });
}

#[test]
fn the_list_is_read_as_a_table() {
    let agent = Agent::on(&finder::list_view(&Mac::new()).mac);
    let rows = agent.call(|it| observe::read_table(it, &file("tree"), observe::Page::default()));
    assert_eq!(rows.unwrap().rows[1], ["Notes.txt", "Today"]);
}
