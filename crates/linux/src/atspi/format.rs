//! How text looks.

use std::collections::HashMap;

use desktop::{Format, Run, TextPart};

use super::object::{Answer, Fault, Object, TEXT};
use super::text;
use super::vocabulary::Kind;

type Attributes = HashMap<String, String>;

pub async fn runs(object: &Object, part: TextPart) -> Answer<Vec<Run>> {
    const WITH_DEFAULTS: bool = true;
    if object.kind().await? == Kind::PASSWORD_TEXT {
        return Err(Fault::Refused);
    }
    let mut runs = Vec::new();
    for (source, (mut start, end)) in text::spans(object, part).await? {
        while start < end && runs.len() < Run::LIMIT {
            let (attributes, _, run_end): (Attributes, i32, i32) =
                source.call(TEXT, "GetAttributeRun", &(start, WITH_DEFAULTS)).await?;
            let stop = if run_end > start { run_end.min(end) } else { end };
            let text = text::between(&source, (start, stop)).await?;
            runs.extend((!text.is_empty()).then(|| Run { text, format: format(&attributes) }));
            start = stop;
        }
    }
    Ok(runs)
}

/// ATK's names, and then those that browsers and Qt take from CSS.
fn format(attributes: &Attributes) -> Format {
    let get = |names: &[&str]| names.iter().find_map(|&it| attributes.get(it)).map(String::as_str);
    let is_on = |names| get(names).is_some_and(|it| !["", "none", "false", "normal"].contains(&it));
    let weight = |text| match text {
        "normal" => Some(400),
        "bold" => Some(700),
        number => str::parse(number).ok(),
    };
    Format {
        style: get(&["paragraph-style"]).map(str::to_owned),
        font: get(&["family-name", "font-family"]).map(|it| it.trim_matches('"').to_owned()),
        size: get(&["size", "font-size"]).and_then(|it| it.trim_end_matches("pt").parse().ok()),
        weight: get(&["weight", "font-weight"]).and_then(weight),
        italic: is_on(&["style", "font-style"]),
        underline: is_on(&["underline", "text-underline-style"]),
        strikethrough: is_on(&["strikethrough", "text-line-through-style"]),
        color: get(&["fg-color", "color"]).and_then(color),
        background: get(&["bg-color", "background-color"]).and_then(color),
    }
}

/// From `255,0,0` or `rgb(255, 0, 0)`. GTK counts each to 65,535.
fn color(text: &str) -> Option<[u8; 3]> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let parts: [u16; 3] = numbers.take(3).collect::<Vec<_>>().try_into().ok()?;
    let shift = if parts.iter().any(|&part| part > 255) { 8 } else { 0 };
    Some(parts.map(|part| (part >> shift) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_toolkits_way_to_write_a_colour_gives_the_same() {
        let ways = ["255,0,128", "rgb(255, 0, 128)", "65535,0,32896"];
        assert_eq!(ways.map(color), [Some([255, 0, 128]); 3]);
        assert_eq!(color("auto"), None);
    }
}
