//! The kinds of Java token, and the patterns that recognise them.

use logos::Logos;

use super::closers::{Unclosed, block_comment, line_comment, quoted, text_block};

/// A kind's discriminant is its id in the token table of the CNN paper (see `model/README.md`).
///
/// As in that table, `>>` is two `>`, and contextual keywords such as `record` are identifiers.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[logos(extras = Unclosed)]
#[logos(skip r"[ \t\r\n\x0C]+")]
#[logos(skip("//", line_comment))]
#[logos(skip(r"/\*", block_comment))]
#[repr(u8)]
pub enum Kind {
    #[token("abstract")]
    Abstract = 1,
    #[token("assert")]
    Assert = 2,
    #[token("boolean")]
    Boolean = 3,
    #[token("break")]
    Break = 4,
    #[token("byte")]
    Byte = 5,
    #[token("case")]
    Case = 6,
    #[token("catch")]
    Catch = 7,
    #[token("char")]
    Char = 8,
    #[token("class")]
    Class = 9,
    #[token("const")]
    Const = 10,
    #[token("continue")]
    Continue = 11,
    #[token("default")]
    Default = 12,
    #[token("do")]
    Do = 13,
    #[token("double")]
    Double = 14,
    #[token("else")]
    Else = 15,
    #[token("enum")]
    Enum = 16,
    #[token("extends")]
    Extends = 17,
    #[token("final")]
    Final = 18,
    #[token("finally")]
    Finally = 19,
    #[token("float")]
    Float = 20,
    #[token("for")]
    For = 21,
    #[token("if")]
    If = 22,
    #[token("goto")]
    Goto = 23,
    #[token("implements")]
    Implements = 24,
    #[token("import")]
    Import = 25,
    #[token("instanceof")]
    Instanceof = 26,
    #[token("int")]
    Int = 27,
    #[token("interface")]
    Interface = 28,
    #[token("long")]
    Long = 29,
    #[token("native")]
    Native = 30,
    #[token("new")]
    New = 31,
    #[token("package")]
    Package = 32,
    #[token("private")]
    Private = 33,
    #[token("protected")]
    Protected = 34,
    #[token("public")]
    Public = 35,
    #[token("return")]
    Return = 36,
    #[token("short")]
    Short = 37,
    #[token("static")]
    Static = 38,
    #[token("strictfp")]
    Strictfp = 39,
    #[token("super")]
    Super = 40,
    #[token("switch")]
    Switch = 41,
    #[token("synchronized")]
    Synchronized = 42,
    #[token("this")]
    This = 43,
    #[token("throw")]
    Throw = 44,
    #[token("throws")]
    Throws = 45,
    #[token("transient")]
    Transient = 46,
    #[token("try")]
    Try = 47,
    #[token("void")]
    Void = 48,
    #[token("volatile")]
    Volatile = 49,
    #[token("while")]
    While = 50,
    #[regex(r"([0-9][0-9_]*|0[xX][0-9a-fA-F_]+|0[bB][01_]+)[lL]?")]
    IntegerLiteral = 51,
    #[regex(r"([0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][+-]?[0-9_]+)?[fFdD]?")]
    #[regex(r"[0-9][0-9_]*([eE][+-]?[0-9_]+[fFdD]?|[fFdD])")]
    #[regex(r"0[xX][0-9a-fA-F_]*(\.[0-9a-fA-F_]*)?[pP][+-]?[0-9_]+[fFdD]?")]
    FloatLiteral = 52,
    #[token("true")]
    #[token("false")]
    BooleanLiteral = 53,
    #[token("'", quoted)]
    CharacterLiteral = 54,
    #[token("\"", quoted)]
    #[token(r#"""""#, text_block)]
    StringLiteral = 55,
    #[token("null")]
    NullLiteral = 56,
    #[token("(")]
    OpenParen = 57,
    #[token(")")]
    CloseParen = 58,
    #[token("{")]
    OpenBrace = 59,
    #[token("}")]
    CloseBrace = 60,
    #[token("[")]
    OpenBracket = 61,
    #[token("]")]
    CloseBracket = 62,
    #[token(";")]
    Semicolon = 63,
    #[token(",")]
    Comma = 64,
    #[token(".")]
    Dot = 65,
    #[token("=")]
    Assign = 66,
    #[token(">")]
    Greater = 67,
    #[token("<")]
    Less = 68,
    #[token("!")]
    Bang = 69,
    #[token("~")]
    Tilde = 70,
    #[token("?")]
    Question = 71,
    #[token(":")]
    Colon = 72,
    #[token("==")]
    Equal = 73,
    #[token("<=")]
    LessEqual = 74,
    #[token(">=")]
    GreaterEqual = 75,
    #[token("!=")]
    NotEqual = 76,
    #[token("&&")]
    And = 77,
    #[token("||")]
    Or = 78,
    #[token("++")]
    Increment = 79,
    #[token("--")]
    Decrement = 80,
    #[token("+")]
    Plus = 81,
    #[token("-")]
    Minus = 82,
    #[token("*")]
    Star = 83,
    #[token("/")]
    Slash = 84,
    #[token("&")]
    BitAnd = 85,
    #[token("|")]
    BitOr = 86,
    #[token("^")]
    Caret = 87,
    #[token("%")]
    Percent = 88,
    #[token("->")]
    Arrow = 89,
    #[token("::")]
    ColonColon = 90,
    #[token("+=")]
    PlusAssign = 91,
    #[token("-=")]
    MinusAssign = 92,
    #[token("*=")]
    StarAssign = 93,
    #[token("/=")]
    SlashAssign = 94,
    #[token("&=")]
    BitAndAssign = 95,
    #[token("|=")]
    BitOrAssign = 96,
    #[token("^=")]
    CaretAssign = 97,
    #[token("%=")]
    PercentAssign = 98,
    #[token("<<=")]
    ShiftLeftAssign = 99,
    #[token(">>=")]
    ShiftRightAssign = 100,
    #[token(">>>=")]
    UnsignedShiftRightAssign = 101,
    // Anything beyond ASCII but a space is a letter, so a name in a legacy encoding stays whole.
    #[regex(r"[a-zA-Z_$[^\x00-\x7F\u{A0}\u{FEFF}]][a-zA-Z0-9_$[^\x00-\x7F\u{A0}\u{FEFF}]]*")]
    Identifier = 102,
    #[token("@")]
    At = 103,
    #[token("...")]
    Ellipsis = 104,
}

