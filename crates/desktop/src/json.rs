//! How plain data is written in typed results: as the tools' arguments spell it.

use serde::{Serialize, Serializer};

use crate::{Axis, Button, Expansion, Point, Rect, Role, Sort, Toggle, WindowId};

macro_rules! serialize_as {
    ($($type:ty: |$it:ident| $form:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $it = *self;
                $form.serialize(serializer)
            }
        }
    )*};
}

serialize_as! {
    Axis: |axis| axis.name();
    Button: |button| button.name();
    Expansion: |state| state.name();
    Point: |point| [point.x, point.y];
    Rect: |rect| [rect.left, rect.top, rect.right, rect.bottom];
    Role: |role| role.name();
    Sort: |sort| sort.name();
    Toggle: |toggle| toggle.name();
    WindowId: |id| id.0;
}
