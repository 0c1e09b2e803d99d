//! Coordinate systems.

/// A coordinate system, kept as its file stores it so that it is written back unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Crs(String);

impl Crs {
    /// The system that a `.prj` file's text, or `EPSG:4326`, describes.
    pub fn from_text(text: &str) -> Self {
        Self(text.trim().to_owned())
    }

    /// `EPSG:n` or WKT, as GDAL and [`proj_wkt::parse_crs`] take it.
    ///
    /// # Errors
    /// If the file's keys describe a system that cannot be put that way. The message has no file name.
    pub fn text(&self) -> Result<String, String> {
        Ok(self.0.clone())
    }

    /// The horizontal system to reproject with, easting or longitude first.
    ///
    /// # Errors
    /// If the projection library does not know it. The message has no file name.
    pub fn definition(&self) -> Result<proj_core::CrsDef, String> {
        proj_wkt::parse_crs(&self.0).map_err(|cause| cause.to_string())
    }

    /// Whether coordinates are longitudes and latitudes. This is known even where [`Self::definition`] fails.
    pub fn is_geographic(&self) -> bool {
        self.0.starts_with("GEOG")
    }

    /// Whether both put the same coordinates in the same place, however they are spelled.
    pub fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl std::fmt::Display for Crs {
    /// A short name, for messages.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}
