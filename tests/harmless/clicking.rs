//! A click lands on its element, and a list ends up with what was named.

use lab::{Client, Form, json};

use crate::assert_changed;

lab::on_each_form! {
    fn an_item_that_its_pane_clips_is_scrolled_to(form: &mut Form, server: &mut Client) {
        let before = form.state();
        // Unclipped, the first two would lie on the buttons under the list.
        for item in ["Fruit 6", "Fruit 7", "Fruit 30", "Fruit 1"] {
            server.ok("Click", json!({"target": format!("{item:?}")}));
            assert_changed(form, &before, json!({"Fruit": [item]}));
        }
    }

    fn a_click_with_shift_selects_a_range(form: &mut Form, server: &mut Client) {
        let before = form.state();
        server.ok("Click", json!({"target": r#""Fruit 1""#}));
        let refusal = server.call("Click", json!({"target": r#""Fruit 2""#, "modifiers": "ctrl+a"}));
        assert_eq!(refusal.code(), "INVALID_ARGUMENT");
        server.ok("Click", json!({"target": r#""Fruit 3""#, "modifiers": "shift"}));
        assert_changed(form, &before, json!({"Fruit": ["Fruit 1", "Fruit 2", "Fruit 3"]}));
    }

    fn multi_select_leaves_selected_what_was_named(form: &mut Form, server: &mut Client) {
        let before = form.state();
        let mut select = |items: &[&str], keep: bool| {
            let targets: Vec<_> = items.iter().map(|item| format!("{item:?}")).collect();
            server.ok("MultiSelect", json!({"targets": targets, "keep": keep}))
        };
        select(&["Fruit 1", "Fruit 2"], false);
        select(&["Fruit 2", "Fruit 3"], false);
        assert_changed(form, &before, json!({"Fruit": ["Fruit 2", "Fruit 3"]}));
        select(&["Fruit 1", "Fruit 3"], true).assert_contains("Fruit 2");
        assert_changed(form, &before, json!({"Fruit": ["Fruit 1", "Fruit 2", "Fruit 3"]}));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_gtk_4_app_is_read_at_first_sight_and_clicked_in_its_popover() {
    let desktop = lab::Desktop::linux();
    let _app = desktop.launch(&mut desktop.command("gnome-calculator"), "Calculator");
    let mut server = desktop.serve();
    server.wait_for_reply("Snapshot", json!({}), "button").assert_contains(r#"button "7""#);
    server.ok("Click", json!({"target": r#"button ~"Primary menu":1"#}));
    let item = server.wait_for_reply("Snapshot", json!({}), "Preferences").line("Preferences");
    server.ok("Click", json!({"loc": item.point}));
    desktop.wait_for_window("Preferences");
}
