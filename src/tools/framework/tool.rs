//! The trait that each tool implements, and the same tool with its types erased.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use desktop::{Code, Result};
use engine::control::Access;
use engine::picture::Encoded;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::shape::Shape;
use super::{Call, arguments, schema};
use crate::gate::Secrets;

/// One thing that a model can ask for.
pub trait Tool: 'static {
    /// The name that clients call it by.
    const NAME: &str;
    /// What the model reads. It is paid for in every conversation, so it is terse.
    const DESCRIPTION: &str;
    /// What clients may assume about it.
    const HINTS: Hints;

    /// The arguments: a struct with named fields.
    ///
    /// A field's doc comment becomes its description, and `#[schemars(range(..))]` and
    /// `#[schemars(length(..))]` are enforced. A `#[serde(default)]` is published when its type
    /// is `Serialize`. Loose spellings are coerced before serde sees them.
    type Args: DeserializeOwned + JsonSchema;

    /// Refuses arguments that are each valid but do not fit together, before anything is done.
    fn check(_args: &Self::Args) -> Result<()> {
        Ok(())
    }

    /// What this call would do to the machine, for the gate to judge.
    fn access(args: &Self::Args) -> Access;

    /// Does the work. It may block, but must notice cancellation.
    fn run(args: Self::Args, call: &Call) -> Result<Reply>;
}

/// MCP's tool annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hints {
    /// It changes nothing.
    pub read_only: bool,
    /// It may destroy something.
    pub destructive: bool,
    /// Calling it twice is like calling it once.
    pub idempotent: bool,
    /// It may reach beyond this machine.
    pub open_world: bool,
}

impl Hints {
    /// Only looks.
    pub const READ_ONLY: Self = Self { read_only: true, ..Self::IDEMPOTENT };
    /// Changes something, harmlessly and repeatably.
    pub const IDEMPOTENT: Self =
        Self { read_only: false, destructive: false, idempotent: true, open_world: false };
    /// Changes something, perhaps for good.
    pub const DESTRUCTIVE: Self = Self { destructive: true, idempotent: false, ..Self::IDEMPOTENT };

    /// The same, for a tool that may reach beyond this machine.
    #[must_use]
    pub const fn open_world(self) -> Self {
        Self { open_world: true, ..self }
    }
}

/// What a tool answers.
pub struct Reply {
    /// For the model to read.
    pub text: String,
    /// Shown after the text.
    pub image: Option<Encoded>,
    /// The typed result, which is turned into JSON only for a caller that asks for it.
    data: Option<Box<dyn FnOnce() -> Value + Send>>,
}

impl Reply {
    /// The reply that tells of `result`.
    pub fn of(result: impl Display + Serialize + Send + 'static) -> Self {
        Self::new(result.to_string(), move || json!(result))
    }

    /// A reply of `text`, whose typed result `data` makes.
    pub fn new(text: String, data: impl FnOnce() -> Value + Send + 'static) -> Self {
        Self { text, image: None, data: Some(Box::new(data)) }
    }

    /// The same reply, with an image if there is one.
    #[must_use]
    pub fn with_image(self, image: Option<Encoded>) -> Self {
        Self { image, ..self }
    }

    /// The typed result. That of a tool which only has text to give is `{"text": …}`.
    pub fn into_json(self) -> Value {
        self.data.map_or_else(|| json!({ "text": self.text }), |data| data())
    }
}

impl<Text: Into<String>> From<Text> for Reply {
    fn from(text: Text) -> Self {
        Self { text: text.into(), image: None, data: None }
    }
}

/// A tool as the toolbox holds it.
pub struct Definition {
    /// See [`Tool::NAME`].
    pub name: &'static str,
    /// See [`Tool::DESCRIPTION`].
    pub description: &'static str,
    /// See [`Tool::HINTS`].
    pub hints: Hints,
    shape: fn() -> Shape,
    prepare: fn(Value) -> Result<Prepared>,
}

impl Definition {
    /// Erases a tool's types.
    pub fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            hints: T::HINTS,
            shape: Shape::of::<T::Args>,
            prepare: Prepared::of::<T>,
        }
    }

    /// The JSON Schema of the arguments, in the form that every client accepts.
    pub fn schema(&self) -> Map<String, Value> {
        schema::publish(&(self.shape)())
    }

    /// `arguments`, with each array or object that is a string of JSON opened. A string that
    /// `is_template` stands in the place of neither, since what fills it would be read as JSON.
    pub fn unquote(&self, arguments: Value, is_template: fn(&str) -> bool) -> Result<Value> {
        arguments::unquote_all(&(self.shape)(), arguments, is_template)
    }

    /// Validates a call without running it.
    pub fn prepare(&self, arguments: Value) -> Result<Prepared> {
        (self.prepare)(arguments)
    }
}

/// What a step has from a file's variables, besides its arguments.
#[derive(Default)]
pub struct Inputs {
    /// The variables that its script refers to.
    pub environment: Vec<(String, String)>,
    /// The secrets among its values.
    pub secrets: Secrets,
}

type Work = Box<dyn FnOnce(&Call) -> Result<Reply>>;

/// A call whose arguments are valid, and which has not run yet.
pub struct Prepared {
    /// The tool's name.
    pub name: &'static str,
    /// What the call would do to the machine.
    pub access: Access,
    /// The arguments, after coercion.
    pub arguments: Value,
    /// Empty unless it is a step of a file.
    pub inputs: Inputs,
    work: Work,
}

impl Prepared {
    fn of<T: Tool>(given: Value) -> Result<Self> {
        let (args, arguments) = arguments::parse::<T::Args>(T::NAME, given)?;
        T::check(&args)?;
        Ok(Self {
            name: T::NAME,
            access: T::access(&args),
            arguments,
            inputs: Inputs::default(),
            work: Box::new(move |call| T::run(args, call)),
        })
    }

    /// The same call, with `inputs`.
    #[must_use]
    pub fn with_inputs(self, inputs: Inputs) -> Self {
        Self { inputs, ..self }
    }

    /// A fault in one tool fails one call. Unwinding releases whatever the tool held.
    pub(super) fn run(self, call: &Call) -> Result<Reply> {
        let Self { name, work, inputs, .. } = self;
        let call = &Call { environment: &inputs.environment, ..*call };
        catch_unwind(AssertUnwindSafe(|| work(call))).unwrap_or_else(|_| {
            Err(Code::Io.because(format!(
                "{name} stopped on a fault in deskhand, which its log describes; \
                 check what was done before trying again"
            )))
        })
    }
}
