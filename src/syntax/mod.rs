//! Java text → tokens → methods → statements, and C text → tokens → signatures. Knows nothing of files or git.

mod access;
pub mod c;
mod closers;
mod code;
mod declarations;
mod escapes;
mod features;
mod file;
mod finder;
mod imports;
mod kind;
mod lexer;
mod lines;
mod locals;
mod outline;
mod reach;
mod signature;
mod spelling;
mod statements;
mod substitution;
mod word;

pub use access::{Access, Visibility};
pub use code::Code;
pub use features::{Feature, Frequencies, rarity};
pub use file::JavaFile;
pub use kind::Kind;
pub use lexer::{Token, tokenize};
pub use lines::Lines;
pub use outline::{Method, Owner};
pub use reach::{can_call, module_of};
pub use signature::Signature;
pub use spelling::Spelling;
pub use statements::statements;
pub use substitution::{Obstacle, declaration_obstacle, have_same_code, obstacle};
pub use word::{Role, Word, gram, gram_of, grams_of};
