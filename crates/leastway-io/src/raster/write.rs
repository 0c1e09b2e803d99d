//! Results as raster files.

use std::path::Path;

use leastway::Control;
use ndarray::ArrayView2;

use super::{Format, Georeference, npy};
use crate::{Error, OutputFile, Outputs, Result};

/// The cells of a result.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// A barrier or a route, written as 1 and 0.
    Mask(ArrayView2<'a, bool>),
    /// A cost surface. Infinity becomes nodata, except in `.npy`.
    Surface(ArrayView2<'a, f64>),
    /// The nearest sources. 0 becomes nodata, except in `.npy`.
    Ids(ArrayView2<'a, i64>),
}

/// A raster output that has been checked, and is yet to be written.
#[derive(Debug)]
pub struct RasterOutput {
    file: OutputFile,
}

impl Outputs {
    /// Claims a path, and its sidecars, for a raster that lies at `georeference`.
    ///
    /// # Errors
    /// As [`Outputs::file`], and if the extension names no format that can hold such a raster.
    pub fn raster(&mut self, path: impl AsRef<Path>, _georeference: Option<&Georeference>) -> Result<RasterOutput> {
        match Format::of(&path) {
            Some(Format::Npy) => Ok(RasterOutput { file: self.file(path)? }),
            _ => Err(Error::new(path, "a raster's name must end in .npy")),
        }
    }
}

impl RasterOutput {
    /// Writes the file and puts it in place.
    ///
    /// # Errors
    /// As [`OutputFile::write`].
    pub fn write(self, values: Values, _control: &Control) -> Result<()> {
        self.file.write(|out| npy::write(out, values))
    }
}
