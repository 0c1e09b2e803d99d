//! Which format a file is in.

use std::path::Path;

use super::band::Band;
use super::{Fault, ReadOptions, Source, npy};
use crate::sidecar::extension;

/// A raster format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.tif` or `.tiff`.
    GeoTiff,
    /// `.asc`: an ESRI ASCII grid.
    Ascii,
    /// `.csv` or `.tsv`: a matrix of numbers.
    Csv,
    /// `.npy`: a NumPy array.
    Npy,
    /// `.png`, which is only read.
    Png,
}

impl Format {
    /// The format that a path's extension names, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref()).as_str() {
            "tif" | "tiff" | "geotiff" | "gtiff" => Some(Self::GeoTiff),
            "asc" => Some(Self::Ascii),
            "csv" | "tsv" => Some(Self::Csv),
            "npy" => Some(Self::Npy),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

pub(super) fn read(_path: &Path, _name: &Path, source: &Source, options: &ReadOptions) -> Result<Band, Fault> {
    npy::read(source, options)
}

/// A path as one word of a shell command.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    match text.chars().all(|letter| letter.is_alphanumeric() || "/._-+:".contains(letter)) {
        true => text.into_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
