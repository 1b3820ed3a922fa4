//! Which elements a target means.

use std::cmp::Reverse;

use desktop::{Role, States};

use super::{Name, Step, Target};
use crate::model::view::{Element, Prominence, View};
use crate::text::{caption, has_words, likeness, loose, mentions, number_like, shortened};

const LEAST_LIKENESS: f64 = 0.7;

/// How well a name fits, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Loose,
    /// The name of an item, less the icons, buttons and shortcut that a page has run into it.
    Caption,
}

/// Whether a target means one of a list's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likelihood {
    /// It names the list, asks what a row contains, or is numbered as the rows are.
    Likely,
    Possible,
}

impl Target {
    /// The positions of the best matches in `view`, among the elements that pass `eligible`.
    pub(crate) fn select(&self, view: &View, eligible: impl Fn(&Element) -> bool) -> Vec<usize> {
        if self.is_ocr {
            Vec::new()
        } else {
            self.closest(view, self.select_anywhere(view, eligible))
        }
    }

    /// The same, without regard to `near`.
    pub(super) fn select_anywhere(
        &self,
        view: &View,
        eligible: impl Fn(&Element) -> bool,
    ) -> Vec<usize> {
        let mut candidates = self.inside_outer_steps(view, false);
        // The root of a window is named by `window`, and often has the name of a control in it.
        candidates.retain(|&position| position > 0 && eligible(&view.elements[position]));
        self.last().select(view, &candidates, |element| element.prominence)
    }

    /// The positions of all on screen that fit its last step, however well.
    pub(super) fn all_of_last_step(&self, view: &View) -> Vec<usize> {
        let mut candidates = self.inside_outer_steps(view, false);
        candidates.retain(|&at| {
            at > 0 && view.elements[at].visible.is_some() && self.last().fit(view, at, "").is_some()
        });
        candidates
    }

    /// The positions of the elements that a match could be a child of.
    pub(crate) fn containers(&self, view: &View) -> Vec<usize> {
        self.inside_outer_steps(view, true)
    }

    /// What is left of it inside the list at `position`, if a row that is not drawn could match.
    pub(crate) fn within_list(&self, view: &View, list: usize) -> Option<(Self, Likelihood)> {
        let everything: Vec<_> = (0..view.elements.len()).collect();
        let holds_list = |step: &&Step| {
            let containers = step.select(view, &everything, |_| Prominence::Hidden);
            containers.into_iter().any(|at| at == list || view.inside(at).contains(&list))
        };
        let outer = self.steps[..self.steps.len() - 1].iter().take_while(holds_list).count();
        let (rest, first) = (Self::of(self.steps[outer..].to_vec()), &self.steps[outer]);
        let has_role = |role| view.inside(list).any(|at| plays(view, at, role));
        let is_like_clue = |at: usize| {
            rest.clue().is_some_and(|clue| number_like(clue, &view.elements[at].name).is_some())
        };
        let is_likely = outer > 0 || first.content.is_some() || view.inside(list).any(is_like_clue);
        let is_possible =
            first.role.is_none_or(has_role) && !rest.has_ordinal() && !self.has_anchor();
        is_possible.then_some((
            rest.clone(),
            if is_likely { Likelihood::Likely } else { Likelihood::Possible },
        ))
    }

    pub(crate) fn admits_role(&self, role: Role) -> bool {
        self.last().role.is_none_or(|wanted| {
            wanted == role || is_row(wanted, role) || (wanted, role) == (Role::Cell, Role::DataItem)
        })
    }

    fn inside_outer_steps(&self, view: &View, with_containers: bool) -> Vec<usize> {
        let mut candidates: Vec<_> = (0..view.elements.len()).collect();
        for step in &self.steps[..self.steps.len() - 1] {
            let mut inside = vec![false; view.elements.len()];
            for container in step.select(view, &candidates, |_| Prominence::Hidden) {
                inside[view.inside(container)].fill(true);
                inside[container] |= with_containers;
            }
            candidates.retain(|&position| inside[position]);
        }
        candidates
    }

