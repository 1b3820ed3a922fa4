//! Dates and times, as callers write them and as fields with a box for each part show them.

use std::fmt;

use desktop::Role;

use super::view::Element;

/// A date, a time of day, or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moment {
    /// By [`Part`], with hours from 0 to 23.
    numbers: [Option<u32>; 6],
}

/// What one box of a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    /// AM or PM.
    Period,
}

impl Moment {
    /// Reads `2027-03-18`, `2027-03`, `14:35`, `14:35:20`, or a date and a time.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (date, time) = text.split_once(['T', ' ']).unwrap_or(if text.contains(':') {
            ("", text)
        } else {
            (text, "")
        });
        let mut numbers = [None; 6];
        for (half, separator, slots) in [(date, '-', 0..3), (time, ':', 3..6)] {
            let fields: Vec<_> = half.split(separator).collect();
            let is_whole =
                (2..=3).contains(&fields.len()) && (separator == ':' || fields[0].len() == 4);
            if !half.is_empty() {
                is_whole.then_some(())?;
                for (field, slot) in fields.into_iter().zip(slots) {
                    numbers[slot] = Some(field.parse().ok()?);
                }
            }
        }
        Some(Self { numbers }).filter(Self::exists)
    }

    fn exists(&self) -> bool {
        let [year, month, day, hour, minute, second] = self.numbers;
        let is_leap = year.is_some_and(|it| it % 4 == 0 && (it % 100 != 0 || it % 400 == 0));
        let days = match month {
            Some(2) => 28 + u32::from(is_leap),
            Some(4 | 6 | 9 | 11) => 30,
            _ => 31,
        };
        let limits =
            [(month, 1..=12), (day, 1..=days), (hour, 0..=23), (minute, 0..=59), (second, 0..=59)];
        (year.is_some() || hour.is_some())
            && limits.into_iter().all(|(number, range)| number.is_none_or(|it| range.contains(&it)))
    }

    fn get(self, part: Part) -> Option<u32> {
        self.numbers.get(part as usize).copied().flatten()
    }

    /// Whether `text` is this date in another form, with its month in English words.
    pub fn is_written_out_in(self, text: &str) -> bool {
        const MONTHS: [&str; 12] =
            ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
        let [Some(year), Some(month), Some(day), None, ..] = self.numbers else { return false };
        let mut numbers: Vec<u32> =
            text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        numbers.sort_unstable();
        numbers == [day, year] && text.to_lowercase().contains(MONTHS[month as usize - 1])
    }

    /// The date in the form of a pattern such as `DD.MM.YYYY`, if `hint` has one.
    pub fn in_form_of(self, hint: &str) -> Option<String> {
        let hint = hint.to_lowercase();
        let mut text = hint.split([' ', '(', ')']).find(|word| word.contains("yyyy"))?.to_owned();
        for (mark, part) in [("yyyy", Part::Year), ("mm", Part::Month), ("dd", Part::Day)] {
            text.contains(mark).then_some(())?;
            text = text.replacen(mark, &format!("{:02}", self.get(part)?), 1);
        }
        (!text.contains(char::is_alphabetic) && self.get(Part::Hour).is_none()).then_some(text)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |numbers: &[Option<u32>], separator| {
            let fields: Vec<_> = numbers.iter().flatten().map(|it| format!("{it:02}")).collect();
            fields.join(separator)
        };
        let (date, time) = (join(&self.numbers[..3], "-"), join(&self.numbers[3..], ":"));
        f.write_str(format!("{date} {time}").trim())
    }
}

/// The boxes of one field, in the order that it shows them.
pub(crate) struct Segments<'a>(pub Vec<(Part, &'a Element)>);

impl<'a> Segments<'a> {
    /// `None` unless `boxes` make a date, a time or both.
    pub fn of(boxes: Vec<&'a Element>) -> Option<Self> {
        let mut parts: Vec<_> = boxes
            .iter()
            .map(|each| part_by_name(each).or_else(|| part_by_range(each)))
            .collect::<Option<_>>()?;
        // Ranges do not tell months from hours, nor minutes from seconds, but their order does.
        let mut taken = if parts.contains(&Part::Year) { Vec::new() } else { vec![Part::Month] };
        for part in &mut parts {
            match *part {
                Part::Month if taken.contains(part) => *part = Part::Hour,
                Part::Minute if taken.contains(part) => *part = Part::Second,
                _ if taken.contains(part) => return None,
                _ => {}
            }
            taken.push(*part);
        }
        let has = |pair: [Part; 2]| pair.iter().all(|part| parts.contains(part));
        let are_spinners = boxes
            .iter()
            .zip(&parts)
            .all(|(each, part)| each.node.role == Role::Spinner || *part == Part::Period);
        (are_spinners && (has([Part::Year, Part::Month]) || has([Part::Hour, Part::Minute])))
            .then(|| Self(parts.into_iter().zip(boxes).collect()))
    }

