use lab::{Desktop, Framework, json};

use crate::Shop;

fn all(mut shop: Shop) {
    shop.step("Type", json!({"target": r#"edit "City""#, "text": "Oslo"}), json!({"city": "Oslo"}));
    shop.act_with(r#"edit "City""#, "set_value", "Rome", json!({"city": "Rome"}));
    shop.act_with(r#"edit "Notes""#, "select_text", "two", json!({}));
    shop.read(r#"edit "Notes""#, "selection");
    shop.read(r#"edit "Secret""#, "text");
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"slider "Volume""#, "set_value", "7", json!({"volume": 7}));
    shop.act(r#""More""#, "expand", json!({"more": true}));
    shop.read(r#"table "Orders""#, "table");
    shop.call("Read", json!({}));
    shop.run("Act", json!({"target": r#"button "Save""#, "action": "press"}), "save");
    shop.run("Click", json!({"target": r#"button "Far""#}), "far");
    shop.look();
    shop.run("Click", json!({"target": r#"button "Help""#}), "help");
    let _cover = shop.cover();
    shop.act_behind(r#"check box "Gift""#, "uncheck", None, json!({"gift": false}));
}

#[test]
fn ia2() {
    all(Shop::open(Desktop::windows(), Framework::Chromium));
}

#[test]
fn uia() {
    all(Shop::open(Desktop::windows_with_patterns(), Framework::ChromiumWithUia));
}
