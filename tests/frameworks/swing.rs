//! Swing, through the Java Access Bridge.

use lab::{Desktop, Framework, Orders, json};

use crate::shop::Shop;

fn open() -> Shop {
    Shop::open(Desktop::windows(), Framework::Swing)
}

#[test]
fn an_order_is_filled_in_and_saved() {
    let mut shop = open();
    shop.shows(r#"combo box "Size""#, "Small").lacks("hunter2");
    shop.type_in(r#"edit "City""#, "Oslo", json!({"city": "Oslo"}));
    shop.act_with(r#"edit "City""#, "set_value", "Tromsø 東京", json!({"city": "Tromsø 東京"}));
    shop.select_words(r#"edit "Notes""#, "two");
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"slider "Volume""#, "set_value", "7", json!({"volume": 7}));
    shop.save();
    let _cover = shop.cover(true);
    shop.act_behind(r#"check box "Gift""#, "uncheck", None, json!({"gift": false}));
    shop.act_behind(r#"edit "City""#, "set_value", Some("Rome"), json!({"city": "Rome"}));
}

#[test]
fn the_lists_are_gone_through_and_the_options_are_set() {
    let mut shop = open();
    let rows = [r#"["Item","Quantity"]"#, r#"1: ["Part 1","2"]"#, r#"30: ["Part 30","60"]"#];
    shop.reads(r#"table "Orders""#, "table", &rows);
    shop.step("Click", json!({"target": r#"cell "Part 2""#}), json!({"row": 1}));
    shop.act_with(r#"list "Files""#, "select", "file30.txt", json!({"file": ["file30.txt"]}));
    shop.act(r#"tree item "Europe""#, "expand", json!({"expanded": true}));
    shop.act(r#"tab item "Advanced""#, "select", json!({"tab": "Advanced"}));
    shop.menu("File > Wrap", json!({"wrap": true}));
    shop.menu("File > Options...", json!({"log": ["options"]}));
    shop.answer_options();
}

#[test]
fn an_app_with_the_bridge_off_says_how_to_turn_it_on() {
    let desktop = Desktop::windows();
    let _orders = Orders::start(&desktop, Framework::SwingWithoutBridge);
    desktop.serve().ok("Snapshot", json!({"window": "Orders"})).assert_contains("jabswitch");
}
