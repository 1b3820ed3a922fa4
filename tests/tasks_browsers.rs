//! Whole tasks in Chromium, Firefox and LibreOffice Calc, judged by what the page sends to its
//! server and by the saved file.
#![cfg(target_os = "linux")]

use lab::{App, Browser, Client, Desktop, Reply, Site, Value, json, wait_eq};

/// A browser showing the first of some pages, and a server on the same desktop.
struct Visit {
    server: Client,
    _browser: App,
    site: Site,
    _desktop: Desktop,
}

impl Visit {
    /// The first page is at `/`, and is given the title `Shop`. No browser gets a flag that turns
    /// its tree on.
    fn new(browser: Browser, home: &str, others: &[(&str, &str)]) -> Self {
        let desktop = Desktop::linux();
        let home = format!("<!doctype html><meta charset=utf-8><title>Shop</title>{home}");
        let site = Site::pages(&[&[("/", home.as_str())], others].concat());
        let browser = desktop.launch(&mut browser(&desktop, &site.url("/")), "Shop");
        Self { server: desktop.serve(), _browser: browser, site, _desktop: desktop }
    }

    /// The first snapshot of the page that holds `part`.
    fn page(&mut self, part: &str) -> Reply {
        self.server.wait_for_reply("Snapshot", json!({"use_dom": true}), part)
    }

    fn ok(&mut self, tool: &str, arguments: Value) -> Reply {
        self.server.ok(tool, arguments)
    }
}

const FORM: &str = "<h1>Order</h1><p>Read the <a href=/terms>terms</a> first.</p>
    <form action=/order method=post>
    <p><label>City <input name=city id=city value=Bergen></label>
    <p><label>Code <input name=code type=password value=CANARY-7731></label>
    <p><label><input name=gift type=checkbox> Gift</label>
    <p><select name=size aria-label=Size><option>Small<option>Large</select>
    <p><button>Send</button></form>";

/// Keeps its own copy of the value, which only input events change, as React does.
const CONTROLLED: &str = "<input aria-label=Name><button>Greet</button><script>
    let state = '';
    const field = document.querySelector('input');
    field.oninput = () => { state = field.value };
    document.querySelector('button').onclick = () => fetch('/greet', {method: 'POST', body: state});
    </script>";

