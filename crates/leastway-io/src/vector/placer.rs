//! From a layer's coordinates to a raster's grid, and what to say when they do not fit.

use std::sync::atomic::{AtomicUsize, Ordering};

use leastway::{Cell, memory};

use super::burn::Burner;
use super::frame::Frame;
use super::globe::{self, TURNS};
use super::layer::{Layer, System};
use super::projection::Projection;
use super::shape::{Bounds, Part, Point};
use crate::{Error, Result};

/// Takes a layer's coordinates to grid units.
pub(super) struct Placer<'a> {
    layer: &'a Layer,
    frame: &'a Frame,
    projection: Option<Projection>,
    /// The raster in map coordinates.
    bounds: Bounds,
    /// The raster in the layer's coordinates, if the projection reaches all of it.
    extent: Option<Bounds>,
    layer_in_degrees: bool,
    map_in_degrees: bool,
    /// What burning the parts placed so far may take.
    bytes: AtomicUsize,
}

/// The most that burning keeps for each row that an edge crosses.
const BYTES_PER_CROSSING: usize = 64;
/// Free memory is checked each time that burning may have taken this much more.
const BYTES_PER_CHECK: usize = 1 << 28;

/// The lattice that outlines a raster in another system has this many steps.
const EXTENT_STEPS: usize = 16;

impl<'a> Placer<'a> {
    pub fn new(layer: &'a Layer, frame: &'a Frame) -> Result<Self> {
        let fault = |cause: String| Error::new(&layer.name, cause);
        if layer.system != System::Cells && frame.georeference().is_none() {
            let name = frame.name.display();
            return Err(fault(format!("{name} has no map coordinates, so give cells instead, as in cell:ROW,COL")));
        }
        let projection = match &layer.system {
            System::Crs(crs) => frame.projection(crs).map_err(|cause| fault(format!("it is in {crs}, but {cause}")))?,
            System::Unknown if frame.crs().is_some() => {
                return Err(fault(
                    "it has no .prj file to name its coordinate system. Name it with --vector-crs, as in \
                     --vector-crs EPSG:4326, or --vector-crs map if it is the raster's"
                        .to_owned(),
                ));
            }
            _ => None,
        };
        let extent = match &projection {
            Some(projection) => {
                let lattice = frame.lattice(EXTENT_STEPS).map(|point| projection.outward(point));
                lattice.collect::<Option<Vec<_>>>().map(Bounds::around)
            }
            None => Some(frame.bounds()),
        };
        let map_in_degrees = layer.system != System::Cells && frame.is_geographic();
        let layer_in_degrees = if let System::Crs(crs) = &layer.system { crs.is_geographic() } else { map_in_degrees };
        Ok(Self {
            layer,
            frame,
            projection,
            bounds: frame.bounds(),
            extent,
            layer_in_degrees,
            map_in_degrees,
            bytes: 0.into(),
        })
    }

    fn to_map(&self, point: Point) -> Option<Point> {
        self.projection.as_ref().map_or(Some(point), |projection| projection.inward(point))
    }

    fn to_grid(&self, point: Point) -> Point {
        if self.layer.system == System::Cells { point.map(|index| index + 0.5) } else { self.frame.to_grid(point) }
    }

