//! Each limit refuses by name, with a heap far smaller than what the file asks for.

use std::alloc::System;
use std::rc::Rc;

use hexcavate_core::ta::Script;
use hexcavate_core::{ErrorKind, Result, Source, Span};
use hexcavate_engine::Explorer;
use hexcavate_samples::gc::{self, Disc};
use hexcavate_samples::j3d::{Keys, Timing, small_model};
use hexcavate_samples::ta::{Cob, Hpi, Method, Piece, pcx};
use hexcavate_scene::Options;
use hexcavate_ta::script::{Call, Machine, Program};
use hexcavate_trials::{Cap, mount};
use hexcavate_vfs::{HostEntry, Mount};
use pollster::block_on;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 96 << 20);

/// Why `path` does not load, in a folder of `files`.
fn refusal_among(files: Vec<(String, Vec<u8>)>, path: &str) -> String {
    let explorer = mount(files).unwrap();
    let outcome = block_on(async {
        explorer.load(path, &Options::new()).await?;
        explorer.open(path).await?.contents.read_all().map(drop)
    });
    let error = outcome.expect_err(path);
    assert!(error.file().is_some(), "{error}");
    error.to_string()
}

#[track_caller]
fn assert_refused(path: &str, bytes: impl Into<Vec<u8>>, limit: &str) {
    let name = path.split('/').next().unwrap();
    let cause = refusal_among(vec![(name.into(), bytes.into())], path);
    assert!(cause.contains(limit), "{cause}");
}

fn patched(mut bytes: Vec<u8>, at: usize, value: &[u8]) -> Vec<u8> {
    bytes[at..at + value.len()].copy_from_slice(value);
    bytes
}

fn one_file(name: &str, bytes: Vec<u8>) -> [(String, Vec<u8>); 1] {
    [(name.to_owned(), bytes)]
}

struct Padded(Vec<u8>, u64);

impl Source for Padded {
    fn size(&self) -> u64 {
        self.1
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let stored = self.0.read(Span::new(offset, buffer.len() as u64))?;
        buffer.fill(0);
        buffer[..stored.len()].copy_from_slice(&stored);
        Ok(())
    }
}

