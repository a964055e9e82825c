//! Reads the settings, and decides from them which files, methods and pairs are checked.

mod accepted;
mod globs;
mod methods;
mod pairs;
mod scope;
mod settings;
mod unchecked;

pub use accepted::{Acceptances, Accepted};
pub use globs::Globs;
pub use methods::{MethodRules, Survey};
pub use pairs::{PairRules, Part};
pub use scope::{LeftOut, Scope};
pub use settings::{Comments, Config, FILE_NAME, Rules, Sensitivity};
pub use unchecked::{Unchecked, UncheckedMethods};
