//! Snapshots of large windows, beside the peers.

use lab::{Client, Desktop, Site, System, Window, wait_for};

use super::servers::Server::{self, CuaDriver, Deskhand, Xa11y};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};

pub const GOALS: &[(Server, f64)] = &[(CuaDriver, 20.0), (Xa11y, 10.0)];

/// xa11y reads all that exists, which takes it minutes on the largest windows.
const TWICE_CUA_DRIVER: &[(Server, f64)] = &[(CuaDriver, 2.0)];

/// The page counts the links that are wholly in view, and puts the number in its title.
const COUNT_LINKS: &str = "<script>onload = onresize = () => document.title = 'Showing ' + \
    [...document.links].filter(a => a.getBoundingClientRect().bottom < innerHeight).length</script>";

/// Times a snapshot, which is complete if it has all of `names`.
pub fn time(server: Server, client: &mut Client, window: &Window, names: &[String]) -> Figure {
    let (tool, arguments) = server.snapshot(window);
    let missing = |text: &str| names.iter().find(|name| !text.contains(&format!("{name:?}")));
    if server == Deskhand {
        // An app publishes its tree a moment after its window shows.
        wait_for("all that shows", || {
            let reply = client.call(tool, arguments.clone());
            missing(reply.text()).map_or(Ok(()), |name| Err((name, reply)))
        });
    }
    let mut incomplete = false;
    let mut figure = timing::call(client, tool, &arguments, |reply| {
        incomplete |= missing(reply.text()).is_some()
    });
    figure.incomplete = incomplete;
    figure
}

pub fn widgets(sheet: &mut Sheet) {
    with_widget_factory(|time| sheet.beside("Snapshot: gtk3-widget-factory", GOALS, time));
}

fn with_widget_factory<T>(measure: impl FnOnce(&dyn Fn(Server) -> Figure) -> T) -> T {
    let desktop = Desktop::start(System::Linux, SCREEN);
    let app = desktop.launch(&mut desktop.command("gtk3-widget-factory"), "");
    let names = ["Page 1", "togglebutton", "checkbutton", "radiobutton", "Andrea", "page 3"];
    let names = names.map(String::from);
    measure(&|server| time(server, &mut server.start(&desktop), app.window(), &names))
}

pub fn page(sheet: &mut Sheet, thousands: usize) {
    let link = |number| format!("Link {number}");
    let links: String = (1..=thousands * 1000)
        .map(|number| format!("<div><a href='/{number}'>{}</a></div>", link(number)))
        .collect();
    let site = Site::pages(&[("/", &format!("<!doctype html>{COUNT_LINKS}{links}"))]);
    let desktop = Desktop::start(System::Linux, SCREEN);
    let mut chromium = desktop.chromium(&site.url("/"));
    let app = desktop.launch(chromium.arg("--force-renderer-accessibility"), "Showing ");
    let showing = app.window().title.split(' ').find_map(|word| word.parse().ok());
    let names: Vec<_> = (1..=showing.expect("a count in the title")).map(link).collect();

    let goals = if thousands == 1 { GOALS } else { TWICE_CUA_DRIVER };
    sheet.beside(&format!("Snapshot: page of {thousands},000 links"), goals, |server| {
        time(server, &mut server.start(&desktop), app.window(), &names)
    });
}

pub fn spreadsheet(sheet: &mut Sheet) {
    let cells = |row| ["a", "b", "c", "d", "e"].map(|column| format!("{column}-{row}"));
    let rows: Vec<_> = (1..=2000).map(|row| cells(row).join(",")).collect();
    let desktop = Desktop::start(System::Linux, SCREEN);
    let mut calc = desktop.command("localc");
    calc.args(["--norestore", "--nologo", "--infilter=CSV:44,34,76"]);
    let app = desktop.launch(calc.arg(desktop.write("rows.csv", rows.join("\n"))), "rows.csv");
    let names: Vec<_> = (1..=25).flat_map(cells).collect();
    let time = |server: Server| time(server, &mut server.start(&desktop), app.window(), &names);
    sheet.beside("Snapshot: sheet of 2,000 rows", TWICE_CUA_DRIVER, time);
    sheet.under("Linux: snapshot of a sheet of 2,000 rows, over the widget factory's", 3.0, || {
        Figure::new(time(Deskhand).value / with_widget_factory(|time| time(Deskhand)).value, "×")
    });
}
