//! Lists the kinds of token that all languages share.

/// A lexer maps its language onto these, and calls any other keyword an identifier.
///
/// The index stores the numbers, and trained models depend on hashes of them. They must never change,
/// and a new kind takes the next free number below 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum TokenKind {
    Abstract = 1,
    Assert = 2,
    Boolean = 3,
    Break = 4,
    Byte = 5,
    Case = 6,
    Catch = 7,
    Char = 8,
    Class = 9,
    Const = 10,
    Continue = 11,
    Default = 12,
    Do = 13,
    Double = 14,
    Else = 15,
    Enum = 16,
    Extends = 17,
    Final = 18,
    Finally = 19,
    Float = 20,
    For = 21,
    If = 22,
    Goto = 23,
    Implements = 24,
    Import = 25,
    Instanceof = 26,
    Int = 27,
    Interface = 28,
    Long = 29,
    Native = 30,
    New = 31,
    Package = 32,
    Private = 33,
    Protected = 34,
    Public = 35,
    Return = 36,
    Short = 37,
    Static = 38,
    Strictfp = 39,
    Super = 40,
    Switch = 41,
    Synchronized = 42,
    This = 43,
    Throw = 44,
    Throws = 45,
    Transient = 46,
    Try = 47,
    Void = 48,
    Volatile = 49,
    While = 50,
    IntegerLiteral = 51,
    FloatLiteral = 52,
    BooleanLiteral = 53,
    CharacterLiteral = 54,
    StringLiteral = 55,
    NullLiteral = 56,
    OpenParen = 57,
    CloseParen = 58,
    OpenBrace = 59,
    CloseBrace = 60,
    OpenBracket = 61,
    CloseBracket = 62,
    Semicolon = 63,
    Comma = 64,
    Dot = 65,
    Assign = 66,
    Greater = 67,
    Less = 68,
    Bang = 69,
    Tilde = 70,
    Question = 71,
    Colon = 72,
    Equal = 73,
    LessEqual = 74,
    GreaterEqual = 75,
    NotEqual = 76,
    And = 77,
    Or = 78,
    Increment = 79,
    Decrement = 80,
    Plus = 81,
    Minus = 82,
    Star = 83,
    Slash = 84,
    BitAnd = 85,
    BitOr = 86,
    Caret = 87,
    Percent = 88,
    Arrow = 89,
    ColonColon = 90,
    PlusAssign = 91,
    MinusAssign = 92,
    StarAssign = 93,
    SlashAssign = 94,
    BitAndAssign = 95,
    BitOrAssign = 96,
    CaretAssign = 97,
    PercentAssign = 98,
    ShiftLeftAssign = 99,
    ShiftRightAssign = 100,
    UnsignedShiftRightAssign = 101,
    Identifier = 102,
    At = 103,
    Ellipsis = 104,
}

impl TokenKind {
    pub const fn id(self) -> u8 {
        self as u8
    }

    /// `null` does not count, since it has one spelling only.
    pub fn is_literal(self) -> bool {
        use TokenKind::*;
        matches!(self, IntegerLiteral | FloatLiteral | BooleanLiteral | CharacterLiteral | StringLiteral)
    }

    pub fn is_primitive(self) -> bool {
        use TokenKind::*;
        matches!(self, Boolean | Byte | Char | Double | Float | Int | Long | Short)
    }

    pub fn is_modifier(self) -> bool {
        use TokenKind::*;
        matches!(
            self,
            Abstract | Default | Final | Native | Private | Protected | Public | Static | Strictfp | Synchronized
        )
    }

    /// Returns true if a type can end with a token of this kind.
    pub fn ends_type(self) -> bool {
        self.is_primitive() || matches!(self, Self::Void | Self::Identifier | Self::Greater | Self::CloseBracket)
    }
}
