//! One accessible object in another process, and the calls that it answers.

use std::collections::HashMap;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use desktop::{Point, Rect};
use futures_util::future::join_all;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::address::transport::{Transport, UnixSocket};
use zbus::{Connection, DynamicType, OwnedObjectPath, Type, Variant, as_variant, fdo};

use super::bulk::{Bulk, BulkProperties, Facts};
use super::vocabulary::{Kind, Reference, Relation, State, Toolkit};

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const APPLICATION: &str = "org.a11y.atspi.Application";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const EDITABLE_TEXT: &str = "org.a11y.atspi.EditableText";
pub const HYPERTEXT: &str = "org.a11y.atspi.Hypertext";
pub const SELECTION: &str = "org.a11y.atspi.Selection";
pub const TABLE: &str = "org.a11y.atspi.Table";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const VALUE: &str = "org.a11y.atspi.Value";
pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

const ROOT_PATH: &str = "/org/a11y/atspi/accessible/root";
const NULL_PATH: &str = "/org/a11y/atspi/null";

/// No window reaches this far, so a position beyond it is a toolkit's way to say "nowhere".
const FARTHEST: i32 = 1 << 29;

/// What a call gives.
pub type Answer<T> = Result<T, Fault>;

/// Why a call gave nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The object or its app no longer exists.
    Gone,
    /// It lacks the interface, or declined.
    Refused,
}

impl From<zbus::Error> for Fault {
    fn from(error: zbus::Error) -> Self {
        match error {
            zbus::Error::InputOutput(_) => Self::Gone,
            zbus::Error::FDO(error) => match *error {
                fdo::Error::UnknownObject(_)
                | fdo::Error::ServiceUnknown(_)
                | fdo::Error::NameHasNoOwner(_)
                | fdo::Error::NoReply(_)
                | fdo::Error::Disconnected(_) => Self::Gone,
                _ => Self::Refused,
            },
            _ => Self::Refused,
        }
    }
}

/// The way to one process's objects.
#[derive(Clone)]
pub struct Link {
    /// Our own number for the app, which a restarted bus cannot give to another.
    pub serial: u64,
    /// The process's name on the bus.
    pub name: String,
    pub toolkit: Toolkit,
    pub bus: Connection,
    /// The app's own socket, which halves the cost of a call.
    pub direct: Option<Direct>,
    /// Only for the objects of one read.
    pub bulk: Option<Arc<Bulk>>,
}

/// A connection straight to an app, and where to get another.
#[derive(Clone)]
pub struct Direct {
    pub address: String,
    pub connection: Connection,
}

impl Direct {
    /// Connects to an address that an app gave, if it is a local socket.
    pub async fn open(address: String) -> Option<Self> {
        if !address.starts_with("unix:") {
            return None;
        }
        let connection = zbus::connection::Builder::address(&*address).p2p().build().await.ok()?;
        Some(Self { address, connection })
    }

    /// A second connection to the same app, and our end of its socket.
    pub async fn another(&self) -> Option<(Self, UnixStream)> {
        let address: zbus::Address = self.address.parse().ok()?;
        let Transport::Unix(unix) = address.transport() else { return None };
        let UnixSocket::File(path) = unix.path() else { return None };
        let socket = tokio::net::UnixStream::connect(path).await.ok()?.into_std().ok()?;
        let builder = zbus::connection::Builder::unix_stream(socket.try_clone().ok()?);
        let connection = builder.p2p().build().await.ok()?;
        Some((Self { address: self.address.clone(), connection }, socket))
    }
}

impl Link {
    /// The way to another process, whose objects are shown inside this one's windows.
    pub fn embedded(&self, name: String) -> Self {
        Self { name, toolkit: Toolkit::Embedded, direct: None, bulk: None, ..self.clone() }
    }
}

/// An accessible object. Nothing about it is kept: every method asks the app, or a bulk read just made.
#[derive(Clone)]
pub struct Object {
    pub link: Arc<Link>,
    pub path: OwnedObjectPath,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
            && self.link.serial == other.link.serial
            && self.link.name == other.link.name
    }
}

