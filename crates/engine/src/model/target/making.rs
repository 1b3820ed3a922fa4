//! Makes targets for an element, so that a later run finds it again.
//!
//! What lasts is what a person would say: the row's data, the name, the group around it, the words
//! beside it. A position lasts least, since a new row above changes it.

use std::iter::once;
use std::num::NonZeroUsize;

use desktop::{Role, States};

use super::{Name, Step, Target};
use crate::model::view::{Element, View};

/// Longer names are matched by their start, and make no clue.
const LONGEST_NAME: usize = 80;

/// How many of a row's texts, and of the texts around an element, are tried.
const CLUES_TRIED: usize = 6;

impl Target {
    /// The most lasting target that finds the element at `position` and no other on screen, and that
    /// `is_safe` accepts.
    pub(crate) fn making(
        view: &View,
        position: usize,
        is_safe: impl Fn(&Self) -> bool,
    ) -> Option<Self> {
        let element = &view.elements[position];
        let own = &own_steps(element);
        let plain = || own.iter().map(|step| Self::of(vec![step.clone()]));
        // One Delete button is unique only until the list has a second row.
        let first = element.is_item() && is_rows_title(element);
        (plain().filter(|_| first))
            .chain(by_row(view, element, own))
            .chain(plain())
            .chain(containers(view, position).flat_map(|outer| inside(outer, own)))
            .chain(once(()).flat_map(|()| by_neighbour(view, element, own)))
            .chain(once(()).flat_map(|()| by_position(view, position, own)))
            .find(|target| target.select_shown(view) == [position] && is_safe(target))
    }

    /// The targets that could stand for an element which no reading shows.
    pub(crate) fn guessing(element: &Element) -> Vec<Self> {
        let own = own_steps(element).into_iter().filter(is_telling);
        let clue = clues(element).next().filter(|_| !is_rows_title(element));
        let row = clue.map(|clue| containing(Role::Row, clue));
        own.map(|step| Self::of(row.iter().cloned().chain([step]).collect())).collect()
    }

    /// The positions of its matches among what `view` shows.
    pub(crate) fn select_shown(&self, view: &View) -> Vec<usize> {
        self.select(view, |element| element.visible.is_some())
    }
}

/// What can be said of the element by itself, best first.
fn own_steps(element: &Element) -> Vec<Step> {
    let role = Step { role: Some(element.node.role), ..Step::default() };
    let named = names(element).into_iter().map(|name| Step { name: Some(name), ..role.clone() });
    let identifier = element.node.identifier.clone().filter(|id| is_given_by_author(id));
    let identified = identifier.map(|id| Step { identifier: Some(id), ..role.clone() });
    let mut steps: Vec<_> = named.chain(identified).collect();
    // A sentence that happens to stand beside a field is a message, which another run may lack.
    let is_named_by_chance = element.node.is(States::GUESSED_NAME) && element.name.ends_with('.');
    if steps.is_empty() || is_named_by_chance {
        steps.insert(0, role);
    }
    steps
}

fn names(element: &Element) -> Vec<Name> {
    let name = &element.name;
    // Some toolkits name a drop-down after what is chosen in it.
    if name.is_empty() || element.is_field() && element.node.value.as_ref() == Some(name) {
        return Vec::new();
    }
    if let Some((end, _)) = name.char_indices().nth(LONGEST_NAME) {
        return vec![Name::Part(name[..end].into())];
    }
    let counted = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let uncounted = counted.filter(|(_, count)| count.parse::<u32>().is_ok());
    let part = uncounted.map(|(words, _)| Name::Part(format!("{words} (")));
    part.into_iter().chain([Name::Whole(name.clone())]).collect()
}

/// Frameworks number the ids that they make up, and number them anew on each run.
fn is_given_by_author(id: &str) -> bool {
    let is_plain = |c: char| c.is_alphabetic() || "_-.".contains(c);
    (1..=LONGEST_NAME).contains(&id.len()) && id.chars().all(is_plain)
}

fn is_telling(step: &Step) -> bool {
    step.name.is_some() || step.identifier.is_some()
}

/// The texts of the element's row. Words come before bare numbers, which may only count the rows.
fn clues(element: &Element) -> impl Iterator<Item = &str> {
    let texts = element.row.iter().flat_map(|row| row.texts());
    let (words, numbers): (Vec<_>, Vec<_>) = texts
        .filter(|text| text.chars().count() <= LONGEST_NAME)
        .partition(|text| text.contains(char::is_alphabetic));
    words.into_iter().chain(numbers).take(CLUES_TRIED)
}

