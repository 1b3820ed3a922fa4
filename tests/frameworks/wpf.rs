use lab::{Desktop, Framework, json};

use crate::Shop;

#[test]
fn all() {
    let mut shop = Shop::open(Desktop::windows_with_patterns(), Framework::Wpf);
    shop.step("Type", json!({"target": r#"edit "City""#, "text": "Oslo"}), json!({"city": "Oslo"}));
    shop.step(
        "Type",
        json!({"target": r#"edit "Notes""#, "text": "a\nb"}),
        json!({"notes": "a\r\nb"}),
    );
    shop.act_with(r#"edit "City""#, "set_value", "Tromsø 東京", json!({"city": "Tromsø 東京"}));
    shop.act_with(r#"edit "City""#, "select_text", "東京", json!({}));
    shop.read(r#"edit "City""#, "selection");
    shop.read(r#"edit "Secret""#, "text");
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true, "log": ["gift"]}));
    shop.act(r#"radio button "Fast""#, "select", json!({"fast": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"slider "Volume""#, "set_value", "3", json!({"volume": 3.0}));
    shop.act_with(r#"list "Files""#, "select", "file400.txt", json!({"file": ["file400.txt"]}));
    shop.act(r#"tree item "Europe""#, "expand", json!({"expanded": true}));
    shop.act(r#"tab item "Advanced""#, "select", json!({"tab": "Advanced"}));
    shop.read(r#"table "Orders""#, "table");
    shop.expect(json!({}));
    shop.run("Click", json!({"target": r#"button "More" containing "Payment""#}), "payment");
    shop.run("Act", json!({"target": r#"button "Save""#, "action": "press"}), "save");
    shop.menu("File > Wrap", json!({"wrap": true}));
    shop.menu("File > Options...", json!({"log": ["options"]}));
    shop.answer_options();
    let _cover = shop.cover();
    shop.act_behind(r#"check box "Gift""#, "uncheck", None, json!({"gift": false}));
    shop.act_behind(r#"edit "City""#, "set_value", Some("Rome"), json!({"city": "Rome"}));
    shop.look();
}