impl Object {
    /// The object that stands for the whole app.
    pub fn root(link: Arc<Link>) -> Self {
        Self { link, path: zbus::ObjectPath::from_static_str_unchecked(ROOT_PATH).into() }
    }

    pub fn toolkit(&self) -> Toolkit {
        self.link.toolkit
    }

    /// The same object, which with all that it leads to answers from `bulk` where it can.
    pub fn with(&self, bulk: Bulk) -> Self {
        let link = Link { bulk: Some(Arc::new(bulk)), ..Link::clone(&self.link) };
        Self { link: Arc::new(link), path: self.path.clone() }
    }

    /// Asks its app about all of its objects at once.
    pub async fn read_bulk(&self) -> Answer<BulkProperties> {
        let path = zbus::ObjectPath::from_static_str_unchecked("/org/a11y/atspi/cache").into();
        let cache = Self { path, ..self.clone() };
        let body = cache.send("org.a11y.atspi.Cache", "GetItems", &()).await?.body();
        Ok(BulkProperties::of(body.deserialize()?))
    }

    /// Its children, where a bulk read has told them or `count` more objects make one worth while.
    pub async fn children_in_bulk(&self, count: usize) -> Option<Vec<Self>> {
        let read = async || {
            // An answer too long for D-Bus costs the connection that it comes over.
            let (direct, _) = self.link.direct.as_ref()?.another().await?;
            let link = Arc::new(Link { direct: Some(direct), ..Link::clone(&self.link) });
            Self::root(link).read_bulk().await.ok()
        };
        self.link.bulk.as_ref()?.meet(count, async || read().await.unwrap_or_default()).await;
        let children = self.facts()?.children.as_ref()?;
        Some(children.iter().filter_map(|child| self.resolve(child.clone())).collect())
    }

    /// How many objects its bulk read told of, if one has been made.
    pub fn bulk_size(&self) -> Option<usize> {
        Some(self.link.bulk.as_ref()?.properties()?.size())
    }

    fn facts(&self) -> Option<&Facts> {
        self.link.bulk.as_ref()?.properties()?.get(&self.path)
    }

