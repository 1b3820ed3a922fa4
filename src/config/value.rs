//! Reads one setting's value, from text (a flag or a variable) or from the file's TOML.

use std::net::IpAddr;
use std::time::Duration;

use desktop::did_you_mean;
use ipnet::IpNet;
use toml_edit::Value;

/// The failure completes "PLACE …".
pub type Parsed<T> = Result<T, String>;

/// A type that a setting can have.
pub trait Setting: Sized {
    fn from_text(text: &str) -> Parsed<Self>;

    fn from_toml(value: &Value) -> Parsed<Self> {
        Self::from_text(value.as_str().ok_or_else(|| wrong_type("a quoted string", value))?)
    }
}

fn wrong_type(expected: &str, value: &Value) -> String {
    format!("must be {expected}, not a TOML {}", value.type_name())
}

/// Picks a value by its name, in any letter case.
pub fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Parsed<T> {
    let names = || choices.iter().map(|(name, _)| *name);
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    chosen.map(|(_, value)| *value).ok_or_else(|| {
        let known = names().collect::<Vec<_>>().join(", ");
        format!("must be one of {known}, not {text:?}{}", did_you_mean(text, names()))
    })
}

impl Setting for String {
    fn from_text(text: &str) -> Parsed<Self> {
        Ok(text.trim().to_owned())
    }
}

impl Setting for bool {
    fn from_text(text: &str) -> Parsed<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Ok(true),
            "0" | "false" | "no" | "off" => Ok(false),
            _ => Err(format!("must be true or false (or 1, 0, yes, no, on, off), not {text:?}")),
        }
    }

    fn from_toml(value: &Value) -> Parsed<Self> {
        value.as_bool().ok_or_else(|| wrong_type("true or false, without quotes", value))
    }
}

/// A whole number from `MIN` to `MAX`.
pub struct Within<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> Setting for Within<MIN, MAX> {
    fn from_text(text: &str) -> Parsed<Self> {
        let number = text.trim().parse().ok().filter(|number| (MIN..=MAX).contains(number));
        number
            .map(Self)
            .ok_or_else(|| format!("must be a whole number from {MIN} to {MAX}, not {text:?}"))
    }

    fn from_toml(value: &Value) -> Parsed<Self> {
        let number = value.as_integer().ok_or_else(|| wrong_type("a whole number", value))?;
        Self::from_text(&number.to_string())
    }
}

impl Setting for f64 {
    fn from_text(text: &str) -> Parsed<Self> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("must be a number such as 0.5, not {text:?}"))
    }

    fn from_toml(value: &Value) -> Parsed<Self> {
        let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
        Self::from_text(&number.ok_or_else(|| wrong_type("a number", value))?.to_string())
    }
}

impl Setting for Duration {
    fn from_text(text: &str) -> Parsed<Self> {
        seconds(f64::from_text(text)?)
    }

    fn from_toml(value: &Value) -> Parsed<Self> {
        seconds(f64::from_toml(value)?)
    }
}

fn seconds(seconds: f64) -> Parsed<Duration> {
    const A_YEAR: f64 = 365.0 * 86_400.0;
    if seconds > 0.0 && seconds <= A_YEAR {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err(format!("must be more than 0 seconds and at most a year, not {seconds}"))
    }
}

impl Setting for IpNet {
    fn from_text(text: &str) -> Parsed<Self> {
        let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(Self::from));
        range.map_err(|_| {
            format!("has {text:?}, which is no IP address or range such as 10.0.0.0/8")
        })
    }
}

/// Empty text means none.
impl<T: Setting> Setting for Option<T> {
    fn from_text(text: &str) -> Parsed<Self> {
        (!text.trim().is_empty()).then(|| T::from_text(text)).transpose()
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn from_text(text: &str) -> Parsed<Self> {
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(T::from_text).collect()
    }

    fn from_toml(value: &Value) -> Parsed<Self> {
        let items =
            value.as_array().ok_or_else(|| wrong_type(r#"a list such as ["a", "b"]"#, value))?;
        items.iter().map(T::from_toml).collect()
    }
}
