//! What can go wrong with a file.

use std::fmt::Display;
use std::path::Path;

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// A file that cannot be read or written. The message names the file, the place in it and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// A fault of the file as a whole.
    pub fn new(file: impl AsRef<Path>, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", file.as_ref().display()))
    }

    /// A fault at one place in the file, such as `line 3, column 7` or `feature 2`.
    pub fn at(file: impl AsRef<Path>, place: impl Display, cause: impl Display) -> Self {
        Self(format!("{}, {place}: {cause}", file.as_ref().display()))
    }
}
