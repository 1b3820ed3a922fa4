//! Reads a target from text.

use std::num::NonZeroUsize;
use std::str::FromStr;

use desktop::{Code, Error, Result, Role, did_you_mean};

use super::{Name, Step, Target};
use crate::text::quoted;

const LENGTH_LIMIT: usize = 2_000;
const STEP_LIMIT: usize = 16;
const NEAR: &str = " near ";
const CONTAINING: &str = "containing";

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > LENGTH_LIMIT {
            return Err(Code::TooLarge.because(format!("`target` is over {LENGTH_LIMIT} bytes")));
        }
        let target = target(text).map_err(|problem| {
            Code::InvalidArgument.because(format!(
                "`target` {}: {problem}. Write it like button \"Save\", link ~\"part\", @id, \
                 row:3 or group \"Billing\" > edit \"City\"",
                quoted(text)
            ))
        })?;
        if target.steps.len() > STEP_LIMIT {
            return Err(Code::TooLarge.because(format!("`target` has over {STEP_LIMIT} steps")));
        }
        Ok(target)
    }
}

fn target(text: &str) -> Result<Target, String> {
    if let Some(words) =
        text.trim_start().strip_prefix("ocr").filter(|rest| rest.trim_start().starts_with('"'))
    {
        return match &steps(words)?[..] {
            [step @ Step { identifier: None, content: None, .. }] => {
                Ok(Target { is_ocr: true, ..Target::of(vec![step.clone()]) })
            }
            _ => Err("`ocr` takes only quoted words".into()),
        };
    }
    let Some((own, anchor)) = split_at_near(text) else { return steps(text).map(Target::of) };
    Ok(Target { anchor: Some(Box::new(Target::of(steps(anchor)?))), ..Target::of(steps(own)?) })
}

/// The word counts outside quotation marks, and before a quoted name or an id. So `Stores near me`
/// is a name.
fn split_at_near(text: &str) -> Option<(&str, &str)> {
    let mut halves =
        text.match_indices(NEAR).map(|(at, _)| (&text[..at], &text[at + NEAR.len()..]));
    halves.find(|(own, anchor)| first_mark(anchor).is_some() && steps(own).is_ok())
}

fn steps(mut rest: &str) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    loop {
        let (step, after) = step(rest.trim_start())?;
        steps.push(step);
        match after.trim_start() {
            "" => return Ok(steps),
            more => {
                let unexpected = || format!("{} is left over", quoted(more));
                rest = more.strip_prefix('>').ok_or_else(unexpected)?;
            }
        }
    }
}

/// Reads one step, and returns what follows it.
fn step(text: &str) -> Result<(Step, &str), String> {
    let plain_end = text.find(" > ").unwrap_or(text.len());
    let Some(mark) = first_mark(&text[..plain_end]) else {
        return Ok((plain_step(text[..plain_end].trim())?, &text[plain_end..]));
    };
    let mark = text[..mark].trim_end().strip_suffix(CONTAINING).map_or(mark, str::len);
    let (role_name, mut rest) = (text[..mark].trim(), &text[mark..]);
    let mut step = Step::default();
    if !role_name.is_empty() {
        step.role = Some(role(role_name).ok_or_else(|| {
            let known: Vec<_> = Role::ALL.iter().map(|role| role.name()).collect();
            let hint = did_you_mean(role_name, known.iter().copied());
            format!("{} is not a role{hint}. The roles are {}", quoted(role_name), known.join(", "))
        })?);
    }
    if rest.starts_with(['"', '~']) {
        let part = rest.strip_prefix('~');
        let (name, after) = string(part.unwrap_or(rest))?;
        step.name = Some(if part.is_some() { Name::Part(name) } else { Name::Whole(name) });
        rest = after.trim_start();
    }
    if let Some(after_mark) = rest.strip_prefix('@') {
        let (identifier, after) = identifier(after_mark)?;
        (step.identifier, rest) = (Some(identifier), after);
    }
    if let Some(words) = rest.trim_start().strip_prefix(CONTAINING).map(str::trim_start) {
        let quoted_words = Some(words).filter(|words| words.starts_with('"'));
        let (content, after) = string(quoted_words.ok_or("`containing` needs quoted words")?)?;
        (step.content, rest) = (Some(content), after);
    }
    if let Some(digits) = rest.strip_prefix(':') {
        let end = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
        (step.ordinal, rest) = (Some(ordinal(&digits[..end])?), &digits[end..]);
    }
    Ok((step, rest))
}

/// Where a quoted name or an identifier starts. In plain text, such as an address, neither does.
fn first_mark(text: &str) -> Option<usize> {
    let at = text.find(['"', '@'])?;
    let before = &text[..at];
    if text[at..].starts_with('"') {
        return Some(before.strip_suffix('~').map_or(at, str::len));
    }
    (before.is_empty() || before.ends_with(' ') && role(before).is_some()).then_some(at)
}

/// A role, a role and an ordinal, or else a name.
fn plain_step(text: &str) -> Result<Step, String> {
    if text.is_empty() {
        return Err("a step is empty".into());
    }
    let numbered = text.rsplit_once(':').filter(|(_, digits)| digits.parse::<i64>().is_ok());
    let role_name = numbered.map_or(text, |(role_name, _)| role_name);
    // Lines write roles in lower case, so `Edit` is the menu and `edit` is a field.
    match role(role_name).filter(|_| !role_name.contains(char::is_uppercase)) {
        Some(role) => {
            let ordinal = numbered.map(|(_, digits)| ordinal(digits)).transpose()?;
            Ok(Step { role: Some(role), ordinal, ..Step::default() })
        }
        None => Ok(Step { name: Some(Name::Whole(text.into())), ..Step::default() }),
    }
}

