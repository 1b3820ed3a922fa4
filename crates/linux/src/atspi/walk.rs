//! Reads a tree breadth first, with many calls in flight at once.

use std::collections::VecDeque;

use desktop::{Expansion, Gap, Node, NodeIndex, Rect, Role, Scope, States, Tree};
use futures_util::StreamExt as _;
use futures_util::future::join_all;
use futures_util::stream::FuturesOrdered;

use super::basic::{BasicProperties, when};
use super::describe::{self, Detail, describe};
use super::element::{Element, Part};
use super::object::{Answer, Object};
use super::placement::{Placement, Zone};
use super::text::{self, Words};
use super::viewport_search::LargeChildList;
use super::vocabulary::{Kind, State, Toolkit};
use super::{flow, gtk4, popup, scroll, sheet, table, viewport_search};

/// The most elements visited at once. It keeps the app busy, and leaves it little to work off when
/// a read is abandoned.
const IN_FLIGHT: usize = 96;

/// How many levels deep to look into a part of a page that has scrolled away, for something that
/// is pinned to the screen.
const PEEK_DEPTH: u8 = 3;

/// A clip that cuts nothing off.
const EVERYWHERE: Rect = Rect::new(i32::MIN, i32::MIN, i32::MAX, i32::MAX);

/// How to read.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub scope: Scope,
    pub placement: Placement,
    /// The open popups that may be GTK 4 popovers, which are read as windows of their own.
    pub popovers: &'a [Rect],
    /// Whether open menus belong to this tree, and not to windows of their own.
    pub enters_menus: bool,
    /// Whether a sheet gives the cells in view. LibreOffice makes and keeps an object for each.
    pub with_cells: bool,
    /// Whether elements that have a name need their identifiers too.
    pub with_identifiers: bool,
}

/// An element that is still to be visited.
pub struct Job {
    subject: Subject,
    surroundings: Surroundings,
}

enum Subject {
    Element(Element),
    Member(LargeChildList, usize),
    Words(Object, Words),
}

/// What an element inherits.
#[derive(Clone, Copy)]
struct Surroundings {
    /// The area in which it can show, in the app's coordinates.
    clip: Rect,
    hidden: bool,
    /// GTK 4 marks only the outermost of the widgets that are disabled.
    disabled: bool,
    in_page: bool,
    zone: Zone,
    parent: Kind,
    in_combo_box: bool,
    /// Whether it may be one page of a GTK 4 stack.
    stacked: bool,
    /// Whether it is described in full, whatever the scope.
    in_full: bool,
    /// How many more levels may be searched if it is not drawn.
    peek: u8,
}

/// What a visit found. Children without a node go to the nearest ancestor that has one.
#[derive(Default)]
struct Visit {
    node: Option<Node>,
    children: Vec<Job>,
    /// Where a part of a page is that does not show.
    hidden_at: Option<Rect>,
    /// A sheet whose cells were left out.
    sheet: Option<(Object, Surroundings)>,
}

