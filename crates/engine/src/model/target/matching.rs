//! Which elements a target means.

use std::cmp::Reverse;

use desktop::Role;

use super::{Name, Step, Target};
use crate::model::view::{Element, Prominence, View};
use crate::text::{likeness, loose, mentions, shortened};

const LEAST_LIKENESS: f64 = 0.7;

/// How well a name fits, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Loose,
}

impl Target {
    /// The positions of the best matches in `view`, among the elements that pass `eligible`.
    pub(crate) fn select(&self, view: &View, eligible: impl Fn(&Element) -> bool) -> Vec<usize> {
        let mut candidates = self.inside_outer_steps(view, false);
        // The root of a window is named by `window`, and often has the name of a control in it.
        candidates.retain(|&position| position > 0 && eligible(&view.elements[position]));
        self.last().select(view, &candidates, |element| element.prominence)
    }

    /// The positions of the elements that a match could be a child of.
    pub(crate) fn containers(&self, view: &View) -> Vec<usize> {
        self.inside_outer_steps(view, true)
    }

    pub(crate) fn admits_role(&self, role: Role) -> bool {
        self.last().role.is_none_or(|wanted| wanted == role || is_row(wanted, role))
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
        let has_control = ranked.iter().any(|((_, rank), _)| rank.0 == Prominence::Control);
        let is_partial = matches!(self.name, Some(Name::Part(_)));
        let contenders = || {
            let is_label = |at: usize| view.elements[at].node.role == Role::Text;
            ranked.iter().filter(move |(_, at)| is_partial || !(has_control && is_label(*at)))
        };
        let best = contenders().map(|(rank, _)| rank).min();
        let counts_all = self.name.is_none() && self.ordinal.is_some();
        let mut matches =
            contenders().filter(|(rank, _)| counts_all || Some(rank) == best).map(|(_, at)| *at);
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
                (is_as_shown || loose(&element.name) == loose_name).then_some(Fit::Loose)
            }
        }
    }
}

/// Keeps the matches that hold `content` and have no other such match inside them. They are in
/// the order of their positions.
fn keep_innermost_holders<Rank>(matches: &mut Vec<(Rank, usize)>, view: &View, content: &str) {
    let says_it = |element: &Element| {
        let value = element.node.value.as_ref().filter(|_| !element.is_password());
        [&element.name].into_iter().chain(value).any(|text| mentions(text, content))
    };
    let sayers: Vec<_> =
        (0..view.elements.len()).filter(|&at| says_it(&view.elements[at])).collect();
    matches.retain(|&(_, at)| {
        let first = sayers.get(sayers.partition_point(|&sayer| sayer < at));
        first.is_some_and(|&sayer| sayer < view.inside(at).end)
    });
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