fn role(name: &str) -> Option<Role> {
    let squeezed = |name: &str| name.replace([' ', '_', '-'], "").to_lowercase();
    match squeezed(name).as_str() {
        "hyperlink" => Some(Role::Link),
        "textbox" => Some(Role::Edit),
        name => Role::ALL.iter().copied().find(|role| squeezed(role.name()) == name),
    }
}

fn string(text: &str) -> Result<(String, &str), String> {
    let mut escaped = false;
    let closing = text.char_indices().skip(1).find(|&(_, c)| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    let (end, _) = closing.ok_or("a quotation mark is not closed")?;
    let value = serde_json::from_str(&text[..=end])
        .map_err(|_| "a quoted name is a JSON string, so a backslash is written \\\\")?;
    Ok((value, &text[end + 1..]))
}

fn identifier(text: &str) -> Result<(String, &str), String> {
    if text.starts_with('"') {
        return string(text);
    }
    let word = text.split([' ', '>']).next().unwrap_or_default();
    let numbered = word.rsplit_once(':').filter(|(_, digits)| digits.parse::<usize>().is_ok());
    match numbered.map_or(word, |(identifier, _)| identifier) {
        "" => Err("@ needs an id after it".into()),
        identifier => Ok((identifier.into(), &text[identifier.len()..])),
    }
}

fn ordinal(digits: &str) -> Result<NonZeroUsize, String> {
    digits.parse().map_err(|_| "the number after : counts from 1".into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::without_direction_marks;

    #[test]
    fn each_documented_form_is_read() {
        for (text, meaning) in [
            (r#"button "Save""#, r#"button "Save""#),
            (r#" "Save" "#, r#""Save""#),
            ("edit", "edit"),
            ("Edit", r#""Edit""#),
            (r#"CheckBox"Gift""#, r#"check box "Gift""#),
            (r#"link ~"part""#, r#"link ~"part""#),
            ("@save_1", r#"@"save_1""#),
            ("button @ok:2", r#"button @"ok":2"#),
            ("row:3", "row:3"),
            (r#"button "OK":2"#, r#"button "OK":2"#),
            (r#"group "A > B">edit "City""#, r#"group "A > B" > edit "City""#),
            ("Billing > edit", r#""Billing" > edit"#),
            (r#"row containing "Al" > button"#, r#"row containing "Al" > button"#),
            (r#"containing"Al":2"#, r#"containing "Al":2"#),
            (r#"edit near heading "A near B""#, r#"edit near heading "A near B""#),
            (r#""A near \"B\"" near @id"#, r#""A near \"B\"" near @"id""#),
            ("Stores near me", r#""Stores near me""#),
            (r#"ocr"Scale":2"#, r#"ocr "Scale":2"#),
            ("Save As", r#""Save As""#),
            ("ann@example.com", r#""ann@example.com""#),
            ("12:30", r#""12:30""#),
            (">", r#"">""#),
        ] {
            assert_eq!(text.parse::<Target>().unwrap().to_string(), meaning);
        }
    }

    #[test]
    fn a_malformed_target_names_its_fault() {
        for (text, fault) in [
            ("", "empty"),
            (r#""A" >"#, "empty"),
            (r#"button "Save"#, "not closed"),
            (r#"buton "Save""#, r#"did you mean "button""#),
            (r#""C:\Users""#, "backslash"),
            ("row:0", "counts from 1"),
            (r#"row containing ~"Al""#, "needs quoted words"),
            ("@", "needs an id"),
            (r#""Save" now"#, "left over"),
        ] {
            let error = text.parse::<Target>().unwrap_err();
            assert_eq!(error.code, Code::InvalidArgument);
            assert!(error.message.contains(fault), "{text}: {error}");
        }
    }

    #[test]
    fn size_and_depth_are_limited() {
        for text in ["x".repeat(LENGTH_LIMIT + 1), ["group"; STEP_LIMIT + 1].join(" > ")] {
            assert_eq!(text.parse::<Target>().unwrap_err().code, Code::TooLarge);
        }
    }

    fn any_step() -> impl Strategy<Value = Step> {
        use proptest::option::of;
        let text = || "[\\PC\"\\\\@~:> \n]{0,12}".prop_map(|text| without_direction_marks(&text));
        let name = prop_oneof![text().prop_map(Name::Whole), text().prop_map(Name::Part)];
        (of(proptest::sample::select(Role::ALL)), of(name), of(text()), of(text()), 0..4usize)
            .prop_map(|(role, name, identifier, content, ordinal)| Step {
                role,
                name,
                identifier,
                content,
                ordinal: NonZeroUsize::new(ordinal),
            })
            .prop_filter("a step says something", |step| {
                step.role.is_some() || step.name.is_some() || step.identifier.is_some()
            })
    }

    proptest! {
        #![proptest_config(crate::fake::seeded())]

        #[test]
        fn what_is_written_is_read_back(steps in proptest::collection::vec(any_step(), 1..4)) {
            let target = Target::of(steps);
            prop_assert_eq!(target.to_string().parse::<Target>()?, target);
        }

        #[test]
        fn any_text_is_a_target_or_a_coded_error(text in "(row|edit| > |[\"\\\\@~:>0-9 é🦊]){0,12}") {
            match text.parse::<Target>() {
                Ok(target) => prop_assert_eq!(target.to_string().parse::<Target>()?, target),
                Err(error) => prop_assert_eq!(error.code, Code::InvalidArgument),
            }
        }
    }
}