impl Walk<'_> {
    /// Reads the root, whether it is drawn or not.
    pub async fn start(self, root: Element, node_limit: usize) -> Answer<(Tree, Vec<Job>)> {
        let zone = self.placement.zone(&root.object).await;
        if root.part != Part::Whole {
            let node = self.placement.place(describe::element(&root).await?, zone);
            return Ok((Tree::new(node, node_limit), Vec::new()));
        }
        let basic = BasicProperties::read(root.object.clone(), Scope::Visible).await?;
        let mut node = describe(&basic, Detail::FULL).await;
        self.count_rows(&basic.object, &mut node).await;
        let is_frame = matches!(basic.kind, Kind::FRAME | Kind::WINDOW);
        if is_frame {
            node.role = Role::Window;
        }
        let hidden = !basic.is_showing();
        node.states.set(States::OFFSCREEN, hidden);
        // A read that starts inside a browser may start inside its page.
        let in_page = root.object.toolkit().is_browser() && !is_frame;
        let around = Surroundings {
            clip: EVERYWHERE,
            hidden,
            disabled: false,
            in_page,
            zone,
            parent: basic.kind,
            in_combo_box: false,
            stacked: false,
            // Whoever asks for a menu bar wants its shortcuts.
            in_full: node.role == Role::MenuBar,
            peek: 0,
        };
        // Qt gives the combo box itself as the root of its open list.
        let is_list = node.role == Role::ComboBox && node.expansion == Some(Expansion::Expanded);
        let children = Self { enters_menus: self.enters_menus || is_list, ..self }
            .children(&basic, &node, around)
            .await;
        Ok((Tree::new(self.placement.place(node, zone), node_limit), children))
    }

    /// Adds all that is under the root. If it is dropped midway, `tree` keeps what was read.
    pub async fn finish(self, tree: &mut Tree, children: Vec<Job>) {
        let mut waiting: VecDeque<(NodeIndex, Job)> =
            children.into_iter().map(|job| (Tree::ROOT, job)).collect();
        let (mut running, mut sheets) = (FuturesOrdered::new(), Vec::new());
        loop {
            while running.len() < IN_FLIGHT
                && let Some((parent, job)) = waiting.pop_front()
            {
                running.push_back(Box::pin(async move { (parent, self.visit(job).await) }));
            }
            let Some((parent, visit)) = running.next().await else { break };
            // An element that vanishes during the read is simply not part of it.
            let Visit { node, children, hidden_at, sheet } = visit.unwrap_or_default();
            if let Some(area) = hidden_at {
                scroll::note_hidden(tree, parent, area);
            }
            let place = node.map_or(Some(parent), |node| tree.push(parent, node));
            sheets.extend(place.zip(sheet));
            match place {
                Some(place) => waiting.extend(children.into_iter().map(|job| (place, job))),
                None if tree.gap() == Some(Gap::Budget) => return,
                None => {}
            }
        }
        for (place, (sheet, around)) in sheets {
            self.add_cursor(tree, place, &sheet, around).await;
        }
        sheet::count_shown_rows(tree);
    }

    async fn count_rows(self, object: &Object, node: &mut Node) {
        if self.with_cells && node.is(States::SHEET) {
            sheet::count_rows(object, node).await;
        }
    }

    /// Without a Name Box to tell where the cursor is, it is sought among the cells in view.
    async fn add_cursor(
        self,
        tree: &mut Tree,
        place: NodeIndex,
        sheet: &Object,
        around: Surroundings,
    ) {
        let cursor = match sheet::selection_in(tree) {
            Some(selection) => sheet::cursor(sheet, selection).await,
            None if tree[Tree::ROOT].role == Role::Window => sheet::cursor_in_view(sheet).await,
            None => None,
        };
        if let Some(cursor) = cursor {
            tree.push(place, self.placement.place(cursor, around.zone));
        }
    }

    /// GTK 4 puts a popover in the tree of its window, at a place where it is not.
    fn is_popover(self, basic: &BasicProperties) -> bool {
        let area = self.placement.space(Zone::Outer).to_desktop(basic.extents);
        self.popovers.iter().any(|&popover| popup::fills(area, popover))
    }

    async fn visit(self, Job { subject, surroundings: mut around }: Job) -> Answer<Visit> {
        let element = match subject {
            Subject::Element(element) => element,
            Subject::Member(list, index) => list.member(index).await?.into(),
            Subject::Words(holder, words) => {
                let mut node = words.node(&holder, self.scope).await;
                node.states.set(States::OFFSCREEN, around.hidden);
                let wanted = self.scope == Scope::Everything || node.bounds.touches(around.clip);
                return Ok(Visit {
                    node: wanted.then(|| self.placement.place(node, around.zone)),
                    ..Visit::default()
                });
            }
        };
        if let Part::Cell { row, column } = element.part {
            let node = sheet::node_in_use(&element.object, row, column).await;
            return Ok(Visit {
                node: node.map(|node| self.placement.place(node, around.zone)),
                ..Visit::default()
            });
        }
        let basic = match self.scope {
            Scope::Visible if !around.in_page => {
                BasicProperties::read_if_shown(element.object).await?
            }
            scope => Some(BasicProperties::read(element.object, scope).await?),
        };
        let Some(basic) = basic else { return Ok(Visit::default()) };
        let is_background_tab =
            basic.kind == Kind::DOCUMENT_WEB && !around.in_page && !basic.is_showing();
        let is_drop_down = around.in_combo_box && matches!(basic.role(), Role::Menu | Role::List);
        match self.scope {
            _ if is_background_tab => return Ok(Visit::default()),
            Scope::Visible if is_drop_down => return Ok(Visit::default()),
            Scope::Visible if self.is_popover(&basic) => return Ok(Visit::default()),
            Scope::Visible if !is_drawn(&basic, around.clip) => {
                let area = self.placement.space(around.zone).to_desktop(basic.extents);
                let hidden_at = (around.in_page && !area.is_empty()).then_some(area);
                return Ok(Visit {
                    children: peek(&basic, around).await,
                    hidden_at,
                    ..Visit::default()
                });
            }
            Scope::Visible
                if around.stacked
                    && matches!(basic.role(), Role::Group | Role::Pane)
                    && gtk4::is_unmapped(&basic).await =>
            {
                return Ok(Visit::default());
            }
            Scope::Visible => {}
            Scope::Everything => {
                around.hidden = !basic.is_showing() || is_drop_down || around.hidden
            }
        }
        let in_full = self.scope == Scope::Visible || around.in_full;
        let detail = Detail { in_full, with_identifier: self.with_identifiers };
        let mut node = describe(&basic, detail).await;
        self.count_rows(&basic.object, &mut node).await;
        node.states.set(States::OFFSCREEN, around.hidden);
        if basic.object.toolkit() == Toolkit::Gtk4 && basic.has_box {
            around.disabled |= node.is(States::DISABLED);
            node.states.set(States::DISABLED, around.disabled);
        }
        around.zone = match self.placement.starts_popup(around.parent, basic.kind, around.in_page) {
            true => Zone::Popup,
            false => self.placement.zone_of_child(&basic.object, around.zone).await,
        };
        let enters = self.enters(&basic, &node);
        let children = when(enters, self.children(&basic, &node, around)).await;
        Ok(Visit {
            sheet: (node.is(States::SHEET) && !self.with_cells).then_some((basic.object, around)),
            node: Some(self.placement.place(node, around.zone)),
            children: children.unwrap_or_default(),
            hidden_at: None,
        })
    }

    /// Whether the children of `node` can add anything to it.
    fn enters(self, basic: &BasicProperties, node: &Node) -> bool {
        let toolkit = basic.object.toolkit();
        match node.role {
            Role::MenuItem if self.scope == Scope::Visible && !self.enters_menus => {
                node.name.is_empty() || toolkit.is_browser() && !basic.has(State::SELECTABLE)
            }
            Role::MenuItem => basic.kind == Kind::MENU || toolkit != Toolkit::Atk,
            Role::Button | Role::Link | Role::CheckBox | Role::RadioButton => {
                node.name.is_empty() || basic.has(State::EXPANDABLE | State::HAS_POPUP)
            }
            Role::Text => node.name.is_empty() && toolkit.is_browser(),
            Role::Edit => {
                basic.kind == Kind::DATE_EDITOR
                    || toolkit == Toolkit::Qt && node.is(States::MULTILINE)
            }
            Role::Image | Role::ProgressBar | Role::ScrollBar | Role::Separator | Role::Slider => {
                false
            }
            _ => true,
        }
    }

    async fn children(
        self,
        basic: &BasicProperties,
        node: &Node,
        around: Surroundings,
    ) -> Vec<Job> {
        let object = &basic.object;
        if node.is(States::SHEET) && !self.with_cells {
            return Vec::new();
        }
        if basic.kind == Kind::DOCUMENT_TEXT && flow::is_document(object).await {
            flow::refresh(object).await;
        }
        let clip = match () {
            () if node.is(States::CLIPS) && !basic.extents.is_empty() => {
                basic.extents.intersection(around.clip).unwrap_or(basic.extents)
            }
            // A menu is drawn outside whatever holds it.
            () if is_menu(node.role) => EVERYWHERE,
            () => around.clip,
        };
        let in_page = around.in_page || node.is(States::WEB);
        let is_open = node.expansion == Some(Expansion::Expanded);
        let in_combo_box = node.role == Role::ComboBox
            && !(is_open && in_page)
            && !(self.enters_menus && self.scope == Scope::Visible);
        let stacked = object.toolkit() == Toolkit::Gtk4
            && node.role == Role::Group
            && !around.disabled
            && !basic.has(State::HORIZONTAL | State::VERTICAL);
        let within = Surroundings {
            clip,
            in_page,
            in_combo_box,
            stacked,
            parent: basic.kind,
            peek: 0,
            ..around
        };
        let job = |subject, peek| Job { subject, surroundings: Surroundings { peek, ..within } };

        let may_be_many = basic.is_grid() || in_page || basic.has(State::MANAGES_DESCENDANTS);
        let count = when(may_be_many, object.child_count()).await;
        let few = if in_page { viewport_search::FEW } else { table::FEW };
        let mut has_words = object.toolkit().has_inline_text() && describe::is_container(node.role);
        let whole = |(index, child): (usize, Object)| (index, Subject::Element(child.into()));
        let in_bulk = match count {
            Some(count) if in_page => object.children_in_bulk(count).await,
            _ => None,
        };
        let children: Vec<(usize, Subject)> = match (count, in_bulk) {
            (Some(0), _) => return Vec::new(),
            (_, Some(children)) => children.into_iter().enumerate().map(whole).collect(),
            (Some(count), None) if count > few => {
                let list = LargeChildList::new(object, count).await;
                has_words |= list.is_embedded;
                if self.scope == Scope::Everything && count <= viewport_search::TOO_MANY {
                    (0..list.count).map(|at| (at, Subject::Member(list.clone(), at))).collect()
                } else {
                    let view = object.extents().await.intersection(clip).unwrap_or(clip);
                    if basic.is_grid()
                        && let Ok(cells) = table::cells_in_view(object, view).await
                    {
                        return cells.into_iter().map(|c| job(Subject::Element(c), 0)).collect();
                    }
                    viewport_search::members_in_view(&list, view)
                        .await
                        .into_iter()
                        .map(whole)
                        .collect()
                }
            }
            _ => object.children().await.into_iter().enumerate().map(whole).collect(),
        };

        let words = when(has_words && !children.is_empty(), text::words(object)).await;
        let mut words = words.unwrap_or_default().into_iter().peekable();
        let mut jobs = Vec::with_capacity(children.len());
        let total = children.len();
        for (place, (index, child)) in children.into_iter().enumerate() {
            // Words that follow a child are wanted too, so they are taken with it.
            let mut words_up_to = |last: usize, jobs: &mut Vec<Job>| {
                while let Some(run) = words.next_if(|run| run.index <= last) {
                    if run.index == last {
                        jobs.push(job(Subject::Words(object.clone(), run), 0));
                    }
                }
            };
            words_up_to(index, &mut jobs);
            let peek = if in_page && is_at_an_end(place, total) { PEEK_DEPTH } else { 0 };
            jobs.push(job(child, peek));
            words_up_to(index + 1, &mut jobs);
        }
        jobs
    }
}

