//! What is new on a terminal's screen.

/// The lines of `now` that `before` lacked. The line that the cursor was on counts if it has grown.
pub(crate) fn added_lines<'a>(before: &str, now: &'a str) -> Vec<&'a str> {
    let (old, new): (Vec<_>, Vec<_>) = (before.lines().collect(), now.lines().collect());
    let Some((last, finished)) = old.split_last() else { return new };
    // Either screen may start in the middle of a line.
    let goes_on_from = |kept: &[&str]| {
        let is_same = |(at, (old, new)): (usize, (&&str, &&str))| {
            old == new || at == 0 && (old.ends_with(new) || new.ends_with(old))
        };
        kept.len() <= new.len() && kept.iter().zip(&new).enumerate().all(is_same)
    };
    let mut tails = (0..=finished.len()).map(|scrolled| &finished[scrolled..]);
    let rest = &new[tails.find(|kept| goes_on_from(kept)).map_or(0, <[_]>::len)..];
    rest[usize::from(rest.first().is_some_and(|first| first == last))..].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_after_the_old_ones_are_new() {
        assert_eq!(added_lines("a\nb\n$", "a\nb\n$ ls\nx\n$"), ["$ ls", "x", "$"]);
        assert_eq!(added_lines("one\ntwo\nthree\n$", "wo\nthree\n$ ls\nx"), ["$ ls", "x"]);
        assert_eq!(added_lines("a\nb", "a\nb\nb"), ["b"]);
        assert_eq!(added_lines("a\nb", "x\ny"), ["x", "y"]);
        assert_eq!(added_lines("", "x"), ["x"]);
    }
}