impl Kind {
    pub const fn id(self) -> u8 {
        self as u8
    }

    pub fn is_literal(self) -> bool {
        (Self::IntegerLiteral.id()..=Self::StringLiteral.id()).contains(&self.id())
    }

    /// A keyword, `true`, `false` or `null`.
    pub fn is_reserved(word: &str) -> bool {
        let kind = Self::lexer(word).next().and_then(Result::ok);
        kind.is_some_and(|kind| {
            kind.id() <= Self::While.id() || matches!(kind, Self::BooleanLiteral | Self::NullLiteral)
        })
    }

    pub fn is_primitive(self) -> bool {
        self.primitive_bit() != 0
    }

    /// A bit of its own for each primitive type, and zero for any other kind.
    pub fn primitive_bit(self) -> u8 {
        use Kind::*;
        [Boolean, Byte, Char, Double, Float, Int, Long, Short]
            .iter()
            .position(|&kind| kind == self)
            .map_or(0, |bit| 1 << bit)
    }

    pub fn ends_type(self) -> bool {
        self.is_primitive() || matches!(self, Self::Void | Self::Identifier | Self::Greater | Self::CloseBracket)
    }

    pub fn is_modifier(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Abstract | Default | Final | Native | Private | Protected | Public | Static | Strictfp | Synchronized
        )
    }
}
