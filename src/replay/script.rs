//! Variables in a script.
//!
//! A value never enters the script. It goes into the shell's environment, and the script refers to
//! it there, quoted to suit its place. Were the quoting misjudged, the value would still not be run.

use desktop::{Code, Error, Result};

use super::template::Part;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

/// What a part of a script lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Within {
    Code,
    DoubleQuotes,
    SingleQuotes,
    Comment,
    /// `((…))`, where Bash evaluates what a variable holds.
    Arithmetic,
}

/// The script of `parts`, where `export` gives the environment variable that holds each variable.
pub fn write(
    dialect: Dialect,
    parts: &[Part],
    mut export: impl FnMut(&str) -> Result<String>,
) -> Result<String> {
    let mut script = Script { dialect, ..Script::EMPTY };
    for part in parts {
        match part {
            Part::Text(text) => text.chars().for_each(|character| script.push(character)),
            Part::Variable(name) => script.refer(name, &export(name)?)?,
        }
    }
    Ok(script.text)
}

struct Script {
    dialect: Dialect,
    text: String,
    /// Innermost last.
    nesting: Vec<Within>,
    is_escaped: bool,
    /// Quotes mean nothing in one, so from there on they cannot be followed.
    has_here_text: bool,
}

impl Script {
    const EMPTY: Self = Self {
        dialect: Dialect::Posix,
        text: String::new(),
        nesting: Vec::new(),
        is_escaped: false,
        has_here_text: false,
    };

    fn within(&self) -> Within {
        self.nesting.last().copied().unwrap_or(Within::Code)
    }

    fn push(&mut self, character: char) {
        use Within::{Arithmetic, Code, Comment, DoubleQuotes, SingleQuotes};
        let (is_posix, before) = (self.dialect == Dialect::Posix, &self.text);
        let escape = if is_posix { '\\' } else { '`' };
        let starts_word = !before.ends_with(|last: char| !last.is_whitespace() && last != ';');
        match (self.within(), character) {
            _ if self.is_escaped => self.is_escaped = false,
            (SingleQuotes, '\'') | (DoubleQuotes, '"') | (Comment, '\n') => _ = self.nesting.pop(),
            (SingleQuotes | Comment, _) => {}
            _ if character == escape => self.is_escaped = true,
            (DoubleQuotes, '(') if before.ends_with('$') => self.nesting.push(Code),
            (DoubleQuotes, _) => {}
            (Code, '(') if is_posix && before.ends_with('(') => self.nesting.push(Arithmetic),
            (within, '(') => self.nesting.push(within),
            (_, ')') => _ = self.nesting.pop(),
            (_, '\'' | '"') if !is_posix && before.ends_with('@') => self.has_here_text = true,
            (_, '\'') => self.nesting.push(SingleQuotes),
            (_, '"') => self.nesting.push(DoubleQuotes),
            (Code, '#') if starts_word => self.nesting.push(Comment),
            // Three of them pass a word, and start no document.
            (Code, '<') if before.ends_with("<<") => self.has_here_text = false,
            (Code, '<') if is_posix && before.ends_with('<') => self.has_here_text = true,
            _ => {}
        }
        self.text.push(character);
    }

    fn refer(&mut self, name: &str, exported: &str) -> Result<()> {
        let refusal = |place: &str, advice: &str| -> Error {
            Code::InvalidArgument.because(format!("${{{name}}} cannot stand {place}; {advice}"))
        };
        let advice = "assign it to a variable of the script's own first";
        self.text += &match (self.dialect, self.within()) {
            _ if self.has_here_text => return Err(refusal("in or after a here-document", advice)),
            _ if self.is_escaped => {
                return Err(refusal("after an escape character", "for plain text, write `$${`"));
            }
            (Dialect::Posix, _) if self.nesting.contains(&Within::Arithmetic) => {
                return Err(refusal("in ((…)), which would run its value", "use `expr`"));
            }
            (Dialect::Posix, Within::DoubleQuotes) => format!("${{{exported}}}"),
            (Dialect::Posix, Within::SingleQuotes) => format!("'\"${{{exported}}}\"'"),
            (Dialect::Posix, _) => format!("\"${{{exported}}}\""),
            (Dialect::PowerShell, Within::SingleQuotes) => {
                return Err(refusal("in PowerShell's single quotes", "use double quotes"));
            }
            (Dialect::PowerShell, _) => format!("${{env:{exported}}}"),
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::template;
    use super::*;

    fn written(dialect: Dialect, script: &str) -> Result<String> {
        write(dialect, &template::parse(script)?, |_| Ok("V".into()))
    }

    #[test]
    fn a_reference_is_quoted_to_suit_its_place() {
        for (script, expected) in [
            ("cat ${x}.txt", r#"cat "${V}".txt"#),
            (r#"echo "it's \" ${x}""#, r#"echo "it's \" ${V}""#),
            ("echo 'a ${x}'", r#"echo 'a '"${V}"''"#),
            (r#"echo "$(cat ${x}) ${x}""#, r#"echo "$(cat "${V}") ${V}""#),
            ("# don't\ncat <<< ${x} $${HOME}", "# don't\ncat <<< \"${V}\" ${HOME}"),
        ] {
            assert_eq!(written(Dialect::Posix, script).unwrap(), expected);
        }
        let script = written(Dialect::PowerShell, r#"echo 'it''s' ${x} "C:\${x}""#);
        assert_eq!(script.unwrap(), r#"echo 'it''s' ${env:V} "C:\${env:V}""#);
    }

    #[test]
    fn a_place_where_the_value_would_not_arrive_as_text_is_refused() {
        for (dialect, script) in [
            (Dialect::Posix, "cat <<E\n${x}\nE"),
            (Dialect::Posix, "echo $((1 + ${x}))"),
            (Dialect::Posix, r"echo \${x}"),
            (Dialect::PowerShell, "echo '${x}'"),
            (Dialect::PowerShell, "@'\n${x}\n'@"),
        ] {
            assert!(written(dialect, script).unwrap_err().message.contains("cannot"), "{script}");
        }
    }
}
