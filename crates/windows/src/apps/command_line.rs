//! Arguments, written so that a program reads back exactly what was given.

use std::iter::repeat_n;

use desktop::{Code, Program, Result};

/// The longest command line that Windows takes, in UTF-16 units.
const LONGEST: usize = 32_766;

/// The command line of `program`, in UTF-16 and ending in a null.
pub fn of(program: &Program) -> Result<Vec<u16>> {
    let path = program.executable.to_string_lossy();
    // Windows ignores trailing dots and spaces, and hands these two kinds of file to cmd.exe.
    let name = path.trim_end_matches(['.', ' ']).to_ascii_lowercase();
    if name.ends_with(".bat") || name.ends_with(".cmd") {
        return Err(Code::InvalidArgument.because(format!(
            "{path} is a batch file, whose arguments cmd.exe would read as commands; run it with \
             the PowerShell tool"
        )));
    }
    let mut line = format!("\"{path}\"");
    for argument in &program.args {
        line.push(' ');
        push_quoted(&mut line, argument);
    }
    if line.contains('\0') {
        return Err(Code::InvalidArgument.because("an argument holds a null character"));
    }
    let units: Vec<u16> = line.encode_utf16().chain([0]).collect();
    if units.len() - 1 > LONGEST {
        return Err(Code::TooLarge
            .because(format!("the command line is over the limit of {LONGEST} characters")));
    }
    Ok(units)
}

/// Backslashes are special only in front of a quote, where each has to be doubled.
fn push_quoted(line: &mut String, argument: &str) {
    if !argument.is_empty() && !argument.contains([' ', '\t', '\n', '"']) {
        return line.push_str(argument);
    }
    line.push('"');
    let mut backslashes = 0;
    for character in argument.chars() {
        if character == '"' {
            line.extend(repeat_n('\\', backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        line.push(character);
    }
    line.extend(repeat_n('\\', backslashes));
    line.push('"');
}

#[cfg(test)]
mod tests {
    use windows::Win32::UI::Shell::CommandLineToArgvW;
    use windows_core::PCWSTR;

    use super::*;

    fn program(executable: &str, args: &[&str]) -> Program {
        let args = args.iter().map(|&argument| argument.to_owned()).collect();
        Program { executable: executable.into(), args, cwd: None }
    }

    #[test]
    fn windows_reads_back_every_argument() {
        let args =
            ["", "a b", "\"", r#"x\"y"#, r"C:\my dir\", r"\\host\share", "%PATH% & 😀", "\t"];
        let line = of(&program(r"C:\my apps\a.exe", &args)).unwrap();
        let mut count = 0;
        // SAFETY: the line ends in a null, and the call returns `count` strings.
        let read: Vec<String> = unsafe {
            let start = CommandLineToArgvW(PCWSTR(line.as_ptr()), &mut count);
            let all = std::slice::from_raw_parts(start, count as usize);
            all.iter().map(|argument| argument.to_string().unwrap()).collect()
        };
        assert_eq!(read[0], r"C:\my apps\a.exe");
        assert_eq!(read[1..], args);
    }

    #[test]
    fn what_cannot_be_passed_exactly_is_refused() {
        let code = |executable, args| of(&program(executable, args)).unwrap_err().code;
        assert_eq!(code(r"C:\run.BAT. ", &["a&b"]), Code::InvalidArgument);
        assert_eq!(code(r"C:\a.exe", &["a\0b"]), Code::InvalidArgument);
        let long = "x".repeat(LONGEST);
        assert_eq!(code(r"C:\a.exe", &[&long]), Code::TooLarge);
    }
}
