//! BOL: where a course's objects, routes, checkpoints and cameras are.

use crate::error::warn;
use crate::limits::Budget;
use crate::read::{Count, Pointer, Reader, Table};
use crate::{Result, Span, Warning};

/// A BOL file. A section that does not fit is left empty, with a warning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bol {
    /// The ambient colour.
    pub ambient: [u8; 3],
    /// The one light's colour.
    pub light: [u8; 4],
    /// Where that is: right, up and backwards from the camera.
    pub light_offset: [f32; 3],
    /// How many laps a race has.
    pub laps: u8,
    /// Whether the fog is exponential, and not linear.
    pub is_fog_exponential: bool,
    /// The fog's colour.
    pub fog: [u8; 3],
    /// Where it starts and ends.
    pub fog_range: [f32; 2],
    /// If not, the sky stays at the origin.
    pub sky_follows_camera: bool,
    /// What the computer's karts steer by. Each one's `id` is its link, or 65535: the two ends of
    /// a stretch have one, and stretches join where those are equal.
    pub enemy_points: Vec<Point>,
    /// In the file's order.
    pub checkpoint_groups: Vec<CheckpointGroup>,
    /// What objects and cameras follow.
    pub routes: Vec<Route>,
    /// In the file's order.
    pub objects: Vec<Object>,
    /// Where the karts line up.
    pub starts: Vec<Placement>,
    /// In the file's order.
    pub areas: Vec<Area>,
    /// Each one's `id` is its kind.
    pub cameras: Vec<Point>,
    /// Where a kart that fell is put back.
    pub respawns: Vec<Point>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// A place, perhaps with a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// In world space.
    pub position: [f32; 3],
    /// Zeros if it has none.
    pub forward: [f32; 3],
    /// Its meaning depends on the list.
    pub id: u16,
    /// Its record.
    pub span: Span,
}

/// Where something stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// In world space.
    pub position: [f32; 3],
    /// Along its own axes.
    pub scale: [f32; 3],
    /// Its z axis.
    pub forward: [f32; 3],
    /// Its y axis.
    pub up: [f32; 3],
    /// The whole record that it begins.
    pub span: Span,
}

/// A tree, an item box, a car or anything else that code gives a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Where it is.
    pub placement: Placement,
    /// What it is.
    pub id: u16,
    /// An index into [`Bol::routes`].
    pub route: Option<u16>,
    /// Whether it is there when one player has the screen.
    pub is_on_single_screen: bool,
    /// Their meaning depends on the id.
    pub parameters: [i16; 8],
}

/// A box or a cylinder that changes the shade, the sound or the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// At a scale of 1 it is 100 wide and high.
    pub placement: Placement,
    /// If not, it is a box.
    pub is_cylinder: bool,
    /// What it changes, in words.
    pub kind: &'static str,
}

/// A run of checkpoints with no fork.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckpointGroup {
    /// In the order that they are passed.
    pub checkpoints: Vec<Checkpoint>,
    /// The groups that follow it.
    pub next: Vec<u16>,
    /// Its record.
    pub span: Span,
}

/// A line across the road.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// In world space.
    pub ends: [[f32; 3]; 2],
    /// Its record.
    pub span: Span,
}

/// A line of points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Empty if they are not all in the file, which gives a warning.
    pub points: Vec<Point>,
    /// Its record.
    pub span: Span,
}

