//! From where a method can be called, as its own and its classes' modifiers tell.

use super::{JavaFile, Kind, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// A constructor, or a method of an anonymous or local class: no call can stand in for a copy.
    None,
    Private,
    /// Protected too.
    Package,
    Public,
}

impl Visibility {
    fn of(mut modifiers: impl Iterator<Item = Kind>) -> Self {
        let stated = modifiers.find_map(|kind| match kind {
            Kind::Private => Some(Self::Private),
            Kind::Public => Some(Self::Public),
            _ => None,
        });
        stated.unwrap_or(Self::Package)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub visibility: Visibility,
    pub is_static: bool,
}

impl Access {
    pub fn of(file: &JavaFile, method: &Method) -> Self {
        let return_type = file.after_modifiers(method);
        let modifiers = file.tokens()[method.tokens.start..return_type].iter().map(|token| token.kind);
        let is_local = method.is_initialiser || method.depth > 0 || file.owners_of(method).any(|owner| owner.anonymous);
        let own =
            if is_local || return_type == method.name { Visibility::None } else { Visibility::of(modifiers.clone()) };
        let of_classes = file.owners_of(method).map(|owner| {
            let before_keyword = file.tokens()[..owner.name.saturating_sub(1)].iter().rev().map(|token| token.kind);
            Visibility::of(before_keyword.take_while(|&kind| kind.is_modifier() || kind == Kind::Identifier))
        });
        Self {
            visibility: of_classes.fold(own, Visibility::min),
            is_static: modifiers.into_iter().any(|kind| kind == Kind::Static),
        }
    }

    pub fn to_byte(self) -> u8 {
        (self.visibility as u8) << 1 | u8::from(self.is_static)
    }

    pub fn from_byte(byte: u8) -> Option<Self> {
        let visibilities = [Visibility::None, Visibility::Private, Visibility::Package, Visibility::Public];
        Some(Self { visibility: *visibilities.get(usize::from(byte >> 1))?, is_static: byte & 1 == 1 })
    }
}