    /// How nearly `element` is what was asked for, if it is worth suggesting.
    pub(crate) fn nearness(&self, element: &Element) -> Option<f64> {
        let step = self.last();
        if let Some(content) = &step.content {
            return Some(likeness(content, &element.name)).filter(|&it| it >= LEAST_LIKENESS);
        }
        let same_role = step.role == Some(element.node.role);
        let score = match (&step.name, &step.identifier) {
            (Some(Name::Whole(name) | Name::Part(name)), _) if mentions(&element.name, name) => {
                likeness(name, &element.name).max(LEAST_LIKENESS)
            }
            (Some(Name::Whole(name) | Name::Part(name)), _) => likeness(name, &element.name),
            (None, Some(identifier)) => likeness(identifier, element.node.identifier.as_ref()?),
            (None, None) => f64::from(same_role),
        };
        (score >= LEAST_LIKENESS || same_role).then_some(score + 0.1 * f64::from(same_role))
    }
}

impl Step {
    /// An exact name beats a loose one, and then a control beats the text that labels it.
    fn select(
        &self,
        view: &View,
        candidates: &[usize],
        prominence: fn(&Element) -> Prominence,
    ) -> Vec<usize> {
        let loose_name = match &self.name {
            Some(Name::Whole(name)) => loose(name),
            _ => String::new(),
        };
        let mut ranked: Vec<_> = (candidates.iter())
            .filter_map(|&position| {
                let element = &view.elements[position];
                let fit = self.fit(view, position, &loose_name)?;
                Some(((fit, Reverse(prominence(element))), position))
            })
            .collect();
        if let Some(content) = &self.content {
            keep_innermost_holders(&mut ranked, view, content);
        }
        // The label "city" must not win over the field "City", so controls are considered first.
        let has_control = ranked.iter().any(|((fit, rank), at)| {
            *fit != Fit::Caption
                && (rank.0 == Prominence::Control
                    || rank.0 == Prominence::Content && view.elements[*at].is_collection())
        });
        let is_partial = matches!(self.name, Some(Name::Part(_)));
        let contenders = || {
            let is_label = |at: usize| view.elements[at].node.role == Role::Text;
            ranked.iter().filter(move |(_, at)| is_partial || !(has_control && is_label(*at)))
        };
        let best = contenders().map(|(rank, _)| rank).min();
        let counts_all = self.name.is_none() && self.ordinal.is_some();
        let matches: Vec<_> = contenders()
            .filter(|(rank, _)| counts_all || Some(rank) == best)
            .map(|(_, at)| *at)
            .collect();
        // A spinner or a combo box may lend its name to the field that is a part of it.
        let is_part = |at: usize| {
            self.name.is_some()
                && view.elements[at].node.role == Role::Edit
                && matches.iter().any(|&whole| {
                    matches!(view.elements[whole].node.role, Role::Spinner | Role::ComboBox)
                        && view.inside(whole).contains(&at)
                })
        };
        let mut matches = matches.iter().copied().filter(|&at| !is_part(at));
        match self.ordinal {
            Some(ordinal) => matches.nth(ordinal.get() - 1).into_iter().collect(),
            None => matches.collect(),
        }
    }

    fn fit(&self, view: &View, position: usize, loose_name: &str) -> Option<Fit> {
        let element = &view.elements[position];
        let has_role = self.role.is_none_or(|role| plays(view, position, role));
        if !has_role || self.identifier.is_some() && self.identifier != element.node.identifier {
            return None;
        }
        match &self.name {
            None => Some(Fit::Exact),
            Some(Name::Part(part)) => mentions(&element.name, part).then_some(Fit::Exact),
            Some(Name::Whole(name)) if *name == element.name => Some(Fit::Exact),
            Some(Name::Whole(name)) => {
                let is_as_shown = name.ends_with('…') && *name == shortened(&element.name);
                // The first span of a sentence has the words of all.
                let is_span =
                    element.node.role == Role::Text && loose(&element.node.name) == loose_name;
                if is_as_shown || is_span || loose(&element.name) == loose_name {
                    return Some(Fit::Loose);
                }
                let is_item =
                    matches!(element.node.role, Role::ListItem | Role::MenuItem | Role::TreeItem);
                (is_item && has_caption(view, position, loose_name)).then_some(Fit::Caption)
            }
        }
    }
}

