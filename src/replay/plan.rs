//! A step file with its variables and its rows.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use desktop::Code;
use engine::control::Access;

use super::file::{Step, StepFile};
use super::rows::Table;
use super::variables::{self, Values, Variables};
use super::{Document, arguments};
use crate::tools::{Prepared, Toolbox};

pub struct Plan {
    pub file: StepFile,
    pub table: Option<Table>,
    /// The rows to run, counted from 1. Without a table there is one.
    pub rows: RangeInclusive<usize>,
    variables: Variables,
}

impl Plan {
    pub fn new(
        document: &Document,
        settings: &[(String, String)],
        data: Option<&Path>,
        first_row: usize,
    ) -> Result<Self> {
        let file = document.steps()?;
        ensure!(
            file.has_variables || settings.is_empty() && data.is_none(),
            "{} is a version 1 file, in which ${{…}} is plain text; for --set and --data, write \
             it as {{\"version\": 2, \"steps\": […]}}",
            file.path.display()
        );
        let wanted = file.names_used().map(variables::key).collect();
        let table = data.map(|path| Table::read(path, &wanted)).transpose()?;
        let last_row = table.as_ref().map_or(1, |table| table.rows.len());
        ensure!(first_row <= last_row, "--from-row is {first_row}, and the last row is {last_row}");
        let variables = Variables::resolve(&file, settings, table.as_ref())?;
        Ok(Self { file, table, rows: first_row..=last_row, variables })
    }

    /// Refuses a step that is not valid, or not allowed, with the values of any row. Otherwise it
    /// says what the run may do to the machine.
    pub fn check(&self, toolbox: &Toolbox) -> Result<Access> {
        let mut access = Access::Status;
        for row in self.rows.clone() {
            let values = self.values(row);
            let is_unchecked = |step: &&Step| row == *self.rows.start() || step.has_variables();
            for step in self.file.steps.iter().filter(is_unchecked) {
                let prepared = self.prepare(step, &values, toolbox).map_err(|error| {
                    let table = self.table.as_ref().filter(|_| step.has_variables());
                    let with = table.map(|table| {
                        let (path, line) = (table.path.display(), table.rows[row - 1].line);
                        format!(", with row {row} of {path} (line {line})")
                    });
                    let (place, problem) =
                        (self.file.place(step), values.secrets().hide(&error.message));
                    let code = error.code.as_str();
                    anyhow!("{place}{}: {code}: {problem}", with.unwrap_or_default())
                })?;
                access = access.max(prepared.access);
            }
        }
        Ok(access)
    }

    pub(super) fn values(&self, row: usize) -> Values<'_> {
        self.variables.in_row(self.table.as_ref().map_or(&[], |table| &table.rows[row - 1].values))
    }

    pub(super) fn prepare(
        &self,
        step: &Step,
        values: &Values,
        toolbox: &Toolbox,
    ) -> desktop::Result<Prepared> {
        let refuse = |message| Err(Code::InvalidArgument.because(message));
        if step.tool == "Batch" {
            return refuse("a step cannot be a Batch; put its steps in its place");
        }
        if step.variables.is_none() {
            return toolbox.prepare_step(&step.tool, step.templates.clone());
        }
        let (arguments, inputs) = arguments::fill(&step.tool, &step.templates, values)?;
        let prepared = toolbox.prepare_step(&step.tool, arguments)?;
        let is_given = |name| !prepared.arguments[name].is_null();
        let has_labels = prepared.arguments["labels"].get(0).is_some();
        if is_given("label") || is_given("from_label") || has_labels {
            return refuse("a label lasts only as long as the server that gave it; write a target");
        }
        Ok(prepared.with_inputs(inputs))
    }
}
