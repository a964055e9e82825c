//! Reads the tokens and signatures of C and C++, which is all that whole-file re-use needs. Macros are not expanded.

mod functions;
mod lexer;

use crate::lang::{Language, ParsedFile, Signature, Token};

pub(super) struct C;

impl Language for C {
    fn tokenize(&self, text: &str) -> Vec<Token> {
        lexer::tokenize(text).into_iter().map(|token| token.token).collect()
    }

    fn parse(&self, text: String) -> ParsedFile {
        ParsedFile::new(&C, text)
    }

    fn signatures(&self, text: &str) -> Vec<Signature> {
        functions::signatures(text, &lexer::tokenize(text))
    }

    fn is_reserved(&self, word: &str) -> bool {
        RESERVED.binary_search(&word).is_ok()
    }

    fn opens_import(&self, word: &str) -> bool {
        word == "using"
    }
}

/// These are the keywords of C17 and C++17. They are sorted for binary search.
const RESERVED: [&str; 74] = [
    "alignas",
    "alignof",
    "asm",
    "auto",
    "bool",
    "break",
    "case",
    "catch",
    "char",
    "char16_t",
    "char32_t",
    "class",
    "const",
    "const_cast",
    "constexpr",
    "continue",
    "decltype",
    "default",
    "delete",
    "do",
    "double",
    "dynamic_cast",
    "else",
    "enum",
    "explicit",
    "export",
    "extern",
    "false",
    "float",
    "for",
    "friend",
    "goto",
    "if",
    "inline",
    "int",
    "long",
    "mutable",
    "namespace",
    "new",
    "noexcept",
    "nullptr",
    "operator",
    "private",
    "protected",
    "public",
    "register",
    "reinterpret_cast",
    "restrict",
    "return",
    "short",
    "signed",
    "sizeof",
    "static",
    "static_assert",
    "static_cast",
    "struct",
    "switch",
    "template",
    "this",
    "thread_local",
    "throw",
    "true",
    "try",
    "typedef",
    "typeid",
    "typename",
    "union",
    "unsigned",
    "using",
    "virtual",
    "void",
    "volatile",
    "wchar_t",
    "while",
];
