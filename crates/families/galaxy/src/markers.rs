//! What a zone has that the game does not draw: starts, gravity, areas and paths.

use std::collections::BTreeSet;

use glam::{Mat4, Vec3};
use hexcavate_core::SortOnKey;
use hexcavate_core::galaxy::Row;
use hexcavate_document::outline::counted;
use hexcavate_levels::{SIGN, Site, add_route};
use hexcavate_scene::{Marker, MarkerKind};

use crate::galaxy::{Zone, read_table, triple};

/// Half the width of an area at a scale of 1.
const HALF: f32 = 500.0;
/// The straight lines that stand for each curve of a path.
const STEPS: u8 = 8;

/// Gives where Mario starts, if he does in this zone.
pub(crate) async fn add_all(site: &mut Site, zone: &Zone) -> Option<Mat4> {
    let mut start = None;
    for (folder, table, list, kind) in [
        ("placement", "planetobjinfo", "Gravity", MarkerKind::Trigger),
        ("placement", "areaobjinfo", "Volumes", MarkerKind::Trigger),
        ("placement", "cameracubeinfo", "Volumes", MarkerKind::Camera),
        ("start", "startinfo", "Volumes", MarkerKind::Start),
    ] {
        for (path, table) in zone.tables(folder, table, &mut site.warnings).await {
            for row in table.rows() {
                let (placed, number) = (zone.world_from(row), row.whole("MarioNo"));
                let name =
                    number.map(|it| format!("Start {it}")).or(row.text("name")).unwrap_or_default();
                let origin = zone.origin(&name, &path, row);
                let mut marker = Marker::new(&name, kind, placed.w_axis.truncate(), origin);
                start = start.or((number == Some(0)).then_some(placed));
                match kind {
                    MarkerKind::Start => {
                        marker.draw_arrow(placed * Mat4::from_scale(Vec3::splat(SIGN)))
                    }
                    _ => draw_volume(&mut marker, row, placed),
                }
                site.mark(list, marker, &zone.name);
            }
        }
    }
    add_paths(site, zone).await;
    start
}

fn draw_volume(marker: &mut Marker, row: Row<'_>, placed: Mat4) {
    let size = Vec3::from(triple(row, "scale", 1.0)) * HALF;
    let sized = |size: Vec3| placed * Mat4::from_scale(size);
    let range = row.real("Range").filter(|&it| it > 0.0);
    range.inspect(|range| marker.origin.fact("Range", range.to_string()));
    row.whole("Priority").inspect(|it| marker.origin.fact("Priority", it.to_string()));
    let name = marker.name.clone();
    let is = |words: &str| words.split(' ').any(|word| name.contains(word));
    match () {
        () if is("Point") => marker.draw_sphere(sized(Vec3::splat(size.x + range.unwrap_or(0.0)))),
        () if is("Sphere Bowl") => marker.draw_sphere(sized(Vec3::splat(size.x))),
        () if is("Disk") => {
            marker.draw_cylinder(sized(Vec3::splat(size.max_element()).with_y(0.0)))
        }
        () if is("Segment") => marker.draw_cylinder(sized(Vec3::new(50.0, 2.0 * size.y, 50.0))),
        () if is("Cylinder Cone") => marker.draw_cylinder(sized(size.with_z(size.x))),
        () if is("Box Cube Area") => {
            // A camera's box is centred on its place, and the others stand on theirs.
            let below = if is("CubeCameraBox") { 0.5 } else { 0.0 };
            marker.draw_box(
                sized(size.with_y(2.0 * size.y)) * Mat4::from_translation(Vec3::NEG_Y * below),
            );
        }
        () => {}
    }
    // The way that things fall.
    if is("Plane Disk") && is("Gravity") {
        let down = Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2);
        marker.draw_arrow(sized(Vec3::splat(2.0 * SIGN)) * down);
    }
}

async fn add_paths(site: &mut Site, zone: &Zone) -> Option<()> {
    let (path, paths) =
        read_table(&zone.archive, "jmp/path/commonpathinfo", &mut site.warnings).await?;
    let mut seen = BTreeSet::new();
    for row in paths.rows() {
        let Some(number) = row.whole("no").filter(|&it| seen.insert(it)) else { continue };
        let own = format!("jmp/path/commonpathpointinfo.{number}");
        let Some((file, table)) = read_table(&zone.archive, &own, &mut site.warnings).await else {
            continue;
        };
        let mut rows = Vec::from_iter(table.rows());
        rows.sort_on_key(|it| it.whole("id"));
        let place = |row: Row<'_>, stem| {
            zone.world_from_zone.transform_point3(triple(row, stem, 0.0).into())
        };
        let points = Vec::from_iter(rows.iter().map(|&it| (place(it, "pnt0"), it.span)));
        let name = format!("Path {}", row.whole("l_id").unwrap_or(number));
        let Some(mut route) =
            add_route(&mut site.markers, &name, zone.origin(&name, &file, row), &points)
        else {
            continue;
        };
        route.origin.path.clone_from(&path);
        let is_closed = row.text("closed").is_some_and(|it| it == "CLOSE");
        for (&from, &to) in
            rows.iter().zip(rows.iter().skip(1).chain(rows.first().filter(|_| is_closed)))
        {
            let [a, b, c, d] =
                [place(from, "pnt0"), place(from, "pnt2"), place(to, "pnt1"), place(to, "pnt0")];
            let curve = (0..=STEPS).map(|step| {
                let t = f32::from(step) / f32::from(STEPS);
                let middle = b.lerp(c, t);
                a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
            });
            route.draw_through(&Vec::from_iter(curve), false);
        }
        site.mark("Routes", route, &format!("{} · {}", counted(points.len(), "point"), zone.name));
    }
    Some(())
}
