use lab::{Desktop, Framework, json};

use crate::Shop;

#[test]
fn all() {
    let mut shop = Shop::open(Desktop::windows(), Framework::Wx);
    shop.step("Type", json!({"target": r#"edit "City""#, "text": "Oslo"}), json!({"city": "Oslo"}));
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"edit "Count""#, "set_value", "7", json!({"count": 7}));
    shop.act(r#""Olives""#, "check", json!({"extras": ["Olives"]}));
    shop.read("table:1", "table");
    shop.read("table:2", "table");
    shop.read("list:2", "table");
    shop.run("Act", json!({"target": r#"button "Save""#, "action": "press"}), "save");
}