lab::in_each_browser! {
    fn fill_in_and_submit_a_form(browser: Browser) {
        let mut visit = Visit::new(browser, FORM, &[("/order", "Thank you")]);
        let page = visit.page(r#"[value:"Bergen"]"#);
        for line in [
            r#"heading "Order""#,
            r#"text "Read the terms first.""#,
            r#"link "terms""#,
            r#"edit "Code" [action: fill] [password]"#,
            r#"check box "Gift" [action: toggle] [toggle:off]"#,
            r#"combo box "Size" [action: select] [value:"Small"]"#,
        ] {
            page.assert_contains(line);
        }
        assert!(!page.contains("Reload") && !page.contains("CANARY"), "{page}");

        visit.ok("Batch", json!({"steps": [
            {"tool": "Type", "args": {"target": "@city", "text": "Tromsø", "clear": true}},
            {"tool": "Act", "args": {"target": r#"check box "Gift""#, "action": "check"}},
            {"tool": "Act", "args": {"target": "combo box \"Size\"", "action": "select", "value": "Large"}},
            {"tool": "Click", "args": {"label": page.label(r#"button "Send""#)}},
        ]}));
        let order = visit.site.wait_for_request("/order").body;
        assert_eq!(order, "city=Troms%C3%B8&code=CANARY-7731&gift=on&size=Large");
    }

    fn set_a_value_that_the_pages_own_state_follows(browser: Browser) {
        let mut visit = Visit::new(browser, CONTROLLED, &[]);
        let field = visit.page(r#"edit "Name""#).label(r#"edit "Name""#);
        visit.ok("Act", json!({"label": field, "action": "set_value", "value": "Ada"}));
        visit.ok("Click", json!({"target": "Greet"}));
        assert_eq!(visit.site.wait_for_request("/greet").body, "Ada");
    }

    fn click_inside_a_frame(browser: Browser) {
        let frame = "<p>Card ending 42</p><button onclick=\"fetch('/paid')\">Pay</button>";
        let home = "<h1>Basket</h1><iframe src=/frame style='margin:90px'></iframe>";
        let mut visit = Visit::new(browser, home, &[("/frame", frame)]);
        let page = visit.page(r#"button "Pay""#);
        page.assert_contains("Card ending 42");
        visit.ok("Click", json!({"loc": page.line(r#"button "Pay""#).point}));
        visit.site.wait_for_request("/paid");
    }

    fn work_in_a_second_tab_and_come_back(browser: Browser) {
        let home = "<a href=/help target=_blank>Help</a><button onclick=\"fetch('/bought')\">Buy</button>";
        let mut visit = Visit::new(browser, home, &[("/help", "<title>Answers</title><h1>Returns</h1>")]);
        visit.page(r#"link "Help""#);
        visit.ok("Click", json!({"target": r#"link "Help""#}));
        assert!(!visit.page("Returns").contains("Buy"));
        // A browser keeps the old tab active for a moment.
        lab::wait_until("only the tab in front is searched", || {
            let buttons = visit.ok("Find", json!({"target": "button"}));
            buttons.contains("Reload") && !buttons.contains("Buy")
        });

        visit.ok("Click", json!({"target": r#"tab item ~"Shop""#}));
        visit.ok("Click", json!({"target": r#"button "Buy""#}));
        visit.site.wait_for_request("/bought");
    }

    fn scroll_to_the_end_under_a_pinned_bar(browser: Browser) {
        let home = "<header style='height:40px'><nav style='position:fixed'><a href=/>Home</a></nav></header>
            <h1>Terms</h1><div style='height:1200px'></div>
            <button onclick=\"fetch('/agreed')\">Agree</button>";
        let mut visit = Visit::new(browser, home, &[]);
        let top = visit.page("[v:0%]");
        assert!(!top.contains("Agree"), "{top}");
        visit.ok("Scroll", json!({"label": top.label("document"), "wheel_times": 30}));
        let end = visit.page("[v:100%]");
        end.assert_contains(r#"link "Home""#);
        assert!(!end.contains(r#"heading "Terms""#), "{end}");
        visit.ok("Click", json!({"label": end.label(r#"button "Agree""#)}));
        visit.site.wait_for_request("/agreed");
    }

    fn click_link_2900_of_3000(browser: Browser) {
        let links: String = (1..=3_000).map(|n| format!("<a href=/item/{n}>Link {n}</a><br>")).collect();
        let mut visit = Visit::new(browser, &links, &[]);
        let top = visit.page(r#"link "Link 20""#);
        assert!(top.lines().len() < 100, "{top}");
        visit.ok("Click", json!({"target": r#"link "Link 2900""#}));
        assert_eq!(visit.site.wait_for_request("/item/").path, "/item/2900");
    }
}

#[test]
fn read_row_1500_of_a_sheet_and_enter_a_formula() {
    let desktop = Desktop::linux();
    let rows: String = (1..=2_000).map(|n| format!("item {n},{n},{}\n", n * 3)).collect();
    let file = desktop.write("stock.csv", rows);
    let mut calc = desktop.command("soffice");
    calc.args(["--norestore", "--nologo", "--infilter=CSV:44,34,76"]).arg(&file);
    let _calc = desktop.launch(&mut calc, "stock.csv");
    let mut server = desktop.serve();
    let sheet =
        server.wait_for_reply("Snapshot", json!({"window": "stock.csv"}), r#"A20: ["item 20""#);
    let table = sheet.line("[rows:2000]").label;

    let row =
        server.ok("Read", json!({"label": table, "mode": "table", "offset": 1499, "limit": 1}));
    row.assert_contains("2000 rows, 3 columns")
        .assert_contains(r#"1500: ["item 1500","1500","4500"]"#);

    let formula = json!({"target": r#"cell "D1500""#, "text": "=B1500+C1500", "press_enter": true});
    server.ok("Type", formula);
    server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
    server.ok(
        "WaitFor",
        json!({"condition": "element_exists", "target": r#"button ~"Use Text CSV""#}),
    );
    server.ok("Click", json!({"target": r#"button ~"Use Text CSV""#}));
    let saved_row = || std::fs::read_to_string(&file).ok()?.lines().nth(1499).map(String::from);
    wait_eq(saved_row, Some("item 1500,1500,4500,6000".to_owned()));
}
