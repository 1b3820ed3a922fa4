//! Puts targets and a window's name in the place of a call's labels and points.

use desktop::Point;
use engine::By;
use engine::describe::{Description, Purpose, Scene};
use serde_json::{Map, Value, json};

const POSITIONAL: &str = "Only its position tells this element from others. Check the target.";
const POINT: &str = "No element stands for this point, so it holds only while the layout does.";
const LABEL: &str = "No target was found for this label. Write one in its place.";

pub struct Places<'a> {
    scene: &'a Scene,
    pub arguments: Map<String, Value>,
    /// Those of the targets that were made.
    windows: Vec<Option<String>>,
    pub comment: Option<&'static str>,
    pub element: Option<(By, String)>,
    pub points: Vec<Point>,
}

impl<'a> Places<'a> {
    pub fn rewrite(tool: &str, arguments: Value, scene: &'a Scene) -> Self {
        let arguments = if let Value::Object(fields) = arguments { fields } else { Map::new() };
        let (windows, comment, element, points) = Default::default();
        let mut places = Self { scene, arguments, windows, comment, element, points };
        match tool {
            "Click" | "Act" => places.place("", Purpose::Pointing),
            "Type" => places.typing(),
            "Scroll" => places.place("", Purpose::Scrolling),
            "Move" => places.movement(),
            "MultiSelect" | "MultiEdit" => places.lists(tool == "MultiEdit"),
            "App" | "Shortcut" | "Window" => {}
            _ => return places,
        }
        places.window(tool);
        places
    }

    /// Leaves one of `label`, `target` and `loc`, after `prefix`.
    fn place(&mut self, prefix: &str, purpose: Purpose) {
        let Some(by) = self.by(prefix) else { return };
        let target = self.target(&by, purpose);
        self.set(prefix, by, target);
    }

    /// The way that the call named its place. A label beats a target, and a target beats a point.
    fn by(&self, prefix: &str) -> Option<By> {
        let given = |name| self.arguments.get(&format!("{prefix}{name}"));
        ["label", "target", "loc"].into_iter().find_map(|name| by(given(name)?))
    }

    fn set(&mut self, prefix: &str, by: By, target: Option<String>) {
        for name in ["label", "target", "loc"] {
            self.arguments.shift_remove(&format!("{prefix}{name}"));
        }
        let (name, value) = match (target, by) {
            (Some(target), _) => ("target", target.into()),
            (None, By::Target(target)) => ("target", target.to_string().into()),
            (None, By::Label(label)) => {
                self.comment = Some(LABEL);
                ("label", label.into())
            }
            (None, By::Point(point)) => {
                self.keep(point);
                ("loc", json!([point.x, point.y]))
            }
        };
        self.arguments.insert(format!("{prefix}{name}"), value);
    }

    fn keep(&mut self, point: Point) {
        self.comment = self.comment.or(Some(POINT));
        self.points.push(point);
    }

    fn target(&mut self, by: &By, purpose: Purpose) -> Option<String> {
        let target = match by {
            By::Target(target) => target.to_string(),
            _ => {
                let Description { target, window, is_positional } =
                    self.scene.element(by, purpose)?;
                self.comment = self.comment.or(is_positional.then_some(POSITIONAL));
                self.windows.push(window);
                target.to_string()
            }
        };
        self.element.get_or_insert_with(|| (by.clone(), target.clone()));
        Some(target)
    }

    /// Typing at a point puts the caret there first, and typing at a target does not.
    fn typing(&mut self) {
        let given = |name: &str| self.arguments.get(name).unwrap_or(&Value::Null);
        let is_at_click = given("clear") != true
            && given("caret_position").as_str().is_none_or(|it| it == "idle");
        let text = given("text").as_str().unwrap_or_default().trim_end().to_owned();
        if let Some(By::Point(point)) = self.by("").filter(|_| is_at_click)
            && let Some(value) = self.scene.value_after(point).map(str::trim_end)
            && value != text
        {
            if value.ends_with(&text) || value.starts_with(&text) {
                let side = if value.ends_with(&text) { "end" } else { "start" };
                self.arguments.insert("caret_position".into(), side.into());
            } else if value.contains(&text) || value.contains('\n') {
                return self.set("", By::Point(point), None);
            }
        }
        self.place("", Purpose::Pointing);
    }

