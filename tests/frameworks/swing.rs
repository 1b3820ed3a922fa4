use lab::{Desktop, Framework, json};

use crate::Shop;

#[test]
fn all() {
    let mut shop = Shop::open(Desktop::windows(), Framework::Swing);
    shop.step("Type", json!({"target": r#"edit "City""#, "text": "Oslo"}), json!({"city": "Oslo"}));
    shop.act_with(r#"edit "City""#, "set_value", "Tromsø 東京", json!({"city": "Tromsø 東京"}));
    shop.act_with(r#"edit "Notes""#, "select_text", "two", json!({}));
    shop.read(r#"edit "Notes""#, "selection");
    shop.read(r#"edit "Secret""#, "text");
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"slider "Volume""#, "set_value", "7", json!({"volume": 7}));
    shop.act_with(r#"list "Files""#, "select", "file30.txt", json!({"file": ["file30.txt"]}));
    shop.act(r#"tree item "Europe""#, "expand", json!({"expanded": true}));
    shop.act(r#"tab item "Advanced""#, "select", json!({"tab": "Advanced"}));
    shop.step("Click", json!({"target": r#"cell "Part 2""#}), json!({"row": 1}));
    shop.run("Act", json!({"target": r#"button "Save""#, "action": "press"}), "save");
    shop.menu("File > Wrap", json!({"wrap": true}));
    shop.menu("File > Options...", json!({"log": ["options"]}));
    shop.answer_options();
    let _cover = shop.cover();
    shop.act_behind(r#"check box "Gift""#, "uncheck", None, json!({"gift": false}));
    shop.act_behind(r#"edit "City""#, "set_value", Some("Rome"), json!({"city": "Rome"}));
    shop.look();
}
