//! Text with variables in it: `Dear ${name}`.
//!
//! Before a `{`, each `$$` is one plain `$`. So `$${x}` is the text `${x}`, and `$$${price}` is a
//! dollar sign and a variable. Anywhere else, a `$` is itself.

use desktop::{Code, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    Variable(String),
}

/// No part is empty.
pub fn parse(mut template: &str) -> Result<Vec<Part>> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    while let Some((before, after)) = template.split_once("${") {
        let plain = before.trim_end_matches('$');
        let dollars = before.len() - plain.len() + 1;
        text.extend([plain, &"$".repeat(dollars / 2)]);
        template = after;
        if dollars.is_multiple_of(2) {
            text.push('{');
            continue;
        }
        let named = after.split_once('}').filter(|(name, _)| !name.trim().is_empty());
        let (name, rest) = named.ok_or_else(|| {
            Code::InvalidArgument
                .because("`${` needs a name and a `}`; for plain text, write `$${`")
        })?;
        parts.extend([Part::Text(std::mem::take(&mut text)), Part::Variable(name.trim().into())]);
        template = rest;
    }
    parts.push(Part::Text(text + template));
    parts.retain(|part| *part != Part::Text(String::new()));
    Ok(parts)
}

/// The template that stands for `parts`, in which no two texts follow each other.
pub fn write(parts: &[Part]) -> String {
    let mut template = String::new();
    let double_last_dollars = |template: &mut String| {
        *template += &"$".repeat(template.len() - template.trim_end_matches('$').len());
    };
    for part in parts {
        match part {
            Part::Text(text) => {
                for character in text.chars() {
                    if character == '{' {
                        double_last_dollars(&mut template);
                    }
                    template.push(character);
                }
            }
            Part::Variable(name) => {
                double_last_dollars(&mut template);
                template += &format!("${{{name}}}");
            }
        }
    }
    template
}

#[cfg(test)]
mod tests {
    use super::Part::{Text, Variable};
    use super::*;

    #[test]
    fn a_dollar_sign_is_doubled_only_before_a_brace() {
        let parts = [Text("$5 $$ ${x} $".into()), Variable("unit price".into()), Text("{".into())];
        assert_eq!(write(&parts), "$5 $$ $${x} $$${unit price}{");
        assert_eq!(parse(&write(&parts)).unwrap(), parts);
    }

    #[test]
    fn any_text_around_a_variable_is_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let mut text =
                || Text((0..6).map(|_| ['$', '{', '}', 'a'][random.usize(..4)]).collect());
            let parts = [text(), Variable("v".into()), text()];
            assert_eq!(parse(&write(&parts)).unwrap(), parts);
        }
    }

    #[test]
    fn a_variable_without_a_name_or_an_end_is_refused() {
        for template in ["${}", "${ }", "a ${b"] {
            assert_eq!(parse(template).unwrap_err().code, Code::InvalidArgument, "{template}");
        }
    }
}