    fn turns(in_degrees: bool) -> &'static [f64] {
        if in_degrees { &TURNS } else { &TURNS[..1] }
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        let ([x, y], burner) = (self.to_map(point)?, Burner::new(self.frame.shape));
        Self::turns(self.map_in_degrees).iter().find_map(|turn| burner.cell(self.to_grid([x + turn, y])))
    }

    /// The cell of a point that must be usable.
    pub fn locate(&self, point: Point, passable: &dyn Fn(Cell) -> bool) -> std::result::Result<Cell, String> {
        let fault = match self.cell(point) {
            Some(cell) if passable(cell) => return Ok(cell),
            Some((row, col)) => format!("is on nodata or an impassable cell (row {row}, column {col}) of"),
            None => "is off".to_owned(),
        };
        let [first, second] = if self.layer.system == System::Cells { [point[1], point[0]] } else { point };
        let hint = self.hint(point, passable);
        Err(format!("the point {first},{second} {fault} {}{hint}", self.describe_extent()))
    }

    /// A feature's parts in grid units.
    pub fn parts(&self, index: usize) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for part in &self.layer.features[index].parts {
            parts.extend(self.place(index, part)?);
        }
        Ok(parts)
    }

    /// A part in grid units: not at all if it is far away, and twice if it is on both sides of the raster's seam.
    pub fn place(&self, index: usize, part: &Part) -> Result<Vec<Part>> {
        let projected;
        let part = match &self.projection {
            None => part,
            // A projection can fold the far side of the Earth onto the map.
            Some(_) if !self.is_near(part) => return Ok(Vec::new()),
            Some(_) => {
                let unreached = || self.layer.fault(index, "it runs beyond where the raster's projection is defined");
                projected = self.unwrapped(part.moved(|point| self.to_map(point)).ok_or_else(unreached)?);
                &projected
            }
        };
        let own = Bounds::around(part.points());
        let turns =
            Self::turns(self.map_in_degrees).iter().filter(|&&turn| turn == 0.0 || own.meets(&self.bounds, turn));
        let placed = Vec::from_iter(turns.filter_map(|turn| part.moved(|[x, y]| Some(self.to_grid([x + turn, y])))));
        self.reserve(&placed).map_err(|cause| self.layer.fault(index, cause))?;
        Ok(placed)
    }

    /// A small file of long zigzags can take far more memory than its size.
    fn reserve(&self, parts: &[Part]) -> leastway::Result<()> {
        let row = |point: Point| point[1].clamp(0.0, self.frame.shape.0 as f64);
        let edges = parts.iter().flat_map(Part::paths).flat_map(|path| path.windows(2));
        let crossings: f64 = edges.map(|edge| (row(edge[1]) - row(edge[0])).abs()).sum();
        let bytes = (crossings as usize).saturating_mul(BYTES_PER_CROSSING);
        let before = self.bytes.fetch_add(bytes, Ordering::Relaxed);
        let is_due = before / BYTES_PER_CHECK != before.saturating_add(bytes) / BYTES_PER_CHECK;
        if is_due { memory::ensure(bytes.max(BYTES_PER_CHECK)) } else { Ok(()) }
    }

    fn is_near(&self, part: &Part) -> bool {
        let Some(Bounds { low, high }) = self.extent else { return true };
        // The raster bulges between the points of the lattice, most of all around a pole.
        let margin = (high[0] - low[0]).max(high[1] - low[1]) / 2.0;
        let around = Bounds { low: low.map(|value| value - margin), high: high.map(|value| value + margin) };
        let own = Bounds::around(part.points());
        Self::turns(self.layer_in_degrees).iter().any(|&turn| own.meets(&around, turn))
    }

    /// Mends the jumps that a part from a projected layer has where it crosses the date line.
    fn unwrapped(&self, mut part: Part) -> Part {
        match &mut part {
            _ if self.layer_in_degrees || !self.map_in_degrees => {}
            Part::Point(_) => {}
            Part::Line(line) => globe::unwrap(line),
            Part::Polygon(rings) => {
                let start = rings.iter().flatten().next().map_or(0.0, |point| point[0]);
                for ring in rings.iter_mut().filter(|ring| !ring.is_empty()) {
                    ring[0][0] = globe::near(ring[0][0], start);
                    globe::unwrap_ring(ring);
                }
            }
        }
        part
    }

    /// The message for a layer that is wholly off the raster.
    pub fn missed(&self) -> String {
        let points = || self.layer.features.iter().flat_map(|feature| &feature.parts).flat_map(Part::points);
        let hint = points().next().map_or(String::new(), |point| self.hint(point, &|_| true));
        let own = span(Bounds::around(points()), self.layer_in_degrees);
        format!("it spans {own}, and so misses {}{hint}", self.describe_extent())
    }

    fn describe_extent(&self) -> String {
        let (name, (rows, cols)) = (self.frame.name.display(), self.frame.shape);
        let extent = match self.extent {
            _ if self.layer.system == System::Cells => {
                format!("rows 0 to {} and columns 0 to {}", rows.saturating_sub(1), cols.saturating_sub(1))
            }
            Some(extent) => span(extent, self.layer_in_degrees),
            None => span(self.bounds, self.map_in_degrees),
        };
        format!("{name}, which spans {extent}")
    }

    /// What the user may have meant by a point that does not fit.
    fn hint(&self, [x, y]: Point, passable: &dyn Fn(Cell) -> bool) -> String {
        let fits = |system: System, point: Point| {
            let layer =
                Layer { system, features: Vec::new(), fields: Vec::new(), name: Default::default(), stated: true };
            Placer::new(&layer, self.frame).is_ok_and(|placer| placer.cell(point).is_some_and(passable))
        };
        if self.cell([y, x]).is_some_and(passable) {
            let order = match self.layer.system {
                System::Cells => "the row",
                _ if self.layer_in_degrees => "longitude",
                _ => "x",
            };
            format!(". It would fit with its coordinates swapped: {order} comes first")
        } else if self.layer.system == System::Map {
            let as_degrees = [[x, y], [y, x]].into_iter().find(|&point| fits(System::lonlat(), point));
            as_degrees.map_or(String::new(), |[lon, lat]| {
                let swapped = if lon == x { "" } else { ", swapped" };
                format!(". It would fit as longitude and latitude{swapped}: write lonlat:{lon},{lat}, or name a table's columns lon and lat")
            })
        } else if !self.layer.stated && fits(System::Map, [x, y]) {
            ". It would fit as the raster's own coordinates: for a file, say so with --vector-crs map".to_owned()
        } else {
            String::new()
        }
    }
}

fn span(Bounds { low, high }: Bounds, in_degrees: bool) -> String {
    let [x, y] = if in_degrees { ["longitude", "latitude"] } else { ["x", "y"] };
    let [west, east, south, north] = [low[0], high[0], low[1], high[1]].map(|value| (value * 1e5).round() / 1e5);
    format!("{x} {west} to {east} and {y} {south} to {north}")
}
