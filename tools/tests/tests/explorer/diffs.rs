//! Differences between files that the samples' writers make.

use std::cell::Cell;
use std::rc::Rc;

use hexcavate_core::{Result, Source};
use hexcavate_engine::Explorer;
use hexcavate_engine::diff::{Diff, Difference, Sides, Sight, spelt};
use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::j3d::small_model;
use hexcavate_samples::ta::{Hpi, Method, small_files};
use hexcavate_vfs::HostEntry;
use pollster::block_on;

use crate::{mount, mount_all};

fn differences(
    explorers: [&Explorer; 2],
    paths: [&str; 2],
    is_of_changes: bool,
) -> Vec<Difference> {
    let tops = [0, 1].map(|side| block_on(explorers[side].find(paths[side])).unwrap());
    let mut diff = Diff::new(explorers, tops, is_of_changes);
    let all = std::iter::from_fn(|| block_on(diff.next())).flat_map(Result::unwrap).collect();
    assert_eq!(diff.warnings, [""; 0]);
    all
}

fn line(it: &Difference) -> String {
    format!(
        "{:?} {} {}: {} > {}",
        it.change,
        it.path,
        it.field.as_deref().unwrap_or(""),
        spelt(&it.before),
        spelt(&it.after)
    )
}

fn lines(name: &str, before: Vec<u8>, after: Vec<u8>) -> Vec<String> {
    let [before, after] = [before, after].map(|it| mount(vec![(name, it)]));
    differences([&before, &after], [name; 2], false).iter().map(line).collect()
}

fn unit_file(name: &str) -> Vec<u8> {
    small_files().into_iter().find(|it| it.0 == name).unwrap().1
}

/// The small model, with its vertex at (15, 15, 0) raised by 1.5. It is stored from its joint, 10 up.
fn raised() -> Vec<u8> {
    let mut bytes = small_model().to_bytes();
    let vertices = bytes.windows(4).position(|it| it == b"VTX1").unwrap();
    let wanted = [15_f32, 5., 0.].map(f32::to_be_bytes).concat();
    let at = vertices + bytes[vertices..].windows(12).position(|it| it == wanted).unwrap();
    bytes[at + 4..at + 8].copy_from_slice(&6.5_f32.to_be_bytes());
    bytes
}

#[test]
fn compression_order_and_numbering_are_no_difference() {
    let files = [("a.3do", unit_file("model.3do")), ("b/c.txt", b"words".to_vec())];
    let before = files.iter().fold(Hpi::new(), |all, it| all.file(it.0, &it.1, Method::Stored));
    let after = files
        .iter()
        .rev()
        .fold(Hpi::new().key(9), |all, it| all.file(&it.0.to_uppercase(), &it.1, Method::Zlib));
    assert_eq!(lines("a.ufo", before.to_bytes(), after.to_bytes()), [""; 0]);

    let (before, mut after) = (small_model(), small_model());
    after.textures.insert(0, after.textures[0].clone());
    after.style.is_version_2 = true;
    let packed = |model: Vec<u8>, is_turned: bool| {
        let mut files = [("m.bmd".to_owned(), model), ("z.bin".to_owned(), vec![1])];
        files.rotate_left(is_turned.into());
        rarc("a", &files)
    };
    assert_eq!(
        lines(
            "a.arc",
            packed(before.to_bytes(), false),
            yaz0(&packed(yaz0(&after.to_bytes()), true))
        ),
        [""; 0]
    );
    let (before, after) =
        (b"[A]{x=1;y=2;}[B]{}", b"// Mine\r\n[b]\r\n{\r\n}\r\n[a] { Y = 2; X=1; }");
    assert_eq!(lines("a.tdf", before.into(), after.into()), [""; 0]);
}

