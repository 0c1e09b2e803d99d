//! GeoJSON files.

use std::io::{self, Write};

use geojson::{GeoJson, Geometry, GeometryValue, JsonValue, Position};

use super::layer::{Feature, Layer, System, Value};
use super::shape::{Part, Point};
use crate::raster::Crs;
use crate::{Error, Result, text};

pub(super) fn read(layer: &mut Layer) -> Result<()> {
    let parsed = serde_json::from_str(&text::read(&layer.name)?);
    let (features, members) = match parsed.map_err(|cause| Error::new(&layer.name, format!("not GeoJSON: {cause}")))? {
        GeoJson::FeatureCollection(collection) => (collection.features, collection.foreign_members),
        GeoJson::Feature(mut feature) => {
            let members = feature.foreign_members.take();
            (vec![feature], members)
        }
        GeoJson::Geometry(mut geometry) => {
            let members = geometry.foreign_members.take();
            (vec![geometry.into()], members)
        }
    };
    // RFC 7946 dropped this member, but GDAL and QGIS still write it.
    let crs = members.as_ref().and_then(|members| members.get("crs")).filter(|crs| !crs.is_null());
    layer.stated = crs.is_some();
    layer.system = crs.map_or(Ok(System::lonlat()), system).map_err(|cause| Error::new(&layer.name, cause))?;

    let keys = if layer.fields.is_empty() { Vec::new() } else { keys(layer, &features)? };
    for (index, feature) in features.into_iter().enumerate() {
        let mut parts = Vec::new();
        if feature.geometry.as_ref().is_some_and(|geometry| add_parts(geometry, &mut parts).is_none()) {
            return Err(layer.fault(index, "a position has fewer than two numbers"));
        }
        let values = keys.iter().map(|key| value(&feature, key)).collect();
        layer.features.push(Feature { parts, line: None, values });
    }
    Ok(())
}

fn system(crs: &JsonValue) -> std::result::Result<System, String> {
    let name = crs["properties"]["name"].as_str().ok_or_else(|| format!("its crs member names no system: {crs}"))?;
    Ok(match name.rsplit(':').next() {
        Some("CRS84") => System::lonlat(),
        Some(code) if name.contains("EPSG:") => System::Crs(Crs::from_text(&format!("EPSG:{code}"))),
        _ => System::Crs(Crs::from_text(name)),
    })
}

/// The file's own spelling of each wanted field. A feature's `id` member counts as one.
fn keys(layer: &Layer, features: &[geojson::Feature]) -> Result<Vec<String>> {
    let properties = features.iter().flat_map(|feature| feature.properties_iter()).map(|(key, _)| key.as_str());
    let id = features.iter().any(|feature| feature.id.is_some()).then_some("id");
    let names = Vec::from_iter(properties.chain(id).collect::<std::collections::BTreeSet<_>>());
    Ok(layer.find_fields(&names)?.into_iter().map(|index| names[index].to_owned()).collect())
}

fn value(feature: &geojson::Feature, key: &str) -> Value {
    let id = (key == "id").then(|| serde_json::json!(feature.id));
    match feature.property(key).or(id.as_ref()) {
        None | Some(JsonValue::Null) => Value::default(),
        Some(JsonValue::String(text)) => text.as_str().into(),
        Some(other) => other.to_string().as_str().into(),
    }
}

/// `None` if a position is incomplete.
fn add_parts(geometry: &Geometry, parts: &mut Vec<Part>) -> Option<()> {
    let point = |position: &Position| position.as_slice().first_chunk().copied();
    let path = |positions: &Vec<Position>| positions.iter().map(point).collect::<Option<Vec<Point>>>();
    let paths = |paths: &Vec<Vec<Position>>| paths.iter().map(path).collect::<Option<Vec<_>>>();
    match &geometry.value {
        GeometryValue::Point { coordinates } if coordinates.is_empty() => {}
        GeometryValue::Point { coordinates } => parts.push(Part::Point(point(coordinates)?)),
        GeometryValue::MultiPoint { coordinates } => parts.extend(path(coordinates)?.into_iter().map(Part::Point)),
        GeometryValue::LineString { coordinates } => parts.push(Part::Line(path(coordinates)?)),
        GeometryValue::MultiLineString { coordinates } => parts.extend(paths(coordinates)?.into_iter().map(Part::Line)),
        GeometryValue::Polygon { coordinates } => parts.push(Part::Polygon(paths(coordinates)?)),
        GeometryValue::MultiPolygon { coordinates } => {
            for rings in coordinates {
                parts.push(Part::Polygon(paths(rings)?));
            }
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().try_for_each(|geometry| add_parts(geometry, parts))?;
        }
    }
    Some(())
}

/// Writes geometries and their properties, each a JSON object, as a feature collection, one feature to a line.
///
/// # Errors
/// Those of `out`.
pub fn write_geojson(mut out: impl Write, features: Vec<(Geometry, JsonValue)>) -> io::Result<()> {
    out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
    for (index, (geometry, properties)) in features.into_iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        let feature = geojson::Feature { properties: properties.as_object().cloned(), ..geometry.into() };
        serde_json::to_writer(&mut out, &feature)?;
    }
    out.write_all(b"\n]}\n")
}
