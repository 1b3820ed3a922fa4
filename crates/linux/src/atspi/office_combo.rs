//! LibreOffice's drop-downs: a nameless toggle button, beside a combo box that is never shown.

use desktop::{Abilities, Expansion, Node, Role, Toggle};

use super::element::Element;
use super::object::Object;
use super::text;
use super::vocabulary::{Kind, State};

/// Describes `button` as the combo box that a person takes it for, if it is the button of one.
pub async fn describe(node: &mut Node, button: &Object) -> Option<()> {
    let wrapper = button.parent().await.ok()?;
    let parts = wrapper.children().await;
    let (field, hidden) = match &parts[..] {
        [hidden, _] => (None, hidden),
        [field, hidden, _] => (Some(field), hidden),
        _ => return None,
    };
    if hidden.kind().await != Ok(Kind::COMBO_BOX)
        || hidden.state().await.ok()?.contains(State::SHOWING)
    {
        return None;
    }
    let field = match field {
        Some(field) if field.state().await.ok()?.contains(State::SHOWING) => Some(field),
        _ => None,
    };
    node.value = match field {
        Some(field) => text::whole(field, Node::VALUE_LIMIT).await.ok(),
        None => Some(hidden.name().await).filter(|name| !name.is_empty()),
    };
    node.labelled_by = wrapper.labelled_by().await.map(|label| Element::from(label).key());
    let is_open = node.toggle.take() == Some(Toggle::On);
    node.expansion = Some(if is_open { Expansion::Expanded } else { Expansion::Collapsed });
    (node.role, node.abilities) = (Role::ComboBox, Abilities::PRESS);
    Some(())
}