fn has_caption(view: &View, item: usize, loose_name: &str) -> bool {
    let element = &view.elements[item];
    let first_words =
        view.parts_of(item).find(|part| part.is_words()).map(|words| words.name.as_str());
    // A page may run the names of icons into it, and those are in lower case: `mail Share right`.
    let is_icon = |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
    let own = caption(&element.name);
    let bare = own
        .split_once(' ')
        .filter(|(icon, rest)| is_icon(icon) && rest.starts_with(char::is_uppercase))
        .map_or(own, |(_, rest)| rest);
    let has_arrow = element.in_page && element.node.is(States::HAS_POPUP);
    let before_arrow = bare
        .rsplit_once(' ')
        .filter(|(_, icon)| has_arrow && is_icon(icon))
        .map(|(words, _)| words);
    let bare = Some(bare).filter(|_| element.in_page && element.node.role == Role::MenuItem);
    [Some(own), bare, before_arrow, first_words]
        .into_iter()
        .flatten()
        .any(|it| loose(it) == loose_name)
}

/// Keeps the matches that hold `content` and have no other such match inside them. They are in
/// the order of their positions.
fn keep_innermost_holders<Rank>(matches: &mut Vec<(Rank, usize)>, view: &View, content: &str) {
    fn texts(element: &Element) -> impl Iterator<Item = &String> {
        [&element.name]
            .into_iter()
            .chain(&element.node.value)
            .chain(element.node.hint.iter().filter(|_| !element.is_field()))
    }
    let sayers_by = |says: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..view.elements.len())
            .filter(|&at| texts(&view.elements[at]).any(|text| says(text)))
            .collect()
    };
    let holds = |sayers: &[usize], at: usize| {
        let first = sayers.get(sayers.partition_point(|&sayer| sayer < at));
        first.is_some_and(|&sayer| sayer < view.inside(at).end)
    };
    // "Al" means Al's row where there is one, and "Invoice 4" never means invoice 41.
    let mut sayers = sayers_by(&|text| has_words(text, content));
    if !matches.iter().any(|&(_, at)| holds(&sayers, at)) {
        let is_longer_number = |text: &str| {
            content.ends_with(|c: char| c.is_ascii_digit())
                && (0..10).any(|digit| mentions(text, &format!("{content}{digit}")))
        };
        sayers = sayers_by(&|text| mentions(text, content) && !is_longer_number(text));
    }
    matches.retain(|&(_, at)| holds(&sayers, at));
    let mut later = matches.iter().skip(1).map(|&(_, at)| at).collect::<Vec<_>>().into_iter();
    matches.retain(|&(_, at)| later.next().is_none_or(|next| !view.inside(at).contains(&next)));
}

/// Toolkits disagree on what to call a table's rows, and a window inside another.
fn plays(view: &View, position: usize, role: Role) -> bool {
    let own = view.elements[position].node.role;
    match (role, own) {
        _ if is_row(role, own) => {
            view.ancestors(position).next().is_some_and(Element::is_collection)
        }
        (Role::Table, Role::DataGrid)
        | (Role::Window, Role::Dialog)
        | (Role::Dialog, Role::Window) => true,
        _ => own == role,
    }
}

fn is_row(wanted: Role, own: Role) -> bool {
    wanted == Role::Row && matches!(own, Role::DataItem | Role::ListItem)
}
