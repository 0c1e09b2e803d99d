//! From one coordinate system to another.

use proj_core::{AreaOfInterest, Coord, CrsDef, SelectionOptions, Transform};

use super::globe::wrap;
use super::shape::Point;
use crate::raster::Crs;

pub(super) fn wgs84() -> Crs {
    Crs::from_text("EPSG:4326")
}

/// Takes points from a raster's system to another, and back.
pub(super) struct Projection {
    outward: Step,
    inward: Step,
}

struct Step {
    transform: Transform,
    from_degrees: bool,
}

impl Projection {
    /// `None` if the two are the same. Of the ways between two datums it takes the best at `centre`, a point on the map.
    pub fn new(map: &Crs, other: &Crs, centre: Point) -> Result<Option<Self>, String> {
        if map.same_as(other) {
            return Ok(None);
        }
        let define = |crs: &Crs| crs.definition().map_err(|cause| format!("{crs} is not supported ({cause})"));
        let (from, to) = (define(map)?, define(other)?);
        let x = if from.is_geographic() { wrap(centre[0]) } else { centre[0] };
        let area = AreaOfInterest::source_crs_point(Coord::new(x, centre[1]));
        let options = SelectionOptions::new().with_area_of_interest(area).with_wgs84_pivot();
        let unknown = |cause| format!("no way is known between {map} and {other} ({cause})");
        let outward = transform(&from, &to, options.clone())
            .or_else(|cause| transform(&modern(&from), &modern(&to), options).map_err(|_| unknown(cause)))?;
        let inward = outward.inverse().map_err(|cause| unknown(cause.into()))?;
        Ok(Some(Self {
            outward: Step { transform: outward, from_degrees: from.is_geographic() },
            inward: Step { transform: inward, from_degrees: to.is_geographic() },
        }))
    }

    /// From the raster's system. `None` where the projection does not reach.
    pub fn outward(&self, point: Point) -> Option<Point> {
        self.outward.apply(point)
    }

    /// To the raster's system. `None` where the projection does not reach.
    pub fn inward(&self, point: Point) -> Option<Point> {
        self.inward.apply(point)
    }
}

impl Step {
    fn apply(&self, [x, y]: Point) -> Option<Point> {
        let wrapped = if self.from_degrees { wrap(x) } else { x };
        let (new_x, new_y) = self.transform.convert((wrapped, y)).ok()?;
        // From degrees to degrees a longitude keeps its turn, so that a box from 170 to 190 stays one.
        let keeps_turn = self.from_degrees && self.transform.target_crs().is_geographic();
        let new_x = if keeps_turn { x + wrap(new_x - x) } else { new_x };
        (new_x + new_y).is_finite().then_some([new_x, new_y])
    }
}

fn transform(from: &CrsDef, to: &CrsDef, options: SelectionOptions) -> proj_wkt::Result<Transform> {
    if from.datum().declares_shift() || to.datum().declares_shift() {
        // Only this entry point applies a definition's own TOWGS84.
        let (from, to) = (proj_wkt::to_wkt2(from)?, proj_wkt::to_wkt2(to)?);
        return proj_wkt::transform_from_crs_strings_with_selection_options(&from, &to, options);
    }
    Ok(Transform::from_crs_defs_with_selection_options(from, to, options)?)
}

/// Puts a system on WGS 84 if it has that ellipsoid or GRS 80, as GDAL does when no shift is on record. Such datums
/// agree to a metre or two.
fn modern(crs: &CrsDef) -> CrsDef {
    let wgs84 = proj_core::lookup_epsg(4326).expect("WGS 84 is in the registry");
    let (ours, theirs) = (crs.datum().ellipsoid(), wgs84.datum().ellipsoid());
    if ours.semi_major_axis() != theirs.semi_major_axis() || (ours.b() - theirs.b()).abs() > 0.001 {
        return crs.clone();
    }
    let Some(projected) = crs.as_projected() else { return wgs84 };
    let (method, unit) = (projected.method(), projected.linear_unit());
    let datum = wgs84.datum().clone();
    CrsDef::Projected(proj_core::ProjectedCrsDef::new_with_base_geographic_crs(0, 4326, datum, method, unit, ""))
}
