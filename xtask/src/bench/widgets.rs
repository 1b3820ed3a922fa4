//! Calls on the widgets of npm's libraries, and the size of snapshots of pages.

use lab::{Desktop, Gallery, Page, Site, System, json};

use super::servers::Server::{Deskhand, Playwright};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};
use crate::usage;

/// For each library, a page of its widgets that fits on the screen.
const FORMS: [(&str, &[&str]); 7] = [
    ("antd", &["menu bar", "select", "date", "slider", "tree with boxes", "row with a box"]),
    ("assorted", &["react-select", "SortableJS down", "CodeMirror"]),
    ("bootstrap", &["menu", "select", "date", "accordion", "button near a heading", "sentence"]),
    ("mantine", &["select", "segmented", "number", "chip", "switch", "accordion", "tree"]),
    ("mui", &["tabs", "select", "autocomplete", "slider", "radio group", "rating", "accordion"]),
    ("radix", &["menu bar", "select", "slider", "radio group", "tabs", "accordion"]),
    ("react-aria", &["combo box", "date", "number field", "tree grid", "row with a box"]),
];

pub fn calls(sheet: &mut Sheet) {
    let (mut times, mut failures) = (Vec::new(), 0);
    for library in Gallery::LIBRARIES {
        let desktop = Desktop::start(System::Linux, SCREEN);
        let (mut gallery, mut server) =
            (Gallery::start(&desktop, library, Desktop::chromium), Deskhand.start(&desktop));
        for case in
            gallery.cases().iter().filter(|case| case.call.0 == "Act" && case.error.is_none())
        {
            gallery.show(case, &mut server);
            let (reply, took) =
                timing::timed(&mut server, |it| it.call("Act", case.call.1.clone()));
            eprintln!("{took:>10.2?}  {library}: {}", case.name);
            match gallery.fault(case, &reply) {
                None => times.push(took.as_secs_f64() * 1e3),
                Some(fault) => {
                    eprintln!("{fault}\n{reply}");
                    failures += 1;
                }
            }
        }
    }
    let failed = 100.0 * f64::from(failures) / (times.len() as f64 + f64::from(failures));
    times.sort_by(f64::total_cmp);
    let slow = times[times.len() * 9 / 10];
    sheet.under("Linux: Act on a page's widget, median", 1_000.0, || {
        Figure::ms(usage::median(times))
    });
    sheet.under("Linux: the same, 90th percentile", 1_000.0, || Figure::ms(slow));
    sheet.under("Linux: the same, calls that failed", 5.0, || Figure::new(failed, "%"));
}

pub fn snapshot_bytes(sheet: &mut Sheet) {
    let mut bytes = [0, 0, 0];
    let mut add = |body: &dyn Fn(&Desktop) -> (String, Option<Gallery>)| {
        let (builder, desktop) =
            (Desktop::start(System::Linux, SCREEN), Desktop::start(System::Linux, SCREEN));
        let (body, _files) = body(&builder);
        let mut page = Page::start(&desktop, Desktop::chromium);
        page.open(&body);
        let (mut server, mut arguments) =
            (Deskhand.start(&desktop), json!({"window": "Case", "use_dom": true}));
        let ours = server.wait_for_reply("Snapshot", arguments.clone(), "The end");
        arguments["brief"] = true.into();
        let brief = server.ok("Snapshot", arguments);
        assert!(!ours.contains("[v:"), "the page does not fit:\n{ours}");
        let (site, mut peer) =
            (Site::pages(&[("/", &format!("<!doctype html>{body}"))]), Playwright.start(&desktop));
        peer.ok("browser_navigate", json!({"url": site.url("/")}));
        let theirs = peer.wait_for_reply("browser_snapshot", json!({}), "The end");
        let sizes = [ours, brief, theirs].map(|reply| reply.text().len());
        eprintln!("{sizes:>6?} bytes: usual, brief and Playwright's");
        bytes = std::array::from_fn(|at| bytes[at] + sizes[at]);
    };
    for (library, cases) in FORMS {
        add(&|desktop| {
            let gallery = Gallery::start(desktop, library, Desktop::chromium);
            (gallery.html(cases, "The end"), Some(gallery))
        });
    }
    for page in plain_pages() {
        add(&|_| (format!("{page}<p>The end"), None));
    }
    let size = |at: usize| Ok(Figure::new(bytes[at] as f64 / 1e3, " KB"));
    sheet.compare("Snapshots of ten pages, size", size(0), [(Playwright, 2.0, size(2))]);
    sheet.compare("The same with `brief`", size(1), [(Playwright, 2.0, size(2))]);
}

/// An article, a list of results and a table.
fn plain_pages() -> [String; 3] {
    let repeat =
        |count: usize, part: &dyn Fn(usize) -> String| (1..=count).map(part).collect::<String>();
    let menu =
        repeat(6, &|n| format!("<li style=display:inline><a href=/sections/{n}>Section {n}</a> "));
    let paragraph = |n| {
        format!(
            "<h2>Stage {n}</h2><p>The route leaves <a href=/towns/{n}>town {n}</a> at <b>dawn</b>, and follows \
         the <i>old road</i> to the <a href=/rivers/{n}/crossing>river crossing</a>."
        )
    };
    let result = |n| {
        format!(
            "<li><div><div><a href=/shop/items/{n}?from=search>Lamp {n}</a></div><div><span>{n}9 euros</span> \
         <span>In stock</span> <button>Add</button></div></div>"
        )
    };
    let row = |n| {
        format!(
            "<tr><td><input type=checkbox aria-label=Pick><td><a href=/invoices/{n}>Invoice {n}</a><td>Paid<td>{n}00.50<td><button>Open</button>"
        )
    };
    [
        format!("<nav><ul>{menu}</ul></nav><article>{}</article>", repeat(7, &paragraph)),
        format!(
            "<search><input aria-label=Search><button>Go</button></search><ol>{}</ol>",
            repeat(14, &result)
        ),
        format!("<table><tr><th><th>Name<th>State<th>Sum<th>{}</table>", repeat(20, &row)),
    ]
}
