//! Whether a field holds the text that was typed, as it was typed or as the app formats it.
//!
//! Separators that an app adds or swaps are formatting, and so is letter case. A lost digit,
//! letter, sign or decimal mark is not.

/// How well a field's text fits what was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    Exact,
    Formatted,
}

/// Compares `now` with `typed` put somewhere into `before`, in place of any part of it.
pub(crate) fn fit(before: &str, typed: &str, now: &str) -> Option<Fit> {
    // Pages and documents end their text in a line feed that nobody typed.
    let [before, typed, now] = [before, typed, now].map(|text| text.trim_end_matches('\n'));
    let [old, added, new] = [before, typed, now].map(|text| text.chars().collect::<Vec<_>>());
    let is_exact = |part: &[char]| part == added;
    if insertions(&old, &new, added.len()).any(is_exact) {
        return Some(Fit::Exact);
    }
    let is_formatted = match (old.is_empty(), number(typed), number(now)) {
        (true, Some(typed), Some(now)) if typed.0 == now.0 && typed.1 <= now.1 => true,
        _ => {
            is_reformatted(&old, &added, &new) || old.is_empty() && has_dialling_code(&added, &new)
        }
    };
    is_formatted.then_some(Fit::Formatted)
}

/// Whether `now` is `typed` and more, as when a field completes a word.
pub(crate) fn is_completion(typed: &str, now: &str) -> bool {
    !typed.is_empty()
        && now.len() > typed.len()
        && now.to_lowercase().starts_with(&typed.to_lowercase())
}

/// Whether `typed` is a sum with its `=`, which a calculator takes and answers.
pub(crate) fn is_calculation(typed: &str) -> bool {
    let sum = typed.split_once('=').map_or("", |(sum, _)| sum);
    sum.contains(['+', '-', '*', '/', '^', '%']) && !typed.contains(char::is_alphabetic)
}

/// Each run of `length` in `new` that has only the start of `old` before it and only its end after.
fn insertions<'a, T: PartialEq>(
    old: &[T],
    new: &'a [T],
    length: usize,
) -> impl Iterator<Item = &'a [T]> {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let kept = new.len().checked_sub(length).filter(|&kept| kept <= old.len());
    let starts =
        kept.into_iter().flat_map(move |kept| kept.saturating_sub(same_end)..=kept.min(same_start));
    starts.map(move |start| &new[start..start + length])
}

/// A letter or digit, and what stands between it and the one before.
#[derive(Debug)]
struct Token<'a> {
    gap: &'a [char],
    character: char,
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.character.to_lowercase().eq(other.character.to_lowercase())
    }
}

fn tokens(text: &[char]) -> Vec<Token<'_>> {
    let runs = text.split_inclusive(|c| c.is_alphanumeric()).filter_map(<[char]>::split_last);
    runs.filter(|(last, _)| last.is_alphanumeric())
        .map(|(&character, gap)| Token { gap, character })
        .collect()
}

fn is_reformatted(old: &[char], typed: &[char], new: &[char]) -> bool {
    let count = |text: &[char], symbol| text.iter().filter(|&&c| plain(c) == symbol).count();
    let keeps_symbols = (typed.iter().map(|&c| plain(c)).filter(|&c| is_symbol(c)))
        .collect::<std::collections::HashSet<_>>()
        .into_iter()
        .all(|symbol| count(new, symbol) >= count(typed, symbol));
    let (old_tokens, wanted, new_tokens) = (tokens(old), tokens(typed), tokens(new));
    let keeps_gaps = |seen: &[Token]| (0..wanted.len()).all(|at| keeps_gap(&wanted, seen, at));
    keeps_symbols
        && (!wanted.is_empty() || new.len() > old.len())
        && insertions(&old_tokens, &new_tokens, wanted.len())
            .any(|seen| seen == wanted && keeps_gaps(seen))
}

/// Whether what stands before token `at` means the same in `seen` as in `wanted`.
fn keeps_gap(wanted: &[Token], seen: &[Token], at: usize) -> bool {
    let has = |token: &Token, marks: &[char]| token.gap.iter().any(|&c| marks.contains(&plain(c)));
    let (typed, now) = (&wanted[at], &seen[at]);
    let after_digit = at > 0 && wanted[at - 1].character.is_numeric();
    if !typed.character.is_numeric() {
        let is_word_break = at > 0 && !after_digit && !typed.gap.is_empty();
        return !is_word_break || !now.gap.is_empty();
    }
    if !after_digit {
        let is_kept = |marks: &[char]| !has(typed, marks) || has(now, marks);
        return at > 0 || is_kept(&['-']) && is_kept(&['.', ',']);
    }
    match (is_decimal_mark(wanted, at), is_decimal_mark(seen, at)) {
        (true, _) => has(now, &['.', ',']) || typed.gap == [','] && digits_from(wanted, at) == 3,
        // 1250 shown as 1,250 is the same number, and shown as 12.50 is not.
        (false, true) => !typed.gap.is_empty() || digits_from(seen, at) == 3,
        (false, false) => true,
    }
}

/// Whether the gap before token `at` is a point or comma that is the last of its number and the
/// only one of its kind there. Dates and phone numbers have several.
fn is_decimal_mark(tokens: &[Token], at: usize) -> bool {
    let is_of_number =
        |token: &&Token| token.character.is_numeric() && matches!(token.gap, [] | ['.' | ',']);
    let mark = tokens[at].gap;
    matches!(mark, ['.' | ','])
        && tokens[..at].iter().rev().take_while(is_of_number).all(|token| token.gap != mark)
        && tokens[at + 1..].iter().take_while(is_of_number).all(|token| token.gap.is_empty())
}

