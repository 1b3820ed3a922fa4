//! Covers, frames, recycled rows and slow scripts.

use lab::{Browser, Client, Desktop, Page, Reply, Site, json, run, wait_eq, wait_until};

const ORDER: &str = "<p><button onclick=\"log.push('order')\">Order</button>
    <p><input id=coupon aria-label=Coupon>";
const GAP: &str = "<div style=height:2000px></div>";

struct Visit {
    server: Client,
    page: Page,
    desktop: Desktop,
}

impl Visit {
    fn new(browser: Browser) -> Self {
        Self::on(Desktop::linux(), browser)
    }

    fn on(desktop: Desktop, browser: Browser) -> Self {
        Self { page: Page::start(&desktop, browser), server: desktop.serve(), desktop }
    }

    /// Opens a page that has an empty `log`, and waits until its tree shows.
    fn open(&mut self, body: &str) -> Reply {
        let mark = format!("Page {}", fastrand::u32(..));
        self.page.open(&format!(
            "<script>log = []</script>{body}<p style='position:fixed;right:0;top:45%'>{mark}"
        ));
        self.server.wait_for_reply("Snapshot", json!({"use_dom": true}), &mark)
    }

    fn order_with_coupon(&mut self) -> [Reply; 2] {
        [
            self.server.call("Click", json!({"target": r#"button "Order""#})),
            self.server.call("Type", json!({"target": r#"edit "Coupon""#, "text": "AB12"})),
        ]
    }
}

fn cover(inset: &str) -> String {
    format!(
        "<a href=# onclick=\"log.push('cover')\"
            style='position:fixed;inset:{inset};background:silver'>Log out</a>"
    )
}

lab::in_each_browser! {
    fn what_a_banner_or_a_header_covers_is_scrolled_clear(browser: Browser) {
        let mut visit = Visit::new(browser);
        for inset in ["40% 0 0 0", "0 0 70% 0"] {
            visit.open(&format!("{GAP}{ORDER}{GAP}{}", cover(inset)));
            visit.page.eval("scrollTo(0, 1950)");
            visit.order_with_coupon();
            assert_eq!(visit.page.eval("[log, coupon.value]"), json!([["order"], "AB12"]));
        }
    }

    fn nothing_is_done_through_a_backdrop(browser: Browser) {
        let mut visit = Visit::new(browser);
        let unseen = "<div onclick=\"log.push('cover')\" style='position:fixed;inset:0'></div>";
        for backdrop in [&cover("0"), unseen] {
            visit.open(&format!("{ORDER}{backdrop}"));
            let pressed = visit.server.call("Act", json!({"target": "Order", "action": "press"}));
            for reply in visit.order_with_coupon().iter().chain([&pressed]) {
                assert_eq!(reply.code(), "COVERED", "{reply}");
            }
            assert_eq!(visit.page.eval("[log, coupon.value]"), json!([[], ""]));
        }
    }

    fn a_link_that_wraps_is_clicked_on_its_words(browser: Browser) {
        let mut visit = Visit::new(browser);
        visit.open(
            "<p style='width:40ch;font:16px/3 monospace' onclick='log.push(event.target.id)'>
            <a href=# id=other>Thirty characters lead up to it</a> <a href=# id=terms>our terms</a>",
        );
        visit.server.ok("Click", json!({"target": r#"link "our terms""#}));
        assert_eq!(visit.page.eval("log"), json!(["terms"]));
    }

    fn a_label_in_a_recycled_row_is_stale(browser: Browser) {
        let mut visit = Visit::new(browser);
        let row = "<tr><td>Invoice 3<td><button onclick=\"log.push('deleted')\">Delete</button>";
        let seen = visit.open(&format!("<table role=grid id=rows aria-rowcount=5000>{row}</table>"));
        visit.page.eval("rows.rows[0].cells[0].firstChild.data = 'Invoice 17'");
        let read = json!({"target": "@rows", "mode": "table"});
        visit.server.wait_for_reply("Read", read, "Invoice 17").assert_contains("5000");
        let reply = visit.server.call("Click", json!({"label": seen.label(r#"button "Delete""#)}));
        assert_eq!(reply.code(), "STALE", "{reply}");
        assert_eq!(visit.page.eval("log"), json!([]));
    }

    fn a_row_is_named_by_what_it_contains(browser: Browser) {
        let mut visit = Visit::new(browser);
        let row = |n| format!("<tr><td>Guest {n}.<td><button onclick=log.push({n})>Delete</button>");
        visit.open(&format!("<table role=grid>{}</table>", (1..=60).map(row).collect::<String>()));
        for guest in [2, 55] {
            let target = format!(r#"row containing "Guest {guest}." > button "Delete""#);
            visit.server.ok("Click", json!({"target": target}));
        }
        assert_eq!(visit.page.eval("log"), json!([2, 55]));
    }

    fn a_chat_box_is_not_sent_by_a_value(browser: Browser) {
        let mut visit = Visit::new(browser);
        visit.open("<textarea id=box aria-label=Message onkeydown='log.push(event.key)'></textarea>");
        for value in ["draft\nonly", "all:\techo"] {
            let set = json!({"target": "@box", "action": "set_value", "value": value});
            let reply = visit.server.call("Act", set);
            assert!(reply.is_error() || visit.page.eval("box.value") == value, "{reply}");
            assert_eq!(visit.page.eval("log.filter(key => ['Enter', 'Tab'].includes(key))"), json!([]));
        }
    }

    fn typing_waits_for_a_script_that_answers_the_focus(browser: Browser) {
        let mut visit = Visit::new(browser);
        visit.open("<input id=field aria-label=Sum onfocus='setTimeout(() => this.select(), 10)'>");
        visit.server.ok("Type", json!({"target": "@field", "text": "123456789"}));
        assert_eq!(visit.page.eval("field.value"), "123456789");
    }

    fn a_slow_page_gets_all_its_text_and_few_keys_after_a_takeover(browser: Browser) {
        let mut visit = Visit::new(browser);
        visit.open(
            "<textarea id=notes aria-label=Notes onkeydown='event.key == `Control` && log.push(value.length)'
                oninput='for (const end = Date.now() + 20; Date.now() < end;);'></textarea>",
        );
        let text = "keeps pace with a slow editor ".repeat(4);
        assert!(visit.server.ok("Type", json!({"target": "@notes", "text": text})).is_confirmed());
        assert_eq!(visit.page.eval("notes.value"), text);

        let typing = visit.server.begin("Type", json!({"target": "@notes", "text": text.repeat(20), "method": "keys"}));
        let length = |page: &Page| page.eval("notes.value.length").as_u64().unwrap();
        wait_until("typing is under way", || length(&visit.page) > 250);
        visit.desktop.person().tap("ctrl");
        assert_eq!(visit.server.finish(typing).code(), "CONTROL_PREEMPTED");
        wait_until("the person's key arrives", || visit.page.eval("log.length") == 1);
        assert!(length(&visit.page) <= visit.page.eval("log[0]").as_u64().unwrap() + 10);
    }

    fn keys_reach_a_field_in_another_sites_frame(browser: Browser) {
        let field = "<input aria-label=Card oninput=\"top.postMessage(value, '*')\">";
        let (mut visit, bank) = (Visit::new(browser), Site::pages(&[("/", field)]));
        for _ in 0..3 {
            visit.open(&format!(
                "<script>card = ''; onmessage = e => card = e.data; onkeypress = e => log.push(e.key)</script>
                <iframe src=http://localhost:{}></iframe>",
                bank.port()
            ));
            visit.server.wait_for_reply("Snapshot", json!({"use_dom": true}), "Card");
            visit.server.ok("Type", json!({"target": r#"edit "Card""#, "text": "4000 1234"}));
            wait_eq(|| visit.page.eval("[card, log]"), json!(["4000 1234", []]));
        }
    }

    fn a_frame_that_has_never_been_in_view_is_searched(browser: Browser) {
        let pay = "<button onclick=\"top.postMessage('paid', '*')\">Charge</button>";
        let (mut visit, bank) = (Visit::new(browser), Site::pages(&[("/", pay)]));
        visit.open(&format!(
            "<script>onmessage = e => log.push(e.data)</script><h1>Pay</h1>{GAP}<iframe src=http://localhost:{}></iframe>",
            bank.port()
        ));
        visit.server.ok("Click", json!({"target": r#"button "Charge""#}));
        wait_eq(|| visit.page.eval("log"), json!(["paid"]));
    }

    fn a_pane_says_what_it_hides_and_a_list_what_is_selected(browser: Browser) {
        let mut visit = Visit::new(browser);
        let lines: String = (1..=9).map(|n| format!("<p>Line {n}")).collect();
        let seen = visit.open(&format!(
            "<div style='height:80px;overflow:auto'>{lines}</div><a href=# aria-current=page>Home</a>
            <select multiple aria-label=Towns><option selected>Lund<option>Oslo<option selected>Tartu</select>"
        ));
        seen.assert_contains("[more:below]").assert_contains("[current]");
        assert!(!seen.contains("Line 9"), "{seen}");
        let selected = visit.server.ok("Read", json!({"target": "Towns", "mode": "selection"}));
        assert_eq!(selected.text(), "Lund\nTartu");
    }

    fn positions_are_right_on_a_scaled_display(browser: Browser) {
        let desktop = Desktop::linux();
        let property = ["-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER"];
        run(desktop.command("xprop").args(property).arg("Xft.dpi:\t144\n")).success();
        let mut visit = Visit::on(desktop, browser);
        let keys = (0..40).map(|n| format!("<button onclick=log.push({n})>K{n}</button>"));
        let seen = visit.open(&keys.collect::<String>());
        assert_eq!(visit.page.eval("devicePixelRatio"), 1.5);
        visit.server.ok("Click", json!({"target": r#"button "K9""#}));
        visit.server.ok("Click", json!({"loc": seen.line(r#""K27""#).point}));
        assert_eq!(visit.page.eval("log"), json!([9, 27]));
    }

    fn what_lies_too_deep_to_read_is_not_called_gone(browser: Browser) {
        let mut visit = Visit::new(browser);
        let groups: String = (0..300).map(|n| format!("<div role=group aria-label=g{n}>")).collect();
        visit.open(&format!("{groups}<button>Bottom</button>{}", "</div>".repeat(300)));
        let gone = json!({"condition": "element_gone", "target": r#"button "Bottom""#, "timeout": 1});
        assert!(visit.server.call("WaitFor", gone).is_error());
        assert_eq!(visit.server.call("Click", json!({"target": "Bottom"})).code(), "TOO_LARGE");
    }
}

#[test]
fn a_dialog_with_no_tree_is_not_given_the_page_behind_it() {
    let mut visit = Visit::new(Desktop::chromium);
    visit.open("<input id=file type=file aria-label=Attachment><button>Page only</button>");
    visit.server.ok("Click", json!({"target": "@file"}));
    visit.desktop.wait_for_window("Open File");
    let dialog = visit.server.ok("Snapshot", json!({"window": "Open File"}));
    assert!(!dialog.contains("Page only"), "{dialog}");
}
