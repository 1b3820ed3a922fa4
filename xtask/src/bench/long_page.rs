//! Reaching a link far down a long page, and reading all of it.

use lab::{Client, Desktop, Page, System, json, wait_eq};

use super::servers::Server::{Baseline, Deskhand};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, servers, timing};
use crate::usage;

/// Each link makes three nodes: its line, itself and its words.
const LINKS: [usize; 2] = [10_000, 34_000];
const FAR_LINK: usize = 9_876;

/// Chromium takes a minute to publish one list of 34,000 lines, and seconds for sections.
const LINKS_IN_A_SECTION: usize = 10_000;

pub fn measure(sheet: &mut Sheet) {
    let [short, long] = LINKS.map(|links| {
        let desktop = Desktop::start(System::Linux, SCREEN);
        let page = open(&desktop, links);
        let mut server = Deskhand.start(&desktop);
        let (click, read) = (time_click(&page, &mut server), time_read(&mut server, links));
        let memory = Figure::mb(usage::peak(server.process().pid()));
        if links == LINKS[0] && servers::BASELINE.get().is_some() {
            let mut old = Baseline.start(&desktop);
            let [old_click, old_read] = [time_click(&page, &mut old), time_read(&mut old, links)];
            sheet.compare(
                "Link 9,876 of 10,000, clicked",
                Ok(click),
                [(Baseline, 5.0, Ok(old_click))],
            );
            sheet.compare("That page, read", Ok(read), [(Baseline, 5.0, Ok(old_read))]);
        }
        [click, read, memory]
    });
    sheet.under("Linux: clicking link 9,876 of 10,000 by name", 1_000.0, || short[0]);
    sheet.under("Linux: reading that page", 1_000.0, || short[1]);
    let growth = LINKS[1] as f64 / LINKS[0] as f64;
    for (at, what) in ["that click", "that read", "peak memory"].into_iter().enumerate() {
        let work = format!("Linux: 100,000 nodes, {what} ({}) over 30,000's", long[at]);
        sheet.under(&work, growth, || Figure::new(long[at].value / short[at].value, "×"));
    }
}

fn open(desktop: &Desktop, links: usize) -> Page {
    let link = |number: usize| {
        let section = if number % LINKS_IN_A_SECTION == 1 {
            "</section><section aria-label=Links>"
        } else {
            ""
        };
        format!("{section}<div><a href='/{number}'>Link {number}</a></div>")
    };
    let note = "<script>onclick = it => { it.preventDefault(); it.target.after(' seen'); \
                window.clicked = it.target.textContent }</script>";
    let mut page = Page::start(desktop, |desktop, url| {
        let mut chromium = desktop.chromium(url);
        chromium.arg("--force-renderer-accessibility");
        chromium
    });
    page.open(&(1..=links).map(link).chain([note.into()]).collect::<String>());
    page
}

fn time_click(page: &Page, server: &mut Client) -> Figure {
    let far = json!({"target": format!("link \"Link {FAR_LINK}\"")});
    server.wait_for_reply("Find", far.clone(), "Found 1");
    timing::median(|_| {
        page.eval("window.clicked = null");
        // What a script moved would seem to move by itself, and be watched for a second.
        server.ok("Shortcut", json!({"shortcut": "ctrl+home"}));
        wait_eq(|| page.eval("scrollY"), 0);
        server.wait_for_reply("Snapshot", json!({}), r#""Link 1""#);
        let (_, took) = timing::timed(server, |server| server.ok("Click", far.clone()));
        assert_eq!(page.eval("clicked"), format!("Link {FAR_LINK}"));
        took
    })
}

/// The end of the text, for which all of it has to be read.
fn time_read(server: &mut Client, links: usize) -> Figure {
    let length: usize = (1..=links).map(|number| format!("Link {number}\n").len()).sum();
    let (end, last) = (json!({"offset": length - 100}), format!("Link {links}"));
    server.wait_for_reply("Read", end.clone(), &last);
    timing::call(server, "Read", &end, |reply| _ = reply.assert_contains(&last))
}
