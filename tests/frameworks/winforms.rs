use lab::{Desktop, Framework, json};

use crate::Shop;

fn open() -> Shop {
    Shop::open(Desktop::windows_with_patterns(), Framework::WinForms)
}

#[test]
fn an_order_is_filled_in_and_saved() {
    let mut shop = open();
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
    shop.act_with(
        r#"combo box "Size""#,
        "select",
        "Large",
        json!({"size": "Large", "log": ["size Large"]}),
    );
    shop.act_with(r#""Count""#, "set_value", "7", json!({"count": 7}));
    shop.act_with(
        r#"slider "Volume""#,
        "set_value",
        "3",
        json!({"volume": 3, "log": ["volume 3"]}),
    );
    shop.act(r#""Olives""#, "check", json!({"extras": ["Olives"]}));
    shop.act(r#"list item "file2.txt""#, "check", json!({"checkedFiles": ["file2.txt"]}));
    shop.act(r#"list item "file3.txt""#, "select", json!({"file": ["file3.txt"]}));
    shop.act(r#"tree item "Europe""#, "expand", json!({"expanded": true}));
    shop.act(r#"tree item "Europe""#, "check", json!({"europe": true}));
    shop.act(r#"tab item "Advanced""#, "select", json!({"tab": "Advanced"}));
    shop.act_with(r#""Quantity Row 1""#, "set_value", "9", json!({"quantity": "9"}));
    shop.read(r#""Orders""#, "table");
    shop.read(r#""Files""#, "table");
    shop.run("Click", json!({"target": r#"button "More" containing "Payment""#}), "Payment");
    shop.run("Act", json!({"target": r#"button "Save""#, "action": "press"}), "save");
    shop.menu("File > Wrap", json!({"wrap": true}));
    shop.menu("File > Options...", json!({"log": ["options"]}));
    shop.answer_options();
    let _cover = shop.cover();
    shop.act_behind(
        r#"check box "Gift""#,
        "uncheck",
        None,
        json!({"gift": false, "log": ["gift"]}),
    );
    shop.act_behind(r#"edit "City""#, "set_value", Some("Rome"), json!({"city": "Rome"}));
    shop.look();
}