    fn find(&self, part: Part) -> Option<&'a Element> {
        self.0.iter().find(|(own, _)| *own == part).map(|(_, element)| *element)
    }

    /// What it shows, if every box is filled in.
    pub fn read(&self) -> Option<Moment> {
        let mut numbers = [None; 6];
        for (part, element) in self.0.iter().filter(|(part, _)| *part != Part::Period) {
            numbers[*part as usize] = Some(shown_number(element)?);
        }
        if let Some(period) = self.find(Part::Period) {
            let hour = &mut numbers[Part::Hour as usize];
            *hour = Some((*hour)? % 12 + 12 * u32::from(is_afternoon(period)?));
        }
        Some(Moment { numbers }).filter(Moment::exists)
    }

    /// `moment` with just the parts that it has boxes for. Only seconds may be left out.
    pub fn complete(&self, mut moment: Moment) -> Option<Moment> {
        let second = &mut moment.numbers[Part::Second as usize];
        *second = second.filter(|&it| it > 0).or(self.find(Part::Second).and(Some(0)));
        let parts = [Part::Year, Part::Month, Part::Day, Part::Hour, Part::Minute, Part::Second];
        parts
            .into_iter()
            .all(|part| moment.get(part).is_some() == self.find(part).is_some())
            .then_some(moment)
    }

    /// Reads text that has a number or a word for each box, in their order: `03/14/2027`, `9:45 PM`.
    pub fn parse_as_shown(&self, text: &str) -> Option<Moment> {
        let digits = |word: &str| word.matches(|c: char| c.is_ascii_digit()).collect::<String>();
        let runs: Vec<_> =
            text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        let boxes: Vec<_> =
            self.0.iter().map(|(part, _)| *part).filter(|part| *part != Part::Period).collect();
        let width = |part: &Part| if *part == Part::Year { 4 } else { 2 };
        let unbroken = digits(text);
        let mut rest = unbroken.as_str();
        let mut numbers = [None; 6];
        for (index, part) in boxes.iter().enumerate() {
            let length = if runs.len() == boxes.len() { runs[index].len() } else { width(part) };
            let (field, later) =
                rest.split_at_checked(length).filter(|_| *part != Part::Year || length == 4)?;
            (numbers[*part as usize], rest) = (Some(field.parse().ok()?), later);
        }
        if let Some(is_late) = text
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .chars()
            .next()
            .map(|first| first.eq_ignore_ascii_case(&'p'))
        {
            let hour = &mut numbers[Part::Hour as usize];
            *hour = Some((*hour)? % 12 + 12 * u32::from(is_late));
        }
        Some(Moment { numbers }).filter(|moment| rest.is_empty() && moment.exists())
    }

    /// The keys for each box, from the year down, so that no day is refused for its old month.
    pub fn keys(&self, moment: Moment) -> Vec<(&'a Element, String)> {
        let (mut boxes, hour) = (self.0.clone(), moment.get(Part::Hour).unwrap_or_default());
        boxes.sort_by_key(|(part, _)| *part);
        let keys = |part| match part {
            Part::Period => (if hour < 12 { "A" } else { "P" }).to_owned(),
            Part::Hour if self.find(Part::Period).is_some() => {
                format!("{:02}", (hour + 11) % 12 + 1)
            }
            part => format!("{:02}", moment.get(part).unwrap_or_default()),
        };
        boxes.into_iter().map(|(part, element)| (element, keys(part))).collect()
    }
}

fn part_by_name(element: &Element) -> Option<Part> {
    let name = element.name.to_lowercase();
    Some(match name.split([' ', ',']).next()?.trim_end_matches('s') {
        "year" => Part::Year,
        "month" => Part::Month,
        "day" => Part::Day,
        "hour" => Part::Hour,
        "minute" => Part::Minute,
        "second" => Part::Second,
        "am/pm" | "meridiem" => Part::Period,
        _ => return None,
    })
}