fn digits_from(tokens: &[Token], at: usize) -> usize {
    let goes_on = |token: &&Token| token.character.is_numeric() && token.gap.is_empty();
    1 + tokens[at + 1..].iter().take_while(goes_on).count()
}

/// The plain form of a sign that apps set in type.
fn plain(character: char) -> char {
    match character {
        '×' => '*',
        '÷' => '/',
        '−' | '–' | '—' => '-',
        other => other,
    }
}

fn is_symbol(character: char) -> bool {
    !character.is_alphanumeric()
        && !character.is_whitespace()
        && !"-/.,:()_'\"‘’“”…".contains(character)
}

/// The value of a lone number, and the size of its unit: `$1,250.00` or `10 px`.
fn number(text: &str) -> Option<(f64, usize)> {
    let is_unit = |c: char| !c.is_ascii_digit() && !matches!(plain(c), '-' | '.' | ',');
    let digits = text
        .trim_start_matches(|c: char| is_unit(c) && !c.is_alphabetic())
        .trim_end_matches(is_unit);
    let is_padded =
        digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_grouping = |mark: char| {
        let mut groups = digits.split(mark).skip(1).peekable();
        groups.peek().is_some()
            && groups.all(|group| group.split(['.', ',']).next().is_some_and(|it| it.len() == 3))
    };
    let grouping = [',']
        .into_iter()
        .chain(digits.contains(',').then_some('.'))
        .find(|&mark| is_grouping(mark));
    let bare: String =
        digits.chars().map(plain).filter(|&c| Some(c) != grouping && !c.is_whitespace()).collect();
    // A double cannot tell long account numbers apart, and 007 is a code.
    let value = bare.replace(',', ".").parse().ok().filter(|_| bare.len() <= 15)?;
    let unit = text.trim().len() - digits.len();
    (!is_padded).then_some((value, unit))
}

/// Whether a mask has put a country's code before a phone number.
fn has_dialling_code(typed: &[char], now: &[char]) -> bool {
    let (wanted, seen) = (tokens(typed), tokens(now));
    now.first() == Some(&'+')
        && wanted.len() >= 7
        && seen.len() <= wanted.len() + 3
        && seen.ends_with(&wanted)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_an_app_adds_or_swaps_is_formatting() {
        for (typed, now) in [
            ("5550107788", "(555) 010-7788"),
            ("5550107788", "+1 555.010.7788"),
            ("555-010-7788", "5550107788"),
            ("4000 1234", "40001234"),
            ("1250", "1,250"),
            ("1250", "$1,250.00"),
            ("1250", "1.250,00 €"),
            ("12.5", "12,50"),
            ("10", "10 px"),
            ("03142027", "03/14/2027"),
            ("14.03.2027", "14/03/2027"),
            ("se45 5000", "SE45 5000"),
            ("the \"cat\"", "The “cat”"),
            ("37*24", "37×24"),
            ("55", "(55_) ___"),
            ("f(x", "f(x)"),
        ] {
            assert_eq!(fit("", typed, now), Some(Fit::Formatted), "{typed} as {now}");
        }
    }

    #[test]
    fn a_lost_digit_letter_sign_or_decimal_mark_is_not() {
        for (typed, now) in [
            ("12.50", "1250"),
            ("12,50", "1250"),
            ("1.250", "1250"),
            ("1,250.50", "125050"),
            ("1250", "12.50"),
            (".5", "5"),
            ("-5", "5"),
            ("007", "7"),
            ("10 px", "10"),
            ("123456789012", "12345678"),
            ("12345678901234567891", "12345678901234567892"),
            ("ann@example.com", "annexample.com"),
            ("+4712345678", "4712345678"),
            ("two words", "twowords"),
            ("Zoë", "Zoe"),
            ("North", "Northwest"),
            ("abc", ""),
            ("--", ""),
        ] {
            assert_eq!(fit("", typed, now), None, "{typed} as {now}");
        }
    }

    #[test]
    fn only_the_fields_earlier_text_may_stand_around_what_was_typed() {
        assert_eq!(fit("ship to Oslo today", "Bergen", "ship to Bergen today"), Some(Fit::Exact));
        assert_eq!(fit("0", "37", "37"), Some(Fit::Exact));
        assert_eq!(fit("(555) 01", "07788", "(555) 010-7788"), Some(Fit::Formatted));
        assert_eq!(fit("one", "two", "one two three"), None);
    }

    proptest! {
        #![proptest_config(crate::fake::seeded())]

        #[test]
        fn text_fits_wherever_it_was_put(start in "[ab1 .]{0,6}", old in "[ab1]{0,3}", typed in "[ab1 .é]{1,6}", end in "[ab1 .]{0,6}") {
            let (before, now) = (format!("{start}{old}{end}"), format!("{start}{typed}{end}"));
            prop_assert_eq!(fit(&before, &typed, &now), Some(Fit::Exact));
        }

        #[test]
        fn text_that_lost_a_letter_or_digit_never_fits(typed in "[a-c1-9][a-c1-9 ./-]{0,10}", at in 0..11usize) {
            let places: Vec<_> = typed.match_indices(char::is_alphanumeric).map(|(at, _)| at).collect();
            let mut now = typed.clone();
            now.remove(places[at % places.len()]);
            prop_assert_eq!(fit("", &typed, &now), None);
        }
    }
}
