//! Each verb reads its own result back.

use desktop::{Code, Expansion, NodeKey, Range, Role, States, Toggle};

use super::act;
use crate::action::{self, Doubt, Effect, MultiSelect, Verb};
use crate::fake::{Bench, ms, target};

#[test]
fn checking_twice_presses_once_however_late_the_app_is() {
    let bench = Bench::new();
    bench.world().add("gift", Role::CheckBox, "Gift");
    bench.world().lag = ms(1_500);
    for _ in 0..2 {
        assert_eq!(
            act(&bench, "Gift", Verb::Check(true)).unwrap().outcome.effect,
            Effect::CONFIRMED
        );
    }
    assert_eq!(bench.world().pressed, ["gift"]);
}

#[test]
fn a_box_that_stays_clear_is_a_mismatch_unless_the_app_is_asking() {
    let bench = Bench::new();
    bench.world().add("gift", Role::CheckBox, "Gift");
    bench.world().on("gift", |world| {
        world.node("gift").toggle = Some(Toggle::Off);
        if world.pressed.len() == 2 {
            world.windows[0].enabled = false;
            world.open_dialog("Sure?");
        }
    });
    let error = act(&bench, "Gift", Verb::Check(true)).unwrap_err().to_json();
    assert_eq!([&error["code"], &error["wanted"], &error["saw"]], ["MISMATCH", "on", "off"]);
    assert_eq!(
        act(&bench, "Gift", Verb::Check(true)).unwrap().outcome.effect,
        Effect::Sent(Doubt::Asks)
    );
}

#[test]
fn a_number_may_get_a_unit_and_may_not_be_rounded() {
    let bench = Bench::new();
    let mut world = bench.world();
    let spinner = world.add("size", Role::Spinner, "Size");
    spinner.node.range = Some(Range { min: 0.0, max: 99.0 });
    spinner.filter = Some(|text| format!("{} px", text.split('.').next().unwrap()));
    drop(world);
    assert!(act(&bench, "Size", Verb::SetValue("10")).unwrap().outcome.effect.is_confirmed());
    assert_eq!(act(&bench, "Size", Verb::SetValue("10.5")).unwrap_err().code, Code::Mismatch);
    assert_eq!(act(&bench, "Size", Verb::SetValue("100")).unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn a_branch_opens_and_closes() {
    let bench = Bench::new();
    bench.world().add("home", Role::TreeItem, "Home").node.expansion = Some(Expansion::Collapsed);
    for (open, state) in [(true, Expansion::Expanded), (false, Expansion::Collapsed)] {
        assert_eq!(
            act(&bench, "Home", Verb::Expand(open)).unwrap().outcome.effect,
            Effect::CONFIRMED
        );
        assert_eq!(bench.world().node("home").expansion, Some(state));
    }
}

fn list_of(role: Role) -> Bench {
    let bench = Bench::new();
    bench.world().add("list", role, "Files");
    for name in ["a", "b", "c", "d"] {
        bench.world().add(name, Role::ListItem, name).parent = Some(NodeKey::new("list"));
    }
    bench
}

#[test]
fn an_option_is_chosen_and_a_missing_one_lists_the_others() {
    let bench = list_of(Role::ComboBox);
    assert_eq!(
        act(&bench, "Files", Verb::Select(Some("c"))).unwrap().outcome.effect,
        Effect::CONFIRMED
    );
    assert_eq!(bench.world().text("list"), "c");
    assert_eq!(
        act(&bench, "Files", Verb::Select(Some("z"))).unwrap_err().details["near_misses"][3],
        "d"
    );
}

#[test]
fn multi_select_leaves_selected_what_was_named_and_says_so() {
    for (mode, expected) in [(MultiSelect::Replace, "ab"), (MultiSelect::Keep, "abd")] {
        let bench = list_of(Role::List);
        for key in ["b", "d"] {
            bench.world().node(key).states |= States::SELECTED;
        }
        let items = [r#""a""#, r#""b""#, r#""a""#].map(target);
        let report =
            bench.call(|context| action::multi_select(context, &items, mode)).unwrap().to_string();
        let selected: String = ["a", "b", "c", "d"]
            .into_iter()
            .filter(|key| bench.world().node(key).is(States::SELECTED))
            .collect();
        assert_eq!(selected, expected);
        assert!(
            report.contains(&format!(r#"Selected now ({}): "a", "b""#, expected.len())),
            "{report}"
        );
    }
}

#[test]
fn a_list_that_takes_one_item_is_a_mismatch_for_two() {
    let bench = list_of(Role::List);
    bench.world().on("b", |world| world.node("a").states -= States::SELECTED);
    bench.world().on("a", |world| world.node("b").states -= States::SELECTED);
    let items = [r#""a""#, r#""b""#].map(target);
    let selected =
        bench.call(|context| action::multi_select(context, &items, MultiSelect::Replace));
    assert_eq!(selected.unwrap_err().code, Code::Mismatch);
}

#[test]
fn selected_text_and_the_focus_are_read_back() {
    let bench = Bench::new();
    bench.world().add("city", Role::Edit, "City").node.value = Some("to Oslo".into());
    for verb in [Verb::Focus, Verb::SelectText(Some("Oslo"))] {
        assert_eq!(act(&bench, "City", verb).unwrap().outcome.effect, Effect::CONFIRMED);
    }
    assert_eq!(bench.world().widget("city").selection, Some(3..7));
}
