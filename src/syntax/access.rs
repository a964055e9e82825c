//! From where a method can be called, as its modifiers tell.

use super::{JavaFile, Kind, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// A constructor, or a method of an anonymous or local class: no call can stand in for a copy.
    None,
    Private,
    /// Protected too.
    Package,
    Public,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub visibility: Visibility,
    pub is_static: bool,
}

impl Access {
    pub fn of(file: &JavaFile, method: &Method) -> Self {
        let return_type = file.after_modifiers(method);
        let has = |modifier| file.tokens()[method.tokens.start..return_type].iter().any(|token| token.kind == modifier);
        let is_local = method.depth > 0 || method.owner.is_some_and(|owner| file.owners()[owner].anonymous);
        let visibility = if is_local || return_type == method.name {
            Visibility::None
        } else if has(Kind::Private) {
            Visibility::Private
        } else if has(Kind::Public) {
            Visibility::Public
        } else {
            Visibility::Package
        };
        Self { visibility, is_static: has(Kind::Static) }
    }

    pub fn to_byte(self) -> u8 {
        (self.visibility as u8) << 1 | u8::from(self.is_static)
    }

    pub fn from_byte(byte: u8) -> Option<Self> {
        let visibilities = [Visibility::None, Visibility::Private, Visibility::Package, Visibility::Public];
        Some(Self { visibility: *visibilities.get(usize::from(byte >> 1))?, is_static: byte & 1 == 1 })
    }
}