impl Bol {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

const AREAS: [&str; 8] =
    ["shade", "camera", "ceiling", "no dead zone", "unknown 4", "unknown 5", "echo", "light"];

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Bol> {
    let (r, mut bol) = (&mut r.big_endian_shift_jis(), Bol::default());
    let (counts, starts) = r.record("header", |r| read_header(r, &mut bol))?;
    let [enemies, groups, objects, areas, cameras, routes, respawns, grid, lights, games] = counts;
    let table = |place: usize, count, stride| Table { start: starts[place], count, stride };
    let warnings = &mut bol.warnings;

    bol.enemy_points = or_empty(table(0, enemies, 0x20).records(r, read_enemy_point), warnings);
    bol.checkpoint_groups = or_empty(read_checkpoints(r, table(1, groups, 0x14)), warnings);
    let runs = or_empty(table(2, routes, 0x10).records(r, read_route), warnings);
    // No count of them is stored.
    let value = starts[4].target.saturating_sub(starts[3].target) / 0x20;
    let points = table(3, Count { name: starts[4].name, at: starts[4].at, value }, 0x20);
    let points = or_empty(points.records(r, read_route_point), warnings);
    let mut budget = Budget::for_input(r.extent().len);
    for (index, (run, span)) in runs.into_iter().enumerate() {
        let own = points.get(run).unwrap_or_else(|| {
            warn(warnings, span.start, || format!("route {index} has points that the file lacks"));
            &[]
        });
        budget.spend(0x20 * own.len() as u64, span.start)?;
        bol.routes.push(Route { points: own.to_vec(), span });
    }
    bol.objects = or_empty(table(4, objects, 0x40).records(r, read_object), warnings);
    bol.starts = or_empty(table(5, grid, 0x28).records(r, read_start), warnings);
    bol.areas = or_empty(table(6, areas, 0x38).records(r, read_area), warnings);
    bol.cameras = or_empty(table(7, cameras, 0x48).records(r, read_camera), warnings);
    bol.respawns = or_empty(table(8, respawns, 0x20).records(r, read_respawn), warnings);
    or_empty(table(9, lights, 0x14).records(r, read_light), warnings);
    let game = |r: &mut Reader<'_>| shorts(r, &["to_win", "least", "lost_by_a_hit", "unknown_0x6"]);
    or_empty(table(10, games, 8).records(r, game), warnings);
    r.claim_padding(r.extent());
    Ok(bol)
}

fn or_empty<T>(section: Result<Vec<T>>, warnings: &mut Vec<Warning>) -> Vec<T> {
    section.unwrap_or_else(|error| {
        let at = error.offset().unwrap_or(0);
        warn(warnings, at, || format!("a section is left out: {}", error.cause()));
        Vec::new()
    })
}

fn read_header(r: &mut Reader<'_>, bol: &mut Bol) -> Result<([Count; 10], Vec<Pointer>)> {
    r.magic(b"0015")?;
    r.choice("rocking", &["none", "as a ship", "as a seesaw"])?;
    (bol.ambient, bol.light) = (r.colour("ambient")?, r.colour("light")?);
    (bol.light_offset, bol.laps) = (r.floats("light_offset")?, r.u8("laps")?);
    r.u8("course")?;
    let mut count = |name| r.count(name, Reader::u16);
    let [enemies, groups] = [count("enemy_point_count")?, count("checkpoint_group_count")?];
    let [objects, areas] = [count("object_count")?, count("area_count")?];
    let [cameras, routes] = [count("camera_count")?, count("route_count")?];
    let respawns = count("respawn_count")?;
    bol.is_fog_exponential = r.choice("fog_kind", &["linear", "exponential"])? == 1;
    (bol.fog, bol.fog_range) = (r.colour("fog")?, [r.f32("fog_start")?, r.f32("fog_end")?]);
    bytes(r, &["texture_bias", "has_dummy_start_line", "has_snow", "shadow_depth"])?;
    r.colour::<3>("shadow")?;
    let grid = r.count("start_count", Reader::u8)?;
    bol.sky_follows_camera = r.choice("sky", &["stays", "follows the camera"])? != 0;
    let lights = r.count("light_count", Reader::u8)?;
    let games = r.count("minigame_count", Reader::u8)?;
    r.unused(5)?;
    let sections = "enemy_points checkpoint_groups routes route_points objects starts areas \
        cameras respawns lights minigames";
    let starts = sections.split(' ').map(|name| r.pointer(name)).collect::<Result<_>>()?;
    r.unused(12)?;
    Ok(([enemies, groups, objects, areas, cameras, routes, respawns, grid, lights, games], starts))
}

fn bytes(r: &mut Reader<'_>, names: &[&'static str]) -> Result<()> {
    names.iter().try_for_each(|name| r.u8(name).map(drop))
}

fn shorts(r: &mut Reader<'_>, names: &[&'static str]) -> Result<()> {
    names.iter().try_for_each(|name| r.i16(name).map(drop))
}

/// In ten-thousandths.
fn direction(r: &mut Reader<'_>, name: &'static str) -> Result<[f32; 3]> {
    let parts = r.record(name, |r| Ok([r.i16("x")?, r.i16("y")?, r.i16("z")?]))?;
    Ok(parts.map(|it| f32::from(it) / 1e4))
}

fn point(r: &mut Reader<'_>) -> Result<Point> {
    Ok(Point { span: r.extent(), position: r.floats("position")?, ..Point::default() })
}

fn placement(r: &mut Reader<'_>) -> Result<Placement> {
    let (position, scale) = (r.floats("position")?, r.floats("scale")?);
    let (forward, up) = (direction(r, "forward")?, direction(r, "up")?);
    Ok(Placement { position, scale, forward, up, span: r.extent() })
}

fn read_enemy_point(r: &mut Reader<'_>) -> Result<Point> {
    let point = point(r)?;
    r.u16("drift_direction")?;
    let id = r.i16("link")? as u16;
    r.f32("width")?;
    r.i8("swerve")?;
    bytes(r, &["is_for_items", "group", "drift_sharpness", "drift_frames", "drift_extra"])?;
    r.u8("bars_mushrooms")?;
    r.unused(5).map(|()| Point { id, ..point })
}

