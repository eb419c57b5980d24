//! Collision files: KCL with PLC, and DZB.

mod attributes;
mod dzb;
mod kcl;

pub use attributes::{Attributes, plc};
pub use dzb::{Group, dzb};
pub use kcl::kcl;

/// Corners that go counter-clockwise seen from the front, and the index of a property.
pub type Face = ([glam::Vec3; 3], u16);

/// A square of `side` × `side` cells of two triangles each, which rises and falls. The cells'
/// properties go round `properties`.
pub fn hills(side: u16, properties: u16) -> Vec<Face> {
    let point = |x: u16, z: u16| {
        let height = f32::from((x * 7 + z * 3) % 5) * 20.;
        glam::Vec3::new(f32::from(x) * 150. - 400., height, f32::from(z) * 150. + 1000.)
    };
    let cell = |n: u16| {
        let (x, z) = (n % side, n / side);
        let [a, b, c, d] =
            [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(|it| point(it.0, it.1));
        [[a, b, c], [a, c, d]].map(|corners| (corners, n % properties))
    };
    (0..side * side).flat_map(cell).collect()
}

/// One file of each format, by name.
pub fn small_files() -> [(&'static str, Vec<u8>); 3] {
    let (faces, plain) = (hills(6, 2), Attributes::default());
    let properties = [plain, Attributes { wall: 4, exit: Some(3), ..plain }];
    let groups = [
        Group { name: "ground", flags: 0, faces: &faces[..10] },
        Group { name: "pond", flags: 0x100, faces: &faces[10..12] },
    ];
    [
        ("room.kcl", kcl(&faces)),
        ("room.plc", plc(&properties)),
        ("room.dzb", dzb(&groups, &properties.map(Attributes::wind_waker))),
    ]
}
