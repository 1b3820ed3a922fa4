//! An owner that outlives this process, since it is this program again.
//!
//! It is sent a line that describes the formats, and then their bytes. It answers in lines.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::{fs, thread};

use desktop::{Offer, Result};
use serde_json::json;

use super::owner::{self, News, Owner, Task};
use crate::clipboard::failure;

/// The subcommand of this program that calls [`hold`], and the name that its process takes.
const COMMAND: &str = "hold-clipboard";
const NAME: &str = "deskhand-clip";

pub(super) fn is_one(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name.trim_end() == NAME)
}

/// With a `reader`, the content is only lent.
pub(super) fn start(offers: &[Offer], reader: Option<u32>) -> Result<Owner> {
    // Unlike the program's path, this still leads to it after an upgrade.
    let mut command = Command::new("/proc/self/exe");
    command.arg(COMMAND).current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let command = desktop::secret_variables().into_iter().fold(&mut command, Command::env_remove);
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

    let sizes = Vec::from_iter(offers.iter().map(|offer| (&offer.format, offer.bytes.len())));
    writeln!(orders, "{}", json!((reader, sizes))).map_err(failure)?;
    offers.iter().try_for_each(|offer| orders.write_all(&offer.bytes)).map_err(failure)?;
    Owner::new(move || drop(writeln!(orders)), answers)
}

/// Offers what standard input describes. It is all that the process does.
pub fn hold() {
    // A new session does not end with the caller's terminal or process group.
    let _ = rustix::process::setsid();
    let _ = fs::write("/proc/self/comm", NAME);
    let task = receive()
        .map_err(failure)
        .and_then(|(reader, offers)| Ok(Task { selection: super::connect()?, offers, reader }));
    let news = mpsc::channel();
    let orders = news.0.clone();
    thread::spawn(move || match io::stdin().read_line(&mut String::new()) {
        Ok(1..) => orders.send(News::Recall),
        _ => orders.send(News::Abandoned),
    });
    owner::run(task, news, |line| drop(writeln!(io::stdout(), "{line}")));
}

fn receive() -> io::Result<(Option<u32>, Vec<Offer>)> {
    let (mut input, mut line) = (io::stdin().lock(), String::new());
    input.read_line(&mut line)?;
    let (reader, sizes): (_, Vec<(String, usize)>) = serde_json::from_str(&line)?;
    let offer = |(format, size): (String, usize)| {
        let mut bytes = vec![0; size];
        input.read_exact(&mut bytes).map(|()| Offer::new(format, bytes))
    };
    Ok((reader, sizes.into_iter().map(offer).collect::<io::Result<_>>()?))
}