    fn movement(&mut self) {
        let Some(from) = self.by("from_") else {
            let is_drag = self.arguments.get("drag") == Some(&true.into());
            return self.place("", if is_drag { Purpose::Dragging } else { Purpose::Pointing });
        };
        let path =
            self.arguments.get("path").and_then(Value::as_array).cloned().unwrap_or_default();
        for point in path.iter().filter_map(by) {
            if let By::Point(point) = point {
                self.keep(point);
            }
        }
        self.place("from_", Purpose::Dragging);
        self.arguments.insert("drag".into(), true.into());
        // One `window` serves both ends, so a drop in another window stays a point.
        let window_of = |by: &By| self.scene.element(by, Purpose::Dragging).map(|it| it.window);
        let to = self.by("");
        let is_elsewhere =
            window_of(&from).zip(to.as_ref().and_then(window_of)).is_some_and(|(a, b)| a != b);
        match to {
            Some(By::Label(label)) if is_elsewhere => {
                self.set("", self.scene.centre(label).map_or(By::Label(label), By::Point), None);
            }
            Some(to) if is_elsewhere => self.set("", to, None),
            _ => self.place("", Purpose::Dragging),
        }
    }

    /// Moves `locs` and `labels` to the front of `targets`, which is the order that they run in.
    fn lists(&mut self, has_texts: bool) {
        let mut targets = Vec::new();
        for list in ["locs", "labels", "targets"] {
            let Some(Value::Array(items)) = self.arguments.shift_remove(list) else { continue };
            let mut rest = Vec::new();
            for item in items {
                let (place, text) = match item.as_array().and_then(|it| it.split_last()) {
                    Some((text, [one])) if has_texts => (one.clone(), Some(text)),
                    Some((text, point)) if has_texts => (point.into(), Some(text)),
                    _ => (item.clone(), None),
                };
                let Some(by) = by(&place) else { continue };
                match (self.target(&by, Purpose::Pointing), by) {
                    (Some(target), _) => {
                        targets.push(text.map_or_else(|| json!(target), |it| json!([target, it])))
                    }
                    (None, By::Point(point)) => {
                        self.keep(point);
                        rest.push(item);
                    }
                    (None, _) => {
                        self.comment = Some(LABEL);
                        rest.push(item);
                    }
                }
            }
            self.arguments.extend((!rest.is_empty()).then(|| (list.into(), rest.into())));
        }
        self.arguments.extend((!targets.is_empty()).then(|| ("targets".into(), targets.into())));
    }

    /// Names the window, so that the step does not depend on which has the focus.
    fn window(&mut self, tool: &str) {
        let name = if tool == "App" { "name" } else { "window" };
        let given = self.arguments.get(name).and_then(Value::as_str);
        let is_named = given.is_some_and(|it| self.scene.lasting_name(it).as_deref() == Some(it));
        let window = match (&self.windows[..], self.points.first()) {
            ([first, others @ ..], _) => {
                first.clone().filter(|_| others.iter().all(|it| it == first))
            }
            _ if is_named => return,
            _ if self.element.is_some() => self.scene.window_of_targets(),
            (_, Some(&point)) => self.scene.placement(point).map(|(window, _)| window),
            // The wheel turns where the pointer is.
            _ if tool == "Scroll" || given.is_some() => return,
            _ => self.scene.window(),
        };
        self.arguments.extend(window.map(|window| (name.into(), window.into())));
    }
}

/// A label, a target or a point, by its form.
fn by(place: &Value) -> Option<By> {
    match place {
        Value::String(target) => target.parse().ok().map(By::Target),
        Value::Array(_) => {
            let [x, y] = serde_json::from_value(place.clone()).ok()?;
            Some(By::Point(Point::new(x, y)))
        }
        _ => place.as_u64()?.try_into().ok().map(By::Label),
    }
}
