//! Java text → tokens → methods → statements. Knows nothing of files or git.

mod code;
mod escapes;
mod file;
mod finder;
mod kind;
mod lexer;
mod lines;
mod statements;
mod word;

pub use code::Code;
pub use file::JavaFile;
pub use finder::{Method, Owner};
pub use kind::Kind;
pub use lexer::{Token, tokenize};
pub use statements::statements;
pub use word::{Role, Word, gram, gram_of};
