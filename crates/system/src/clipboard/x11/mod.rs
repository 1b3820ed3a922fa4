//! X11's `CLIPBOARD` selection, whose content lives in the process that owns it.
//!
//! So each thing that we put there gets a holder, which is this program again. It is sent a line
//! that describes the formats, and then their bytes. It answers in lines.

mod client;
mod holder;

use std::cell::Cell;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use desktop::{Code, Error, Image, Result};
use serde_json::json;

use self::client::Client;
pub use self::holder::hold;
use super::{Item, Summary, TIMEOUT, failure};

/// The subcommand of this program that calls [`hold`].
const HOLDER_COMMAND: &str = "hold-clipboard";

/// The names that its process takes: with content of ours, and with what it has put back.
const OWN_HOLDER: &str = "deskhand-clip";
const BORROWER: &str = "deskhand-paste";

/// What a holder says. Any other line is an error.
const READY: &str = "ready";
const TAKEN: &str = "taken";
const TAKEN_BY_ANOTHER: &str = "taken by another";
const RETURNED: &str = "returned";
const TOO_LARGE: &str = "too large";

/// Clipboard managers leave alone what is marked so.
const SECRET_MARK: (&str, &[u8]) = ("x-kde-passwordManagerHint", b"secret");

type Formats = Vec<(&'static str, Vec<u8>)>;

pub(super) fn summary() -> Result<Summary> {
    Client::connect()?.summary().map_err(failure)
}

pub(super) fn set(item: &Item) -> Result<()> {
    let formats = match item {
        Item::Text(text) => as_text(text),
        Item::Html(html) => {
            // Without that, apps take it for Latin-1.
            let marked = format!(
                r#"<meta http-equiv="content-type" content="text/html; charset=utf-8">{html}"#
            );
            let html_format =
                ("text/html", if html.is_ascii() { html.clone() } else { marked }.into());
            [vec![html_format], as_text(&crate::web::from_html(html)?)].concat()
        }
        Item::Image(image) => vec![("image/png", png(image)?)],
        Item::Files(paths) => {
            let url = |path| url::Url::from_file_path(path).map(String::from);
            let urls: Vec<_> = paths
                .iter()
                .map(url)
                .collect::<Result<_, ()>>()
                .map_err(|()| failure("a path is not absolute"))?;
            let gnome = format!("copy\n{}", urls.join("\n"));
            vec![
                ("text/uri-list", urls.join("\n").into()),
                ("x-special/gnome-copied-files", gnome.into()),
            ]
        }
    };
    Holder::start(&formats, None).map(drop)
}

pub(super) fn lend(text: &str, reader: u32) -> Result<Holder> {
    Holder::start(
        &[as_text(text), vec![(SECRET_MARK.0, SECRET_MARK.1.into())]].concat(),
        Some(reader),
    )
}

fn as_text(text: &str) -> Formats {
    // GTK turns a lone carriage return into a line feed, if it comes under a media type.
    let is_safe = !text.replace("\r\n", "").contains('\r');
    let names = [
        ("UTF8_STRING", true),
        ("text/plain;charset=utf-8", is_safe),
        ("text/plain", is_safe && text.is_ascii()),
        ("STRING", text.is_ascii()),
    ];
    names.into_iter().filter(|&(_, fits)| fits).map(|(name, _)| (name, text.into())).collect()
}

fn png(Image { width, height, rgba }: &Image) -> Result<Vec<u8>> {
    let (mut file, colors) = (Cursor::new(Vec::new()), image::ColorType::Rgba8);
    image::write_buffer_with_format(
        &mut file,
        rgba,
        *width,
        *height,
        colors,
        image::ImageFormat::Png,
    )
    .map_err(failure)?;
    Ok(file.into_inner())
}

/// The process that owns the selection for us.
pub(super) struct Holder {
    orders: ChildStdin,
    answers: Receiver<String>,
    is_taken: Cell<Option<bool>>,
}

impl Holder {
    /// With a `reader`, the content is only lent.
    fn start(formats: &Formats, reader: Option<u32>) -> Result<Self> {
        // Unlike the program's path, this still leads to it after an upgrade.
        let mut command = Command::new("/proc/self/exe");
        command.arg(HOLDER_COMMAND).current_dir("/");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let command = desktop::SECRET_VARIABLES.into_iter().fold(&mut command, Command::env_remove);
        let mut process = command.spawn().map_err(failure)?;
        let (mut orders, stdout) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .for_each(|line| drop(sender.send(line)));
            drop(sender);
            process.wait()
        });

        let sizes: Vec<_> = formats.iter().map(|(name, bytes)| (name, bytes.len())).collect();
        writeln!(orders, "{}", json!((reader, sizes))).map_err(failure)?;
        formats.iter().try_for_each(|(_, bytes)| orders.write_all(bytes)).map_err(failure)?;
        match answers.recv().as_deref() {
            Ok(READY) => Ok(Self { orders, answers, is_taken: Cell::new(Some(false)) }),
            Ok(TOO_LARGE) => Err(super::item::too_large()),
            why => Err(failure(why.unwrap_or("the process to hold its content ended"))),
        }
    }
}

impl desktop::Loan for Holder {
    fn is_taken(&self) -> Option<bool> {
        for answer in self.answers.try_iter() {
            let is_taken = answer == TAKEN || self.is_taken.get() == Some(true);
            self.is_taken.set(is_taken.then_some(true));
        }
        self.is_taken.get()
    }

    fn end(mut self: Box<Self>) -> Result<()> {
        // The holder has ended if someone has copied since, and then there is nothing to put back.
        writeln!(self.orders).ok();
        loop {
            match self.answers.recv_timeout(TIMEOUT) {
                Ok(answer) if answer != RETURNED => {}
                Err(mpsc::RecvTimeoutError::Timeout) => return Err(not_returned()),
                _ => return Ok(()),
            }
        }
    }
}

fn not_returned() -> Error {
    Code::Io.because("the text was pasted, but the clipboard's old content is not back yet")
}