/// Whether the element's name is what its row is known by.
fn is_rows_title(element: &Element) -> bool {
    clues(element).next().is_none_or(|clue| clue == element.name)
}

fn containing(role: Role, words: &str) -> Step {
    Step { role: Some(role), content: Some(words.into()), ..Step::default() }
}

fn inside(outer: Step, own: &[Step]) -> impl Iterator<Item = Target> {
    own.iter().map(move |step| Target::of(vec![outer.clone(), step.clone()]))
}

fn near(words: &str, own: &[Step]) -> impl Iterator<Item = Target> {
    own.iter().map(move |step| Target {
        anchor: Some(Box::new(Target::named([words]))),
        ..Target::of(vec![step.clone()])
    })
}

fn by_row<'a>(
    view: &'a View,
    element: &'a Element,
    own: &'a [Step],
) -> impl Iterator<Item = Target> {
    let holder = element.row.as_ref().and_then(|row| view.get(&row.holder));
    let targets = move |clue: &'a str| match holder {
        Some(holder) if holder.node.key == element.node.key => {
            vec![Target::of(vec![containing(holder.node.role, clue)])]
        }
        // Some toolkits put cells straight into their table.
        Some(holder) if holder.is_collection() => near(clue, own).collect(),
        Some(holder) => inside(containing(holder.node.role, clue), own).collect(),
        None => Vec::new(),
    };
    let is_known_by_itself = move |clue: &&str| *clue == element.name && !element.is_row();
    clues(element).filter(move |clue| !is_known_by_itself(clue)).flat_map(targets)
}

/// The elements around the one at `position` that can be named, nearest first.
fn containers(view: &View, position: usize) -> impl Iterator<Item = Step> {
    // The root is named by `window`, and a page by the same title.
    let is_named_by_window = |over: &&Element| {
        over.node.key == view.elements[0].node.key || over.node.role == Role::Document
    };
    let inner = view.ancestors(position).filter(move |over| !is_named_by_window(over));
    inner.flat_map(own_steps).filter(is_telling)
}

/// By the words in its line, and then by those closest to it.
fn by_neighbour(view: &View, element: &Element, own: &[Step]) -> Vec<Target> {
    let bounds = element.node.bounds;
    let is_landmark = |other: &&Element| {
        (other.is_words() || other.node.role == Role::Heading)
            && other.visible.is_some()
            && other.name.contains(char::is_alphabetic)
            && other.name.chars().count() <= LONGEST_NAME
            && other.name != element.name
    };
    let mut landmarks: Vec<_> = view.elements.iter().filter(is_landmark).collect();
    landmarks.sort_by_key(|other| {
        let place = other.node.bounds;
        (!bounds.is_level_with(place), bounds.distance_to(place) as i64)
    });
    landmarks.iter().take(CLUES_TRIED).flat_map(|other| near(&other.name, own)).collect()
}

/// By its number among its like: in its row or group if it has one, where less can come before it.
fn by_position(view: &View, position: usize, own: &[Step]) -> Vec<Target> {
    let element = &view.elements[position];
    let holder = element.row.as_ref().and_then(|row| view.get(&row.holder));
    let row = holder.filter(|holder| !holder.is_collection()).zip(clues(element).next());
    let row = row.map(|(holder, clue)| containing(holder.node.role, clue));
    let outers = row.into_iter().chain(containers(view, position).take(1)).map(Some).chain([None]);
    let role = Step { role: Some(element.node.role), ..Step::default() };
    let numbered = |outer: &Option<Step>, step: &Step| {
        let mut target = Target::of(outer.iter().chain([step]).cloned().collect());
        let last = target.steps.len() - 1;
        // A role without a name counts all that have it, whatever their rank.
        let like = match step.name {
            Some(_) => target.select_shown(view),
            None => target.all_of_last_step(view),
        };
        target.steps[last].ordinal =
            NonZeroUsize::new(like.iter().position(|&at| at == position)? + 1);
        Some(target)
    };
    let steps = || own.iter().chain([&role]);
    outers.flat_map(|outer| steps().filter_map(move |step| numbered(&outer, step))).collect()
}