    pub async fn call<R>(
        &self,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Answer<R>
    where
        R: DeserializeOwned + Type,
    {
        Ok(self.send(interface, method, arguments).await?.body().deserialize()?)
    }

    /// Calls a method that answers whether it did its work.
    pub async fn request(
        &self,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Answer<()> {
        let reply = self.send(interface, method, arguments).await?;
        // Qt answers some of these with nothing.
        let done = reply.body().deserialize().unwrap_or(true);
        if done { Ok(()) } else { Err(Fault::Refused) }
    }

    /// Reads one property. `GetAll` would save calls, but it crashes Qt 5.
    pub async fn get<R>(&self, interface: &'static str, property: &'static str) -> Answer<R>
    where
        R: DeserializeOwned + Type,
    {
        let body = self.send(PROPERTIES, "Get", &(interface, property)).await?.body();
        Ok(body.deserialize::<as_variant::Deserialize<R>>()?.0)
    }

    async fn send(
        &self,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Answer<zbus::Message> {
        let (connection, destination) = match &self.link.direct {
            Some(direct) => (&direct.connection, None),
            None => (&self.link.bus, Some(self.link.name.as_str())),
        };
        let call =
            connection.call_method(destination, &self.path, Some(interface), method, arguments);
        // Boxed, so that a visit, which may make any of twenty calls, stays small.
        Ok(Box::pin(call).await?)
    }

    /// Calls a method that names another object.
    pub async fn follow(
        &self,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Answer<Self> {
        self.resolve(self.call(interface, method, arguments).await?).ok_or(Fault::Refused)
    }

    fn resolve(&self, (name, path): Reference) -> Option<Self> {
        let link = if name.is_empty() || name == self.link.name {
            self.link.clone()
        } else {
            Arc::new(self.link.embedded(name))
        };
        (path.as_str() != NULL_PATH).then_some(Self { link, path })
    }

    pub async fn kind(&self) -> Answer<Kind> {
        let kind = match self.facts() {
            Some(facts) => facts.kind,
            None => Kind(self.call(ACCESSIBLE, "GetRole", &()).await?),
        };
        let may_be_masked = kind == Kind::TEXT && self.toolkit() == Toolkit::Gtk4;
        Ok(if may_be_masked && self.is_masked().await { Kind::PASSWORD_TEXT } else { kind })
    }

    /// GTK 4 calls an entry that hides its text plain text, and hands that text out. Only the calls
    /// that go through its layout answer with the dots that it shows.
    async fn is_masked(&self) -> bool {
        const CHARACTER: u32 = 0;
        let (shown, held) = futures_util::join!(
            self.call::<(String, i32, i32)>(TEXT, "GetStringAtOffset", &(0, CHARACTER)),
            self.call::<i32>(TEXT, "GetCharacterAtOffset", &0),
        );
        let shown = shown.ok().and_then(|(shown, ..)| shown.chars().next());
        let held = held.ok().and_then(|held| char::from_u32(held.try_into().ok()?));
        shown.zip(held).is_some_and(|(shown, held)| held != '\0' && shown != held)
    }

    /// Its states. Every object has them, so no answer means that it is gone.
    pub async fn state(&self) -> Answer<State> {
        let state = match self.facts() {
            Some(facts) => facts.state,
            None => {
                let words = self.call::<Vec<u32>>(ACCESSIBLE, "GetState", &()).await;
                State::from_words(&words.map_err(|_| Fault::Gone)?)
            }
        };
        if state.contains(State::DEFUNCT) { Err(Fault::Gone) } else { Ok(state) }
    }

    pub async fn name(&self) -> String {
        let name = match self.facts() {
            Some(facts) => facts.name.clone(),
            None => self.get(ACCESSIBLE, "Name").await.unwrap_or_default(),
        };
        if self.toolkit().is_placeholder_name(&name) { String::new() } else { name }
    }

    /// Asking first spares the app's log the warning that ATK prints for a missing interface.
    pub async fn offers(&self, interface: &str) -> bool {
        let offered: Answer<Vec<String>> = self.call(ACCESSIBLE, "GetInterfaces", &()).await;
        offered.is_ok_and(|offered| offered.iter().any(|each| each == interface))
    }

    pub async fn attributes(&self) -> HashMap<String, String> {
        self.call(ACCESSIBLE, "GetAttributes", &()).await.unwrap_or_default()
    }

    /// Where it is in the app's own coordinates, or an empty rectangle.
    pub async fn extents(&self) -> Rect {
        self.try_extents().await.unwrap_or_default()
    }

    pub async fn try_extents(&self) -> Answer<Rect> {
        self.call(COMPONENT, "GetExtents", &self.toolkit().coordinates()).await.map(placed)
    }

    /// Where it is, counted from the corner of the window or popup that shows it.
    pub async fn extents_in_window(&self) -> Rect {
        self.call(COMPONENT, "GetExtents", &1_u32).await.map(placed).unwrap_or_default()
    }

    /// What it says lies at `point`: a child with some toolkits, the deepest element with others.
    pub async fn at(&self, point: Point) -> Answer<Self> {
        let place = (point.x, point.y, self.toolkit().coordinates());
        self.follow(COMPONENT, "GetAccessibleAtPoint", &place).await
    }

    pub async fn child_count(&self) -> usize {
        match self.facts().and_then(|facts| facts.child_count) {
            Some(count) => count,
            None => self.count(ACCESSIBLE, "ChildCount").await.unwrap_or(0),
        }
    }

    /// Reads a property that counts something.
    pub async fn count(&self, interface: &'static str, property: &'static str) -> Answer<usize> {
        usize::try_from(self.get::<i32>(interface, property).await?).map_err(|_| Fault::Refused)
    }

    /// All its children. Count them first if it may be a table: a sheet has two billion.
    pub async fn children(&self) -> Vec<Self> {
        let children = match self.facts().and_then(|facts| facts.children.clone()) {
            Some(children) => children,
            None => self.call(ACCESSIBLE, "GetChildren", &()).await.unwrap_or_default(),
        };
        children.into_iter().filter_map(|child| self.resolve(child)).collect()
    }

    pub async fn child(&self, index: usize) -> Answer<Self> {
        self.follow(ACCESSIBLE, "GetChildAtIndex", &wire(index)).await
    }

    pub async fn cell(&self, row: usize, column: usize) -> Answer<Self> {
        self.follow(TABLE, "GetAccessibleAt", &(wire(row), wire(column))).await
    }

    /// The object behind the U+FFFC with this index in its text.
    pub async fn embedded(&self, index: usize) -> Answer<Self> {
        if self.toolkit().has_inline_text() {
            return self.child(index).await;
        }
        let link = self.follow(HYPERTEXT, "GetLink", &wire(index)).await?;
        link.follow("org.a11y.atspi.Hyperlink", "GetObject", &0).await
    }

    pub async fn parent(&self) -> Answer<Self> {
        let parent = self.resolve(self.get(ACCESSIBLE, "Parent").await?);
        parent.filter(|parent| parent.path.as_str() != ROOT_PATH).ok_or(Fault::Refused)
    }

    /// The objects around it, nearest first, up to its frame.
    pub async fn ancestors(&self) -> Vec<Self> {
        let mut ancestors: Vec<Self> = Vec::new();
        while ancestors.len() < desktop::Tree::DEPTH_LIMIT
            && let Ok(parent) = ancestors.last().unwrap_or(self).parent().await
        {
            ancestors.push(parent);
        }
        ancestors
    }

    pub async fn index_in_parent(&self) -> Answer<i32> {
        self.call(ACCESSIBLE, "GetIndexInParent", &()).await
    }

    pub async fn related(&self, relation: Relation) -> Vec<Self> {
        let relations: Vec<(u32, Vec<Reference>)> =
            self.call(ACCESSIBLE, "GetRelationSet", &()).await.unwrap_or_default();
        let wanted = relations.into_iter().filter(|(kind, _)| *kind == relation as u32);
        wanted.flat_map(|(_, others)| others).filter_map(|other| self.resolve(other)).collect()
    }

    pub async fn labelled_by(&self) -> Option<Self> {
        self.related(Relation::LabelledBy).await.into_iter().next()
    }

    pub async fn description(&self) -> String {
        self.get(ACCESSIBLE, "Description").await.unwrap_or_default()
    }

    /// The names of its first `limit` actions.
    pub async fn action_names(&self, limit: usize) -> Answer<Vec<String>> {
        let count = self.count(ACTION, "NActions").await?.min(limit);
        let names = join_all((0..count).map(|index| self.action_name(index))).await;
        Ok(names.into_iter().map(Result::unwrap_or_default).collect())
    }

    pub async fn action_name(&self, index: usize) -> Answer<String> {
        self.call(ACTION, "GetName", &wire(index)).await
    }

    /// Its number, with the least and the greatest that it may be.
    pub async fn number(&self) -> Answer<(f64, desktop::Range)> {
        let (value, min, max) = futures_util::try_join!(
            self.get(VALUE, "CurrentValue"),
            self.get(VALUE, "MinimumValue"),
            self.get(VALUE, "MaximumValue"),
        )?;
        Ok((value, desktop::Range { min, max }))
    }

    pub async fn set_number(&self, number: f64) -> Answer<()> {
        self.request(PROPERTIES, "Set", &(VALUE, "CurrentValue", Variant::from(number))).await
    }
}

/// An index or a count as AT-SPI takes it.
pub fn wire(number: usize) -> i32 {
    i32::try_from(number).unwrap_or(i32::MAX)
}

/// The rectangle in an answer, or an empty one if it names no real place.
pub fn placed((x, y, width, height): (i32, i32, i32, i32)) -> Rect {
    let is_real = x > -FARTHEST && y > -FARTHEST && width > 0 && height > 0;
    if is_real { Rect::sized(x, y, width, height) } else { Rect::default() }
}