#[test]
fn one_change_is_one_line_that_names_it() {
    let bmd = small_model().to_bytes();
    let stored = hexcavate_core::j3d::Model::parse(&bmd).unwrap();
    let mut texel = bmd.clone();
    // An I8 tile is 8 by 4, so this is the third texel of the second row.
    let at = stored.textures[0].image.start as usize + 10;
    let old = std::mem::replace(&mut texel[at], 1);
    assert_eq!(
        lines("m.bmd", bmd.clone(), texel),
        [format!("Changed  texture ramp/texel 2,1: ({old}, {old}, {old}, {old}) > (1, 1, 1, 1)")]
    );

    let found = lines("m.bmd", bmd.clone(), raised());
    assert_eq!(found, ["Changed  joint elbow/vertex 5: (15, 5, 0) > (15, 6.5, 0)"]);

    let mut other = small_model();
    other.materials[1].konsts[2] = [1, 2, 3, 4];
    other.joints[1].name = "knee".into();
    let found = lines("m.bmd", bmd.clone(), other.to_bytes());
    assert_eq!(found[..2], ["Added  joint knee:  > a joint", "Removed  joint elbow: a joint > "]);
    assert_eq!(
        found.last().unwrap(),
        "Changed  material fin/konsts[2]: (255, 255, 255, 255) > (1, 2, 3, 4)"
    );

    let (before, after) =
        (b"[UNITINFO]{Name=Tank;Speed=2;}", b"[UNITINFO]{Name=Tank;Speed=25;Fast=1;}");
    assert_eq!(
        lines("a.fbi", before.into(), after.into()),
        ["Changed  UNITINFO/Speed: 2 > 25", "Added  UNITINFO/Fast:  > 1"]
    );
    let (palette, mut other) = (unit_file("palette.pal"), unit_file("palette.pal"));
    other[4 * 7 + 1] = 99;
    assert!(
        matches!(&lines("a.pal", palette, other)[..], [one] if one.starts_with("Changed  colours[7]") && one.contains("99"))
    );
    assert_eq!(
        lines("a.txt", b"a\nb\nc\n".into(), b"a\r\nB\r\nc\r\n".into()),
        ["Changed  line 2: b > B"]
    );
    assert_eq!(lines("a.xyz", vec![0, 1, 2], vec![0, 9, 2]), ["Changed  byte 0x1: 1 > 9"]);

    // The root's first vertex, whose offset is at 36 in its header.
    let (model, mut moved) = (unit_file("model.3do"), unit_file("model.3do"));
    moved[usize::from(model[36]) + 256 * usize::from(model[37]) + 6] += 3;
    let found = lines("a.3do", model, moved);
    assert!(
        matches!(&found[..], [one] if one.starts_with("Changed  piece base/vertex 0: (-8, 0,") && one.contains("> (-8, 3,")),
        "{found:?}"
    );
}

struct Watched(Rc<Cell<u64>>, u64);

impl Source for Watched {
    fn size(&self) -> u64 {
        self.1
    }

    fn read_at(&self, _: u64, buffer: &mut [u8]) -> Result<()> {
        self.0.update(|it| it + buffer.len() as u64);
        buffer.fill(0xee);
        Ok(())
    }
}

#[test]
fn what_a_listing_settles_is_not_read() {
    let read = Rc::new(Cell::new(0));
    let folder = |files: [(&str, u64); 2]| {
        mount_all(vec![
            files.map(|it| HostEntry::file(it.0, Rc::new(Watched(read.clone(), it.1)))).into(),
        ])
    };
    let [before, after] = [
        [("gone.bin", 1 << 30), ("grown.bin", 1 << 30)],
        [("new.bin", 1 << 30), ("grown.bin", 1 << 29)],
    ]
    .map(folder);
    let found = Vec::from_iter(differences([&before, &after], [""; 2], false).iter().map(line));
    assert_eq!(
        found,
        [
            "Removed gone.bin : a file > ",
            "Changed grown.bin size: 1073741824 > 536870912",
            "Added new.bin :  > a file"
        ]
    );
    assert!(read.get() < 4 << 20, "{}", read.get());
}

#[test]
fn a_source_is_compared_with_its_changes_and_shown_side_by_side() {
    let bmd = small_model().to_bytes();
    let explorer =
        mount(vec![("a.arc", rarc("a", &[("m.bmd".into(), bmd.clone())])), ("b.bmd", bmd.clone())]);
    let moved = raised();
    explorer.lay_over(&block_on(explorer.open("a.arc/m.bmd")).unwrap(), moved);
    let explorers = [&block_on(explorer.unchanged()).unwrap(), &explorer];
    let [found] = &differences(explorers, [""; 2], true)[..] else { panic!() };
    assert_eq!(found.path, "a.arc/m.bmd");
    let sides = block_on(Sides::of(explorers, &found.detail)).unwrap();
    for sight in &sides.sights {
        // The fan's third corner is in both its triangles.
        let Some(Sight::Model(scene)) = sight else { panic!() };
        assert_eq!(scene.models[0].meshes.last().unwrap().faces.len(), 2);
    }
    let unequal = Vec::from_iter(
        sides
            .rows
            .iter()
            .filter(|it| it.differs)
            .flat_map(|it| it.cells.iter().flatten().map(|it| &*it.hex)),
    );
    assert_eq!(unequal, ["40 a0 00 00", "40 d0 00 00"]);
}
