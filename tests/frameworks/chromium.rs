//! One page in Chromium 131, through both of its interfaces.

use lab::json;

use crate::shop::Shop;

fn an_order_is_filled_in_and_saved(mut shop: Shop) {
    shop.shows(r#"combo box "Size""#, "Small").shows(r#"check box "Gift""#, "toggle:off");
    shop.type_in(r#"edit "City""#, "Oslo", json!({"city": "Oslo"}));
    shop.act_with(r#"edit "City""#, "set_value", "Rome", json!({"city": "Rome"}));
    shop.act(r#"check box "Gift""#, "check", json!({"gift": true}));
    shop.act_with(r#"combo box "Size""#, "select", "Large", json!({"size": "Large"}));
    shop.act_with(r#"slider "Volume""#, "set_value", "7", json!({"volume": 7}));
    shop.save();
    shop.reads("document", "text", &["Gift: on", "Large", "7"]);
    shop.look().lacks("state:expanded");
}

fn an_order_is_looked_over_and_changed_from_behind(mut shop: Shop) {
    let page = shop.call("Snapshot", json!({"use_dom": true}));
    assert!(page.contains("Part 2") && !page.contains("hunter2"), "{page}");
    shop.select_words(r#"edit "Notes""#, "two");
    shop.act(r#""More""#, "expand", json!({"more": true}));
    shop.reads(r#"table "Orders""#, "table", &["2 rows", r#"1: ["Part 1","2"]"#]);
    let cover = shop.cover(false);
    shop.act_behind(r#"check box "Gift""#, "check", None, json!({"gift": true}));
    drop(cover);
    shop.click(r#"button "Far""#, "far");
    // Its bar is pinned to the screen, and what holds that has scrolled away.
    shop.click(r#"button "Help""#, "help");
}

macro_rules! through {
    ($($interface:ident: $desktop:ident, $framework:ident;)*) => {$(
        mod $interface {
            fn open() -> super::Shop {
                super::Shop::open(lab::Desktop::$desktop(), lab::Framework::$framework)
            }

            #[test]
            fn an_order_is_filled_in_and_saved() {
                super::an_order_is_filled_in_and_saved(open());
            }

            #[test]
            fn an_order_is_looked_over_and_changed_from_behind() {
                super::an_order_is_looked_over_and_changed_from_behind(open());
            }
        }
    )*};
}

through! {
    iaccessible2: windows, Chromium;
    uia: windows_with_patterns, ChromiumWithUia;
}
