//! The settings' flags, made from the table of settings.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::config::Flags;
use crate::config::keys::{self, Group, Key};

/// For a command that runs tools in this process.
pub type LocalFlags = SettingFlags<false>;

/// For a command that may also listen.
pub type ServerFlags = SettingFlags<true>;

pub struct SettingFlags<const NETWORK: bool>(HashMap<&'static str, String>);

impl<const NETWORK: bool> SettingFlags<NETWORK> {
    pub fn with_config(self, config: Option<PathBuf>) -> Flags {
        Flags { config, values: self.0 }
    }

    fn flags() -> impl Iterator<Item = (&'static Group, &'static Key, &'static str)> {
        let groups =
            keys::GROUPS.iter().filter(|group| NETWORK || group.title != keys::NETWORK.title);
        groups.flat_map(|group| {
            group.keys.iter().filter_map(move |key| Some((group, key, key.flag?)))
        })
    }
}

impl<const NETWORK: bool> Args for SettingFlags<NETWORK> {
    fn augment_args(command: Command) -> Command {
        Self::flags().fold(command, |command, (group, key, flag)| {
            let arg = Arg::new(flag).long(flag).help_heading(group.title).help(key.help);
            match (key.value_name, key.opposite) {
                (Some(value), _) if key.default.is_empty() => command.arg(arg.value_name(value)),
                // Given to clap, the default would hide the environment and the file.
                (Some(value), _) => command.arg(
                    arg.value_name(value).help(format!("{} [default: {}]", key.help, key.default)),
                ),
                (None, None) => command.arg(arg.action(ArgAction::SetTrue)),
                (None, Some(opposite)) => command.arg(arg.action(ArgAction::SetTrue)).arg(
                    Arg::new(opposite)
                        .long(opposite)
                        .action(ArgAction::SetTrue)
                        .overrides_with(flag)
                        .help_heading(group.title)
                        .help(format!("Turn --{flag} off; it is on by default")),
                ),
            }
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const NETWORK: bool> FromArgMatches for SettingFlags<NETWORK> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let value = |key: &Key, flag| {
            if key.value_name.is_some() {
                matches.get_one::<String>(flag).cloned()
            } else if key.opposite.is_some_and(|opposite| matches.get_flag(opposite)) {
                Some(false.to_string())
            } else {
                matches.get_flag(flag).then(|| true.to_string())
            }
        };
        Ok(Self(
            Self::flags().filter_map(|(_, key, flag)| Some((flag, value(key, flag)?))).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