#[test]
fn a_disc_of_8_gib_is_never_held_whole() {
    let (dol, files) =
        (gc::dol(&[(0x8040_0000, vec![1])]), one_file("a.txt", b"here".into()).into());
    let iso = Disc { game_code: "GHXE99".into(), title: String::new(), dol, files }.iso();
    let folder = Rc::new(vec![HostEntry::file("a.iso", Rc::new(Padded(iso, 8 << 30)))]);
    let explorer = block_on(Explorer::mount(vec![Mount { name: String::new(), folder }])).unwrap();
    let file = block_on(explorer.open("files/a.txt")).unwrap();
    assert_eq!(&*file.contents.read_all().unwrap(), b"here");
    let whole = block_on(explorer.open("")).unwrap().contents.read_all().map(drop);
    assert_eq!(whole.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn decompression_bombs() {
    for pack in [gc::yaz0, gc::yay0] {
        let claiming = |size: u32| patched(pack(&[0; 999]), 4, &size.to_be_bytes());
        assert_refused("a.szs", claiming(2 << 30), "limit of 1 GiB");
        assert_refused("a.szs", claiming(900 << 20), "stored bytes encode");
    }
    let hpi = Hpi::new().file("a", [0; 54_321], Method::Zlib).to_bytes();
    let size = hpi.windows(4).position(|it| it == 54_321_u32.to_le_bytes()).unwrap();
    assert_refused(
        "a.ufo/a",
        patched(hpi, size, &(2_u32 << 30).to_le_bytes()),
        "chunk_lengths needs",
    );
}

#[test]
fn containers_nest_eight_deep() {
    let wrap = |inner, _| gc::rarc("top", &one_file("a.arc", inner));
    let path = ["a.arc"; 10].join("/");
    assert_refused(&path, (0..10).fold(b"end".to_vec(), wrap), "limit of 8");
    let packed = (0..10).fold(b"end".to_vec(), |inner, _| gc::yaz0(&inner));
    assert_refused("a.szs", packed, "limit of 8");
}

#[test]
fn an_archive_inside_itself() {
    let archive = gc::u8_archive(&one_file("a.arc", Vec::new()));
    // The second node's offset and size.
    let whole = (archive.len() as u64).to_be_bytes();
    assert_refused(&["a.arc"; 20].join("/"), patched(archive, 0x30, &whole), "limit of 8");
}

#[test]
fn a_million_entries() {
    // The root node's size counts the nodes, and the file has room for them.
    let mut archive = patched(gc::u8_archive(&[]), 0x28, &1_000_002_u32.to_be_bytes());
    archive.resize(13 << 20, 0);
    assert_refused("a.arc", patched(archive, 8, &(12_u32 << 20).to_be_bytes()), "limit of 1000000");
}

#[test]
fn hierarchies_and_includes_go_256_deep() {
    let chain = (0..256).fold(Piece::new("tip"), |child, _| Piece::new("link").child(child));
    assert_refused("a.3do", chain.to_bytes(), "limit of 256");
    assert_refused("a.list", "{ LIST ".repeat(100_000) + "SPHERE 1 0 0 0", "limit of 256");
    let includes =
        (0..300).map(|n| (format!("{n}.list"), format!("LIST {{ < {}.list }}", n + 1).into()));
    let cause = refusal_among(includes.collect(), "0.list");
    assert!(cause.contains("limit of 256"), "{cause}");
}

#[test]
fn offsets_that_go_round() {
    let model = Piece::new("a").child(Piece::new("b")).to_bytes();
    // A piece has its sibling's offset at 44 and its child's at 48.
    let child: [u8; 4] = model[48..52].try_into().unwrap();
    for link in [44, 48] {
        let at = u32::from_le_bytes(child) as usize + link;
        assert_refused("a.3do", patched(model.clone(), at, &child), "loop");
    }
    assert_refused("a.list", "LIST { < a.list }", "itself");
}

#[test]
fn vertices_with_instances_counted() {
    assert_refused("a.mesh", "MESH 6000 6000\n0 0 0", "limit of 25000000");
    let mesh = format!("{{ ZMESH 100 100 {} }}", "0 ".repeat(10_000));
    let ten = format!("TLIST {}", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 ".repeat(10));
    let copies =
        (0..4).fold(mesh, |inner, _| format!("{{ INST transforms {{ {ten} }} geom {inner} }}"));
    assert_refused("a.inst", copies, "the limit is 25000000");
}

#[test]
fn pixels() {
    let picture = patched(pcx(1, 1, &[0], &[[0; 3]; 256]), 8, &[0xfe, 0x7f, 0xfe, 0x7f]);
    assert_refused("a.pcx", patched(picture, 66, &[0xff, 0x7f]), "limit of 67108864 pixels");
}

#[test]
fn script_steps_in_a_tick() {
    let mut script = Cob::new(4, 0);
    script.routine("Create", 0, |it| _ = it.for_ever(|it| _ = it.hide("a")));
    let program = Program::new(&Script::parse(&script.to_bytes()).unwrap());
    let mut machine = Machine::new(&program);
    machine.call(&program, &Call::new(0, "Create", &[]));
    machine.tick(&program);
    let told: Vec<_> = machine.faults.iter().map(|it| it.1.describe()).collect();
    assert!(told.concat().replace(',', "").contains("100000"), "{told:?}");
}

#[test]
fn what_a_plot_would_take_to_draw() {
    let points = "0 0 0 ".repeat(16);
    let patch = format!("{{ appearance {{ patchdice 4999 4999 }} BEZ333 {points} }}");
    assert_refused("a.bez", patch, "the limit is 8000000");
}

#[test]
fn an_exports_animations_are_counted_before_they_are_read() {
    let mut model = small_model();
    model.joints.resize(1000, model.joints[1].clone());
    let refusal = |frames, count| {
        let bck = Timing::repeating(frames).bck(&vec![Keys::still([0.; 3]); 1000]);
        let animations = (0..count).map(|n| (format!("a{n}.bck"), bck.clone()));
        let explorer = mount(animations.chain(one_file("m.bmd", model.to_bytes())).collect());
        let exported = block_on(explorer.unwrap().export_all("m.bmd", &Options::new()));
        exported.err().unwrap().to_string()
    };
    assert!(refusal(1, 151).contains("limit of 150000 joints"));
    assert!(refusal(4000, 2).contains("limit of 8000000 joints times frames"));
}