fn read_checkpoints(r: &Reader<'_>, groups: Table) -> Result<Vec<CheckpointGroup>> {
    let heads = groups.records(r, |r| {
        let count = usize::from(r.u16("checkpoint_count")?);
        r.u16("link")?;
        r.array("previous", 4, 2, |r| r.i16("group"))?;
        let next = r.array("next", 4, 2, |r| r.i16("group"))?;
        let next = next.into_iter().filter_map(|it| it.try_into().ok()).collect();
        Ok((count, CheckpointGroup { checkpoints: Vec::new(), next, span: r.extent() }))
    })?;
    let target = groups.start.target + 0x14 * groups.count.value;
    let start = Pointer { name: "checkpoints", target, ..groups.start };
    let value = heads.iter().map(|it| it.0 as u64).sum();
    let count = Count { name: "the sum of the groups' counts", at: groups.start.target, value };
    let all = Table { start, count, stride: 0x1c }.records(r, |r| {
        let ends = [r.floats("left")?, r.floats("right")?];
        bytes(r, &["shortcut", "unknown_0x19", "searches_backwards", "unknown_0x1b"])?;
        Ok(Checkpoint { ends, span: r.extent() })
    })?;
    let mut all = all.into_iter();
    let filled = |(count, group)| CheckpointGroup {
        checkpoints: all.by_ref().take(count).collect(),
        ..group
    };
    Ok(heads.into_iter().map(filled).collect())
}

fn read_route(r: &mut Reader<'_>) -> Result<(std::ops::Range<usize>, Span)> {
    let [count, first] = [r.u16("point_count")?, r.u16("first_point")?].map(usize::from);
    r.u16("unknown_0x4")?;
    r.u16("flags")?;
    r.unused(8).map(|()| (first..first + count, r.extent()))
}

fn read_route_point(r: &mut Reader<'_>) -> Result<Point> {
    let point = point(r)?;
    r.i32("link")?;
    r.unused(16).map(|()| point)
}

fn read_object(r: &mut Reader<'_>) -> Result<Object> {
    let (placement, id) = (placement(r)?, r.u16("id")?);
    r.means(|| format!("{id:#x}"));
    let route = r.i16("route")?.try_into().ok();
    shorts(r, &["unknown_0x28", "first_point"])?;
    r.u8("game_modes")?;
    let is_on_single_screen = r.u8("screens")? & 1 != 0;
    r.flags(&["single", "split"]);
    bytes(r, &["is_solid", "unknown_0x2f"])?;
    let stored = r.array("parameters", 8, 2, |r| r.i16("parameter"))?;
    let parameters = std::array::from_fn(|at| stored[at]);
    Ok(Object { placement, id, route, is_on_single_screen, parameters })
}

fn read_start(r: &mut Reader<'_>) -> Result<Placement> {
    let placement = placement(r)?;
    r.choice("pole", &["left", "right"])?;
    r.u8("player")?;
    r.i16("lakitu_height").map(|_| placement)
}

fn read_area(r: &mut Reader<'_>) -> Result<Area> {
    let (placement, is_cylinder) = (placement(r)?, r.choice("shape", &["box", "cylinder"])? == 1);
    let kind = crate::read::name_of(&AREAS, r.choice("kind", &AREAS)?.into());
    r.i16("camera")?;
    r.i32("feather_front")?;
    r.i32("feather_back")?;
    shorts(r, &["echo", "unknown_0x32", "shadow", "light"])?;
    Ok(Area { placement, is_cylinder, kind })
}

fn read_camera(r: &mut Reader<'_>) -> Result<Point> {
    let (point, forward) = (point(r)?, direction(r, "forward")?);
    direction(r, "up")?;
    r.floats::<3>("last_target")?;
    r.floats::<3>("first_target")?;
    let id = r.u16("kind")?;
    shorts(r, &["first_zoom", "frames", "starts_the_preview", "shimmer_near", "shimmer_far"])?;
    shorts(r, &["route", "speed", "last_zoom", "next"])?;
    r.padded_str("name", 4).map(|_| Point { forward, id, ..point })
}

fn read_respawn(r: &mut Reader<'_>) -> Result<Point> {
    let (point, forward) = (point(r)?, direction(r, "forward")?);
    direction(r, "up")?;
    let id = r.u16("id")?;
    shorts(r, &["enemy_point", "camera", "checkpoint"]).map(|()| Point { forward, id, ..point })
}

fn read_light(r: &mut Reader<'_>) -> Result<()> {
    r.colour::<4>("light")?;
    r.floats::<3>("light_offset")?;
    r.colour::<3>("ambient")?;
    r.unused(1)
}
