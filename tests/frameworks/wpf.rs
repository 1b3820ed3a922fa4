//! WPF on .NET 9.

use lab::{Desktop, Framework, json};

use crate::shop::Shop;

fn open() -> Shop {
    Shop::open(Desktop::windows_with_patterns(), Framework::Wpf)
}

#[test]
fn an_order_is_filled_in_and_saved() {
    let mut shop = open();
    shop.shows(r#"combo box "Size""#, "Small").shows(r#"check box "Gift""#, "toggle:off");
    shop.lacks("hunter2").lacks("_File").lacks("DataRowView");
    shop.type_in(r#"edit "City""#, "Oslo", json!({"city": "Oslo"}));
    shop.type_in(r#"edit "Notes""#, "a\nb", json!({"notes": "a\r\nb"}));
    shop.act_with(r#"edit "City""#, "set_value", "Tromsø 東京", json!({"city": "Tromsø 東京"}));
    shop.select_words(r#"edit "City""#, "東京");
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true, "log": ["gift"]}));
    shop.act(r#"radio button "Fast""#, "select", json!({"fast": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.look().shows(r#"combo box "Size""#, "state:collapsed");
    shop.act_with(r#"slider "Volume""#, "set_value", "3", json!({"volume": 3.0}));
    shop.click(r#"button "More" containing "Payment""#, "payment");
    shop.save();
    let _cover = shop.cover(true);
    shop.act_behind(r#"check box "Gift""#, "uncheck", None, json!({"gift": false}));
    shop.act_behind(r#"edit "City""#, "set_value", Some("Rome"), json!({"city": "Rome"}));
}

#[test]
fn the_lists_are_gone_through_and_the_options_are_set() {
    let mut shop = open();
    shop.act_with(r#"list "Files""#, "select", "file400.txt", json!({"file": ["file400.txt"]}));
    shop.act(r#"tree item "Europe""#, "expand", json!({"expanded": true}));
    shop.act(r#"tab item "Advanced""#, "select", json!({"tab": "Advanced"}));
    shop.reads(r#""Orders""#, "table", &["Quantity", r#"30: ["Part 30","60"]"#]);
    shop.menu("File > Wrap", json!({"wrap": true}));
    shop.menu("File > Options...", json!({"log": ["options"]}));
    shop.answer_options();
}

/// Wine's own UI Automation has no patterns, which leaves names and places.
#[test]
fn a_button_is_clicked_without_patterns() {
    Shop::open(Desktop::windows(), Framework::Wpf).click(r#"button "Save""#, "save");
}
