//! Puts deskhand's entry into the text of a client's settings, and keeps every other byte.

use anyhow::{Context, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::client::Client;

const NAME: &str = "deskhand";

/// JSON with the comments and trailing commas that editors allow, and no other liberty.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Copy)]
pub enum Format {
    /// `typed` entries say that their transport is stdio.
    Json {
        table: &'static str,
        typed: bool,
    },
    Toml,
}

pub struct Entry {
    pub client: Client,
    pub program: String,
    /// What follows `serve`.
    pub flags: Vec<String>,
    /// The settings file, which takes the place of any that the flags name.
    pub config: Option<String>,
    /// Whether the settings file would have `serve` listen on the network instead.
    pub must_ask_for_stdio: bool,
}

impl Entry {
    pub fn add_to(&self, settings: &str) -> Result<String> {
        match self.client.format() {
            Format::Json { table, typed } => self.add_to_json(settings, table, typed),
            Format::Toml => self.add_to_toml(settings),
        }
    }

    fn add_to_json(&self, settings: &str, table: &str, typed: bool) -> Result<String> {
        let root =
            CstRootNode::parse(settings, &JSON_WITH_COMMENTS).context("it is not valid JSON")?;
        let entry = root
            .object_value_or_create()
            .and_then(|top| top.object_value_or_create(table)?.object_value_or_create(NAME))
            .with_context(|| format!("{table}.{NAME} cannot be an object in it"))?;
        anyhow::ensure!(entry.get("url").is_none(), "its {NAME} entry is a remote server");
        let set = |name, value: CstInputValue| match entry.get(name) {
            Some(property) => property.set_value(value),
            None => drop(entry.append(name, value)),
        };

        let old = entry.array_value("args").map(|args| args.elements()).unwrap_or_default();
        let old = old.iter().filter_map(|arg| arg.as_string_lit()?.decoded_value().ok());
        if typed {
            set("type", "stdio".into());
        }
        set("command", self.program.as_str().into());
        if let Some(arguments) = self.arguments_instead_of(old.collect()) {
            set("args", arguments.into());
        }
        for name in self.client.withheld_variables() {
            let env = entry.object_value_or_create("env").context("its env is not an object")?;
            if env.get(name).is_none() {
                env.append(name, format!("${name}").into());
            }
        }
        if let Some((name, limit)) = self.client.timeout().filter(|it| entry.get(it.0).is_none()) {
            entry.append(name, CstInputValue::Number(limit.to_string()));
        }
        Ok(root.to_string())
    }

    fn add_to_toml(&self, settings: &str) -> Result<String> {
        let mut document: DocumentMut =
            settings.parse().map_err(|error: toml_edit::TomlError| {
                anyhow!("it is not valid TOML: {}", error.message())
            })?;
        let entry = subtable(document.as_table_mut(), "mcp_servers")
            .and_then(|servers| subtable(servers, NAME))
            .with_context(|| format!("mcp_servers.{NAME} cannot be a table in it"))?;
        anyhow::ensure!(!entry.contains_key("url"), "its {NAME} entry is a remote server");

        let old = entry.get("args").and_then(Item::as_array).into_iter().flatten();
        let old = old.filter_map(|arg| arg.as_str().map(String::from)).collect();
        if entry.get("command").and_then(Item::as_str) != Some(&self.program) {
            entry.insert("command", self.program.as_str().into());
        }
        if let Some(arguments) = self.arguments_instead_of(old) {
            entry.insert("args", Array::from_iter(arguments).into());
        }
        let passed = entry.entry("env_vars").or_insert(Array::new().into());
        let passed = passed.as_array_mut().context("its env_vars is not a list")?;
        for name in self.client.withheld_variables() {
            if !passed.iter().any(|known| known.as_str() == Some(name)) {
                passed.push(name);
            }
        }
        if let Some((name, limit)) = self.client.timeout() {
            entry.entry(name).or_insert(i64::from(limit).into());
        }
        let text = document.to_string();
        // The editor writes every line end as LF.
        Ok(if settings.contains("\r\n") {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        })
    }

    /// `None` if they stay as they are. Flags such as `--read-only` go only when others are given.
    fn arguments_instead_of(&self, old: Vec<String>) -> Option<Vec<String>> {
        let old_flags = old.iter().position(|arg| arg == "serve").map(|serve| &old[serve + 1..]);
        let flags = old_flags.filter(|_| self.flags.is_empty()).unwrap_or(&self.flags);
        let mut new = [&["serve".to_owned()], flags].concat();
        if let Some(file) = &self.config {
            if let Some(at) = new.iter().position(|flag| flag == "--config") {
                new.drain(at..new.len().min(at + 2));
            }
            new.retain(|flag| !flag.starts_with("--config="));
            new.push(format!("--config={file}"));
        }
        if self.must_ask_for_stdio && !flags.iter().any(|flag| flag.starts_with("--transport")) {
            new.push("--transport=stdio".to_owned());
        }
        (new != old).then_some(new)
    }
}

fn subtable<'a>(parent: &'a mut dyn TableLike, name: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, table.into());
    }
    parent.get_mut(name)?.as_table_like_mut()
}
