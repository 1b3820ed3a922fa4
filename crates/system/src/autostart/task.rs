//! The definition of a logon task, in Task Scheduler's XML.

use desktop::{Code, Result};

use super::Service;
use crate::text::escape_markup;

/// The task runs unelevated on the user's desktop. The defaults that it overrides would stop it
/// after 72 hours or on battery, and give it and every app that it starts a low priority.
pub(super) fn definition(service: &Service, user: &str) -> Result<String> {
    if let Some(word) = service.command.iter().find(|word| word.contains(['%', '"'])) {
        let reason = format!("a scheduled task cannot take {word}, which has a % or a \" in it");
        return Err(Code::InvalidArgument.because(reason));
    }
    let words: Vec<_> = service.command.iter().map(|word| quote(word)).collect();
    let command = escape_markup(&words.join(" "));
    // A console program that the scheduler starts gets a window, unless its console is headless.
    Ok(format!(
        r#"<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>deskhand MCP server</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="User">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>%SystemRoot%\System32\conhost.exe</Command>
      <Arguments>--headless {command}</Arguments>
    </Exec>
  </Actions>
</Task>"#
    ))
}

/// Backslashes count double before a closing quote.
fn quote(word: &str) -> String {
    let trailing = &word[word.trim_end_matches('\\').len()..];
    format!("\"{word}{trailing}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(command: &[&str]) -> Result<String> {
        let command = command.iter().map(|word| (*word).to_owned()).collect();
        definition(&Service { command, needs_desktop: true }, "S-1-5-21-7")
    }

    #[test]
    fn the_task_starts_unelevated_when_its_user_logs_on() {
        let xml = task(&["deskhand.exe"]).unwrap();
        assert!(xml.contains("<LogonTrigger><UserId>S-1-5-21-7<"), "{xml}");
        assert!(xml.contains("<RunLevel>LeastPrivilege<"), "{xml}");
    }

    #[test]
    fn paths_stay_text_in_the_xml_and_on_the_command_line() {
        let xml = task(&[r"C:\R&D <new>\deskhand.exe", r"D:\"]).unwrap();
        let expected =
            r#"<Arguments>--headless "C:\R&amp;D &lt;new&gt;\deskhand.exe" "D:\\"</Arguments>"#;
        assert!(xml.contains(expected), "{xml}");
    }

    #[test]
    fn a_path_that_the_scheduler_would_expand_is_refused() {
        assert_eq!(task(&[r"C:\%TEMP%\deskhand.exe"]).unwrap_err().code, Code::InvalidArgument);
    }
}
