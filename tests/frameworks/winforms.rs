//! Windows Forms on .NET 9.

use lab::{Desktop, Framework, json};

use crate::shop::Shop;

fn open() -> Shop {
    Shop::open(Desktop::windows_with_patterns(), Framework::WinForms)
}

#[test]
fn an_order_is_filled_in_and_saved() {
    let mut shop = open();
    shop.shows(r#"check box "Gift""#, "toggle:off").lacks("hunter2");
    shop.lacks(r#"value:"False""#).lacks("Not sorted");
    shop.type_in(r#"edit "City""#, "Oslo", json!({"city": "Oslo"}));
    shop.type_in(r#"edit "Notes""#, "a\nb", json!({"notes": "a\r\nb"}));
    shop.act_with(r#"edit "City""#, "set_value", "Tromsø 東京", json!({"city": "Tromsø 東京"}));
    shop.select_words(r#"edit "City""#, "東京");
    assert!(shop.look().seen.text().matches("[focused]").count() == 1, "{}", shop.seen);
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true, "log": ["gift"]}));
    shop.act(r#"radio button "Fast""#, "select", json!({"fast": true}));
    let large = json!({"size": "Large", "log": ["size Large"]});
    shop.act_with(r#"combo box "Size""#, "select", "Large", large);
    shop.act_with(r#""Count""#, "set_value", "7", json!({"count": 7}));
    let louder = json!({"volume": 3, "log": ["volume 3"]});
    shop.act_with(r#"slider "Volume""#, "set_value", "3", louder);
    shop.click(r#"button "More" containing "Payment""#, "Payment");
    shop.save();
    let _cover = shop.cover(true);
    shop.act_behind(
        r#"check box "Gift""#,
        "uncheck",
        None,
        json!({"gift": false, "log": ["gift"]}),
    );
    shop.act_behind(r#"edit "City""#, "set_value", Some("Rome"), json!({"city": "Rome"}));
}

#[test]
fn the_lists_are_gone_through_and_the_options_are_set() {
    let mut shop = open();
    shop.act(r#""Olives""#, "check", json!({"extras": ["Olives"]}));
    shop.act(r#"list item "file2.txt""#, "check", json!({"checkedFiles": ["file2.txt"]}));
    shop.act(r#"list item "file3.txt""#, "select", json!({"file": ["file3.txt"]}));
    shop.act(r#"tree item "Europe""#, "expand", json!({"expanded": true}));
    shop.act(r#"tree item "Europe""#, "check", json!({"europe": true}));
    shop.act(r#"tab item "Advanced""#, "select", json!({"tab": "Advanced"}));
    shop.act_with(r#""Quantity Row 2""#, "set_value", "9", json!({"quantity": "9"}));
    shop.reads(r#""Orders""#, "table", &["Quantity", r#""Part 2","9"]"#, r#""Part 30","60"]"#]);
    shop.reads(r#""Files""#, "table", &[r#"3: ["file3.txt","300"]"#]);
    shop.menu("File > Wrap", json!({"wrap": true}));
    shop.menu("File > Options...", json!({"log": ["options"]}));
    shop.answer_options();
    shop.step("Click", json!({"target": r#"menu item "File""#}), json!({}));
    shop.act(r#"menu item "Options...""#, "press", json!({"log": ["options"]}));
    shop.answer_options();
}

/// Wine's own UI Automation has no patterns, which leaves names and places.
#[test]
fn a_button_is_clicked_without_patterns() {
    Shop::open(Desktop::windows(), Framework::WinForms).click(r#"button "Save""#, "save");
}