/// Whether its children may be drawn in a window of their own.
pub fn is_menu(role: Role) -> bool {
    matches!(role, Role::Menu | Role::MenuItem | Role::ComboBox)
}

fn is_drawn(basic: &BasicProperties, clip: Rect) -> bool {
    // A wrapper may have no size while its content has, and GTK gives a tab without a label none.
    let may_be_sizeless = match basic.object.toolkit() {
        Toolkit::Qt => false,
        Toolkit::Atk => matches!(basic.role(), Role::TabItem | Role::Group),
        // Its stack pages have no box. A widget that has an empty one has never been shown.
        Toolkit::Gtk4 => !basic.has_box,
        _ => {
            describe::is_container(basic.role())
                || matches!(basic.role(), Role::Pane | Role::ComboBox)
        }
    };
    basic.is_showing()
        && if basic.extents.is_empty() { may_be_sizeless } else { basic.extents.touches(clip) }
}

/// Banners, navigation bars and dialogs are pinned to the screen while what holds them scrolls
/// away, and pages put them first or last.
async fn peek(basic: &BasicProperties, around: Surroundings) -> Vec<Job> {
    if around.peek == 0 || basic.role() != Role::Group {
        return Vec::new();
    }
    let count = basic.object.child_count().await;
    let ends = (0..count).filter(|&index| is_at_an_end(index, count));
    let surroundings = Surroundings { peek: around.peek - 1, ..around };
    let children = join_all(ends.map(|index| basic.object.child(index)));
    let jobs = children.await.into_iter().flatten();
    jobs.map(|child| Job { subject: Subject::Element(child.into()), surroundings }).collect()
}

fn is_at_an_end(index: usize, count: usize) -> bool {
    index < 2 || index + 2 >= count
}
