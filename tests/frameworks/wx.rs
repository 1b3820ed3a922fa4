//! wxWidgets, through messages and MSAA.

use lab::{Desktop, Framework, json};

use crate::shop::Shop;

#[test]
fn an_order_is_filled_in_and_saved() {
    let mut shop = Shop::open(Desktop::windows(), Framework::Wx);
    shop.type_in(r#"edit "City""#, "Oslo", json!({"city": "Oslo"}));
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"edit "Count""#, "set_value", "7", json!({"count": 7}));
    shop.reads("list:2", "table", &["file2.txt", "200"]);
    // It draws a list's boxes and a grid itself, and tells nothing of them.
    shop.refused("Act", json!({"target": r#""Olives""#, "action": "check"}), "UNSUPPORTED");
    shop.refused("Read", json!({"target": "table", "mode": "table"}), "UNSUPPORTED");
    shop.save();
}
