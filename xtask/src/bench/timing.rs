//! Taking times.

use std::time::{Duration, Instant};

use lab::{Client, Reply, Value};

use super::sheet::Figure;
use crate::usage;

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 101;

/// How long rounds go on beyond the fewest.
const BUDGET: Duration = Duration::from_secs(2);

/// The median of the times that `round` returns, given its number. Round 0 only warms up.
pub fn median(mut round: impl FnMut(usize) -> Duration) -> Figure {
    round(0);
    let start = Instant::now();
    let rounds =
        (1..=MOST_ROUNDS).take_while(|&number| number <= FEWEST_ROUNDS || start.elapsed() < BUDGET);
    Figure::ms(usage::median(rounds.map(|number| round(number).as_secs_f64() * 1e3).collect()))
}

/// Runs `calls`, and gives the time until the last reply arrived.
pub fn timed<T>(client: &mut Client, calls: impl FnOnce(&mut Client) -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = calls(client);
    (result, client.traffic().latest - start)
}

/// The median time of one call, each of whose replies must pass `check`.
pub fn call(
    client: &mut Client,
    tool: &str,
    arguments: &Value,
    mut check: impl FnMut(&Reply),
) -> Figure {
    median(|_| {
        let (reply, took) = timed(client, |client| client.ok(tool, arguments.clone()));
        check(&reply);
        took
    })
}