/// For names in other languages.
fn part_by_range(element: &Element) -> Option<Part> {
    let range = element.node.range?;
    Some(match (range.min as i64, range.max as i64) {
        (0 | 1, 9_999..) => Part::Year,
        (1, 12) => Part::Month,
        (1, 28..=31) => Part::Day,
        (0, 11 | 23) | (1, 24) => Part::Hour,
        (0, 59) => Part::Minute,
        (0, 1 | 12) | (1, 2) => Part::Period,
        _ => return None,
    })
}

/// An empty box has no digits, or in Chromium a lone 0 where a real one is 00.
fn shown_number(element: &Element) -> Option<u32> {
    let text = element.node.value.as_deref()?.trim();
    let digits = text.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    let spelled_out = element.node.number.filter(|&number| number > 0.0).map(|it| it as u32);
    let is_placeholder = text == "0" && element.node.hint.is_some();
    digits.parse().ok().filter(|_| !is_placeholder).or(spelled_out)
}

fn is_afternoon(period: &Element) -> Option<bool> {
    let text = period.node.value.as_deref()?.to_lowercase();
    let by_number = || {
        let (range, number) = period.node.range.zip(period.node.number)?;
        (number > 0.0).then_some(number == range.max)
    };
    match text.replace(['.', ' '], "").as_str() {
        "am" => Some(false),
        "pm" => Some(true),
        _ => by_number(),
    }
}

#[cfg(test)]
mod tests {
    use desktop::Range;

    use super::*;
    use crate::fake::element;

    fn boxes(parts: &[(f64, f64, &str)]) -> Vec<Element> {
        let spinner = |&(min, max, value): &(f64, f64, &str)| {
            let mut spinner = element("box", Role::Spinner, "Feld");
            (spinner.node.range, spinner.node.value) =
                (Some(Range { min, max }), Some(value.into()));
            spinner
        };
        parts.iter().map(spinner).collect()
    }

    #[test]
    fn only_dates_and_times_that_exist_are_read() {
        for text in ["2028-02-29", "2027-03", "00:05", "2027-03-18 14:35:20"] {
            assert_eq!(Moment::parse(text).unwrap().to_string(), text);
        }
        for text in ["", "2027", "2027-02-29", "03-04-2027", "24:00", "12:", "3/4/2027"] {
            assert_eq!(Moment::parse(text), None, "{text}");
        }
    }

    #[test]
    fn boxes_in_any_language_are_known_by_their_ranges() {
        let german = boxes(&[(1.0, 31.0, "08"), (1.0, 12.0, "03"), (1.0, 9999.0, "2027")]);
        let segments = Segments::of(german.iter().collect()).unwrap();
        assert_eq!(segments.read().unwrap().to_string(), "2027-03-08");
        for text in ["1.2.2030", "01022030"] {
            assert_eq!(segments.parse_as_shown(text), Moment::parse("2030-02-01"));
        }
        assert_eq!(segments.parse_as_shown("1.2.30"), None);
        assert_eq!(segments.complete(Moment::parse("14:35").unwrap()), None);
    }

    #[test]
    fn midnight_is_twelve_am() {
        let clock = boxes(&[(1.0, 12.0, "12"), (0.0, 59.0, "05"), (1.0, 2.0, "AM")]);
        let segments = Segments::of(clock.iter().collect()).unwrap();
        let moment = segments.read().unwrap();
        assert_eq!(moment.to_string(), "00:05");
        let keys: Vec<_> = segments.keys(moment).into_iter().map(|(_, keys)| keys).collect();
        assert_eq!(keys, ["12", "05", "A"]);
    }

    #[test]
    fn a_date_follows_a_placeholder_that_is_a_pattern() {
        let date = Moment::parse("2027-03-08").unwrap();
        assert_eq!(date.in_form_of("Due (DD.MM.YYYY)").as_deref(), Some("08.03.2027"));
        assert_eq!(date.in_form_of("Select date"), None);
        assert_eq!(
            ["March 8, 2027", "8 May 2027"].map(|text| date.is_written_out_in(text)),
            [true, false]
        );
    }
}
