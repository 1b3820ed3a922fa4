//! What a node stands for, and how its key spells that.

use std::sync::Arc;

use desktop::NodeKey;

use super::object::{Answer, Fault, Object};
use super::registry::App;
use super::vocabulary::Toolkit;

/// Something that can be a node.
#[derive(Clone)]
pub struct Element {
    pub object: Object,
    pub part: Part,
}

/// Which part of an object a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// A sheet's cell. LibreOffice makes a new object each time one is asked for, so only its place
    /// identifies it.
    Cell {
        row: usize,
        column: usize,
    },
    /// The words before the child with this index, which Firefox gives no object of their own.
    Words(usize),
}

impl From<Object> for Element {
    fn from(object: Object) -> Self {
        Self { object, part: Part::Whole }
    }
}

impl Element {
    /// The app's serial, the bus name of an embedded process, the path and the part.
    pub fn key(&self) -> NodeKey {
        let Object { link, path } = &self.object;
        let embedded = if link.toolkit == Toolkit::Embedded { link.name.as_str() } else { "" };
        let whole = format!("{} {embedded} {}", link.serial, path.as_str());
        NodeKey::new(match self.part {
            Part::Whole => whole,
            Part::Cell { row, column } => format!("{whole} {row} {column}"),
            Part::Words(index) => format!("{whole} {index}"),
        })
    }

    /// The reverse of [`key`](Self::key).
    pub async fn in_app(app: &App, key: &NodeKey) -> Answer<Self> {
        let fields: Vec<&str> = key.as_str().split(' ').collect();
        let [serial, embedded, path, part @ ..] = &fields[..] else { return Err(Fault::Gone) };
        if serial.parse() != Ok(app.serial()) {
            return Err(Fault::Gone);
        }
        let mut link = app.root().await?.link;
        if !embedded.is_empty() {
            link = Arc::new(link.embedded((*embedded).to_owned()));
        }
        let number = |field: &str| field.parse().map_err(|_| Fault::Gone);
        let part = match part {
            [row, column] => Part::Cell { row: number(row)?, column: number(column)? },
            [index] => Part::Words(number(index)?),
            _ => Part::Whole,
        };
        Ok(Self { object: Object { link, path: (*path).try_into()? }, part })
    }

    /// The object to send calls to.
    pub async fn target(&self) -> Answer<Object> {
        match self.part {
            Part::Cell { row, column } => self.object.cell(row, column).await,
            Part::Whole | Part::Words(_) => Ok(self.object.clone()),
        }
    }
}
