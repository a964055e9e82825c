//! The table in which the CNN paper numbers Java's tokens.

use crate::lang::TokenKind::{self, *};

/// The first has the id 1.
#[rustfmt::skip]
const TABLE: [TokenKind; 104] = [
    Abstract, Assert, Boolean, Break, Byte, Case, Catch, Char, Class, Const, Continue, Default, Do, Double, Else,
    Enum, Extends, Final, Finally, Float, For, If, Goto, Implements, Import, Instanceof, Int, Interface, Long,
    Native, New, Package, Private, Protected, Public, Return, Short, Static, Strictfp, Super, Switch, Synchronized,
    This, Throw, Throws, Transient, Try, Void, Volatile, While, IntegerLiteral, FloatLiteral, BooleanLiteral,
    CharacterLiteral, StringLiteral, NullLiteral, OpenParen, CloseParen, OpenBrace, CloseBrace, OpenBracket,
    CloseBracket, Semicolon, Comma, Dot, Assign, Greater, Less, Bang, Tilde, Question, Colon, Equal, LessEqual,
    GreaterEqual, NotEqual, And, Or, Increment, Decrement, Plus, Minus, Star, Slash, BitAnd, BitOr, Caret, Percent,
    Arrow, ColonColon, PlusAssign, MinusAssign, StarAssign, SlashAssign, BitAndAssign, BitOrAssign, CaretAssign,
    PercentAssign, ShiftLeftAssign, ShiftRightAssign, UnsignedShiftRightAssign, Identifier, At, Ellipsis,
];

/// A kind that the table lacks gets zero, as padding does.
pub fn token_id(kind: TokenKind) -> u8 {
    TABLE.iter().position(|&listed| listed == kind).map_or(0, |position| position as u8 + 1)
}
