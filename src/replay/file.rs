//! Reads a step file. Version 1 is the steps of a `Batch`; version 2 adds variables and comments.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use desktop::did_you_mean;
use jsonc_parser::ast::{self, Object};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::{Value, json};

use super::source::Source;
use super::{arguments, variables};
use crate::tools::{self, Definition};

pub const VERSION: u32 = 2;
pub const MOST_STEPS: usize = 10_000;

/// JSON with comments and trailing commas. Anything looser would let a slip change a step.
const DIALECT: ParseOptions = ParseOptions {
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

/// A file that is well-formed JSON.
pub struct Document<'a> {
    path: &'a Path,
    source: &'a Source,
    root: ast::Value<'a>,
}

pub struct StepFile {
    pub path: PathBuf,
    /// In version 1, `${…}` is plain text.
    pub has_variables: bool,
    /// By key. A variable that is `null` has none.
    pub defaults: BTreeMap<String, Option<String>>,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// Counted from 1.
    pub number: usize,
    pub line: usize,
    pub tool: String,
    pub templates: Value,
    /// Those that it uses. `None` if its strings are not templates.
    pub variables: Option<Vec<String>>,
    pub comment: Option<String>,
}

impl Step {
    pub fn has_variables(&self) -> bool {
        self.variables.as_ref().is_some_and(|names| !names.is_empty())
    }
}

impl StepFile {
    /// Where `step` is, to start a message with.
    pub fn place(&self, step: &Step) -> String {
        format!("{}, line {} (step {})", self.path.display(), step.line, step.number)
    }

    /// Each use of a variable.
    pub fn uses(&self) -> impl Iterator<Item = (&Step, &str)> {
        self.steps
            .iter()
            .flat_map(|step| step.variables.iter().flatten().map(move |name| (step, &**name)))
    }

    pub fn names_used(&self) -> impl Iterator<Item = &str> {
        self.uses().map(|(_, name)| name)
    }
}

impl<'a> Document<'a> {
    pub fn parse(path: &'a Path, source: &'a Source) -> Result<Self> {
        let invalid = || format!("{} is not valid JSON", path.display());
        let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &DIALECT);
        let root =
            parsed.with_context(invalid)?.value.context("it is empty").with_context(invalid)?;
        Ok(Self { path, source, root })
    }

    /// The arguments of the `Batch` that it is, if it states neither a version nor variables.
    pub fn as_batch(&self) -> Option<Value> {
        let states = |name| self.root.as_object().is_some_and(|file| file.get(name).is_some());
        let steps =
            (!states("version") && !states("variables")).then(|| self.root.clone().into())?;
        Some(if matches!(steps, Value::Array(_)) { json!({ "steps": steps }) } else { steps })
    }

    pub fn steps(&self) -> Result<StepFile> {
        let (mut steps, mut has_variables, mut defaults) = (&self.root, false, BTreeMap::new());
        if let ast::Value::Object(file) = &self.root {
            has_variables = self.version(file)? == VERSION;
            self.check_fields(file, &["version", "variables", "steps", "comment"])?;
            if let Some(variables) = file.get("variables") {
                if !has_variables {
                    return Err(self.fault(variables, "variables need \"version\": 2"));
                }
                defaults = self.defaults(&variables.value)?;
            }
            steps =
                &file.get("steps").ok_or_else(|| self.fault(file, "it has no \"steps\""))?.value;
        }
        let steps =
            steps.as_array().ok_or_else(|| self.fault(steps, "the steps must be an array"))?;
        if let Some(extra) = steps.elements.get(MOST_STEPS) {
            return Err(self.fault(extra, format!("a file holds up to {MOST_STEPS} steps")));
        }
        let tools = tools::all();
        let steps = (steps.elements.iter().zip(1..))
            .map(|(step, number)| self.step(step, number, has_variables.then_some(&tools)))
            .collect::<Result<_>>()?;
        Ok(StepFile { path: self.path.to_owned(), has_variables, defaults, steps })
    }

    fn version(&self, file: &Object) -> Result<u32> {
        let Some(version) = file.get("version") else { return Ok(1) };
        let written = version.value.text(&self.source.text);
        let number = written.trim_matches('"').parse::<f64>();
        (1..=VERSION).find(|&known| number == Ok(known.into())).ok_or_else(|| {
            let written = engine::text::escaped(written);
            self.fault(
                version,
                format!("version {written} is unknown; this deskhand reads 1 and {VERSION}"),
            )
        })
    }

    fn defaults(&self, variables: &ast::Value) -> Result<BTreeMap<String, Option<String>>> {
        let not_object = || self.fault(variables, "\"variables\" must be an object");
        let mut defaults = BTreeMap::new();
        for variable in &variables.as_object().ok_or_else(not_object)?.properties {
            let name = variable.name.as_str();
            let default = match &variable.value {
                ast::Value::NullKeyword(_) => None,
                ast::Value::StringLit(text) => Some(text.value.to_string()),
                ast::Value::Array(_) | ast::Value::Object(_) => {
                    return Err(
                        self.fault(variable, format!("the variable {name} must be text or null"))
                    );
                }
                // As it is written, so that 1.50 keeps its zero.
                other => Some(other.text(&self.source.text).to_owned()),
            };
            if defaults.insert(variables::key(name), default).is_some() {
                return Err(self.fault(variable, format!("the variable {name} is given twice")));
            }
        }
        Ok(defaults)
    }

    /// `tools` are given if its strings are templates.
    fn step(
        &self,
        step: &ast::Value,
        number: usize,
        tools: Option<&Vec<Definition>>,
    ) -> Result<Step> {
        let malformed = || self.fault(step, r#"a step is {"tool": "Click", "args": {…}}"#);
        let fields = step.as_object().ok_or_else(malformed)?;
        self.check_fields(fields, &["tool", "args", "comment"])?;
        let tool = fields.get_string("tool").ok_or_else(malformed)?.value.to_string();
        let mut templates =
            fields.get("args").map_or(Value::Null, |args| args.value.clone().into());
        let mut variables = None;
        if let Some(tool) = tools.into_iter().flatten().find(|known| known.name == tool) {
            let has_variable = |text: &str| text.contains("${");
            let fault = |error: desktop::Error| self.fault(step, error.message);
            templates = tool.unquote(templates, has_variable).map_err(fault)?;
            variables = Some(arguments::variables(&templates).map_err(fault)?);
        }
        let comment = fields.get_string("comment").map(|text| text.value.to_string());
        Ok(Step {
            number,
            line: self.source.line(step.start()),
            tool,
            templates,
            variables,
            comment,
        })
    }

    fn check_fields(&self, object: &Object, known: &[&str]) -> Result<()> {
        for (index, field) in object.properties.iter().enumerate() {
            let name = field.name.as_str();
            if !known.contains(&name) {
                let (all, hint) = (known.join(", "), did_you_mean(name, known.iter().copied()));
                return Err(self.fault(field, format!("{name:?} is not one of {all}{hint}")));
            }
            if object.properties[..index].iter().any(|earlier| earlier.name.as_str() == name) {
                return Err(self.fault(field, format!("{name:?} is given twice")));
            }
        }
        Ok(())
    }

    fn fault(&self, node: &impl Ranged, message: impl Display) -> Error {
        anyhow!("{}, line {}: {message}", self.path.display(), self.source.line(node.start()))
    }
}
